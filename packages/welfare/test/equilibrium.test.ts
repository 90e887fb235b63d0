import { findRoot } from "@twosided/core-math";
import { expect, test } from "vitest";
import { checkMarket } from "../src/checked-market";
import { Solver } from "../src/equilibrium/equilibrium";
import {
  customDemand,
  logitDemand,
  poolPeriods,
  recoverCosts,
  solveMarkets,
  solvePrices,
} from "../src/index";
import { largestGap } from "./fixtures";
import { bruteForceGain, jointSearchGain, randomMarket } from "./random-markets.js";

const utilities = [[2, 1.5, 2.5]];
const demand = logitDemand({ utilities, priceCoefficients: [-1.2] });
const costs = [1, 0.8, 1.4];

test("random markets are solved, and brute force finds no gain in any that is called solved", async () => {
  let solved = 0;
  for (let index = 0; index < 200; index++) {
    const market = randomMarket(2, index, index >= 150);
    const { utilities, priceCoefficients, ...supply } = market;
    const solution = await solvePrices(logitDemand({ utilities, priceCoefficients }), supply);
    if (solution.converged) {
      expect(bruteForceGain(market, solution.prices, 100)).toBeLessThan(1e-6);
      expect(jointSearchGain(market, solution.prices, 5)).toBeLessThan(1e-6);
    }
    if (index < 150) solved += Number(solution.converged);
  }
  expect(solved).toBeGreaterThanOrEqual(149);
});

test("commission and taxes enter the markup, and the money adds up", async () => {
  const solution = await solvePrices(demand, { costs, commission: 0.1, tax: 0.25, unitTax: 0.2 });
  const { prices, quantities, profits, revenue, platformRevenue, taxRevenue } = solution;
  prices.forEach((price, j) =>
    expect(price).toBeCloseTo((0.2 + costs[j] / 0.9) * 1.25 + 1 / 1.2 / (1 - quantities[j]), 8),
  );
  const kept = profits.reduce((total, profit, j) => total + profit + costs[j] * quantities[j], 0);
  expect(kept + platformRevenue + taxRevenue).toBeCloseTo(revenue, 12);
  const beforeTax = revenue / 1.25 - 0.2 * (quantities[0] + quantities[1] + quantities[2]);
  expect(platformRevenue).toBeCloseTo(0.1 * beforeTax, 12);
  expect(taxRevenue).toBeCloseTo(revenue - beforeTax, 12);
});

test("bounds bind, fixed prices stay, and the rest respond", async () => {
  const options = { costs, start: [3, 1, 1], fixed: [true, false, false], maxPrices: [9, 1.2, 9] };
  const { prices, quantities, converged, atBound } = await solvePrices(demand, options);
  expect([prices[0], prices[1], converged, atBound]).toEqual([3, 1.2, true, 1]);
  expect(prices[2]).toBeCloseTo(1.4 + 1 / 1.2 / (1 - quantities[2]), 8);
});

test("a local peak is not called solved, and a repair finds the higher one", async () => {
  const twoPeaks = logitDemand({
    utilities: [[8], [8]],
    priceCoefficients: [-4, -0.4],
    weights: [0.8, 0.2],
  });
  const stuck = await solvePrices(twoPeaks, { costs: 0, start: [1.6], maxRepairs: 0, starts: 1 });
  expect(stuck).toMatchObject({ status: "not-equilibrium", converged: false });
  const repaired = await solvePrices(twoPeaks, { costs: 0, start: [1.6] });
  expect(repaired).toMatchObject({ converged: true, repairs: 1 });
  expect(repaired.prices[0]).toBeCloseTo(
    findRoot((p) => 0.4 * p - 1 - Math.exp(8 - 0.4 * p), { lower: 5, upper: 30 }),
    6,
  );
});

test("failures and several equilibria are reported by market", async () => {
  const twins = logitDemand({ utilities: [[6, 6]], priceCoefficients: -1 });
  const inelastic = customDemand({
    productCount: 1,
    quantities: ({ prices }) => [prices[0] ** -0.5],
  });
  const result = await solveMarkets(
    [
      { id: "plain", demand, costs },
      {
        id: "scale",
        demand: twins,
        costs: 6,
        owners: [0, 0],
        costCurve: { linear: [-6, -6] },
        prices: [4, 7],
      },
      { id: "unbounded", demand: inelastic, costs: 1 },
    ],
    { starts: 8 },
  );
  expect(result).toMatchObject({ converged: false, failed: ["unbounded"], multiple: ["scale"] });
  const { prices, otherEquilibria } = result.markets[1];
  expect(largestGap(prices, otherEquilibria[0].toReversed())).toBeLessThan(1e-6);
});

test("periods that share a price act as one population", async () => {
  const weekend = { utilities: [[3, 1, 2]], priceCoefficients: [-0.7], weights: [2] };
  const pooled = await solvePrices(poolPeriods([demand, logitDemand(weekend)]), {
    costs,
    groups: ["weekday", "weekend"],
  });
  const merged = logitDemand({
    utilities: [...utilities, ...weekend.utilities],
    priceCoefficients: [-1.2, -0.7],
    weights: [1, 2],
  });
  const expected = await solvePrices(merged, { costs });
  expect(largestGap(pooled.prices, expected.prices)).toBeLessThan(1e-9);
  expect(pooled.consumerSurplus).toBeCloseTo(expected.consumerSurplus, 9);
  const logSum = Math.log1p(
    utilities[0].reduce((total, value, j) => total + Math.exp(value - 1.2 * pooled.prices[j]), 0),
  );
  expect(pooled.groups[0]).toEqual({
    group: "weekday",
    consumerSurplus: expect.closeTo(logSum / 1.2, 9),
  });
});

test("linear demand with numerical slopes gives the textbook duopoly and monopoly", async () => {
  const linear = customDemand({
    productCount: 2,
    quantities: ({ prices: [a, b] }) => [10 - 2 * a + b, 10 - 2 * b + a],
  });
  for (const [owners, price] of [
    [[0, 1], 4],
    [[0, 0], 5.5],
  ] as const) {
    const solution = await solvePrices(linear, { costs: 1, owners });
    expect(solution).toMatchObject({ converged: true, consumerSurplus: NaN });
    expect(largestGap(solution.prices, [price, price])).toBeLessThan(1e-7);
  }
});

const named = { id: "Paris", products: ["Ritz", "Ibis", "Lutetia"], costs };
const withIbis = (quantity: (price: number) => number) =>
  customDemand({
    productCount: 3,
    quantities: ({ prices }) =>
      prices.map((price, j) => (j === 1 ? quantity(price) : Math.exp(-price))),
  });

test.each([
  [demand, { owners: [1, null, 2] }, /Market "Paris", product "Ibis": its owner is missing/],
  [demand, { owners: [1, 1] }, /Market "Paris", product "Lutetia": "owners" has 2 values/],
  [demand, { costs: [1, NaN, 1] }, /Market "Paris", product "Ibis": "costs" is NaN/],
  [demand, { comission: 0.1 }, /unknown option "comission"/],
  [withIbis((price) => price), {}, /Market "Paris", product "Ibis": demand rises with price/],
  [withIbis(() => NaN), {}, /Market "Paris", product "Ibis": at price .* NaN/],
  [
    logitDemand({ utilities, priceCoefficients: 0.5 }),
    {},
    /Market "Paris", product "Ritz": demand rises/,
  ],
  [
    logitDemand({ utilities, priceCoefficients: -1, slotEffects: [1, 0] }),
    {},
    /Market "Paris": .* needs a "ranker"/,
  ],
])("bad input is named: case %#", async (model, changes, message) => {
  await expect(solvePrices(model, { ...named, ...changes })).rejects.toThrow(message);
});

test("cost recovery counts what is implausible, and clips nothing", async () => {
  const { rows, counts } = await recoverCosts([
    { demand: withIbis((price) => price), prices: [0.4, 2, 3] },
  ]);
  expect(counts).toEqual({ products: 3, negativeCosts: 1, upwardSloping: 1, noDemand: 0 });
  expect(
    largestGap(
      rows.map(({ cost }) => cost),
      [-0.6, 4, 2],
    ),
  ).toBeLessThan(1e-7);
});

test("a seller pushed below cost, where price signals quality, moves up", async () => {
  const signalling = customDemand({
    productCount: 1,
    quantities: ({ prices: [price] }) => [price ** 2 * Math.exp(-price)],
  });

  const solver = new Solver(checkMarket({ id: 0, demand: signalling, costs: 3 }, []), {
    draws: 2,
    seed: 1,
  });
  // The root of 1 + (p − 3)(2 / p − 1) above cost.
  expect(solver.root(Float64Array.of(0.5)).prices[0]).toBeCloseTo(3 + Math.sqrt(3), 6);
});
