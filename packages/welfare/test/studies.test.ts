import { mean, Random, TwosidedError } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  logitDemand,
  addIntervals,
  attemptReplicate,
  parameterSampler,
  solveFrontier,
  solvePrices,
  solveWelfare,
  tunePrice,
} from "../src/index";
import { normals, PRICES, rankedDemand, rankerOf } from "./fixtures";

const logit = (utilities: number[], coefficient = -1) =>
  logitDemand({ utilities: [utilities], priceCoefficients: coefficient, groups: ["all"] });
const products = ["a", "b", "c"];
const costs = [1, 0.8, 1.4];
const owners = ["x", "y", "z"];
const baseline = await solvePrices(logit([2, 1.5, 2.5]), { costs });
const market = { demand: logit([2, 1.5, 2.5]), prices: baseline.prices, products, owners };
const repriced = { pricing: ["constant-cost" as const] };

test("a merger, an exit with an entry, and a tax each match a direct solution", async () => {
  const entrants = [{ product: "d", price: 2, cost: 0.5, owner: "w" }];
  const alternatives = {
    merger: { owners: ["x", "x", "z"] },
    turnover: { demand: logit([2.5, 2, 1]), products: ["c", "a", "d"], entrants },
    tax: { tax: 0.2 },
  };
  const table = await solveWelfare([{ ...market, alternatives }], repriced);
  const direct = [
    await solvePrices(market.demand, { costs, owners: [0, 0, 1] }),
    await solvePrices(alternatives.turnover.demand, { costs: [1.4, 1, 0.5] }),
    await solvePrices(market.demand, { costs, tax: 0.2 }),
  ];
  direct.forEach(({ consumerSurplus, taxRevenue }, index) => {
    expect(table.rows[index + 1].consumerSurplusChange).toBeCloseTo(
      consumerSurplus - baseline.consumerSurplus,
      8,
    );
    expect(table.groups[index + 1].consumerSurplusChange).toBeCloseTo(
      consumerSurplus - baseline.consumerSurplus,
      8,
    );
    expect(table.rows[index + 1].taxRevenue).toBeCloseTo(taxRevenue, 8);
  });
  expect(table.rows[1]).toMatchObject({ status: "ok", winners: 2, losers: 0 });
  const sellers = table.sellers.filter(({ ranker }) => ranker === "turnover");
  expect(sellers.map(({ owner }) => owner)).toEqual(["w", "x", "y", "z"]);
  expect(sellers[2].profitChange).toBeCloseTo(-baseline.profits[1], 8);
  const unlisted = { turnover: { ...alternatives.turnover, entrants: [] } };
  await expect(solveWelfare([{ ...market, alternatives: unlisted }])).rejects.toThrow(
    /product "d": "costs" is undefined/,
  );
  await expect(
    solveWelfare([{ ...market, alternatives: { tax: { tx: 1 } as never } }]),
  ).rejects.toThrow(/alternatives.tax.tx/);
});

test("a price that is not its seller's best is flagged, or held", async () => {
  const demand = logitDemand({
    utilities: [
      [8, -30],
      [8, 0],
    ],
    priceCoefficients: [-4, -0.4],
    weights: [0.8, 0.2],
  });
  const given = [{ demand, prices: [1.7, 3] }];
  expect((await solveWelfare(given, repriced)).rows[0].reason).toMatch(/does not return/);
  const { checks, products } = await solveWelfare(given, { ...repriced, unexplained: "hold" });
  expect(checks.held).toEqual([{ market: 0, product: 0, pricing: "constant-cost" }]);
  expect(products[0].price).toBe(1.7);
});

test("a price that only the cost curve cannot explain is held only there", async () => {
  const demand = logit([2, 1.5, 2.5]);
  const { prices } = await solvePrices(demand, { costs: 1 });
  const given = { demand, prices, alternatives: { better: { demand: logit([2.5, 1.5, 2.5]) } } };
  const [flat, curved] = await Promise.all(
    [{}, { costCurve: { linear: [-30, 0, 0] } }].map((curve) =>
      solveWelfare([{ ...given, ...curve }], { unexplained: "hold" }),
    ),
  );
  expect(curved.checks.held).toEqual([{ market: 0, product: 0, pricing: "cost-curve" }]);
  // A cost that is read back off its curve can differ in its last bit.
  const toRounding = (_, value) => (typeof value === "number" ? expect.closeTo(value, 12) : value);
  expect(curved.rows.slice(0, 4)).toEqual(JSON.parse(JSON.stringify(flat.rows), toRounding));
});

const marketsAt = (quality: number) => [
  { ...market, alternatives: { better: { demand: logit([2 + quality, 1.5, 2.5]) } } },
];
const changeAt = async (quality: number) =>
  (await solveWelfare(marketsAt(quality), repriced)).rows[1].consumerSurplusChange;

test("draws from the covariance give the quantiles of a monotone result", async () => {
  const intervals = {
    replicates: 399,
    estimates: [0.4, 0.1, 7],
    covariance: [
      [0.02, -0.01, 0],
      [-0.01, 0.01, 0],
      [0, 0, 0],
    ],
    markets: ([a, b]) => marketsAt(a + b),
  };
  const table = await solveWelfare(marketsAt(0.5), { ...repriced, intervals });
  const { lower, upper } = table.rows[1].intervals.consumerSurplusChange;
  expect(Math.abs(lower / (await changeAt(0.5 - 0.1645)) - 1)).toBeLessThan(0.079);
  expect(upper / (await changeAt(0.5 + 0.1645))).toBeCloseTo(1, 1);
  expect(table.rows[1].simulationError.consumerSurplusChange).toBe(0);
  expect(table.products[3].intervals.priceChange.lower).toBeGreaterThan(0);
});

test("the bootstrap resamples whole groups, and reports replicates that fail", async () => {
  const values = normals(Random.fromSeed(1), 100).map((value) => 0.5 + value);
  const log = values.flatMap((value, search) => [
    { search, value },
    { search, value },
  ]);
  const bootstrap = ({ index, resample }) => {
    if (index % 5 === 0) throw new TwosidedError("not-converged", "The fit failed.");
    const drawn = resample(log, "search");
    expect(new Set(drawn.search).size).toBe(100);
    return marketsAt(mean(drawn.value));
  };
  const table = await solveWelfare(marketsAt(mean(values)), {
    ...repriced,
    intervals: { bootstrap, replicates: 200 },
  });
  const expected =
    ((await changeAt(mean(values) + 0.1)) - (await changeAt(mean(values) - 0.1))) / 2;
  expect(
    Math.abs(table.rows[1].intervals.consumerSurplusChange.stdError / expected - 1),
  ).toBeLessThan(0.19);
  expect(table.intervals).toMatchObject({ method: "bootstrap", replicates: 160 });
  expect(table.rows[1].reason).toMatch(/40 of 200 replicates/);
  await expect(
    solveWelfare([market], { intervals: { bootstrap, replicates: 10 } }),
  ).rejects.toThrow(/at least 19/);
  await expect(solveWelfare([market], { intervals: {} })).rejects.toThrow(/either "bootstrap"/);
});

test("replicates solved elsewhere give the same intervals, and leave the table as it was", async () => {
  const draw = parameterSampler([0.5], [[0.01]]);
  const tables = [];
  for (let index = 0; index < 19; index++) {
    const [quality] = draw(Random.fromSeed(1, "replicate", index));
    tables.push(await attemptReplicate(() => solveWelfare(marketsAt(quality), repriced)));
  }
  const intervals = {
    replicates: 19,
    estimates: [0.5],
    covariance: [[0.01]],
    markets: ([quality]) => marketsAt(quality),
  };
  const table = await solveWelfare(marketsAt(0.5), repriced);
  const together = await solveWelfare(marketsAt(0.5), { ...repriced, intervals });
  expect(addIntervals(table, tables).rows).toEqual(together.rows);
  expect(table.rows[1].intervals).toBeUndefined();
  expect(() => addIntervals(table, tables.with(0, { failure: "No fit." }))).toThrow(
    /18 of 19 replicates gave a table.*No fit/,
  );
});

test("the frontier chooses on one set of draws and reports on another", async () => {
  const demand = rankedDemand();
  const ranker = rankerOf(demand);
  const { rows, best } = await solveFrontier(
    [{ demand, ranker, prices: PRICES, commission: 0.1 }],
    {
      values: [0, 1, 1.5],
      policy: (alpha) => tunePrice(demand.lists, ranker, { alpha, reference: 1.4 }),
    },
  );
  expect(rows[1].consumerSurplusChange).toBeCloseTo(0, 9);
  expect(best.slice(0, 2).map(({ value }) => value)).toEqual([1.5, 0]);
  expect(best[0].consumerSurplusChange).not.toBe(rows[2].consumerSurplusChange);
  expect(best[0].consumerSurplusChange).toBeCloseTo(rows[2].consumerSurplusChange, 2);
  expect(rows[2].efficient).toBe(true);
});
