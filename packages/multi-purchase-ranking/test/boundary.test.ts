import { groupRows, Random } from "@twosided/core-math";
import { expect, it } from "vitest";
import * as ranking from "../src";
import { climb } from "../src/fit/climb";
import { LogLikelihood } from "../src/fit/likelihood";
import { ProductTerms } from "../src/fit/product-terms";
import { readLists } from "../src/log";

const roles = {
  visit: "visit",
  product: "product",
  slot: "slot",
  purchased: "purchased",
  viewed: null,
};

it("leaves a bound that is only locally best", async () => {
  // It slopes down to the bound q = 1 from the start, but has a deep well at 0.3.
  const objective = ([q, s]) => {
    const well = 3 * Math.exp(-100 * (q - 0.3) ** 2);
    return {
      value: -q - well + (s - 0.5) ** 2,
      gradient: Float64Array.of(-1 + 200 * (q - 0.3) * well, 2 * (s - 0.5)),
    };
  };
  const { point } = await climb(objective, [0.8, 0.5], {
    lower: [0, 0],
    upper: [1, 1],
    maxStep: [0.15, 0.15],
  });
  expect(point[0]).toBeCloseTo(0.3, 2);
});

it("does not leave a product's probability at 1 because an earlier step had it there", () => {
  // Product 1 is never passed for certain. If few go on, all who reach it buy; if most do, a third.
  const visits = Array.from({ length: 60 }, (_, i) => ({
    ranking: [0, 1],
    viewed: 2,
    purchased: i % 3 ? [] : [1],
  }));
  const log = ranking.toLog(visits);
  const terms = new ProductTerms(
    new LogLikelihood(readLists(log, roles)),
    groupRows(log, "product"),
  );
  for (let i = 0; i < 5; i++) terms.evaluate(Float64Array.of(0.05, 0.5));
  const { logLikelihood } = terms.evaluate(Float64Array.of(0.9, 0.5));
  expect(logLikelihood).toBeCloseTo(20 * Math.log(1 / 3) + 40 * Math.log(2 / 3), 6);
});

it("is not beaten from the inside when it ends on a bound", async () => {
  const truth = {
    revenues: [1, 1, 1],
    purchaseProbabilities: [0.2, 0.5, 0.7],
    continueViewing: 0.97,
    continueBuying: 0.97,
  };
  let onBound = 0;
  for (let seed = 1; seed <= 8; seed++) {
    const random = Random.fromSeed(seed);
    const visit = ranking.simulateConsumers(truth, { seed });
    const log = ranking.toLog(Array.from({ length: 80 }, () => visit(random.shuffle([0, 1, 2]))));
    const fit = await ranking.fitPurchaseModel(log, { viewed: null });
    if (!fit.coefficients.some(({ status }) => status === "boundary")) continue;
    onBound++;
    expect(fit.converged).toBe(true);
    for (const continueViewing of [0.4, 0.9, 0.99]) {
      for (const continueBuying of [0.4, 0.9, 0.99]) {
        const held = await ranking.fitPurchaseModel(log, {
          viewed: null,
          continueViewing,
          continueBuying,
        });
        expect(held.logLikelihood).toBeLessThan(fit.logLikelihood + 1e-6);
      }
    }
  }
  expect(onBound).toBeGreaterThan(2);
});
