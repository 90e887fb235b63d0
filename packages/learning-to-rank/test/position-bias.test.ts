import { mean } from "@twosided/core-math";
import { expect, test } from "vitest";
import { compareRankers, crossValidate, evaluateRanking, fitLambdaMart } from "../src/index";
import { simulateBiasedClicks } from "./simulate.js";

const [log, held] = [1, 2].map((seed) => simulateBiasedClicks({ queries: 1500, seed }));
const roles = { query: "query", label: "click" };
const options = { ...roles, features: ["quality", "fit", "hype"], learningRate: 0.1, threads: 1 };
const propensities = Float64Array.from({ length: 15 }, (_, rank) => 1 / (rank + 1));
const exposure = { slot: "position", propensities };

test("weighted clicks compare rankers as fair clicks do, and raw clicks prefer the old order", () => {
  const compare = (more) => compareRankers(log, log.appeal, log.old, { ...roles, ...more });
  expect(compare().upper).toBeLessThan(0);
  expect(compare().labels).toBe("taken as unbiased");
  const weighted = compare(exposure);
  expect(weighted.lower).toBeGreaterThan(0);
  expect(weighted.labels).toBe("corrected for position");
  // Each is divided by its own best DCG, so the ratios are what must agree.
  const fair = compare({ ...exposure, label: "fairClick", propensities: Array(15).fill(1) });
  const gap = weighted.first / weighted.second - fair.first / fair.second;
  expect(Math.abs(gap)).toBeLessThan((3 * weighted.stdError) / weighted.second);
});

test("weighted NDCG is what a hand calculation gives", () => {
  const rows = { query: [1, 1, 2, 2, 3], position: [1, 2, 1, 2, 1], click: [1, 0, 0, 1, 0] };
  const { first, second } = compareRankers(rows, [1, 0, 1, 0, 0], [0, 1, 0, 1, 0], {
    ...roles,
    ...exposure,
  });
  const discount = 1 / Math.log2(3);
  expect(first).toBeCloseTo(mean([1, 2 * discount, 0]), 12);
  expect(second).toBeCloseTo(mean([discount, 2, 0]), 12);
});

test.each([
  [{ slot: "position" }, /give both "slot" and "propensities"/],
  [{ ...exposure, metric: "mrr" }, /with the metric "ndcg"/],
  [{ ...exposure, propensities: [1, 0.5] }, /row 3: "propensities" is for slots 1 to 2/],
  [{ ...exposure, propensities: [1, 0] }, /propensities.1/],
])("a correction that cannot be made is refused, %#", (more, message) => {
  expect(() => compareRankers(log, log.appeal, log.old, { ...roles, ...more })).toThrow(message);
});

test("early stopping on biased clicks does not stop a corrected ranker short", async () => {
  const fit = async (data) => {
    const earlyStopping = { data, patience: 10 };
    const ranker = await fitLambdaMart(log, {
      ...options,
      slot: "position",
      trees: 50,
      earlyStopping,
    });
    return evaluateRanking(held, ranker.predict(held), { ...roles, label: "appeal" }).ndcg;
  };
  const withoutSlots = { ...held };
  delete withoutSlots.position;
  expect(1 - (await fit(held))).toBeLessThan(0.5 * (1 - (await fit(withoutSlots))));
});

test("cross-validation prefers the corrected ranker", async () => {
  const validate = (more) => crossValidate(log, { ...options, trees: 30, folds: 2, ...more });
  expect((await validate({ slot: "position" })).ndcg).toBeGreaterThan((await validate()).ndcg);
});
