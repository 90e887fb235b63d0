import { indicesWhere, mean, Random, standardDeviation, sum, takeRows } from "@twosided/core-math";
import { beforeAll, describe, expect, it } from "vitest";
import { fitSearchDemand, loadSearchDemand } from "../src";
import { assessLog } from "../src/analysis/assess";
import { layOut, toStructure } from "../src/design/layout";
import { collectSums } from "../src/likelihood/passes";
import { fifthOfNonBuyers, sampled } from "./sampled";
import { PRICE_SLOPE, RATING_SLOPE, shopLog, shopModel } from "./shop";

const withEffects = { ...shopModel, product: "product" };
const withInstrument = { ...withEffects, instruments: ["ship"] };
const coefficient = (fit, name) => fit.coefficients.find(({ term }) => term === name);
const rowsWhere = (log, keeps) => takeRows(log, indicesWhere(log.price.length, keeps));
const total = (values, keeps) => sum(values.filter((_, row) => keeps(row)));

function expectNear(fit, term, truth) {
  const { estimate, stdError } = coefficient(fit, term);
  expect(fit.converged).toBe(true);
  expect(Math.abs(estimate - truth), term).toBeLessThan(3 * stdError);
}

describe("product effects", () => {
  const shop = { searches: 4000 };
  const { log, products } = shopLog(shop);
  const few = rowsWhere(log, (row) => log.search[row] < 40);
  let fit;
  beforeAll(async () => (fit = await fitSearchDemand(log, withEffects)));

  it("remove the bias of hidden quality", async () => {
    const plain = await fitSearchDemand(log, shopModel);
    expect(coefficient(plain, "price").estimate).toBeGreaterThan(PRICE_SLOPE / 2);
    expectNear(fit, "price", PRICE_SLOPE);
    expectNear(fit, "rating", RATING_SLOPE);
    expect(coefficient(fit, "price").stdError).toBeLessThan(0.1 * -PRICE_SLOPE);
    expect(fit.diagnostics.products.priceIdentifiedBy).toBe("changes within products");
    expect(fit.testShocks(log, { period: "period" }).detected).toBe(false);
    expect(fit.testPriceSignal(log).detected).toBe(false);
  });

  it("are near each product's quality", () => {
    const misses = fit.productEffects().map(({ product, seen }) => seen - products[product].seen);
    // The quality that is seen has a spread of 0.4.
    expect(standardDeviation(misses)).toBeLessThan(0.15);
  });

  it("give the likelihood that the fit reported, after saving, and whether ids are numbers or text", () => {
    const copy = loadSearchDemand(JSON.stringify(fit));
    expect(copy.likelihood(log).logLikelihood).toBeCloseTo(fit.logLikelihood, 1);
    expect(copy.predict({ ...few, product: Array.from(few.product, String) })).toEqual(
      fit.predict(few),
    );
    const respelt = { ...few, product: Array.from(few.product, (id) => `${id}.0`) };
    expect(copy.predict(respelt)).not.toEqual(fit.predict(few));
    const [a, b] = [fit, copy].map((model) => model.draw(Random.fromSeed(1)).productEffects());
    expect(a).toEqual(b);
  });

  it("carry into simulation", () => {
    const lists = rowsWhere(log, (row) => log.search[row] < 2000);
    const isGood = (row) => products[lists.product[row]].seen > 0.3;
    const expected = total(fit.predict(lists).purchaseProbability, isGood);
    for (const found of [fit.simulate(lists).purchased, lists.purchased])
      expect(Math.abs(total(found, isGood) - expected)).toBeLessThan(3.5 * Math.sqrt(expected));
  });

  it("stay consistent with drawn coefficients", () => {
    const random = Random.fromSeed(2);
    const draws = Array.from({ length: 150 }, () => fit.draw(random));
    for (const term of ["price", "rating"]) {
      const spread = standardDeviation(draws.map((drawn) => coefficient(drawn, term).estimate));
      // Three standard errors of a spread from 150 draws.
      expect(Math.abs(spread / coefficient(fit, term).stdError - 1)).toBeLessThan(0.18);
    }
    // A draw from a normal posterior loses half a point of log-likelihood for each free parameter.
    const count = fit.coefficients.length + fit.diagnostics.products.effectiveCount;
    const heights = draws.slice(0, 5).map((drawn) => drawn.likelihood(log).logLikelihood);
    expect(Math.abs((fit.logLikelihood - mean(heights)) / (count / 2) - 1)).toBeLessThan(0.5);
  });

  it("keep the estimates' covariance when drawn with two values of λ", () => {
    const random = Random.fromSeed(3);
    const draws = Array.from({ length: 600 }, () => fit.draw(random, { twoLambdas: true }));
    const errorsIn = (term) => {
      const { estimate, stdError } = coefficient(fit, term);
      return draws.map((drawn) => (coefficient(drawn, term).estimate - estimate) / stdError);
    };
    const lambdas = errorsIn("lambda");
    expect(new Set(lambdas).size).toBe(2);
    const at = fit.coefficients.findIndex(({ term }) => term === "lambda");
    for (const term of ["lambda", "price", "searchCost"]) {
      const i = fit.coefficients.findIndex((row) => row.term === term);
      const correlation =
        fit.covariance[i][at] / Math.sqrt(fit.covariance[i][i] * fit.covariance[at][at]);
      const errors = errorsIn(term);
      expect(Math.abs(standardDeviation(errors) - 1)).toBeLessThan(0.1);
      expect(
        Math.abs(mean(errors.map((error, k) => error * lambdas[k])) - correlation),
      ).toBeLessThan(0.13);
    }
  });

  it("fitted to the random order, predict the default order", async () => {
    const isDefault = (row) => !log.randomOrder[row];
    const options = { ...withEffects, subset: "randomOrder" };
    const part = await fitSearchDemand(log, options);
    expect(part.diagnostics.searches).toBe(sum(log.randomOrder) / 10);
    const predicted = total(part.predict(log).clickProbability, isDefault);
    expect(Math.abs(predicted / total(log.clicked, isDefault) - 1)).toBeLessThan(0.08);
    const erase = (values) => values.map((value, row) => (isDefault(row) ? 0 : value));
    const blind = { ...log, clicked: erase(log.clicked), purchased: erase(log.purchased) };
    expect((await fitSearchDemand(blind, options)).coefficients).toEqual(part.coefficients);
  });

  it("cannot identify price where it never changes", async () => {
    const still = await fitSearchDemand(shopLog({ searches: 800, periods: 1 }).log, withEffects);
    expect(still.diagnostics.products.priceIdentifiedBy).toBe("nothing");
    expect(coefficient(still, "price").status).toBe("unidentified");
    expect(still.willingnessToPay()[0].estimate).toBeNaN();
  });
});

it("detects a price that is read as a sign of quality, and sizes the bias", async () => {
  const { log } = shopLog({ searches: 6000, signal: 0.02, ship: 6 });
  const fit = await fitSearchDemand(log, withEffects);
  const { estimate } = coefficient(fit, "price");
  const { detected, relativeBias } = fit.testPriceSignal(log);
  expect([detected, estimate > 0.75 * PRICE_SLOPE]).toEqual([true, true]);
  expect(Math.abs((estimate * (1 + relativeBias)) / PRICE_SLOPE - 1)).toBeLessThan(0.15);
});

it("finds no sign of quality in a log that weights up its sample of searches without a purchase", async () => {
  const { log } = shopLog({ searches: 12_000, products: 30, seed: 6 });
  const weighted = sampled(log, fifthOfNonBuyers);
  const fit = await fitSearchDemand(weighted, { ...withEffects, weight: "weight" });
  expect(fit.testPriceSignal(weighted).detected).toBe(false);
});

describe("demand that moves with price", () => {
  const shop = { searches: 5000, shock: 0.25 };
  const { log } = shopLog(shop);
  const few = rowsWhere(log, (row) => log.search[row] < 300 && log.period[row] === 0);
  let fit;
  beforeAll(async () => (fit = await fitSearchDemand(log, withInstrument)));

  it("biases a fit without an instrument, and its test says so", async () => {
    const biased = await fitSearchDemand(log, withEffects);
    expect(coefficient(biased, "price").estimate).toBeGreaterThan(PRICE_SLOPE / 2);
    const { detected, relativeBias } = biased.testShocks(log, { period: "period" });
    expect(detected).toBe(true);
    expect(relativeBias).toBeGreaterThan(0.3);
    const both = biased.testShocks(log, { period: ["product", "period"] });
    expect(both).toMatchObject([{ cells: 0 }, { relativeBias }]);
  });

  it("is corrected by an instrument", () => {
    expect(Math.abs(coefficient(fit, "price").estimate / PRICE_SLOPE - 1)).toBeLessThan(0.15);
    expectNear(fit, "price", PRICE_SLOPE);
    const { isWeak, coefficients } = fit.diagnostics.firstStage;
    expect(isWeak).toBe(false);
    expect(Math.abs(coefficients[0].estimate - 1)).toBeLessThan(3 * coefficients[0].stdError);
    expect(fit.diagnostics.standardErrors).toBe("clustered by product");
  });

  it("predicts what a rise in prices does in the shop", () => {
    const dearer = shopLog(shop, (_, price) => price + 15).log;
    const lists = rowsWhere({ ...dearer, logged: log.price }, (row) => row < 15_000);
    expect(() => fit.predict(lists)).toThrow(/observedPrice/);
    const { purchaseProbability } = fit.predict(lists, { observedPrice: "logged" });
    // Sales fall by over a quarter. A residual that followed price would leave them almost as they were.
    expect(Math.abs(sum(purchaseProbability) / sum(lists.purchased) - 1)).toBeLessThan(0.1);
  });

  it("holds the residual in a market as in a prediction", () => {
    const market = fit.marketDemand(few, { product: "product" });
    const dearer = { ...few, logged: few.price, price: few.price.map((price) => price + 10) };
    const draws = 100;
    const prices = market.prices.map((price) => price + 10);
    const consumers = market.drawConsumers({ draws, seed: 1, stream: "test" });
    const [choiceUtility, searchCost] = [0, 1].map(() => new Float64Array(market.searchIds.length));
    const totals = { quantity: prices.map(() => 0), choiceUtility, searchCost };
    const rankings = Int32Array.from({ length: 10 * draws }, (_, i) => i % 10);
    for (const list of market.searchIds.keys())
      consumers.addOutcomes({ list, firstDraw: 0, drawCount: draws, prices, rankings }, totals);
    const observed = { observedPrice: "logged" };
    const purchases = sum(fit.predict(dearer, observed).purchaseProbability);
    expect(sum(totals.quantity) / purchases).toBeCloseTo(1, 1);
    const surplus = sum(fit.surplus(dearer, observed).surplus);
    expect((sum(choiceUtility) - sum(searchCost)) / surplus).toBeCloseTo(1, 1);
  });

  it("flags a weak instrument, and refuses one that is a feature", async () => {
    const random = Random.fromSeed(3);
    const noisy = { ...few, noise: few.price.map(() => random.normal()) };
    const weak = await fitSearchDemand(noisy, { ...withEffects, instruments: ["noise"] });
    expect(weak.diagnostics.firstStage.isWeak).toBe(true);
    expect(weak.diagnostics.warnings.join()).toMatch(/instruments are weak/);
    await expect(fitSearchDemand(few, { ...withEffects, instruments: ["rating"] })).rejects.toThrow(
      /"rating"/,
    );
  });

  it.for(["complete", "clicks"])("has the scores of finite differences: %s", (sampling) => {
    const { design, coefficients } = fit.toJSON();
    const layout = layOut(design);
    const structure = toStructure(
      layout,
      coefficients.map(({ estimate }) => estimate),
    );
    const clickers = new Set(few.search.filter((_, row) => few.clicked[row]));
    const lists = rowsWhere(few, (row) => clickers.has(few.search[row]));
    // Half of the products are new, so that the prior's terms count.
    lists.product = lists.product.map((id) => (id % 2 ? id + 1000 : id));
    function read(at, nudge = () => {}) {
      const parts = { design, structure: at, integration: { nodes: [] } };
      const { state, pass } = assessLog(parts, { sampling }, lists);
      nudge(state.listing.effects);
      pass();
      return { ...collectSums(state), rowScores: state.rowScores };
    }
    const slopeOf = (moved) => (moved(1e-5).totals[0] - moved(-1e-5).totals[0]) / 2e-5;
    const { score, rowScores } = read(structure);
    for (const cell of [layout.seen, layout.seen + 1, layout.utility - 1, layout.lambda]) {
      const slope = slopeOf((move) => read(structure.with(cell, structure[cell] + move)));
      expect(score[cell]).toBeCloseTo(slope, 1);
    }
    for (const row of [0, lists.clicked.indexOf(1), lists.purchased.indexOf(1)]) {
      for (const part of [0, 1]) {
        const slope = slopeOf((move) => read(structure, (effects) => (effects[part][row] += move)));
        expect(rowScores[part][row]).toBeCloseTo(slope, 3);
      }
    }
  });
});
