import { mean } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";
import { LikelihoodNodes } from "../src/adaptive/likelihood";

const { adaptiveRanking, mpbUcb, simulateRegret, syntheticModel } = ranking;
const seeds = [1, 2, 3, 4];

describe("adaptiveRanking", () => {
  it.each([
    [1, 3],
    [3, 1000],
    [250, 1000],
    [3e6, 1e7],
  ])("integrates the likelihood of %i purchases in %i views", (purchases, views) => {
    const nodes = new LikelihoodNodes();
    nodes.place(purchases, views, -6);
    let total = 0;
    let moment = 0;
    for (let node = nodes.first; node <= nodes.last; node++) {
      total += nodes.likelihoods[node];
      moment += nodes.likelihoods[node] * nodes.probabilities[node];
    }
    // A flat prior on log-odds gives a beta posterior with this mean.
    expect(moment / total / (purchases / views)).toBeCloseTo(1, 2);
  });

  it.each([
    ["with a horizon", { horizon: 20_000 }, {}],
    ["without one", {}, {}],
    ["with five slots", { slots: 5 }, {}],
    ["with feedback in late batches", {}, { batchSize: 200, delay: 100 }],
  ])("beats MPB-UCB at the authors' defaults %s", (_, options, conditions) => {
    const regretOf = (open) =>
      mean(
        seeds.map((seed) => {
          const model = syntheticModel({ products: 150, seed });
          const shop = open({ revenues: model.revenues, ...options });
          return simulateRegret(shop, model, { rounds: 20_000, seed, ...conditions })[0].regret;
        }),
      );
    expect(regretOf(adaptiveRanking)).toBeLessThan(0.8 * regretOf(mpbUcb));
  });

  it("does not depend on the unit of money", () => {
    const [units, cents] = [1, 128].map((unit) => {
      const plain = syntheticModel({ products: 30 });
      const model = { ...plain, revenues: plain.revenues.map((revenue) => unit * revenue) };
      const shop = adaptiveRanking({ revenues: model.revenues });
      return simulateRegret(shop, model, { rounds: 2000 })[0].regret / unit;
    });
    expect(cents).toBeCloseTo(units, 6);
  });

  it.each([
    [0, 0.9, 0.5],
    [1, 1, 1],
    [0.5, 0, 0],
  ])(
    "stays finite when λ = %d, q = %d and s = %d",
    (probability, continueViewing, continueBuying) => {
      const revenues = [0, 1e-9, 1, 1, 1e9];
      const purchaseProbabilities = revenues.map(() => probability);
      const model = { revenues, purchaseProbabilities, continueViewing, continueBuying };
      for (const contextSize of [undefined, 2]) {
        const shop = adaptiveRanking({ revenues, horizon: 1000, contextSize });
        const drawContext = contextSize && ((random) => [1e9 + random.uniform(), 0]);
        simulateRegret(shop, model, { rounds: 3000, drawContext });
        expect(Object.values(shop.toJSON().memory).flat().every(Number.isFinite)).toBe(true);
        expect(shop.rank(contextSize && [1e9, 0])[0]).toBe(4);
      }
    },
  );

  it("learns each consumer's model, and what the features miss of a product", () => {
    const truth = ([age]) => ({
      revenues: [1, 1, 1, 1],
      purchaseProbabilities: [0.1, 0.4, 0.2, 0.25].map((own) => own + 0.004 * (age - 20)),
      continueViewing: 0.95 - 0.005 * (age - 20),
      continueBuying: 0.3 + 0.01 * (age - 20),
    });
    const productFeatures = [[10], [20], [30], [40]];
    const shop = adaptiveRanking({ revenues: [1, 1, 1, 1], productFeatures, contextSize: 1 });
    const drawContext = (random) => [20 + random.integer(40)];
    simulateRegret(shop, truth, { rounds: 50_000, drawContext });
    for (const context of [[22], [58]]) {
      const values = (m) => [m.continueViewing, m.continueBuying, ...m.purchaseProbabilities];
      const found = values(shop.estimates(context));
      // About three standard errors of the least precise of them.
      values(truth(context)).forEach((value, i) =>
        expect(Math.abs(found[i] - value)).toBeLessThan(0.02),
      );
    }
  });
});
