import { mean, poolExecutor, standardDeviation, type Demand } from "@twosided/core-math";
import { expect, test } from "vitest";
import { recoverCosts, solvePrices, solveWelfare } from "../src/index";
import { enumerate, largestGap, PRICES, rankedDemand, rankerOf } from "./fixtures";

const demand = rankedDemand();
const ranker = rankerOf(demand);
const personal = rankerOf(demand, -0.4, 1);
const market = {
  demand,
  ranker,
  prices: PRICES,
  commission: 0.1,
  costCurve: { linear: 1 },
  alternatives: { personal },
};
const rowOf = (table, name, pricing) =>
  table.rows.find((row) => row.ranker === name && row.pricing === pricing);
const pricesOf = (table, name, pricing) =>
  table.products
    .filter((row) => row.ranker === name && row.pricing === pricing)
    .map((row) => row.price);

test("the table matches demand summed over every ranking, at prices from which nobody gains", async () => {
  const table = await solveWelfare([market], { draws: 8000 });
  const [{ costs, quantities: sold }] = (await recoverCosts([market], { draws: 8000 })).markets;
  expect(table.rows.map(({ status }) => status)).toEqual(new Array(6).fill("ok"));
  expect(table.checks.baselinePriceError).toBeLessThan(1e-3);
  expect(pricesOf(table, "baseline", "cost-curve")).toEqual(PRICES);
  for (const [pricing, slope] of [
    ["fixed", 0],
    ["constant-cost", 0],
    ["cost-curve", 1],
  ] as const) {
    const row = rowOf(table, "personal", pricing);
    const prices = pricesOf(table, "personal", pricing);
    const profitAt = (j: number, price: number) => {
      const quantity = enumerate(personal, prices.with(j, price)).quantities[j];
      return (0.9 * price - costs[j] - slope * (quantity / 2 - sold[j])) * quantity;
    };
    const change = enumerate(personal, prices).surplus - enumerate(ranker, PRICES).surplus;
    const profit = prices.reduce((total, price, j) => total + profitAt(j, price), 0);
    expect(Math.abs(row.consumerSurplusChange - change)).toBeLessThan(
      4 * row.simulationError.consumerSurplusChange,
    );
    expect(row.profit / profit).toBeCloseTo(1, 2);
    expect(row.platformRevenue).toBeCloseTo(0.1 * row.revenue, 12);
    expect(row.consumerSurplusChange).toBe(row.choiceUtilityChange + row.searchCostChange);
    if (pricing === "fixed") continue;
    prices.forEach((price, j) => {
      for (const factor of [0.5, 0.98, 1.02, 2])
        expect(profitAt(j, factor * price)).toBeLessThan(profitAt(j, price));
    });
  }
});

test("a pool of threads gives the same bits", async () => {
  const executor = poolExecutor({
    inlineBudget: 0,
    workerModule: new URL("./worker.js", import.meta.url),
    threads: 2,
  });
  const markets = [market, market];
  try {
    expect(await solveWelfare(markets, { draws: 200, executor })).toEqual(
      await solveWelfare(markets, { draws: 200 }),
    );
  } finally {
    await executor.close();
  }
});

test("each market's rows are those of a table of that market alone", async () => {
  const other = { ...market, id: "other", commission: 0.2 };
  const { byMarket } = await solveWelfare([market, other], { draws: 100, pricing: ["fixed"] });
  const { rows } = await solveWelfare([other], { draws: 100, pricing: ["fixed"] });
  const { market: id, weight, ...numbers } = byMarket[3];
  expect([id, weight]).toEqual(["other", 1]);
  expect(rows[1]).toMatchObject(numbers);
});

test("the baseline can be solved first", async () => {
  const given = { ...market, costs: 0.4 };
  const table = await solveWelfare([given], { solveBaseline: true });
  const { prices } = await solvePrices(demand, {
    ranker,
    costs: 0.4,
    commission: 0.1,
    costCurve: { linear: 1 },
  });
  expect(largestGap(pricesOf(table, "baseline", "fixed"), prices)).toBeLessThan(1e-3);
  expect(table.checks.baselinePriceError).toBeLessThan(1e-3);
  const unsolved = await solveWelfare([given]);
  expect(rowOf(unsolved, "personal", "constant-cost").reason).toMatch(/does not return/);
});

/** Consumers who take the mean price in the top slot as a sign of quality, and so shade all prices. */
function learning(seen: { before: Float64Array; after: Float64Array }[]): Demand {
  return {
    ...demand,
    toPortable: undefined,
    drawConsumers(options) {
      const { beliefs, draws } = options;
      if (beliefs) seen.push(beliefs);
      const shade = beliefs
        ? beliefs.after[0] / beliefs.after[1] - beliefs.before[0] / beliefs.before[1]
        : 0;
      const shaded = (prices: Float64Array) => prices.map((price) => price - 0.5 * shade);
      const inner = demand.drawConsumers(options);
      return {
        addOutcomes: (batch, totals) =>
          inner.addOutcomes({ ...batch, prices: shaded(batch.prices) }, totals),
        addResponses: (batch, moves, own) =>
          inner.addResponses(
            { ...batch, prices: shaded(batch.prices) },
            { ...moves, prices: shaded(moves.prices) },
            own,
          ),
        evidence({ drawCount, prices, rankings }) {
          let total = 0;
          for (let draw = 0; draw < drawCount; draw++) total += prices[rankings[4 * draw]];
          return Float64Array.of(total / draws, drawCount / draws);
        },
      };
    },
  };
}

test("beliefs are solved with prices, from evidence pooled over markets, or held", async () => {
  const seen = [];
  const markets = [PRICES, PRICES.map((price) => 1.3 * price)].map((prices) => ({
    ...market,
    demand: learning(seen),
    prices,
  }));
  const options = { pricing: ["constant-cost" as const], checkBaseline: false };
  const held = await solveWelfare(markets, { ...options, beliefs: "fixed" });
  expect(seen).toEqual([]);
  const table = await solveWelfare(markets, options);
  const { before, after } = seen.at(-1);
  const prices = pricesOf(table, "personal", "constant-cost");
  const meanTopPrice = [prices.slice(0, 4), prices.slice(4)].flatMap((own) =>
    [0, 4].map((first) => {
      const rates = personal
        .scores(new Float64Array(own))
        .score.slice(first, first + 4)
        .map((score) => Math.exp(2.5 * score));
      return (
        rates.reduce((total, rate, j) => total + rate * own[j], 0) / rates.reduce((a, b) => a + b)
      );
    }),
  );
  expect(before[1]).toBe(4);
  expect(Math.abs(after[0] / 4 - meanTopPrice.reduce((a, b) => a + b) / 4)).toBeLessThan(0.0099);
  expect(table.rows.every(({ status }) => status === "ok")).toBe(true);
  expect(largestGap(prices, pricesOf(held, "personal", "constant-cost"))).toBeGreaterThan(0.01);
});

test("the simulation error matches the spread over seeds", async () => {
  const options = { draws: 100, pricing: ["constant-cost" as const], checkBaseline: false };
  const rows = [];
  for (let seed = 0; seed < 60; seed++)
    rows.push((await solveWelfare([market], { ...options, seed })).rows[1]);
  const stated = Math.sqrt(mean(rows.map((row) => row.simulationError.consumerSurplusChange ** 2)));
  const ratio = standardDeviation(rows.map((row) => row.consumerSurplusChange)) / stated;
  expect(Math.abs(Math.log(ratio))).toBeLessThan(0.3);
});
