import { expect, test } from "vitest";
import { checkMarket } from "../src/checked-market";
import { Solver } from "../src/equilibrium/equilibrium";
import { logitDemand, scoreRanker, solvePrices, solveWelfare } from "../src/index";
import { PRICES, rankedDemand, rankerOf } from "./fixtures";
import { bruteForceGain, jointSearchGain, randomMarket } from "./random-markets.js";

/** Nine in ten consumers mind the price, and the rest hardly do. One firm owns both products. */
const types = {
  utilities: [
    [6, 6],
    [6, 6],
  ],
  priceCoefficients: [-2, -0.1],
  weights: [0.9, 0.1],
};
const twins = logitDemand(types);
const firm = { costs: 1, owners: ["a", "a"] };

function profitAt(price) {
  const sold = types.priceCoefficients.map(
    (slope, type) => types.weights[type] / (1 + Math.exp(-6 - slope * price) / 2),
  );
  return (price - 1) * (sold[0] + sold[1]);
}

const grid = Array.from({ length: 20_000 }, (_, step) => 1 + step / 100);
const best = grid.reduce((top, price) => (profitAt(price) > profitAt(top) ? price : top));

function solveRandom({ utilities, priceCoefficients, ...supply }, options = {}) {
  return solvePrices(logitDemand({ utilities, priceCoefficients }), { ...supply, ...options });
}

test.each([1, 4, 20])(
  "a firm that gains only by both prices reaches its peak from %i starts",
  async (starts) => {
    const { status, prices, profits, otherEquilibria } = await solvePrices(twins, {
      ...firm,
      starts,
    });
    expect([status, otherEquilibria]).toEqual(["solved", []]);
    for (const price of prices) expect(price).toBeCloseTo(best, 1);
    expect(profits[0] + profits[1]).toBeCloseTo(4.17, 2);
  },
);

test("the lower peak is refuted by the prices that beat it", async () => {
  const { status, prices, certificate } = await solvePrices(twins, {
    ...firm,
    maxRepairs: 0,
    starts: 1,
  });
  expect(status).toBe("not-equilibrium");
  expect(profitAt(prices[0])).toBeCloseTo(1.4, 2);
  expect(certificate.gain).toBeCloseTo(profitAt(best) / profitAt(prices[0]) - 1, 4);
  for (const price of certificate.prices) expect(price).toBeCloseTo(best, 1);
});

test("a joint move is found under simulated rankings, and makes a table weak", async () => {
  const demand = logitDemand({ ...types, slotEffects: [0, -0.1] });
  const ranker = scoreRanker(demand.lists, { priceCoefficient: -0.1, slotCoefficients: [1] });
  const { status, profits } = await solvePrices(demand, { ...firm, ranker, draws: 200 });
  expect(status).toBe("solved");
  expect(profits[0] + profits[1]).toBeGreaterThan(4);
  const { prices } = await solvePrices(twins, { ...firm, maxRepairs: 0, starts: 1 });
  const { rows } = await solveWelfare([{ demand: twins, prices, owners: firm.owners }]);
  expect(rows.at(-1).status).toBe("weak");
});

test("a firm with uneven markups tries one markup for all", async () => {
  const market = randomMarket(12, 616, true);
  const { status, prices } = await solveRandom(market, { starts: 1 });
  expect(status).toBe("solved");
  expect(jointSearchGain(market, prices)).toBeLessThan(1e-6);
});

test("a firm moves one product to another type of consumer, and its other price with it", async () => {
  const utilities = [
    [6.7, 6.43],
    [4.78, 6.6],
    [6.54, 5.63],
  ];
  const priceCoefficients = [-1.01, -0.173, -0.237];
  const weights = [0.84, 0.093, 0.067];
  const costs = [0.816, 0.664];
  const earned = (prices) =>
    utilities.reduce((total, row, type) => {
      const [a, b] = row.map((value, j) => Math.exp(value + priceCoefficients[type] * prices[j]));
      const margins = a * (prices[0] - costs[0]) + b * (prices[1] - costs[1]);
      return total + (weights[type] * margins) / (1 + a + b);
    }, 0);
  let most = 0;
  for (let a = 1; a < 40; a += 0.1)
    for (let b = 1; b < 40; b += 0.1) most = Math.max(most, earned([a, b]));
  const demand = logitDemand({ utilities, priceCoefficients, weights });
  const { status, prices } = await solvePrices(demand, { ...firm, costs });
  expect(status).toBe("solved");
  expect(earned(prices)).toBeGreaterThanOrEqual(most);
});

test("prices that another start reached show a peak that is beyond the search alone", () => {
  // Serving the second type pays only at over a thousand times the first markup.
  const demand = logitDemand({ ...types, priceCoefficients: [-2, -1e-4], weights: [1, 1e-4] });
  const solver = new Solver(checkMarket({ id: 0, demand, ...firm }, []), { draws: 2, seed: 1 });
  const [low, high] = [3, 5e4].map((price) => solver.root(Float64Array.of(price, price)));
  expect(solver.audit(low).gain).toBeLessThan(0.1);
  solver.reached = [low.prices, high.prices];
  expect(solver.audit(low).gain).toBeGreaterThan(1);
  expect(solver.audit(high).gain).toBe(0);
});

test("prices that start on a bound stay there only if nothing inside is better", async () => {
  let onBound = 0;
  for (let index = 0; index < 60; index++) {
    const free = randomMarket(3, index, index % 2 === 0);
    const minPrices = free.costs.map((cost) => 1.2 * cost);
    const maxPrices = free.costs.map((cost, j) => (2 + ((index + j) % 7)) * cost);
    const market = { ...free, minPrices, maxPrices };
    const solution = await solveRandom(market, { start: index % 3 ? maxPrices : minPrices });
    if (!solution.converged) continue;
    onBound += Number(solution.atBound > 0);
    expect(bruteForceGain(market, solution.prices, 100)).toBeLessThan(1e-6);
    expect(jointSearchGain(market, solution.prices, 5)).toBeLessThan(1e-6);
  }
  expect(onBound).toBeGreaterThan(30);
});

test("plain logit is certified by theory, and brute force agrees", async () => {
  let proven = 0;
  for (let index = 0; index < 40; index++) {
    const mixed = randomMarket(5, index, index % 2 === 0);
    const market = {
      ...mixed,
      utilities: mixed.utilities.slice(0, 1),
      priceCoefficients: mixed.priceCoefficients.slice(0, 1),
      maxPrices: mixed.costs.map((cost, j) => (j % 3 === 2 ? 1.5 * cost : Infinity)),
    };
    const [few, many] = await Promise.all(
      [5, 50].map((gridPoints) => solveRandom(market, { gridPoints })),
    );
    if (!few.converged || few.evaluations !== many.evaluations) continue;
    proven++;
    expect(bruteForceGain(market, few.prices, 100)).toBeLessThan(1e-6);
    expect(jointSearchGain(market, few.prices, 5)).toBeLessThan(1e-6);
  }
  expect(proven).toBeGreaterThan(20);
});

test("theory does not certify plain logit prices that were solved loosely", async () => {
  const demand = logitDemand({ utilities: [[2, 1]], priceCoefficients: -1 });
  const { status, certificate } = await solvePrices(demand, { costs: 1, tolerance: 10 });
  expect(status).toBe("not-equilibrium");
  expect(certificate.gain).toBeGreaterThan(0.1);
});

test("one failed market in hundreds leaves a row ok, unless the row's change comes from it", async () => {
  const { prices } = await solvePrices(twins, { ...firm, maxRepairs: 0, starts: 1 });
  const dearer = { commission: 0.1 };
  const demand = logitDemand({ utilities: [[3, 3]], priceCoefficients: -1 });
  const sound = { demand, prices: [3, 3], alternatives: { all: dearer, one: {} } };
  const failing = { demand: twins, prices, owners: firm.owners };
  const { rows } = await solveWelfare(
    [...Array(200).fill(sound), { ...failing, alternatives: { all: dearer, one: dearer } }],
    { pricing: ["constant-cost"] },
  );
  expect(rows.map(({ status }) => status)).toEqual(["ok", "ok", "weak"]);
});

test("observed prices that fail on few draws get more, and their costs are recovered again", async () => {
  const demand = rankedDemand();
  const failures = async (slope, maxDraws) => {
    const market = { demand, ranker: rankerOf(demand, slope), prices: PRICES };
    const { markets } = await solveWelfare(Array(150).fill(market), {
      draws: 30,
      maxDraws,
      gainTolerance: 2e-4,
      pricing: ["constant-cost"],
      checkBaseline: false,
    });
    return markets.filter(({ converged }) => !converged).length;
  };
  expect(await failures(-4, 480)).toBeLessThan((await failures(-4, 30)) / 3);
  // Under so steep a ranker these prices are no equilibrium, however many the draws.
  expect(await failures(-10, 480)).toBe(150);
});
