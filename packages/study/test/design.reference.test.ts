import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { filterRows, leastSquares } from "@twosided/core-math";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  fitMarketplace,
  loadDesignedRanker,
  renderDesignReport,
  simulateMarketplace,
} from "../dist/index.js";

const folder = mkdtempSync(join(tmpdir(), "study-design-"));
afterAll(() => rmSync(folder, { recursive: true }));

const QUICK = { pricing: "constant-cost", intervals: "none", threads: 1 };
const EVALUATE = { ...QUICK, pricing: ["constant-cost"], sensitivity: false };
const FORMULA = {
  policy: { score: "a * rating - b * logPrice", noise: 1 },
  free: { a: [0, 3], b: [0, 12] },
};
const repriced = (rows, name) =>
  rows.find(({ ranker, pricing }) => ranker === name && pricing !== "fixed");

describe("in one small market with known demand", () => {
  let marketplace;
  beforeAll(async () => {
    const shape = { searches: 100, categories: 1, months: 1, products: 4, threads: 1 };
    const { log, config, truth } = await simulateMarketplace(shape);
    const known = { demand: truth.demand, ranking: truth.ranking };
    marketplace = await fitMarketplace(log, {
      config,
      ...known,
      levels: [],
      draws: 800,
      threads: 1,
    });
  });

  it("matches a fine grid, where a constraint binds, and shows the cost of ignoring repricing", async () => {
    const least = -0.01;
    const design = await marketplace.design({ ...FORMULA, ...QUICK, atLeast: { profit: least } });
    const steps = Array.from({ length: 13 }, (_, i) => i / 12);
    const grid = steps.flatMap((a) =>
      steps.map((b) => [
        `${a} ${b}`,
        { score: `${3 * a} * rating - ${12 * b} * logPrice`, noise: 1 },
      ]),
    );
    const { rows } = await marketplace.evaluate(
      {
        ...Object.fromEntries(grid),
        designed: design.policy,
        naive: design.ignoringRepricing.policy,
      },
      EVALUATE,
    );
    const [today, ...others] = rows;
    const surplus = (row) => row.consumerSurplusChange / today.revenue;
    const profit = (row) => row.profitChange / today.profit;
    const onGrid = others.slice(0, grid.length);
    const best = Math.max(...onGrid.filter((row) => profit(row) >= least).map(surplus));
    expect(Math.max(...onGrid.map(surplus))).toBeGreaterThan(best + 0.005);

    // The grid meets other simulated consumers than the search did.
    const simulationError = 0.001;
    expect(surplus(repriced(rows, "designed"))).toBeGreaterThan(best - simulationError);
    expect(profit(repriced(rows, "designed"))).toBeGreaterThan(least - simulationError);
    const naive = repriced(rows, "naive");
    const cost = surplus(repriced(rows, "designed")) - surplus(naive);
    expect(Math.abs(design.ignoringRepricing.cost - cost)).toBeLessThan(2 * simulationError);
    // Here the choice that is best at today's prices sets off a price war, and breaks the constraint.
    expect(profit(naive)).toBeLessThan(least - simulationError);
    expect(repriced(design.rows, "ignoring-repricing").meetsConstraints).toBe(false);
  });

  it("chooses nothing if no ranker meets the constraints, and still gives the frontier", async () => {
    const atLeast = { consumerSurplus: 0.5, profit: 0.5 };
    const design = await marketplace.design({ ...FORMULA, ...QUICK, atLeast, rounds: 1 });
    expect(design).toMatchObject({ status: "unidentified", policy: null, ranker: null });
    expect(renderDesignReport(design)).toContain("No ranker that was tried meets the constraints");
    const sides = (row) => [row.consumerSurplus, row.profit, row.platformRevenue];
    const sound = design.frontier.filter(({ status }) => status === "ok");
    for (const row of sound) {
      const isBeaten = sound.some((other) => sides(other).every((gain, k) => gain > sides(row)[k]));
      expect(row.efficient).toBe(!isBeaten);
    }
    expect(new Set(sound.map(({ efficient }) => efficient)).size).toBe(2);
  });

  it("frees any number of a policy", async () => {
    const { values, atBounds, policy, ranker } = await marketplace.design({
      ...QUICK,
      maximise: "platformRevenue",
      policy: { commission: "rate" },
      free: { rate: [0.05, 0.15] },
      rounds: 1,
    });
    expect({ values, atBounds, policy, ranker }).toEqual({
      values: { rate: 0.15 },
      atBounds: ["rate"],
      policy: { commission: 0.15 },
      ranker: null,
    });
  });

  it("designs the strength of paid rank, as well as a grid does", async () => {
    const design = await marketplace.design({
      ...QUICK,
      maximise: "platformRevenue",
      policy: { paidRank: { strength: "s", maximum: 0.02 } },
      free: { s: [0, 300] },
      rounds: 1,
    });
    const grid = [0, 100, 200, 300].map((strength) => [
      `at ${strength}`,
      { paidRank: { strength, maximum: 0.02 } },
    ]);
    const policies = { ...Object.fromEntries(grid), designed: design.policy };
    const { rows } = await marketplace.evaluate(policies, EVALUATE);
    const sound = rows.filter(({ status }) => status === "ok");
    const best = Math.max(...sound.map(({ platformRevenue }) => platformRevenue));
    expect(repriced(rows, "designed").platformRevenue / best).toBeGreaterThan(0.995);
    expect(repriced(design.rows, "designed").meanBid).toBeGreaterThan(0.01);
  });

  it.each([
    [{ ...FORMULA, free: { ...FORMULA.free, c: [0, 1] } }, 'does not use "c"'],
    [{ policy: { score: "size * rating" }, free: { size: [0, 1] } }, "already a column"],
    [{ ...FORMULA, free: { a: [1, 0], b: [0, 1] } }, "free.a"],
    [{ ...FORMULA, free: { a: [0, 1] } }, '"b"'],
    [{ policy: { commission: "rate" }, free: { rate: [0, 2] } }, "commission"],
    [{ policy: { score: "rating" } }, "Nothing is free"],
    [{ ...FORMULA, weights: { price: [0, 1] } }, 'may not have a "score"'],
    [{ weights: { price: [-1, 0], noise: [0, 1] } }, "weights.noise"],
    [{}, "need the demand that the study fits"],
    [{ ...FORMULA, maximise: "clicks" }, "expected one of consumerSurplus"],
    [{ ...FORMULA, atLeast: { profit: -5 } }, "-0.05 for a fall of 5%"],
    [{ ...FORMULA, classes: "member" }, "has two classes"],
    [{ ...FORMULA, compare: { designed: {} } }, 'named "designed"'],
  ])("refuses %j", async (options, message) => {
    await expect(marketplace.design({ ...QUICK, ...options })).rejects.toThrow(message);
  });
});

describe("in a fitted marketplace of six markets", () => {
  const GOAL = { atLeast: { classProfit: -0.1 }, classes: "rating > 4", rounds: 2, ...QUICK };
  let log, marketplace, design;
  beforeAll(async () => {
    const shape = { searches: 3000, categories: 2, months: 3, products: 4, threads: 1 };
    const shop = await simulateMarketplace(shape);
    log = shop.log;
    const known = { config: shop.config, ranking: shop.truth.ranking };
    marketplace = await fitMarketplace(log, { ...known, levels: [], draws: 100, threads: 1 });
    design = await marketplace.design(GOAL);
  });

  it("reports on other markets than those that chose, with a constraint for each class", () => {
    const { chosenOn, reportedOn } = design.markets;
    expect([chosenOn.length, new Set([...chosenOn, ...reportedOn]).size]).toEqual([3, 6]);
    expect(Object.keys(design.ranges)).toEqual([
      "utility",
      "match",
      "price",
      "commission",
      "noise",
    ]);
    const bounds = design.constraints.filter(({ ranker }) => ranker === "designed");
    expect(bounds.map((bound) => bound.class)).toEqual(["0", "1"]);
    const { profit } = repriced(design.rows, "designed");
    const [low, high] = bounds.map(({ estimate }) => estimate).sort((a, b) => a - b);
    expect(profit).toBeGreaterThan(low);
    expect(profit).toBeLessThan(high);
  });

  it("writes out the very ranker that it tried, whole in plain JSON", async () => {
    const compare = {
      written: JSON.parse(JSON.stringify(design.policy)),
      served: { model: design.ranker },
    };
    const { frontier } = await marketplace.design({ ...GOAL, rounds: 0, compare });
    const tried = design.frontier.find(({ ranker }) => ranker === "designed");
    for (const name of Object.keys(compare)) {
      const again = frontier.find(({ ranker }) => ranker === name);
      for (const key of ["consumerSurplus", "profit", "platformRevenue"])
        expect(again[key]).toBeCloseTo(tried[key], 6);
    }
  });

  it("splits each consumer's estimated utility into the shared part and the match", async () => {
    const scoresOf = async (weights) => {
      const fixed = { ...weights, noise: [1, 2] };
      return (await marketplace.design({ ...QUICK, weights: fixed, rounds: 0 })).ranker.predict(
        log,
      );
    };
    const shared = await scoresOf({ utility: 1 });
    const match = await scoresOf({ match: 1 });
    const { demand } = marketplace;
    const beta = Object.fromEntries(demand.coefficients.map((row) => [row.term, row.estimate]));
    const effects = new Map(
      demand.productEffects().map(({ product, seen, revealed }) => [product, seen + revealed]),
    );
    const [centre] = demand.toJSON().design.shifterMeans;
    const utility = log.price.map(
      (price, row) =>
        beta.rating * log.rating[row] +
        beta.size * log.size[row] +
        effects.get(log.product[row]) +
        beta.price * Math.exp(beta["price:member"] * (log.member[row] - centre)) * price,
    );
    const columns = [shared.map(() => 1), shared, match];
    const { residuals } = leastSquares(utility, columns, ["constant", "shared", "match"]);
    expect(Math.max(...residuals.map(Math.abs))).toBeLessThan(1e-3);
  });

  it("resumes from its checkpoints, to the same result", async () => {
    const stopping = new AbortController();
    const stopped = marketplace.design({
      ...GOAL,
      checkpoints: folder,
      signal: stopping.signal,
      onProgress: ({ done }) => done === 2 && stopping.abort(),
    });
    await expect(stopped).rejects.toThrow();
    const stages = [];
    const onProgress = ({ stage, done, total }) => stages.push(`${stage} ${done}/${total}`);
    const resumed = await marketplace.design({ ...GOAL, checkpoints: folder, onProgress });
    expect(stages.join()).toMatch(/Trying rankers 3\/3.*Took \d+ finished steps/);
    expect(JSON.stringify(resumed)).toBe(JSON.stringify(design));
  });

  it("serves lists with the chances of a sequential logit", () => {
    const noise = [0.5, 2];
    const ranker = loadDesignedRanker({ ...design.ranker.toJSON(), noise });
    const list = filterRows(log, (row) => log.search[row] === log.search[0]);
    const scores = Array.from(ranker.predict(list));
    const copies = 10_000;
    const rows = Array.from({ length: 4 * copies }, (_, row) => ({
      ...Object.fromEntries(ranker.features.map((name) => [name, list[name][row % 4]])),
      search: Math.floor(row / 4),
    }));
    const slots = ranker.rank(rows, { seed: 3 });
    const chance = (j, among, scale) =>
      1 / among.reduce((total, k) => total + Math.exp((scores[k] - scores[j]) / scale), 0);
    const all = [0, 1, 2, 3];
    for (const j of all) {
      const others = all.filter((k) => k !== j);
      const second = others.map(
        (top) =>
          chance(top, all, noise[0]) *
          chance(
            j,
            all.filter((k) => k !== top),
            noise[1],
          ),
      );
      [chance(j, all, noise[0]), second.reduce((a, b) => a + b)].forEach((expected, slot) => {
        const share = slots.filter((at, row) => row % 4 === j && at === slot + 1).length / copies;
        expect(Math.abs(share - expected)).toBeLessThan(4 * Math.sqrt(0.25 / copies));
      });
    }
    expect(ranker.rank(rows)).not.toEqual(ranker.rank(rows));
  });

  it("names the row that it cannot score", () => {
    const rating = log.rating.map((value, row) => (row === 6 ? NaN : value));
    expect(() => design.ranker.predict({ ...log, rating })).toThrow(/"rating", row 7/);
    expect(() => design.ranker.predict({ price: [1] })).toThrow("search");
  });
});
