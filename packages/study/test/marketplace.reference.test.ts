import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median, sum } from "@twosided/core-math";
import { fitLambdaMart } from "@twosided/learning-to-rank";
import { beforeAll, expect, it } from "vitest";
import {
  fitMarketplace,
  loadMarketplace,
  renderReport,
  simulateMarketplace,
} from "../dist/index.js";

const POLICIES = {
  "<b>dearer</b>": { commission: 0.2 },
  personal: { level: "personalized" },
  gone: { remove: { products: [100] }, boost: { value: 1, where: "note == 'own'" } },
};
let shop, marketplace, evaluation;

beforeAll(async () => {
  shop = await simulateMarketplace({
    searches: 6000,
    categories: 2,
    months: 3,
    products: 6,
    threads: 1,
  });
  const { log } = shop;
  // No step uses these two, and a later policy may.
  log.note = Array.from(log.product, (product) => (product % 2 ? "own" : "other"));
  log.gappy = log.price.map((price, row) => (row % 3 ? price : NaN));
  const folder = mkdtempSync(join(tmpdir(), "study-saved-"));
  const ranker = await fitLambdaMart(log, {
    query: "search",
    label: "clicked",
    features: ["rating", "size"],
    trees: 5,
    threads: 1,
  });
  writeFileSync(join(folder, "model.txt"), ranker.toLightGbm());
  const policies = { mine: { model: join(folder, "model.txt") } };
  marketplace = await fitMarketplace(log, {
    config: { ...shop.config, policies },
    levels: ["personalized"],
    draws: 100,
    threads: 1,
  });
  rmSync(folder, { recursive: true });
  evaluation = await marketplace.evaluate(POLICIES, { replicates: 19, threads: 1 });
});

it("recovers the simulated shop's price coefficient, slope of rank and costs", () => {
  const price = marketplace.demand.coefficients.find(({ term }) => term === "price");
  expect(Math.abs(price.estimate + 0.04)).toBeLessThan(3 * price.stdError);
  // Tastes do not vary here, and spreads near zero must not end below it.
  const spreads = marketplace.demand.coefficients.filter(({ term }) => term.startsWith("sd("));
  expect(spreads.map(({ estimate }) => estimate >= 0 && estimate < 0.1)).toEqual([true, true]);
  const { estimate, stdError } = marketplace.ranking.priceSlope;
  expect(Math.abs(estimate + 3)).toBeLessThan(3 * stdError);
  // Markups are about 20 on costs of 37, and the price coefficient's error is about 8%.
  const cost = median(marketplace.costs.map((row) => row.cost));
  expect(Math.abs(cost / median(shop.truth.marginalCost) - 1)).toBeLessThan(0.12);
});

it("gives the same bits once saved and loaded, on two threads, and fits nothing", async () => {
  const loaded = await loadMarketplace(JSON.stringify(marketplace));
  const stages = new Set();
  const again = await loaded.evaluate(POLICIES, {
    replicates: 19,
    threads: 2,
    onProgress: ({ stage }) => stages.add(stage),
  });
  expect(again).toEqual(evaluation);
  expect([...stages]).toEqual([expect.stringMatching(/^Solving/)]);
  expect(loaded.toJSON()).toEqual(marketplace.toJSON());
  // The config's own policy names a file that is gone.
  const quick = { pricing: ["fixed"], intervals: "none", threads: 1 };
  expect(await loaded.evaluate(undefined, quick)).toEqual(
    await marketplace.evaluate(undefined, quick),
  );
});

it("refuses a saved marketplace that is damaged", async () => {
  const saved = marketplace.toJSON();
  saved.sample.weight.pop();
  await expect(loadMarketplace(saved)).rejects.toThrow("not every column has its");
  await expect(loadMarketplace({ ...saved, model: {} })).rejects.toThrow('"model.seed"');
});

it("has breakdowns that add up to each row, and costs that give the baseline's profit", () => {
  const solved = evaluation.rows.filter(({ revenue }) => revenue !== null);
  expect(solved.length).toBeGreaterThanOrEqual(8);
  for (const row of solved) {
    const total = (parts, key) =>
      sum(
        parts
          .filter(({ ranker, pricing }) => ranker === row.ranker && pricing === row.pricing)
          .map((part) => part[key]),
      );
    const baseline = solved.find(({ pricing }) => pricing === row.pricing);
    expect(total(evaluation.byMarket, "platformRevenue")).toBeCloseTo(row.platformRevenue, 6);
    expect(total(evaluation.byMarket, "consumerSurplusChange")).toBeCloseTo(
      row.consumerSurplusChange,
      6,
    );
    expect(total(evaluation.byGroup, "consumerSurplusChange")).toBeCloseTo(
      row.consumerSurplusChange,
      6,
    );
    expect(total(evaluation.bySeller, "profit")).toBeCloseTo(row.profit, 6);
    expect(total(evaluation.prices, "profitChange")).toBeCloseTo(row.profit - baseline.profit, 6);
  }
  const markups = new Map(
    marketplace.costs.map((row) => [`${row.market} ${row.product}`, row.markup]),
  );
  const today = evaluation.prices.filter(
    ({ ranker, pricing }) => ranker === "personal" && pricing === "fixed",
  );
  expect(
    sum(today.map((row) => row.quantityBefore * markups.get(`${row.market} ${row.product}`))),
  ).toBeCloseTo(solved[0].profit, 6);
  expect(new Set(evaluation.byGroup.map(({ group }) => group))).toEqual(
    new Set(["member=0", "member=1"]),
  );
});

it("reports on a page that shows a policy's name as text", () => {
  const page = renderReport(JSON.parse(JSON.stringify(evaluation)));
  expect(page).toContain("&#60;b&#62;dearer");
  expect(page).not.toMatch(/<b>|[">]undefined|hotel/i);
  expect(page).not.toContain("NaN");
});

it("says in each figure of the new rankers if their clicks were corrected for position", () => {
  const assumption = "Slots are <unrelated> to appeal.";
  const corrected = structuredClone(evaluation);
  for (const row of corrected.rankers.quality)
    Object.assign(row, { labels: "corrected for position", assumption });
  const captions = renderReport(corrected).match(/<figcaption>[^<]*corrected for position[^<]*/g);
  expect(captions).toEqual([
    expect.stringMatching(/Each loss.*Slots are &#60;unrelated&#62; to appeal\.$/),
    expect.stringMatching(/What each level gains.*to appeal\.$/),
  ]);
  expect(renderReport(evaluation)).not.toContain("corrected for position");
});

it("takes costs from a column in place of estimating them", async () => {
  const { demand, ranking, marginalCost } = shop.truth;
  const own = { demand, ranking, costs: "unitCost", costCurve: { all: { linear: 0 } }, levels: [] };
  const known = await fitMarketplace(
    { ...shop.log, unitCost: marginalCost },
    { config: shop.config, ...own, markets: [1], draws: 100, threads: 1 },
  );
  expect(known.costs[0]).toMatchObject({
    cost: expect.closeTo(marginalCost[0], 9),
    costStatus: "given",
  });
  const loaded = await loadMarketplace(JSON.stringify(known));
  const { rows } = await loaded.evaluate({ dearer: { commission: 0.2 } }, { threads: 1 });
  expect(rows.map(({ status }) => status)).toEqual(Array(6).fill("ok"));
  expect(rows[5].intervals.consumerSurplusChange.stdError).toBeGreaterThan(0);
  // A flat curve is constant cost, to within the solver's tolerance.
  expect(rows[5].consumerSurplusChange / rows[3].consumerSurplusChange).toBeCloseTo(1, 2);
});

it("weights a sample of the markets up to the whole log, and says so", async () => {
  const own = {
    config: shop.config,
    demand: shop.truth.demand,
    ranking: shop.truth.ranking,
    levels: [],
    draws: 100,
    threads: 1,
  };
  const evaluate = async (options) =>
    (await fitMarketplace(shop.log, { ...own, ...options })).evaluate(
      { dearer: { commission: 0.2 } },
      { pricing: ["constant-cost"], threads: 1 },
    );
  const [all, some, named] = await Promise.all(
    [{ markets: "all" }, { marketLimit: 4 }, { markets: [1] }].map(evaluate),
  );
  expect([all, some, named].map(({ base, repriced }) => [base.markets, repriced.markets])).toEqual([
    [6, 6],
    [6, 4],
    [3, 3],
  ]);
  expect(some.finding.at(-1)).toMatch(
    /whole log, with [\d,]+ searches in 6 markets. A random sample of 4/,
  );
  expect(named.finding.at(-1)).toMatch(/3 markets .* alone/);
  for (const key of ["revenue", "consumerSurplusChange"]) {
    const [whole, sampled] = [all, some].map(({ rows }) => rows[1].intervals[key].stdError);
    expect(sampled).toBeGreaterThan(whole);
    expect(Math.abs(some.rows[1][key] - all.rows[1][key])).toBeLessThan(3 * sampled);
  }
});

it("adds no estimated curve to costs that are given", async () => {
  const { demand, ranking, marginalCost } = shop.truth;
  const known = await fitMarketplace(
    { ...shop.log, unitCost: marginalCost },
    { config: shop.config, demand, ranking, costs: "unitCost", levels: [], draws: 100, threads: 1 },
  );
  const { rows } = await known.evaluate({}, { intervals: "none", threads: 1 });
  const profit = sum(
    known.costs.map(({ price, cost, quantity }) => (0.9 * price - cost) * quantity),
  );
  // Totals meet more simulated consumers than costs did, and the true prices are an equilibrium to about 2%.
  expect(rows[0].profit / profit).toBeCloseTo(1, 1);
  expect(rows[1].profit / profit).toBeCloseTo(1, 1);
  expect(rows.map(({ status }) => status)).toEqual(["ok", "ok", "unidentified"]);
});

it("changes nothing when the model of today's ranking is given as a policy's", async () => {
  const model = marketplace.ranking;
  const noise = Array.from(model.slotCoefficients, (value) => 1 / value);
  const { rows } = await marketplace.evaluate(
    { same: { model, noise } },
    { pricing: ["fixed", "constant-cost"], sensitivity: false, intervals: "none", threads: 1 },
  );
  for (const { consumerSurplusChange, revenue } of rows)
    expect(Math.abs(consumerSurplusChange) / revenue).toBeLessThan(1e-4);
});

it("adds a given curve to given costs, and names long ids alike once loaded", async () => {
  const { demand, ranking, marginalCost } = shop.truth;
  const own = { demand, ranking, costs: "unitCost", costCurve: { all: { linear: 0.02 } } };
  const known = await fitMarketplace(
    { ...shop.log, product: BigInt64Array.from(shop.log.product, BigInt), unitCost: marginalCost },
    { config: shop.config, ...own, levels: [], markets: [1], draws: 100, threads: 1 },
  );
  const [{ cost, quantity }] = known.costs;
  expect(cost).toBeCloseTo(marginalCost[0] + 0.02 * quantity, 9);
  expect((await loadMarketplace(JSON.stringify(known))).costs).toEqual(known.costs);
  expect(known.estimates.rankers.status).toBe("unidentified");
});

it("refuses a product that has two sellers in one market", async () => {
  const seller = Array.from(shop.log.seller).with(6, "another");
  await expect(fitMarketplace({ ...shop.log, seller }, { config: shop.config })).rejects.toThrow(
    /"seller", row 7: product 100 has another seller in row 1/,
  );
});
