import { expect, test } from "vitest";
import { logitDemand, measureWelfare } from "../src";

const demand = logitDemand({ utilities: [[2, 1]], priceCoefficients: [-0.5] });

test("the accounts at given prices are those of the logit formulas", () => {
  const accounts = measureWelfare({
    demand,
    prices: [4, 2],
    costs: [1, 0.5],
    commission: 0.1,
    tax: 0.25,
  });
  // Both utilities are 0, so a third of consumers buy each product.
  expect(accounts.quantity).toBeCloseTo(2 / 3, 12);
  expect(accounts.revenue).toBeCloseTo(2, 12);
  expect(accounts.taxRevenue).toBeCloseTo(0.4, 12);
  expect(accounts.platformRevenue).toBeCloseTo(0.16, 12);
  expect(accounts.profit).toBeCloseTo(1.44 - 0.5, 12);
  expect(accounts.consumerSurplus).toBeCloseTo(Math.log(3) / 0.5, 12);
});

test("prices and costs must be given", () => {
  expect(() => measureWelfare({ demand, costs: 1 })).toThrow(/"prices" must be given/);
  expect(() => measureWelfare({ demand, prices: [1, 1] })).toThrow(/"costs" must be given/);
});
