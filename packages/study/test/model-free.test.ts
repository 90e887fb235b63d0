import { filterRows } from "@twosided/core-math";
import { expect, it } from "vitest";
import { fitMarketplace, renderReport } from "../dist/index.js";
import { CONFIG, QUICK, shuffledShop, STATED, withAClick } from "./shuffled-shop.js";

const POLICIES = {
  badges: { score: "badge", noise: 0.3 },
  pinned: { pin: { products: [0], slot: 1 } },
  dearer: { commission: 0.2, boost: { value: 1, where: "badge == 1" } },
};
const { log, demandWith } = shuffledShop({ badge: 1.5 });

async function evaluate(data, demand, policies = POLICIES, options = {}) {
  const marketplace = await fitMarketplace(data, { config: CONFIG, ...STATED, demand });
  return marketplace.evaluate(policies, { ...QUICK, ...options });
}
const rowOf = ({ modelFree }, ranker, measure) =>
  modelFree.rows.find((row) => row.ranker === ranker && row.measure === measure);

it("agrees with the true model, though products compete and the estimator assumes not", async () => {
  const found = await evaluate(log, demandWith(1.5));
  expect(found.rows.map(({ status }) => status)).toEqual(Array(4).fill("ok"));
  expect(found.modelFree.rows).toHaveLength(6);
  for (const { estimate, expected, gapError } of found.modelFree.rows)
    expect(Math.abs(estimate - expected)).toBeLessThan(2.5 * gapError);
  const { model, expected } = rowOf(found, "badges", "revenue");
  expect(model).toBe(found.rows[1].revenue / found.rows[0].revenue - 1);
  expect(expected - model).toBeGreaterThan(0.1);
  expect(found.modelFree.leftOut).toEqual([
    { ranker: "dearer", reason: "It changes more than the ranking." },
  ]);
});

it("marks a policy weak at every pricing where the fitted model lacks what it ranks by", async () => {
  const found = await evaluate(log, undefined, POLICIES, { pricing: ["fixed", "constant-cost"] });
  const doubted = found.rows.filter(({ reason }) => reason?.includes("contradict the model"));
  expect(doubted).toMatchObject(Array(2).fill({ ranker: "badges", status: "weak" }));
  expect(renderReport(found)).toContain("clearly disagrees with the model on badges");
});

it("gives the same estimates without the clickless searches, and still tells right from wrong", async () => {
  const whole = await evaluate(log, demandWith(1.5));
  const right = await evaluate(withAClick(log), demandWith(1.5));
  const wrong = await evaluate(withAClick(log), demandWith(0));
  expect(right.modelFree.searches).toBeLessThan(0.9 * whole.modelFree.searches);
  // Only the drawn lists differ.
  const [without, within] = [right, whole].map(
    (found) => rowOf(found, "badges", "clicks").estimate,
  );
  expect(Math.abs(without - within)).toBeLessThan(0.02);
  expect(right.modelFree.rows.filter(({ disagrees }) => disagrees)).toEqual([]);
  expect(rowOf(wrong, "badges", "clicks").disagrees).toBe(true);
});

it("does not blame the model for a caller's ranker that has learned these very clicks", async () => {
  const model = { features: ["seen"], predict: ({ seen }) => Float64Array.from(seen) };
  const found = await evaluate({ ...log, seen: log.clicked }, demandWith(1.5), {
    learned: { model, noise: 0.3 },
  });
  const { estimate, expected, gapError, disagrees } = rowOf(found, "learned", "clicks");
  expect(estimate - expected).toBeGreaterThan(5 * gapError);
  expect(disagrees).toBe(false);
});

it("says why a log in today's order has no estimate", async () => {
  const ranked = filterRows(log, (row) => log.randomOrder[row] === 0);
  const found = await evaluate(ranked, demandWith(1.5));
  expect(found.modelFree).toMatchObject({ searches: 0, rows: [] });
  expect(renderReport(found)).toContain("It takes 100 searches in random order");
});
