import { mean, standardDeviation, sum, takeRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { describeDemandContract } from "../../core-math/test/market-contract";
import { defineSearchDemand, searchDemandModels } from "../src";
import { hotelLists, hotelModel, hotelTruth } from "./hotels";

const learned = hotelLists(400, { length: 7, hotelCount: 14 });
const define = (changes = {}, coefficients = {}) =>
  defineSearchDemand(learned, {
    ...hotelModel,
    ...changes,
    coefficients: { ...hotelTruth, ...coefficients },
  });
const model = define();
const varied = define(
  {
    random: ["price", "searchCost", "location:1"],
    searchCost: { knots: [4], shifters: ["resort"] },
  },
  { "sd(location:1)": 0.3, "searchCost:resort": 0.2 },
);
const few = takeRows({ ...learned, price: learned.listPrice }, [
  ...Array(learned.search.indexOf(3)).keys(),
]);

function open(from, options = {}, lists = few) {
  const demand = from.marketDemand(lists, { product: "product", ...options });
  return { demand, prices: demand.prices, builders: searchDemandModels };
}

function batches({ demand, prices }, drawCount, order = (slot) => slot) {
  return demand.searchIds.map((_, list) => {
    const length = demand.lists.start[list + 1] - demand.lists.start[list];
    const rankings = Int32Array.from({ length: drawCount * length }, (_, i) =>
      order(i % length, length),
    );
    return { list, firstDraw: 0, drawCount, prices, rankings };
  });
}

function outcomes(market, draws, beliefs = undefined) {
  const consumers = market.demand.drawConsumers({ draws, seed: 1, stream: "test", beliefs });
  const [choiceUtility, searchCost] = [0, 1].map(
    () => new Float64Array(market.demand.searchIds.length),
  );
  const totals = { quantity: market.prices.map(() => 0), choiceUtility, searchCost };
  for (const batch of batches(market, draws)) consumers.addOutcomes(batch, totals);
  return totals;
}

const roomNights = (purchases) => sum(purchases.map((chance, row) => chance * few.nights[row]));

describeDemandContract("search demand", () => open(model));
describeDemandContract("search demand with cost shifters and hidden tastes", () => open(varied));

describe("a market", () => {
  it("gives each product its mean price", () => {
    const price = learned.search.map((search) => 100 + search);
    const { productIds, prices } = model.marketDemand(
      { ...learned, price },
      { product: "product" },
    );
    const expected = productIds.map((id) =>
      mean(price.filter((_, row) => learned.product[row] === id)),
    );
    expect([...prices]).toEqual(expected);
    expect(expected.some((value) => value % 1 !== 0)).toBe(true);
  });

  it.each([
    ["Kaye's model", model],
    ["hidden tastes", varied],
  ])("has the welfare of literal searches, with %s", (_, from) => {
    const copies = 15_000;
    const length = few.search.length;
    const many = takeRows(
      few,
      Int32Array.from({ length: copies * length }, (_, i) => i % length),
    );
    many.search = many.search.map((search, i) => search + 3 * Math.floor(i / length));
    const { searches } = from.simulate(many);
    const totals = outcomes(open(from), 10_000);
    for (const part of ["choiceUtility", "searchCost"]) {
      const error = standardDeviation(searches[part]) / Math.sqrt(3 * copies);
      expect(Math.abs(mean(totals[part]) - mean(searches[part]))).toBeLessThan(3.5 * error);
    }
    const exact = roomNights(from.predict(few).purchaseProbability);
    expect(sum(totals.quantity) / exact).toBeCloseTo(1, 2);
  });

  it("gives a steep ranker's slope the same mean with less noise, and leaves quantities alone", () => {
    const market = open(model);
    const [batch] = batches(market, 200);
    const length = batch.rankings.length / 200;
    const bySlot = (third, fourth) =>
      new Float64Array(200 * length * length).map((_, i) => [0, 0, third, fourth][i % length] ?? 0);
    const [plain, steep] = [false, true].map((isSteep) =>
      Array.from({ length: 60 }, (_, seed) => {
        const own = {
          quantity: market.prices.map(() => 0),
          directSlope: market.prices.map(() => 0),
          rankSlope: market.prices.map(() => 0),
        };
        const placements = { weight: bySlot(0.5, 0.5), slope: bySlot(1, -1), isSteep };
        market.demand
          .drawConsumers({ draws: 200, seed, stream: "test" })
          .addResponses(batch, { prices: market.prices, placements }, own);
        return own;
      }),
    );
    expect(steep[0].quantity).toEqual(plain[0].quantity);
    const [noisy, quiet] = [plain, steep].map((runs) => runs.map((own) => sum(own.rankSlope)));
    expect(standardDeviation(quiet)).toBeLessThan(standardDeviation(noisy) / 2);
    expect(Math.abs(mean(quiet) - mean(noisy))).toBeLessThan(
      (3.5 * standardDeviation(noisy)) / Math.sqrt(60),
    );
  });

  it("stays accurate when clicks are very rare, and can put quantities on the log's scale", () => {
    const rare = define({}, { outside: 10, "sd(searchCost)": 0.2 });
    expect(sum(rare.predict(few).clickProbability)).toBeLessThan(1e-8);
    const exact = roomNights(rare.predict(few, { sampling: "clicks" }).purchaseProbability);
    expect(
      Math.abs(sum(outcomes(open(rare, { perClick: true }), 10_000).quantity) / exact - 1),
    ).toBeLessThan(0.0099);
  });

  it("sells less at hotels with high fees once fees are shown", () => {
    const [hiding, showing] = [false, true].map((showFees) => open(model, { showFees }));
    const atResorts = (market) =>
      sum(
        outcomes(market, 500).quantity.filter(
          (_, p) => few.resort[few.product.indexOf(market.demand.productIds[p])],
        ),
      );
    expect(atResorts(showing)).toBeLessThan(atResorts(hiding));
  });

  it("moves beliefs to those that a model would learn from the new rankings", () => {
    const lists = {
      ...learned,
      price: learned.listPrice,
      randomOrder: learned.search.map(() => 0),
    };
    const reversed = { ...lists, slot: lists.slot.map((slot) => 9 - slot) };
    const [before, after] = [lists, reversed].map((table) =>
      defineSearchDemand(table, { ...hotelModel, coefficients: hotelTruth }),
    );
    const market = open(before, {}, lists);
    const consumers = market.demand.drawConsumers({ draws: 2, seed: 1, stream: "test" });
    const evidence = (order) =>
      batches(market, 2, order)
        .map((batch) => consumers.evidence(batch))
        .reduce((total, part) => total.map((x, i) => x + part[i]));
    const beliefs = {
      before: evidence(undefined),
      after: evidence((slot, length) => length - 1 - slot),
    };
    const shifted = outcomes(open(before), 50, beliefs);
    const relearned = outcomes(open(after), 50);
    shifted.quantity.forEach((quantity, p) =>
      expect(quantity).toBeCloseTo(relearned.quantity[p], 7),
    );
    expect(sum(shifted.quantity)).not.toBeCloseTo(sum(outcomes(open(before), 50).quantity), 3);
  });
});
