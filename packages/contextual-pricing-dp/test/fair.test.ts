import { logistic, Random, sum } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { expect, test } from "vitest";
import { fairPricing, loadFairPricing, simulatePricing, solveFairPrices } from "../src";

const means = { logistic, poisson: Math.exp, linear: (index) => Math.max(0, index) };

function randomMarket(seed, profiles, groups, link = "logistic") {
  const random = Random.fromSeed(seed);
  const lines = Array.from({ length: profiles }, () => [
    1 + 2 * random.uniform(),
    -3 - 5 * random.uniform(),
  ]);
  const weights = () => lines.map(() => random.uniform() ** 2);
  return {
    features: (profile, price) => [lines[profile][0] + lines[profile][1] * price],
    theta: [1],
    link,
    priceRange: [0, 1],
    groups: Array.from({ length: groups }, () => ({
      share: 0.2 + random.uniform(),
      profiles: weights(),
    })),
  };
}

function judge({ features, link, groups }, prices) {
  const demands = prices.map((price, profile) => means[link](features(profile, price)[0]));
  const average = (weights, values) => dot(weights, values) / sum(weights);
  const byGroup = groups.map(({ profiles }) => average(profiles, demands));
  const revenues = groups.map(({ profiles }) =>
    average(
      profiles,
      demands.map((demand, i) => demand * prices[i]),
    ),
  );
  return {
    revenue: average(
      groups.map(({ share }) => share),
      revenues,
    ),
    gap: Math.max(...byGroup) - Math.min(...byGroup),
  };
}

/** The best allowed list of three prices on a grid. */
function bruteForce(market, isAllowed, cells = 30) {
  let best = 0;
  for (let code = 0; code < (cells + 1) ** 3; code++) {
    const prices = [0, 1, 2].map(
      (place) => (Math.floor(code / (cells + 1) ** place) % (cells + 1)) / cells,
    );
    const { revenue, gap } = judge(market, prices);
    if (revenue > best && isAllowed(prices, gap)) best = revenue;
  }
  return best;
}

test.each(Object.keys(means))(
  "the group-fair optimum matches brute force, for the %s link",
  async (link) => {
    for (const groups of [2, 3]) {
      const market = randomMarket(groups, 3, groups, link);
      const maxDemandGap = (await solveFairPrices(market, { maxDemandGap: 100 })).demandGap / 2;
      const fair = await solveFairPrices(market, { maxDemandGap });
      const { revenue, gap } = judge(
        market,
        fair.prices.map(({ price }) => price),
      );
      const brute = bruteForce(market, (_, gap) => gap <= maxDemandGap);
      expect(fair.prices).toHaveLength(3);
      expect(gap).toBeCloseTo(maxDemandGap, 8);
      expect(fair.revenue).toBeCloseTo(revenue, 10);
      expect(revenue).toBeGreaterThanOrEqual(brute);
      expect(revenue / brute).toBeLessThan(1.02); // the grid's coarseness
      expect(fair.revenueCost).toBeGreaterThan(0);
    }
  },
);

test("with equal demands required, the optimum is that of a search along the one free direction", async () => {
  const lines = [
    [3, 5],
    [1, 6],
  ];
  const market = {
    features: (i, p) => [lines[i][0] - lines[i][1] * p],
    theta: [1],
    priceRange: [0, 1],
    groups: [
      { share: 1, profiles: [1, 0] },
      { share: 3, profiles: [0, 1] },
    ],
  };
  let best = 0;
  for (let z = -2; z < 1; z += 1e-5)
    best = Math.max(best, logistic(z) * ((0.25 * (3 - z)) / 5 + (0.75 * (1 - z)) / 6));
  expect((await solveFairPrices(market, { maxDemandGap: 0 })).revenue).toBeCloseTo(best, 9);
});

test("many groups converge, down to no gap at all", async () => {
  for (let seed = 0; seed < 8; seed++) {
    const maxDemandGap = seed % 2 ? 0 : 0.003;
    const fair = await solveFairPrices(randomMarket(seed, 3 + 2 * seed, 2 + (seed % 7)), {
      maxDemandGap,
    });
    expect(fair.converged).toBe(true);
    expect(fair.demandGap).toBeLessThan(maxDemandGap + 1e-8);
  }
});

test("a lottery is used where demand jumps, and an impossible limit is an error", async () => {
  const groups = [
    { share: 1, profiles: [1, 0] },
    { share: 1, profiles: [0, 1] },
  ];
  const market = {
    features: (i, p) => [i === 0 ? 0.5 : p <= 0.5 ? 0.8 : 0.2],
    theta: [1],
    link: "linear",
    priceRange: [0, 1],
    groups,
  };
  const fair = await solveFairPrices(market, { maxDemandGap: 0 });
  expect(fair.revenue).toBeCloseTo((0.5 + 0.5 * 0.4 + 0.5 * 0.2) / 2, 8);
  expect(fair.prices).toHaveLength(3);
  await expect(
    solveFairPrices({ ...market, features: (i) => [i / 2] }, { maxDemandGap: 0.1 }),
  ).rejects.toThrow(/least gap .* 0.5000/);
  await expect(solveFairPrices(market, {})).rejects.toThrow(/exactly one/);
});

test("the individually fair optimum matches brute force", async () => {
  const maxPriceGap = (first, second) => (second - first === 1 ? 1 / 30 : Infinity);
  const isAllowed = (prices) =>
    [0, 1].every((i) => Math.abs(prices[i] - prices[i + 1]) <= 1 / 30 + 1e-12);
  for (const [seed, link] of Object.keys(means).entries()) {
    const market = randomMarket(seed + 10, 3, 1, link);
    const fair = await solveFairPrices(market, { maxPriceGap });
    const brute = bruteForce(market, isAllowed);
    expect(isAllowed(fair.prices.map(({ price }) => price))).toBe(true);
    expect(fair.revenue).toBeGreaterThanOrEqual(brute);
    expect(fair.revenue / brute).toBeLessThan(1.02); // the grid's coarseness
  }
});

test("one price for all finds the higher of two peaks", async () => {
  const market = {
    features: (i, p) => [i ? 36 - 40 * p : 8 - 40 * p],
    theta: [1],
    link: "logistic",
    priceRange: [0, 1],
    groups: [{ share: 1, profiles: [4, 1] }],
  };
  const best = Math.max(
    ...Array.from({ length: 20_001 }, (_, i) => judge(market, [i / 2e4, i / 2e4]).revenue),
  );
  expect((await solveFairPrices(market, { maxPriceGap: () => 0 })).revenue).toBeCloseTo(best, 7);
});

const shared = {
  features: (profile, price) => [1, profile - 1, -price],
  priceRange: [0, 1],
  groups: [
    { share: 1, profiles: [6, 3, 1] },
    { share: 1, profiles: [1, 3, 6] },
  ],
};
const told = { ...shared, dimension: 3, featureBound: 2, parameterBound: 10 };
const theta = [2, 1.2, 5];
const truth = { ...shared, theta, drawContext: (random) => random.integer(3) };

test.each(["ucb", "thompson"])(
  "the %s learner nears the fair optimum, and reports its real gaps",
  async (learner) => {
    const policy = fairPricing({ ...told, maxDemandGap: 0.05, learner });
    const { revenue } = simulatePricing(policy, truth, { customers: 10_000 });
    const gaps = policy.incurredGaps(theta);
    const best = await solveFairPrices(truth, { maxDemandGap: 0.05 });
    expect(sum(gaps.map(({ quotes }) => quotes))).toBe(10_000);
    expect(sum(gaps.map((gap) => gap.quotes * gap.revenue)) / revenue).toBeCloseTo(1, 1);
    expect(Math.max(...gaps.map(({ demandGap }) => demandGap))).toBeGreaterThan(0.08);
    expect(Math.abs(gaps.at(-1).demandGap - 0.05)).toBeLessThan(0.025);
    expect(gaps.at(-1).revenue / best.revenue).toBeCloseTo(1, 1);
    const copy = loadFairPricing(JSON.stringify(policy.secretState()), {
      features: shared.features,
    });
    expect([copy.quote(1), copy.incurredGaps()]).toEqual([policy.quote(1), policy.incurredGaps()]);
    expect(() => policy.quote(3)).toThrow(/from 0 to 2/);
  },
);

test("a tighter limit on price gaps holds from the first quote after a load, for a reloader too", () => {
  const policy = fairPricing({ ...told, maxPriceGap: () => 0.3 });
  simulatePricing(policy, truth, { customers: 1000 });
  const gapOf = (seller) => {
    const prices = [0, 1, 2].map((profile) => seller.quote(profile, { customer: profile }).price);
    return Math.max(...prices) - Math.min(...prices);
  };
  const gap = gapOf(policy);
  const load = (limit) =>
    loadFairPricing(policy.secretState(), { features: shared.features, maxPriceGap: () => limit });
  expect(gap).toBeGreaterThan(0.1);
  expect(gapOf(load(0.3))).toBe(gap);
  expect(gapOf(load(0.01))).toBeLessThanOrEqual(0.01 + 1e-12);
});

test("a wider price range is used from the next quote", () => {
  const policy = fairPricing({ ...told, priceRange: [0, 0.2], maxPriceGap: () => 0.3 });
  simulatePricing(policy, { ...truth, priceRange: [0, 0.2] }, { customers: 1000 });
  expect(policy.quote(2).price).toBe(0.2);
  policy.setPriceRange([0, 1]);
  expect(policy.quote(2).price).toBeGreaterThan(0.3);
});

test("a learner never breaks a limit on price gaps", () => {
  const policy = fairPricing({ ...told, maxPriceGap: (a, b) => 0.05 * (b - a) });
  for (let seed = 0; seed < 10; seed++) {
    simulatePricing(policy, truth, { customers: 30, seed });
    const [a, b, c] = [0, 1, 2].map((profile) => policy.quote(profile).price);
    expect(Math.max(Math.abs(a - b), Math.abs(b - c))).toBeLessThanOrEqual(0.05 + 1e-12);
  }
});
