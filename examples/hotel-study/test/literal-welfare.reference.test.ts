import { mean, Random, standardDeviation, takeRows } from "@twosided/core-math";
import { defineSearchDemand, loadSearchDemand } from "@twosided/search-demand";
import { fitMarketplace } from "@twosided/study";
import { expect, it } from "vitest";
import { simulateMarket } from "../dist/index.js";
import { EXPEDIA } from "../src/expedia";
import { defaultRanking, trueCostCurve } from "../src/simulation/parameters";

const SHAPE = {
  market: "price-war",
  searches: 2400,
  destinations: 2,
  hotels: 10,
  priceWeight: 1,
  heterogeneity: 0.5,
};
/** Simulated consumers for each search of the log. */
const COPIES = 45;

/** Fills the slots one by one, each by a draw from its own logit. */
function drawOrder(scores, slotCoefficients, random) {
  const left = [...scores.keys()];
  return Array.from(scores, (_, slot) => {
    const coefficient = slotCoefficients[Math.min(slot, slotCoefficients.length - 1)];
    const bids = left.map((row) => coefficient * scores[row] + random.gumbel());
    return left.splice(bids.indexOf(Math.max(...bids)), 1)[0];
  });
}

/** Shows each search many times over, lets beliefs adapt to those lists, and has consumers search them. */
function searchLiterally(sample, truth, markets, rankerFor, pricesOf) {
  const random = Random.fromSeed(1);
  const rows = [];
  const search = [];
  const slot = [];
  const price = [];
  let searches = 0;
  for (const market of markets) {
    const { start, product } = market.demand.lists;
    const ranker = rankerFor(market);
    const prices = pricesOf(market);
    const { score } = ranker.scores(prices);
    const inSample = market.demand.rows.map((row) => sample.markets.get(market.id).rows[row]);
    for (let list = 0; list + 1 < start.length; list++) {
      const copies = Math.round(COPIES * sample.columns.weight[inSample[start[list]]]);
      for (let copy = 0; copy < copies; copy++, searches++) {
        drawOrder(
          score.subarray(start[list], start[list + 1]),
          ranker.slotCoefficients,
          random,
        ).forEach((row, place) => {
          rows.push(inSample[start[list] + row]);
          search.push(searches);
          slot.push(place + 1);
          price.push(prices[product[start[list] + row]]);
        });
      }
    }
  }
  // Only the beliefs are taken from the new model, so its fees do not matter.
  const fee = price.map((_, row) => (row < 50 ? 0 : NaN));
  const lists = {
    ...takeRows(sample.columns, rows),
    search,
    slot,
    price,
    fee,
    randomOrder: slot.map(() => 0),
  };
  const saved = truth.demand.toJSON();
  const { beliefs } = defineSearchDemand(lists, truth.demand.provenance.options).toJSON().design;
  const { purchased, searches: outcomes } = loadSearchDemand({
    ...saved,
    design: { ...saved.design, beliefs },
  }).simulate(lists);
  const quantity = new Float64Array(searches);
  const revenue = new Float64Array(searches);
  purchased.forEach((bought, row) => {
    quantity[search[row]] += bought * lists.nights[row];
    revenue[search[row]] += bought * lists.nights[row] * price[row];
  });
  return {
    quantity,
    revenue,
    choiceUtility: outcomes.choiceUtility,
    searchCost: outcomes.searchCost,
  };
}

function total(values) {
  const scale = values.length / COPIES;
  return {
    value: scale * mean(values),
    error: (scale * standardDeviation(values)) / Math.sqrt(values.length),
  };
}

it("has a true welfare table that literal rankings and searches confirm", async () => {
  const { log, truth } = await simulateMarket({ simulation: SHAPE, threads: 1 });
  const marketplace = await fitMarketplace(
    { ...log, baseCost: truth.baseCost },
    {
      config: { ...EXPEDIA, policies: { personal: { level: "most-personalized" } } },
      levels: ["most-personalized"],
      keep: [],
      demand: truth.demand,
      ranking: defaultRanking(SHAPE.market, SHAPE.priceWeight),
      costs: "baseCost",
      costCurve: trueCostCurve(truth.quantityUnit),
      draws: 8000,
      threads: 1,
    },
  );
  const table = await marketplace.evaluate(undefined, {
    pricing: ["fixed", "cost-curve"],
    sensitivity: false,
    threads: 1,
  });
  const markets = await marketplace.markets(marketplace.config.policies);
  const { sample } = marketplace.fitted.model;

  const scenarios = [
    ["baseline", "fixed"],
    ["personal", "fixed"],
    ["baseline", "cost-curve"],
    ["personal", "cost-curve"],
  ].map(([ranker, pricing]) => {
    const isScenario = (row) => row.ranker === ranker && row.pricing === pricing;
    const pricesOf = ({ id }) =>
      Float64Array.from(
        table.prices.filter((row) => row.pricing === pricing && row.market === id),
        (row) => (ranker === "baseline" ? row.priceBefore : row.priceAfter),
      );
    const rankerFor = (market) => (market.alternatives[ranker] ?? market).ranker;
    return {
      row: table.rows.find(isScenario),
      literal: searchLiterally(sample, truth, markets, rankerFor, pricesOf),
    };
  });

  const misses = [];
  const compare = (row, key, { value, error }) =>
    misses.push((row[key] - value) / Math.hypot(error, row.simulationError[key]));
  for (const { row, literal } of scenarios) {
    for (const key of ["quantity", "revenue"]) compare(row, key, total(literal[key]));
  }
  const gain = (index, key, sign) =>
    scenarios[index].literal[key].map(
      (value, i) => sign * (value - scenarios[index - 1].literal[key][i]),
    );
  for (const index of [1, 3]) {
    const { row } = scenarios[index];
    compare(row, "choiceUtilityChange", total(gain(index, "choiceUtility", 1)));
    compare(row, "searchCostChange", total(gain(index, "searchCost", -1)));
  }
  expect(Math.max(...misses.map(Math.abs))).toBeLessThan(3.5);
  // The test has power: repricing moves choice utility by many of its standard errors.
  const { value, error } = total(gain(3, "choiceUtility", 1));
  expect(Math.abs(value)).toBeGreaterThan(7 * error);
});
