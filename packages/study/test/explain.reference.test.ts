import { sum } from "@twosided/core-math";
import { beforeAll, expect, it } from "vitest";
import { fitMarketplace, simulateMarketplace } from "../dist/index.js";
import { BANDS, explainRankers, groupedBySensitivity, INLINE, rowAt } from "../dist/internal.js";

const TODAY = "rating - 2 * logPrice";
const POLICIES = {
  // The same lists at today's prices, and half the weight on price.
  softer: { score: `${TODAY} + logPrice - log(today)`, noise: 1 },
  again: { score: `${TODAY} + logPrice - log(today)`, noise: 1 },
  // Other lists, which signal the hidden feature, and today's weight on price.
  resorted: { score: `${TODAY} + 2 * size`, noise: 1 },
};
const NAMES = Object.keys(POLICIES);
let marketplace, evaluation, why;

beforeAll(async () => {
  const shape = { searches: 1500, categories: 1, months: 1, products: 6, threads: 1 };
  const { log, config } = await simulateMarketplace(shape);
  log.today = log.price;
  log.trait = Array.from(log.search, (search) => Math.sin(Number(search)));
  const fitted = await fitMarketplace(log, {
    config: {
      ...config,
      demand: { ...config.demand, priceShifters: ["trait"] },
      notFromPrice: ["today"],
      policies: POLICIES,
    },
    ranking: { score: TODAY, noise: 1 },
    levels: [],
    draws: 100,
    threads: 1,
  });
  marketplace = groupedBySensitivity(fitted);
  evaluation = await marketplace.evaluate(undefined, {
    pricing: ["fixed", "constant-cost"],
    sensitivity: false,
    replicates: 19,
    threads: 1,
  });
  why = await explainRankers(marketplace, evaluation.rows, NAMES, INLINE);
});

const row = (ranker, pricing) => rowAt(evaluation.rows, ranker, pricing);
const expectSame = (amount, wanted) =>
  expect(Math.abs(amount - wanted)).toBeLessThan(1e-9 * evaluation.rows[0].revenue);

it("splits surplus into parts that add up to each ranker's rows of the table", () => {
  NAMES.forEach((ranker, last) => {
    const added = (...keys) =>
      sum(why.surplus.slice(0, last + 1).flatMap((step) => keys.map((key) => step[key])));
    const [fixed, repriced] = ["fixed", why.pricing].map(
      (pricing) => row(ranker, pricing).consumerSurplusChange,
    );
    expectSame(added("matches", "searchCost", "beliefs"), fixed);
    expectSame(added("atFixedPrices"), fixed);
    expectSame(added("matches", "searchCost", "beliefs", "prices"), repriced);
    expectSame(added("total"), repriced);
  });
});

it("credits each part only with what changes it", () => {
  const [softer, again, resorted] = why.surplus;
  const noticeable = 1e-5 * evaluation.rows[0].revenue;
  for (const key of ["matches", "searchCost", "beliefs"]) {
    expectSame(softer[key], 0);
    expect(Math.abs(resorted[key]), key).toBeGreaterThan(noticeable);
  }
  expect(softer.prices).toBeLessThan(-noticeable);
  for (const key of ["matches", "searchCost", "beliefs", "prices"]) expectSame(again[key], 0);
});

it("tells a weight on price from an audience, and the two add up to the change in prices", () => {
  const [softer, resorted] = why.prices;
  const change = (ranker) =>
    row(ranker, why.pricing).billChange / row("baseline", why.pricing).revenue;
  expect(softer.weightBefore).toBeCloseTo(2, 9);
  expect(softer.weightAfter).toBeCloseTo(1, 9);
  expect(softer.audience).toBeCloseTo(0, 9);
  expect(softer.weight).toBeCloseTo(change("softer"), 9);
  expect(softer.weight).toBeGreaterThan(0.001);
  // The last ranker has today's weight again, so all that is left of it is its audience.
  expect(softer.weight + resorted.weight).toBeCloseTo(0, 9);
  expect(resorted.audience).toBeCloseTo(change("resorted"), 9);
  expect(Math.abs(resorted.audience)).toBeGreaterThan(0.001);
});

it("groups consumers in thirds by sensitivity to price, whose gains add up to the total", () => {
  const groups = evaluation.byGroup.filter(
    ({ ranker, pricing }) => ranker === "softer" && pricing === why.pricing,
  );
  expect(groups.map(({ group }) => group)).toEqual(BANDS);
  expectSame(
    sum(groups.map((group) => group.consumerSurplusChange)),
    row("softer", why.pricing).consumerSurplusChange,
  );
});

it("puts in the first third the consumers whose fitted price coefficient is smallest", async () => {
  const shift = marketplace.demand.coefficients.find(({ term }) => term === "price:trait").estimate;
  const [{ demand, groups }] = await marketplace.markets();
  const { trait } = marketplace.fitted.model.sample.log.source;
  const [least, middle, most] = BANDS.map((band) =>
    groups.flatMap((group, list) =>
      group === band ? shift * trait[demand.rows[demand.lists.start[list]]] : [],
    ),
  );
  expect(Math.max(...least)).toBeLessThan(Math.min(...middle));
  expect(Math.max(...middle)).toBeLessThan(Math.min(...most));
  expect(Math.abs(least.length / groups.length - 1 / 3)).toBeLessThan(0.05);
});

it("gives the gap between two policies an interval in which their shared error cancels", () => {
  const [first, twin, other] = NAMES.map((name) => row(name, why.pricing));
  expect(first.surplusOverFirst).toBeUndefined();
  expect(twin.intervals.consumerSurplusChange.stdError).toBeGreaterThan(0);
  expect(twin.surplusOverFirst).toEqual({ lower: 0, upper: 0, stdError: 0 });
  const { lower, upper } = other.surplusOverFirst;
  expect(upper).toBeGreaterThan(lower);
  expectSame((lower + upper) / 2, other.consumerSurplusChange - first.consumerSurplusChange);
});
