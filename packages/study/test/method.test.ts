import { indicesWhere, leastSquares, mean, Random, takeRows } from "@twosided/core-math";
import { fitSearchDemand } from "@twosided/search-demand";
import { beforeAll, describe, expect, it } from "vitest";
import { fitMarketplace, loadMarketplace, simulateMarketplace } from "../dist/index.js";
import { readConfig } from "../src/config/read-config";
import { demandColumns, demandSpec, methodOptions } from "../src/demand/model";
import { toLog } from "../src/log/log";
import { quantityInstruments } from "../src/supply/instruments";

const PRODUCTS = 6;
const TESTED = 100;
const METHOD = {
  slotKnots: [3],
  firstSlotCost: false,
  productEffects: false,
  purchaseWeights: true,
  rankingObjective: "ndcg",
  rankingTestSearches: TESTED,
  rankers: { models: 4, trees: 3 },
  costCurve: "three-step",
  shrinkCurves: false,
};
let shop, log, searches, marketplace;

/** The shop's log as Expedia would sample it: clicks only, and few failures in the default order. */
beforeAll(async () => {
  const shape = { searches: 3000, categories: 3, months: 3, products: PRODUCTS, threads: 1 };
  shop = await simulateMarketplace(shape);
  const random = Random.fromSeed(1, "sampling");
  const { clicked, purchased, randomOrder } = shop.log;
  const all = Array.from({ length: clicked.length / PRODUCTS }, (_, search) => {
    const rows = Array.from({ length: PRODUCTS }, (_, k) => PRODUCTS * search + k);
    const [click, bought] = [clicked, purchased].map((flags) => rows.some((row) => flags[row]));
    return { rows, click, bought, isRandom: randomOrder[rows[0]] === 1 };
  });
  searches = all.filter(
    ({ click, bought, isRandom }) => click && (bought || isRandom || random.uniform() < 0.4),
  );
  log = takeRows(
    shop.log,
    searches.flatMap(({ rows }) => rows),
  );
  const demand = { ...shop.config.demand, random: [] };
  const config = { ...shop.config, demand, method: METHOD };
  const options = { config, levels: ["features"], lambda: 0.5, draws: 100, threads: 1 };
  marketplace = await fitMarketplace(log, options);
});

it("weights purchases in default order down to their odds in random order", async () => {
  const count = (isRandom, bought) =>
    searches.filter((search) => search.isRandom === isRandom && search.bought === bought).length;
  const weight =
    (count(true, true) * count(false, false)) / (count(true, false) * count(false, true));
  const weights = searches.map(({ bought, isRandom }) => (bought && !isRandom ? weight : 1));
  expect(marketplace.estimates.demand.weights).toEqual({
    weight: expect.closeTo(weight, 12),
    weightedSearches: expect.closeTo(mean(weights) * searches.length, 8),
  });
  const byHand = await fitSearchDemand(
    { ...log, weight: weights.flatMap((value) => Array(PRODUCTS).fill(value)) },
    {
      ...shop.config.demand,
      price: "price",
      slot: "slot",
      randomOrder: "randomOrder",
      weight: "weight",
      sampling: "clicks",
      searchCost: { knots: [3], firstSlot: false },
      fixed: { lambda: 0.5 },
      threads: 1,
    },
  );
  expect(marketplace.demand.coefficients).toMatchObject(
    byHand.coefficients.map(({ term, estimate }) => ({
      term,
      estimate: expect.closeTo(estimate, 3),
    })),
  );
});

it("predicts the purchases that the log kept, though the fit was weighted", () => {
  const ranked = marketplace.estimates.fitBySlot.filter(({ order }) => order === "default");
  const total = (key) => ranked.reduce((sum, row) => sum + row[key], 0);
  expect(total("predictedBookings") / total("observedBookings")).toBeCloseTo(1, 3);
});

it("tests today's ranking on searches that it never saw", () => {
  const { ranking, estimates } = marketplace;
  const { byRank, quality } = estimates.platform.test;
  const unseen = takeRows(
    { ...log, logPrice: log.price.map(Math.log) },
    indicesWhere(
      log.price.length,
      (row) => !log.randomOrder[row] && ranking.trees.foldOf(log.search[row]) < 0,
    ),
  );
  expect(unseen.price).toHaveLength(TESTED * PRODUCTS);
  const scores = ranking.predict(unseen);
  const ranksOfTop = indicesWhere(scores.length, (row) => unseen.slot[row] === 1).map(
    (top) =>
      scores.filter(
        (score, row) => unseen.search[row] === unseen.search[top] && score >= scores[top],
      ).length,
  );
  expect(byRank[0]).toMatchObject({ sample: "held out", rank: 1, shown: TESTED });
  expect(byRank[0].meanRank).toBeCloseTo(mean(Array.from(ranksOfTop)), 9);

  const loss = Object.fromEntries(quality.map((row) => [row.model, row.concordanceLoss]));
  expect(loss.random).toBeCloseTo(0.5, 9);
  expect(loss.full).toBeLessThan(0.4);
  expect(Math.abs(loss.full - loss.ensemble)).toBeLessThan(0.02);
});

it("trains as many models as it is asked to", () => {
  const rounds = marketplace.rankers.features.rankers.map(({ state }) => state.training.rounds);
  expect(rounds).toEqual(Array(3).fill([3, 3, 3, 3]));
});

it("finds the cost curve of three regressions by least squares", () => {
  const rows = marketplace.costs.filter(({ cost }) => cost !== null);
  const column = (read) => Float64Array.from(rows, read);
  const feature = (name) => column(({ product }) => log[name][log.product.indexOf(product)]);
  const { markets } = marketplace.fitted.model.sample;
  const cells = {
    market: rows.map(({ market }) => market),
    seller: rows.map(({ seller }) => seller),
    quantity: column(({ quantity }) => quantity),
    unitsSought: column(({ market }) => markets.get(market).unitsSought),
    rating: feature("rating"),
    size: feature("size"),
  };
  const effects = [...markets.keys()].map((id) => column(({ market }) => +(market === id)));
  const controls = [...effects, cells.rating, cells.size];
  const fitted = (outcome, columns) =>
    leastSquares(outcome, columns, []).residuals.map((left, row) => outcome[row] - left);
  const square = (values) => values.map((value) => value ** 2);
  const firstStage = [...controls];
  const features = ["rating", "size"];
  for (const offered of Object.values(quantityInstruments(cells, features, features))) {
    const explained = fitted(offered, firstStage);
    if (offered.some((x, row) => Math.abs(x - explained[row]) > 1e-6)) firstStage.push(offered);
  }
  const first = fitted(cells.quantity, firstStage);
  const second = fitted(square(cells.quantity), [square(first)]);
  const cost = column((row) => row.cost);
  const [linear, quadratic] = leastSquares(cost, [first, second, ...controls], []).coefficients;

  const { table, classes, reason } = marketplace.estimates.costCurve;
  const pooled = (term) => table.find((row) => row.model === "pooled" && row.term === term);
  expect(pooled("quantity").estimate / linear).toBeCloseTo(1, 6);
  expect(pooled("quantity²").estimate / quadratic).toBeCloseTo(1, 6);
  expect(classes[0].ownShare).toBe(1);
  expect(reason).toContain("three steps");
});

it("calls demand weak without product effects, and keeps its method when saved", async () => {
  expect(marketplace.estimates.demand.status).toBe("weak");
  expect(marketplace.estimates.demand.reason).toContain("no product an effect of its own");
  expect((await loadMarketplace(JSON.stringify(marketplace))).config.method).toEqual(METHOD);
});

describe("random coefficients", () => {
  async function modelFor(changes) {
    const demand = { ...shop.config.demand, ...changes };
    const features = { good: "rating > 4", none: "rating > 9" };
    const read = toLog(log, await readConfig({ ...shop.config, features, demand }));
    const table = demandColumns(read);
    return { ...demandSpec(read.design, table, []), ...methodOptions(read.design, table, []) };
  }

  it("are price and search cost by default, and correlated only if both are random", async () => {
    const pair = ["price", "searchCost"];
    expect(await modelFor({})).toMatchObject({ random: pair, correlated: [pair] });
    expect(await modelFor({ random: ["price", "size"] })).toMatchObject({
      random: ["price", "size"],
      correlated: [],
    });
  });

  it("have a mean of zero for a feature that is no term", async () => {
    expect(await modelFor({ random: ["good", "none", "rating"] })).toMatchObject({
      visible: ["rating", "good"],
      random: ["good", "rating"],
      fixed: { good: 0 },
    });
  });
});
