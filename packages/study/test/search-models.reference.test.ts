import { indicesWhere, takeRows } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";
import { beforeAll, describe, expect, it } from "vitest";
import {
  fitMarketplace,
  loadMarketplace,
  renderReport,
  simulateMarketplace,
} from "../dist/index.js";

const POLICIES = { worst: { score: "-2 * rating", noise: 0.5 } };
const EVALUATING = { pricing: ["fixed"], intervals: "none", sensitivity: false, threads: 1 };
const COMMON = { price: -0.04, rating: 0.6, size: 0.3, lambda: 0.5, searchCost: -1.6 };
const ROLES = {
  price: "price",
  slot: "slot",
  randomOrder: "randomOrder",
  visible: ["rating"],
  hidden: ["size"],
};
let shop;

beforeAll(async () => {
  shop = await simulateMarketplace({ searches: 12_000, categories: 1, months: 2, threads: 1 });
});

/** The shop's lists, as other visitors would have searched them. */
function searchedBy(model, lists = shop.log) {
  const { clicked, purchased } = defineSearchDemand(lists, { ...ROLES, ...model }).simulate(lists);
  return { ...lists, clicked, purchased };
}

function fit(log, method = {}) {
  const config = {
    ...shop.config,
    demand: { visible: ["rating"], hidden: ["size"], random: [] },
    method: { productEffects: false, ...method },
  };
  return fitMarketplace(log, { config, levels: [], draws: 400, threads: 1 });
}

describe("a log without its clickless searches", () => {
  let marketplace, trueRate;

  beforeAll(async () => {
    const all = searchedBy({
      searchCost: { knots: [], firstSlot: false },
      coefficients: { ...COMMON, outside: 4, "searchCost:logSlot": 0.35 },
    });
    const clicking = new Set(all.search.filter((_, row) => all.clicked[row]));
    trueRate = clicking.size / new Set(all.search).size;
    const kept = indicesWhere(all.search.length, (row) => clicking.has(all.search[row]));
    marketplace = await fit(takeRows(all, kept));
  });

  it("allows a range of click rates that holds the true one", () => {
    const { clickRates, demand } = marketplace.estimates;
    const allowed = clickRates.trials.filter(({ isAllowed }) => isAllowed);
    expect(allowed[0].clickRate).toBeLessThan(trueRate);
    expect(allowed.at(-1).clickRate).toBeGreaterThan(trueRate);
    expect(clickRates.trials.at(-1).isAllowed).toBe(false);
    expect(demand.diagnostics.impliedClickRate / clickRates.assumed).toBeCloseTo(1, 2);
    expect(demand.reason).toMatch(/what share of searches have a click/);
  });

  it("gives welfare at each end of that range, after loading too", async () => {
    const results = await marketplace.evaluate(POLICIES, EVALUATING);
    const allowed = results.clickRates.trials.filter(({ isAllowed }) => isAllowed);
    const [fixed] = results.byClickRate;
    expect([0, -1].map((end) => fixed.points.at(end).clickRate)).toEqual(
      [0, -1].map((end) => allowed.at(end).clickRate),
    );
    expect(new Set(fixed.points.map(({ surplusChange }) => surplusChange)).size).toBe(
      fixed.points.length,
    );
    expect(fixed).toMatchObject({ pricing: "fixed", sign: -1 });
    expect(renderReport(results)).toContain("a loss throughout, but weak");
    const loaded = await loadMarketplace(JSON.stringify(marketplace));
    expect((await loaded.evaluate(POLICIES, EVALUATING)).byClickRate).toEqual(results.byClickRate);
  });
});

it("tells visitors who scroll on held-out searches, and evaluates a policy for them", async () => {
  const lists = takeRows(
    shop.log,
    indicesWhere(shop.log.search.length, (row) => shop.log.search[row] % 8 === 0),
  );
  const log = searchedBy(
    {
      discovery: true,
      coefficients: { ...COMMON, outside: 0.3, discovery: 2.2, "discovery:logSlot": -0.6 },
    },
    lists,
  );
  const marketplace = await fit(log, { discovery: true, compareModels: true });
  const { modelComparison, fitByClicks } = marketplace.estimates;
  for (const { discovery, shortfall, stdError } of modelComparison.models) {
    if (discovery) expect(shortfall).toBeLessThan(5);
    else expect(shortfall).toBeGreaterThan(2 * stdError);
  }
  expect(fitByClicks.pValue).toBeGreaterThan(0.01);
  const results = await marketplace.evaluate(POLICIES, {
    ...EVALUATING,
    pricing: ["constant-cost"],
  });
  expect(results.rows.find(({ ranker }) => ranker === "worst").consumerSurplusChange).toBeLessThan(
    0,
  );
  expect(results.checks.baselinePriceError).toBeLessThan(0.005);
  expect(renderReport(results)).toMatch(/A model of search and discovery.*Clicks per search are/s);
});
