import { expect, test } from "vitest";
import {
  describeDemandContract,
  describeRankerContract,
} from "../../core-math/test/market-contract";

import {
  arrangeSubstitutes,
  closeSubstitutes,
  customDemand,
  customRanker,
  elasticities,
  fixedRanker,
  logitDemand,
  lotteryRanker,
  poolPeriods,
  sampleRankings,
  scoreRanker,
  solvePrices,
  tunePrice,
  welfareModels,
} from "../src/index";
import {
  enumerate,
  largestGap,
  PRICE_COEFFICIENTS,
  PRICES,
  rankedDemand,
  rankerOf,
  SLOT_COEFFICIENTS,
  SLOT_EFFECTS,
  UTILITIES,
} from "./fixtures";

const prices = new Float64Array(PRICES);
const demand = rankedDemand();
const { lists } = demand;
const builders = welfareModels;

const ownDemand = customDemand({
  productCount: 4,
  usesRank: true,
  groups: ["a", "b"],
  quantities({ prices, slots, list }) {
    const rates = prices.map((price, j) =>
      Math.exp(UTILITIES[list][j] + PRICE_COEFFICIENTS[list] * price + SLOT_EFFECTS[slots[j]]),
    );
    return rates.map((rate) => rate / 2 / rates.reduce((a, b) => a + b, 1));
  },
  surplus: ({ prices }) => -prices[0],
});
const ownRanker = customRanker(lists, {
  score: ({ product, price, list }) => 0.3 * UTILITIES[list][product] - 1.5 * Math.log(price),
  slotCoefficients: SLOT_COEFFICIENTS,
});
const local = (model) => ({ ...model, toPortable: undefined });

describeDemandContract("logitDemand", () => ({
  demand: logitDemand({ utilities: UTILITIES, priceCoefficients: PRICE_COEFFICIENTS }),
  prices,
  builders,
}));
describeDemandContract("logitDemand with slots", () => ({ demand, prices, builders }));
describeDemandContract("customDemand", () => ({ demand: ownDemand, prices }));
describeDemandContract("poolPeriods", () => ({
  demand: local(poolPeriods([demand, ownDemand])),
  prices,
}));
describeRankerContract("scoreRanker", () => ({
  ranker: rankerOf(demand),
  lists,
  prices,
  builders,
}));
describeRankerContract("customRanker", () => ({ ranker: ownRanker, lists, prices }));
describeRankerContract("tunePrice", () => ({
  ranker: local(tunePrice(lists, ownRanker, { alpha: 2, reference: 1 })),
  lists,
  prices,
}));

test("a ranker that is given a demand for its lists says so", () => {
  const demand = logitDemand({ utilities: [[1, 1]], priceCoefficients: -1 });
  expect(() => lotteryRanker(demand)).toThrow(/lotteryRanker: .* a demand's "lists"/);
});

test("utilities beyond the range of exp are solved", async () => {
  const solution = await solvePrices(
    logitDemand({ utilities: [[1000, 1000]], priceCoefficients: -1 }),
    { costs: 1 },
  );
  expect(largestGap(solution.prices, [3, 3])).toBeLessThan(1e-8);
  expect(solution.consumerSurplus).toBeCloseTo(997 + Math.LN2, 7);
});

test("a user's own demand and ranker give the built-in ones' prices", async () => {
  const options = { costs: 0.5, owners: [0, 0, 1, 2], draws: 100 };
  const own = await solvePrices(ownDemand, { ...options, ranker: ownRanker });
  const builtIn = await solvePrices(demand, { ...options, ranker: rankerOf(demand) });
  expect(own.converged).toBe(true);
  expect(largestGap(own.prices, builtIn.prices)).toBeLessThan(1e-6);
});

test("cross elasticities and diversion through rank match enumeration", () => {
  const ranker = rankerOf(demand);
  const found = elasticities({ demand, ranker, prices }, { draws: 40_000 });
  const { quantities } = enumerate(ranker, PRICES);
  const [up, down] = [1 + 1e-5, 1 - 1e-5].map(
    (factor) => enumerate(ranker, PRICES.with(1, PRICES[1] * factor)).quantities,
  );
  const changes = up.map((quantity, j) => quantity - down[j]);
  expect(
    largestGap(
      found.total.map((row) => row[1]),
      changes.map((change, j) => change / 2e-5 / quantities[j]),
    ),
  ).toBeLessThan(0.02);
  expect(found.diversion[1][2]).toBeCloseTo(-changes[2] / changes[1], 2);
  expect(found.rank[0][1]).toBeGreaterThan(0.1);
});

test("a fixed order is exact, and a seller who can buy the top slot cheaply is caught", async () => {
  const fixed = await solvePrices(demand, { costs: 0.5, ranker: fixedRanker(lists, [2, 0, 3, 1]) });
  const shifted = UTILITIES.map((row) =>
    row.map((value, j) => value + SLOT_EFFECTS[[1, 3, 0, 2][j]]),
  );
  const expected = await solvePrices(
    logitDemand({ utilities: shifted, priceCoefficients: PRICE_COEFFICIENTS }),
    { costs: 0.5 },
  );
  expect(fixed.converged).toBe(true);
  expect(largestGap(fixed.prices, expected.prices)).toBeLessThan(1e-9);
  const cheapestFirst = scoreRanker(lists, { priceCoefficient: -1, slotCoefficients: null });
  expect((await solvePrices(demand, { costs: 0.5, ranker: cheapestFirst })).converged).toBe(false);
});

test("a lottery gives the top slot in proportion to tickets", () => {
  const [rankings] = sampleRankings(lists, lotteryRanker(lists, [5, 3, 1, 1]), {
    prices,
    draws: 20_000,
  });
  expect(
    Math.abs(rankings.filter((row, at) => at % 4 === 0 && row === 1).length / 20_000 - 0.3),
  ).toBeLessThan(0.0099);
});

test("close substitutes are found, and ranked together or apart", () => {
  const tastes = logitDemand({
    utilities: [
      [3, 3, 0, 0],
      [0, 0, 3, 3],
    ],
    priceCoefficients: -1,
  });
  const substitutes = closeSubstitutes(elasticities({ demand: tastes, prices }), prices, {
    size: 2,
  });
  expect([...substitutes]).toEqual([0, 0, 2, 2]);
  const arranged = (order: number[], arrangement: "together" | "apart") => {
    const ranker = arrangeSubstitutes(lists, fixedRanker(lists, order), {
      substitutes,
      arrangement,
      prices,
    });
    return [...sampleRankings(lists, ranker, { prices })[1]];
  };
  expect(arranged([2, 1, 0, 3], "together")).toEqual([2, 3, 1, 0]);
  expect(arranged([1, 0, 3, 2], "apart")).toEqual([1, 3, 0, 2]);
});

test("tuning doubles the weight on price", () => {
  const tuned = tunePrice(lists, rankerOf(demand), { alpha: 2, reference: 1 });
  expect(
    largestGap(tuned.scores(prices).score, rankerOf(demand, -3).scores(prices).score),
  ).toBeLessThan(1e-12);
});
