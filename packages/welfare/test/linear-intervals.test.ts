import { mean, Random, standardDeviation } from "@twosided/core-math";
import { expect, test } from "vitest";
import { addIntervals, solveWelfare } from "../src/index";
import { PRICES, rankedDemand, rankerOf } from "./fixtures";

const demand = rankedDemand();
const marketOf = (id, slope = -1.5, commission = 0.1) => ({
  id,
  demand,
  ranker: rankerOf(demand, slope),
  prices: PRICES,
  commission,
  costCurve: { linear: 1 },
  alternatives: { personal: rankerOf(demand, -0.4, 1) },
});
const changed = ({ rows }) => rows.filter(({ ranker }) => ranker === "personal");
const KEYS = ["consumerSurplusChange", "profitChange", "quantityChange"];

test("a market of weight 3 counts as three copies of it", async () => {
  const options = { draws: 200, checkBaseline: false };
  const one = marketOf("one");
  const other = marketOf("other", -1, 0.2);
  const { byMarket } = await solveWelfare([one, other], options);
  const { rows } = await solveWelfare([{ ...one, weight: 3 }, other], options);
  rows.forEach((row, i) => {
    for (const key of ["revenue", ...KEYS])
      expect(row[key]).toBeCloseTo(3 * byMarket[2 * i][key] + byMarket[2 * i + 1][key], 10);
  });
});

test("an estimate's error has the effect that solving the table again gives it", async () => {
  const options = { draws: 4000, checkBaseline: false };
  const slopes = [];
  const redraw = (ids, random) => {
    slopes.push(-1.5 + 0.3 * random.normal());
    return ids.map((id) => marketOf(id, slopes.at(-1)));
  };
  const table = await solveWelfare([marketOf("only")], {
    ...options,
    linearIntervals: { redraw, replicates: 8 },
  });
  expect(table.intervals).toEqual({ method: "linear", level: 0.9, replicates: 8, failures: [] });
  const again = [];
  for (const slope of slopes)
    again.push(changed(await solveWelfare([marketOf("only", slope)], options)));
  changed(table).forEach((row, i) => {
    for (const key of KEYS.slice(0, 2)) {
      const spread = Math.sqrt(mean(again.map((rows) => (rows[i][key] - row[key]) ** 2)));
      expect(
        Math.abs(row.intervals[key].stdError / spread - 1),
        `${row.pricing} ${key}`,
      ).toBeLessThan(0.15);
    }
  });
});

test("with nothing estimated, the error is the spread from one seed to another, prices' own noise included", async () => {
  const tables = [];
  for (let seed = 0; seed < 40; seed++) {
    const linearIntervals = seed < 6 ? {} : undefined;
    const options = { draws: 100, seed, checkBaseline: false, linearIntervals };
    tables.push(changed(await solveWelfare([marketOf("only")], options)));
  }
  for (const i of [0, 1, 2])
    for (const key of KEYS) {
      const stated = mean(tables.slice(0, 6).map((rows) => rows[i].intervals[key].stdError));
      const spread = standardDeviation(tables.map((rows) => rows[i][key]));
      expect(Math.abs(Math.log(stated / spread)), `${i} ${key}`).toBeLessThan(0.4);
    }
});

test("a sample of unlike markets has wider intervals than the same markets alone", async () => {
  const random = Random.fromSeed(1, "markets");
  const markets = Array.from({ length: 12 }, (_, id) => marketOf(id, -3 * random.uniform()));
  const options = { draws: 400, pricing: ["fixed"], linearIntervals: {} };
  const alone = await solveWelfare(markets, options);
  const [sampled] = changed(
    await solveWelfare(
      markets.map((one) => ({ ...one, weight: 10 })),
      options,
    ),
  );
  const changes = changed({ rows: alone.byMarket }).map((row) => row.consumerSurplusChange);
  // A simple random sample of 12 in 120 has this error.
  const textbook = 120 * standardDeviation(changes) * Math.sqrt((1 - 0.1) / 12);
  const { stdError } = sampled.intervals.consumerSurplusChange;
  expect(Math.abs(Math.log(stdError / textbook))).toBeLessThan(0.3);
  expect(10 * changed(alone)[0].intervals.consumerSurplusChange.stdError).toBeLessThan(
    textbook / 3,
  );
});

test("replicates that fail leave no intervals, and give their reason", async () => {
  const linearIntervals = { redraw: () => [marketOf("another")] };
  const { rows, intervals } = await solveWelfare([marketOf("only")], {
    draws: 50,
    linearIntervals,
  });
  expect(rows[1].intervals.consumerSurplusChange).toBeNull();
  expect(intervals.failures[0].reason).toContain('must build market "only"');
});

test("markets without ids are matched with those that were asked for", async () => {
  const slopes = Array.from({ length: 14 }, (_, m) => -0.2 * (m + 1));
  const build = (m) => ({ ...marketOf(m, slopes[m], 0.02 * m), id: undefined });
  const solve = (redraw) =>
    solveWelfare([...slopes.keys()].map(build), {
      draws: 50,
      pricing: ["fixed"],
      linearIntervals: { redraw, replicates: 3 },
    });
  // These draws change nothing, so they add no error.
  const [redrawn, plain] = await Promise.all([solve((ids) => ids.map(build)), solve()]);
  expect(redrawn.intervals.failures).toEqual([]);
  expect(redrawn.rows[1].intervals).toEqual(plain.rows[1].intervals);
});

test("a baseline that was solved from costs moves with the estimates, at fixed prices too", async () => {
  const options = { draws: 4000, checkBaseline: false, solveBaseline: true };
  const costed = (scale) => ({ ...marketOf("only"), costs: PRICES.map((p) => scale * p) });
  const scales = [0.27, 0.33];
  let calls = 0;
  const { rows } = await solveWelfare([costed(0.3)], {
    ...options,
    linearIntervals: { redraw: () => [costed(scales[calls++])], replicates: 2 },
  });
  const again = await Promise.all(scales.map((scale) => solveWelfare([costed(scale)], options)));
  rows.forEach((row, i) => {
    const spread = Math.sqrt(mean(again.map((one) => (one.rows[i].quantity - row.quantity) ** 2)));
    expect(Math.abs(row.intervals.quantity.stdError / spread - 1), `${i}`).toBeLessThan(0.25);
  });
});

test("intervals from replicates also hold the error of choosing markets", async () => {
  const markets = [-0.5, -1, -2, -3].map((slope, id) => ({ ...marketOf(id, slope), weight: 5 }));
  const options = { draws: 2000, pricing: ["fixed"], linearIntervals: {} };
  const table = await solveWelfare(markets, options);
  const [linear, replicated] = [table, addIntervals(table, Array(39).fill(table))].map(
    ({ rows }) => rows[1].intervals.consumerSurplusChange,
  );
  expect(replicated.stdError / linear.stdError).toBeCloseTo(1, 1);
  expect(replicated.upper / linear.upper).toBeCloseTo(1, 1);
});
