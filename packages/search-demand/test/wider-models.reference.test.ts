import { indicesWhere, mean, standardDeviation, sum, takeRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { describeDemandContract } from "../../core-math/test/market-contract";
import { fitSearchDemand, searchDemandModels } from "../src";
import { hotelLists } from "./hotels";
import { readData } from "./shared-data";
import { copiesOf, few, roles, stated, variants } from "./variants";

it.each(["two kinds", "discovery"])("a fit recovers the parameters of %s", async (name) => {
  const lists = hotelLists(5000, { length: 7, seed: 2 });
  const truth = stated(name, lists);
  const { clicked, purchased } = truth.simulate(lists);
  const options = { ...roles, ...variants[name][0], standardErrors: "outer-product", threads: 1 };
  const fit = await fitSearchDemand({ ...lists, clicked, purchased }, options);
  expect(fit.converged).toBe(true);
  fit.coefficients.forEach(({ term, estimate, stdError }, i) => {
    expect(Math.abs(estimate - truth.coefficients[i].estimate), term).toBeLessThan(3.5 * stdError);
    expect(stdError, term).toBeLessThan(0.3);
  });
});

it("two kinds fit a real city at a click rate of 5%, where one kind does not", async () => {
  const all = await readData("expedia/one-city.csv.gz");
  const isInCity = (row) => Number(all.destination[row]) === 8192 && all.randomOrder[row] === 1;
  const city = takeRows(all, indicesWhere(all.price.length, isInCity));
  const fit = (options) =>
    fitSearchDemand(city, {
      price: "price",
      slot: "slot",
      purchased: "booked",
      randomOrder: "randomOrder",
      visible: ["stars", "review", "chain", "promotion"],
      hidden: ["location"],
      standardErrors: "none",
      threads: 1,
      ...options,
    });
  const free = await fit();
  const one = await fit({ clickRate: 0.05 });
  const two = await fit({ clickRate: 0.05, visitorKinds: 2 });
  expect([free, one, two].map(({ converged }) => converged)).toEqual([true, true, true]);
  expect(two.diagnostics.searches).toBe(1248);
  expect(free.diagnostics.impliedClickRate).toBeLessThan(1e-6);
  expect(Math.abs(two.diagnostics.impliedClickRate - 0.05)).toBeLessThan(2e-4);
  expect(one.logLikelihood).toBeLessThan(free.logLikelihood - 50);
  expect(one.fitByClicks(city).pValue).toBeLessThan(1e-6);
  expect(two.logLikelihood).toBeGreaterThan(free.logLikelihood - 10);
  expect(two.fitByClicks(city).pValue).toBeGreaterThan(0.01);
});

function open(name) {
  const listShock = name === "no shock on the list" ? 0.02 : undefined;
  const demand = stated(name).marketDemand(few, { product: "product", listShock });
  return { demand, prices: demand.prices, builders: searchDemandModels };
}

// The contract's finite differences and its allowance for noise are for a shock of ordinary size.
for (const name of Object.keys(variants).filter((one) => one !== "no shock on the list")) {
  describeDemandContract(`search demand with ${name}`, () => open(name));
}

describe.each(Object.keys(variants))("a market with %s", (name) => {
  const COPIES = 30_000;
  const DRAWS = 2 ** 15;
  const { demand, prices } = open(name);
  const { start, product } = demand.lists;
  const zeros = (length = prices.length) => new Float64Array(length);
  const consumers = demand.drawConsumers({ draws: DRAWS, seed: 1, stream: "test" });
  const batches = demand.searchIds.map((_, list) => {
    const length = start[list + 1] - start[list];
    const rankings = Int32Array.from({ length: DRAWS * length }, (_, i) => i % length);
    return { list, firstDraw: 0, drawCount: DRAWS, prices, rankings };
  });
  const many = copiesOf(few, COPIES);
  const simulate = (lists) => stated(name).simulate(lists, { commonShocks: true });
  /** By copy: the room-nights of one product. */
  function salesOf({ purchased }, sold) {
    const sales = zeros(COPIES);
    purchased.forEach((flag, i) => {
      if (flag && product[i % product.length] === sold)
        sales[Math.floor(i / product.length)] += many.nights[i];
    });
    return sales;
  }
  const expectNear = (found, draws) =>
    expect(Math.abs(found - mean(draws))).toBeLessThan(
      (4.5 * standardDeviation(draws)) / Math.sqrt(draws.length) + 1e-4,
    );

  it("has the quantities and the surplus of literal searches", () => {
    const simulated = simulate(many);
    const totals = { quantity: zeros(), choiceUtility: zeros(2), searchCost: zeros(2) };
    for (const batch of batches) consumers.addOutcomes(batch, totals);
    totals.quantity.forEach((quantity, sold) => expectNear(quantity, salesOf(simulated, sold)));
    for (const part of ["choiceUtility", "searchCost"]) {
      expectNear(sum(totals[part]) / 2, simulated.searches[part]);
    }
  });

  it("has their slopes, own and cross", () => {
    const mover = product[1];
    const rival = product[2];
    const step = 0.15;
    const responses = (length) => ({
      quantity: zeros(length),
      directSlope: zeros(length),
      rankSlope: zeros(length),
    });
    const own = responses(prices.length);
    const cross = responses(1);
    const pairs = {
      start: Int32Array.from({ length: prices.length + 1 }, (_, j) => +(j > mover)),
      product: Int32Array.of(rival),
    };
    for (const batch of batches) consumers.addResponses(batch, { prices, pairs }, own, cross);
    const [up, down] = [step, -step].map((move) =>
      simulate({
        ...many,
        price: many.price.map(
          (price, i) => price + move * +(product[i % product.length] === mover),
        ),
      }),
    );
    const slopesOf = (sold) => {
      const before = salesOf(down, sold);
      return salesOf(up, sold).map((sales, copy) => (sales - before[copy]) / (2 * step));
    };
    expect(own.directSlope[mover]).toBeLessThan(0);
    expectNear(own.directSlope[mover], slopesOf(mover));
    expectNear(cross.directSlope[0], slopesOf(rival));
  });
});
