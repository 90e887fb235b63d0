// Bias of the fit, and how often its 95% intervals hold the truth, over repeated logs.
import { mean, Random } from "@twosided/core-math";
import { fitPurchaseModel, simulateConsumers, syntheticModel, toLog } from "../dist/index.js";

for (const [products, visits, viewed, logs] of [
  [20, 2000, "viewed", 200],
  [20, 2000, null, 200],
  [1200, 4000, null, 20],
]) {
  const model = syntheticModel({ products });
  const found = { q: [], s: [], λ: [] };
  for (let seed = 1; seed <= logs; seed++) {
    const random = Random.fromSeed(seed);
    const visit = simulateConsumers(model, { seed });
    const all = [...model.revenues.keys()];
    const feedback = Array.from({ length: visits }, () => visit(random.shuffle(all).slice(0, 10)));
    const fit = await fitPurchaseModel(toLog(feedback), { viewed });
    found.q.push([fit.coefficients[0], model.continueViewing]);
    found.s.push([fit.coefficients[1], model.continueBuying]);
    for (const term of fit.products)
      found.λ.push([term, model.purchaseProbabilities[term.product]]);
  }
  const cells = Object.entries(found).map(([name, pairs]) => {
    const bias = mean(pairs.map(([{ estimate }, truth]) => estimate - truth));
    const covered = pairs
      .filter(([{ status }]) => status === "estimated")
      .map(([{ estimate, stdError }, truth]) => Math.abs(estimate - truth) < 1.96 * stdError);
    return `${name}: bias ${bias.toFixed(4)}, coverage ${mean(covered).toFixed(3)}`;
  });
  console.log(`${products} products, ${visits} visits, viewed: ${viewed}. ${cells.join("; ")}`);
}
