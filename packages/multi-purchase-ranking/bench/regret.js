// The default's regret beside tuned MPB-UCB's.
//   node bench/regret.js shapes [NAME…]
//   node bench/regret.js contextual [NAME…]
//   node bench/regret.js authors FOLDER      (with the authors' offline.json and contextual.json)
// The default's constants were chosen on shops of seeds 1000 and up, which are not used here.
import { readFileSync } from "node:fs";
import { mean, standardDeviation } from "@twosided/core-math";
import * as ranking from "../dist/index.js";
import { contextualShapes, shapes } from "./shapes.js";

const [study, ...names] = process.argv.slice(2);
const ROUNDS = study === "contextual" ? 20_000 : 100_000;
const TUNING_SEED = 500;
const REPORTED_SEED = 800;
const SMALL = [0.05, 0.1, 0.2];
const STUDIED_CLOSELY = ["1,000 products", "probabilities near 0.01", "one outstanding product"];
/** Ten runs cannot tell the learners apart here. */
const MORE_RUNS = { "features of both signs": 60 };

/** Run i uses shop i of `shops`, round and round, with consumers of its own. */
function regrets(open, options, shops, firstSeed, runs) {
  return Array.from({ length: runs }, (_, i) => {
    const { model, truth = model, slots, contextSize, ...conditions } = shops[i % shops.length];
    const { revenues, productFeatures } = model;
    const shop = open({ revenues, productFeatures, contextSize, slots, ...options });
    const run = { rounds: ROUNDS, seed: firstSeed + i, ...conditions };
    return ranking.simulateRegret(shop, truth, run)[0].regret;
  });
}

/** Searches the authors' grid: ξ_λ and α first, and then, if `closely`, ξ_q and ξ_w. */
function tune(shops, runs, closely) {
  const best = (grid) =>
    grid
      .map((options) => [mean(regrets(ranking.mpbUcb, options, shops, TUNING_SEED, runs)), options])
      .sort(([a], [b]) => a - b)[0][1];
  const ridges = shops[0].contextSize ? [0.01, 0.1, 1] : [1];
  const first = best(
    [0.1, 0.3, 0.5].flatMap((purchaseOptimism) =>
      ridges.map((ridge) => ({ purchaseOptimism, ridge })),
    ),
  );
  if (!closely) return first;
  return best(
    SMALL.flatMap((viewingOptimism) =>
      SMALL.map((buyingOptimism) => ({ ...first, viewingOptimism, buyingOptimism })),
    ),
  );
}

/** Prints a row for each count of runs; the longer ones take in the shorter. */
function compare(label, shops, tuned, ...counts) {
  const samples = [
    [ranking.mpbUcb, tuned],
    [ranking.adaptiveRanking, { horizon: ROUNDS }],
    [ranking.adaptiveRanking, {}],
  ].map(([open, options]) => regrets(open, options, shops, REPORTED_SEED, counts.at(-1)));
  for (const runs of counts)
    printRow(
      label,
      samples.map((values) => values.slice(0, runs)),
      tuned,
    );
}

function printRow(label, samples, tuned) {
  const runs = samples[0].length;
  const cells = samples.map((values, i) => {
    const error = standardDeviation(values) / Math.sqrt(runs);
    const ratio = i > 0 ? ` (${(mean(values) / mean(samples[0])).toFixed(2)})` : "";
    return `${mean(values).toFixed(1)} ± ${error.toFixed(1)}${ratio}`;
  });
  console.log(`| ${label} | ${runs} | ${cells.join(" | ")} |`, JSON.stringify(tuned));
}

function studyAuthors(folder) {
  const read = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, "utf8"));
  for (const [name, viewingOptimism, buyingOptimism, purchaseOptimism] of [
    ["n50-s05", 0.2, 0.1, 0.1],
    ["n300-s05", 0.05, 0.05, 0.5],
  ]) {
    const { r, lambda, q, s } = read("offline").instances.find((one) => one.name === name);
    const model = {
      revenues: r,
      purchaseProbabilities: lambda,
      continueViewing: q,
      continueBuying: s,
    };
    compare(name, [{ model }], { viewingOptimism, buyingOptimism, purchaseOptimism }, 20, 80);
  }
  const { instance } = read("contextual");
  const model = {
    revenues: instance.r,
    productFeatures: instance.productFeatures,
    purchaseByContext: instance.betaLambdaConsumer,
    purchaseByProduct: instance.betaLambdaProduct,
    viewingByContext: instance.betaQ,
    buyingByContext: instance.betaS,
  };
  const { drawContext } = ranking.syntheticContextualModel({ products: 1 });
  const shops = [{ model, truth: ranking.consumerModels(model), contextSize: 5, drawContext }];
  compare("contextual", shops, tune(shops, 3, true), 20);
}

if (study === "authors") studyAuthors(names[0]);
else {
  const family = study === "contextual" ? contextualShapes : shapes;
  for (const name of names.length > 0 ? names : Object.keys(family)) {
    const shops = [1, 2, 3, 4, 5].map(family[name]);
    const closely = STUDIED_CLOSELY.includes(name);
    compare(name, shops, tune(shops, 5, closely), MORE_RUNS[name] ?? (closely ? 20 : 10));
  }
}
