import { Random } from "@twosided/core-math";
import { cholesky, choleskySolve, dot } from "@twosided/core-math/internal";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";

const { mpbUcb, optimalRanking, simulateConsumers } = ranking;

/** Each viewed product, whether it was bought, and whether she went on: undefined at the list's end. */
function steps({ ranking: list, viewed, purchased }) {
  return list.slice(0, viewed).map((product, slot) => ({
    product,
    bought: purchased.includes(product),
    wentOn: slot === list.length - 1 ? undefined : slot < viewed - 1,
  }));
}

describe("the paper's learners follow its formulas, written out plainly", () => {
  const model = ranking.syntheticModel({ products: 8, maxPurchaseProbability: 0.6 });
  const { revenues } = model;

  it.each([
    ["mpbUcb", undefined, undefined],
    ["mpbUcb", undefined, 3],
    ["singlePurchase", 0, undefined],
    ["keepViewing", 1, undefined],
  ])("%s with s = %s and %s slots", (name, assumed, slots) => {
    const shop = ranking[name]({ revenues, purchaseOptimism: 0.5, slots });
    const visit = simulateConsumers(model);
    const history = [];
    for (let round = 1; round <= 300; round++) {
      const bound = (rows, key, xi, cap) => {
        const n = rows.filter((row) => row[key] !== undefined).length;
        const rate = rows.filter((row) => row[key]).length / n;
        return n === 0 ? cap : Math.min(cap, rate + xi * Math.sqrt(Math.log(round) / n));
      };
      const q = bound(
        history.filter((row) => !row.bought),
        "wentOn",
        0.2,
        0.95,
      );
      const w = bound(
        history.filter((row) => row.bought),
        "wentOn",
        0.1,
        q,
      );
      const purchaseProbabilities = revenues.map((_, k) =>
        bound(
          history.filter((row) => row.product === k),
          "bought",
          0.25,
          1,
        ),
      );
      const hoped = { revenues, purchaseProbabilities, continueViewing: q };
      const feedback = visit(shop.rank());
      expect(feedback.ranking).toEqual(
        optimalRanking({ ...hoped, continueBuying: assumed ?? (w / q || 0) }, { slots }),
      );
      shop.observe(feedback);
      history.push(...steps(feedback));
    }
  });

  it("contextual mpbUcb, with all of xxᵀ and fresh solves", () => {
    const shopModel = ranking.syntheticContextualModel({ products: 7, features: 3 });
    const { revenues, productFeatures } = shopModel;
    const truth = ranking.consumerModels(shopModel);
    const shop = mpbUcb({ revenues, productFeatures, contextSize: 3, ridge: 0.1 });
    const random = Random.fromSeed(1);
    const history = { purchase: [], viewing: [], buying: [] };
    for (let round = 1; round <= 120; round++) {
      const bound = (rows, u, xi, cap, dimension = u.length) => {
        const gram = u.flatMap((_, i) =>
          u.map((_, j) => rows.reduce((total, [v]) => total + v[i] * v[j], i === j ? 0.1 : 0)),
        );
        const solved = choleskySolve(cholesky(gram, u.length), u);
        const estimate = rows.reduce((total, [v, outcome]) => total + outcome * dot(v, solved), 0);
        const volume = dimension * Math.log(1 + (round * 7) / (dimension * 0.1));
        const tau = 0.5 * Math.sqrt(volume + 4 * Math.log(round)) + Math.sqrt(0.1);
        return Math.max(0, Math.min(cap, estimate + xi * tau * Math.sqrt(dot(u, solved))));
      };
      const x = shopModel.drawContext(random);
      const z = x.flatMap((a) => x.map((b) => a * b));
      const ys = productFeatures.map((row) => [...x, ...row]);
      const q = bound(history.viewing, x, 0.2, 0.95);
      const hoped = {
        revenues,
        purchaseProbabilities: ys.map((y) => bound(history.purchase, y, 0.1, 1)),
        continueViewing: q,
        continueBuying: bound(history.buying, z, 0.05, q, 6) / q,
      };
      const feedback = simulateConsumers(truth(x), { seed: round })(shop.rank(x));
      expect(feedback.ranking).toEqual(optimalRanking(hoped));
      shop.observe(feedback);
      for (const { product, bought, wentOn } of steps(feedback)) {
        history.purchase.push([ys[product], bought]);
        if (wentOn !== undefined)
          history[bought ? "buying" : "viewing"].push([bought ? z : x, wentOn]);
      }
    }
  });
});

describe("exploreThenExploit", () => {
  const options = { revenues: [1, 2, 3, 4], horizon: 10, exploration: 1 };
  const lists = [[1], [1], [2], [2], [3]];
  const feedback = lists.map((list) => ({ ranking: list, viewed: 1, purchased: list }));

  it.each([
    ["A", [0, 3, 1, 2]],
    ["B", [0, 3, 2, 1]],
  ])("variant %s puts the largest shortfall first", (variant, expected) => {
    const shop = ranking.exploreThenExploit({ ...options, variant });
    shop.observe(feedback);
    expect(shop.rank()).toEqual(expected);
  });

  it("goes on when exploration ends without a purchase", () => {
    const shop = ranking.exploreThenExploit(options);
    for (let i = 0; i < 5; i++) shop.observe({ ranking: shop.rank(), viewed: 4, purchased: [] });
    expect(shop.rank()).toEqual([0, 1, 2, 3]);
  });
});

describe("on lists of three", () => {
  const model = {
    revenues: [1, 0.8, 0.6],
    purchaseProbabilities: [0.4, 0.5, 0.3],
    continueViewing: 0.7,
    continueBuying: 0.5,
  };
  const contextual = { contextSize: 1, productFeatures: [[0.1], [0.2], [0]] };
  const estimate = (name, options) => {
    const shop = ranking[name]({ revenues: model.revenues, ...options });
    const drawContext = options.contextSize ? () => [1] : undefined;
    ranking.simulateRegret(shop, model, { rounds: 60_000, drawContext });
    return shop.estimates(drawContext?.());
  };

  // Standard errors are about 0.002 for q and 0.004 for s.
  it.each([
    ["mpbUcb", {}],
    ["adaptiveRanking", {}],
    ["mpbUcb", contextual],
    ["adaptiveRanking", contextual],
  ])("%s %j finds q and s", (name, options) => {
    const { continueViewing, continueBuying, purchaseProbabilities } = estimate(name, options);
    expect(Math.abs(continueViewing - 0.7)).toBeLessThan(0.007);
    expect(Math.abs(continueBuying - 0.5)).toBeLessThan(0.014);
    expect(Math.abs(purchaseProbabilities[2] - 0.3)).toBeLessThan(0.014);
  });

  it("the authors' counting is biased", () => {
    expect(estimate("mpbUcb", { asAuthors: true }).continueViewing).toBeGreaterThan(0.73);
    const biased = estimate("mpbUcb", { asAuthors: true, ...contextual });
    expect(biased.continueViewing).toBeLessThan(0.65);
  });
});
