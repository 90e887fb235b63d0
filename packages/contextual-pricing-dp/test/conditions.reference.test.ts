import { expect, test } from "vitest";
import { markets } from "../bench/markets.js";
import { conditions, runShop } from "../bench/shop.js";
import { privatePricing } from "../src";

function run(condition, name = "two kinds") {
  const { model, truth } = markets[name];
  const budget = { epsilon: 1, delta: 1e-9, insecureSeed: 1 };
  const seller = privatePricing({ ...model, horizon: condition.customers, ...budget });
  return { ...runShop(seller, truth, condition, 1), seller };
}

test.each([
  ["slope × 1.2", "down", 40_000],
  ["slope × 1.8, refusals never", "down", 32_000],
  ["slope × 0.7", "up", 36_000],
  ["slope drifts to × 1.8", "down", 60_000],
])("after %s it says that demand is %s, and recovers", (label, direction, latest) => {
  const { lost, frozen, seller } = run(conditions[label]);
  expect(lost).toBeLessThan(Math.min(0.05, frozen));
  expect(seller.changes[0].direction).toBe(direction);
  expect(seller.changes[0].quote).toBeGreaterThan(30_000);
  expect(seller.changes[0].quote).toBeLessThan(latest);
});

test.each(["refusals 5,000 late", "all 5,000 late", "purchases about 1,000 late"])(
  "with %s it loses under 4 in 100, has no bias, and reports no change",
  (label) => {
    const { lost, seller } = run(conditions[label]);
    expect(lost).toBeLessThan(0.04);
    // At a price of 55 the true index is 0.25.
    const [intercept, , slope] = seller.estimate;
    expect(Math.abs(intercept + 55 * slope - 0.25)).toBeLessThan(0.15);
    expect(seller.changes).toEqual([]);
  },
);

test("steady demand that the model does not describe is no change", () => {
  const { lost, seller } = run({ customers: 60_000, from: 20_000, traffic: () => 0.6 });
  expect(seller.changes).toEqual([]);
  expect(lost).toBeLessThan(0.05);
});
