import { indicesWhere, Random, sum, poolExecutor, takeRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import {
  comparePositionAccounts,
  defineSearchDemand,
  fitSearchDemand,
  loadSearchDemand,
  profileLikelihood,
} from "../src";
import { brandLists, brandModel, brandTruth } from "./brands";
import { hotelLists, hotelLog, hotelModel, hotelTruth } from "./hotels";

const estimates = (fit) =>
  Object.fromEntries(fit.coefficients.map(({ term, estimate }) => [term, estimate]));
const errors = (fit) => fit.coefficients.flatMap(({ stdError }) => (stdError > 0 ? stdError : []));

function expectRecovered(fit, truth) {
  expect(fit.converged).toBe(true);
  for (const { term, estimate, stdError, status } of fit.coefficients) {
    if (status === "estimated")
      expect(Math.abs(estimate - truth[term]), term).toBeLessThan(3.5 * stdError);
  }
}

const plain = {
  price: "price",
  slot: "slot",
  randomOrder: "randomOrder",
  visible: ["stars"],
  hidden: ["location"],
  searchCost: { knots: [], firstSlot: false },
};
const plainTruth = {
  outside: 1.2,
  price: -0.4,
  stars: 0.2,
  location: 0.5,
  searchCost: -1.1,
  "searchCost:logSlot": 0.15,
  lambda: 0.3,
};
const lists = hotelLists(1500, { length: 6, hotelCount: 40 });
const truth = defineSearchDemand(lists, { ...plain, coefficients: plainTruth });
const log = hotelLog(truth, lists);
const clicking = new Set(log.search.filter((_, row) => log.clicked[row]));
const clickLog = takeRows(
  log,
  indicesWhere(log.search.length, (row) => clicking.has(log.search[row])),
);
const quick = { ...plain, fixed: { lambda: 0.3 }, standardErrors: "outer-product" };
const reference = await fitSearchDemand(log, quick);

describe("a fit", () => {
  it("recovers Kaye's model, with the same bits on one thread and on two", async () => {
    const many = hotelLists(800, { length: 8, hotelCount: 40 });
    const model = defineSearchDemand(many, {
      ...hotelModel,
      coefficients: { ...hotelTruth, outside: 1 },
    });
    const options = {
      ...hotelModel,
      fixed: { lambda: 0.28 },
      integration: { nodes: [5, 2] },
      standardErrors: "outer-product",
    };
    const one = await fitSearchDemand(hotelLog(model, many), { ...options, threads: 1 });
    expectRecovered(one, estimates(model));
    const two = await fitSearchDemand(hotelLog(model, many), { ...options, threads: 2 });
    expect(JSON.stringify(two)).toBe(JSON.stringify(one));
  });

  it("does not depend on the units of features, or on the order of rows", async () => {
    const order = Random.fromSeed(1).shuffle([...log.search.keys()]);
    const dollars = takeRows(
      { ...log, price: log.price.map((x) => 1e4 * x), stars: log.stars.map((x) => 2000 + x) },
      order,
    );
    const fit = await fitSearchDemand(dollars, quick);
    expect(fit.logLikelihood).toBeCloseTo(reference.logLikelihood, 5);
    expect(1e4 * estimates(fit).price).toBeCloseTo(estimates(reference).price, 4);
    expect(1e4 * errors(fit)[1]).toBeCloseTo(errors(reference)[1], 4);
  });

  it("conditions a log of clicks, says so, and can be pinned by a click rate", async () => {
    const clickRate = clicking.size / 1500;
    const fit = await fitSearchDemand(clickLog, { ...quick, sampling: "clicks", clickRate });
    expect(fit.diagnostics.warnings.join()).toMatch(/conditioned on one/);
    expect(fit.diagnostics.impliedClickRate).toBeCloseTo(clickRate, 2);
    expectRecovered(fit, plainTruth);
    expect(reference.diagnostics.sampling).toBe("complete");
  });

  it("refuses a log of clicks in which one stray search has none", async () => {
    const stray = log.search.find((search) => !clicking.has(search));
    const rows = indicesWhere(
      log.search.length,
      (row) => clicking.has(log.search[row]) || log.search[row] === stray,
    );
    await expect(fitSearchDemand(takeRows(log, rows), quick)).rejects.toThrow(
      `searches have no click (${stray}), where`,
    );
  });

  it("undoes the over-sampling of bookings, by conditioning or by weights", async () => {
    const booked = new Set(log.search.filter((_, row) => log.purchased[row]));
    const isKept = (row) =>
      clickLog.randomOrder[row] ||
      booked.has(clickLog.search[row]) ||
      clickLog.search[row] % 4 === 0;
    const biased = takeRows(clickLog, indicesWhere(clickLog.search.length, isKept));
    const conditioned = await fitSearchDemand(biased, quick);
    expect(conditioned.diagnostics.sampling).toBe("clicks-and-bookings");
    expectRecovered(conditioned, plainTruth);
    const weighted = await fitSearchDemand(biased, {
      ...quick,
      sampling: "booking-weights",
      standardErrors: "auto",
    });
    expect(weighted.diagnostics.standardErrors).toBe("sandwich");
    expectRecovered(weighted, plainTruth);
    const naive = await fitSearchDemand(biased, { ...quick, sampling: "clicks" });
    expect(() => expectRecovered(naive, plainTruth)).toThrow();

    const { clickProbability, purchaseProbability } = conditioned.predict(biased, {
      sampling: "clicks-and-bookings",
    });
    const inDefaultOrder = (values) => sum(values.filter((_, row) => !biased.randomOrder[row]));
    expect(inDefaultOrder(purchaseProbability)).toBeCloseTo(inDefaultOrder(biased.purchased), 6);
    expect(sum(clickProbability) / sum(biased.clicked)).toBeCloseTo(1, 1);
  });

  it("flags the ridge when a log of clicks cannot pin λ", async () => {
    const few = takeRows(
      clickLog,
      indicesWhere(clickLog.search.length, (row) => clickLog.search[row] < 150),
    );
    const { diagnostics } = await fitSearchDemand(few, {
      ...plain,
      standardErrors: "outer-product",
    });
    expect(diagnostics.ridge).toBe(true);
  });

  it("keeps to bounds, and reports a parameter on one without a standard error", async () => {
    const fit = await fitSearchDemand(log, { ...quick, bounds: { stars: [null, 0.1] } });
    expect(fit.coefficients[2]).toMatchObject({ term: "stars", stdError: NaN, status: "boundary" });
    expect(estimates(fit).stars).toBeCloseTo(0.1, 12);
  });

  it("flags a coefficient that has no finite estimate, and a climb that was cut short", async () => {
    const shunned = log.clicked.map((clicked, row) => +(!clicked && row % 50 === 0));
    const fit = await fitSearchDemand(
      { ...log, shunned },
      { ...quick, visible: ["stars", "shunned"] },
    );
    expect(fit.coefficients[3]).toMatchObject({ term: "shunned", status: "unidentified" });
    expect((await fitSearchDemand(log, { ...quick, maxIterations: 1 })).converged).toBe(false);
  });

  it("bootstraps to the same bits on an executor", async () => {
    const options = { ...quick, start: reference, standardErrors: "bootstrap", replicates: 10 };
    const workerModule = new URL("./worker.js", import.meta.url);
    const executor = poolExecutor({ workerModule, threads: 2, inlineBudget: 0 });
    const pooled = await fitSearchDemand(log, { ...options, executor });
    await executor.close();
    expect(pooled.toJSON()).toEqual((await fitSearchDemand(log, options)).toJSON());
  });

  it("has standard errors that agree by every method, and widen where searches are copies", async () => {
    for (const standardErrors of ["hessian", "sandwich", "bootstrap"]) {
      const fit = await fitSearchDemand(log, {
        ...quick,
        start: reference,
        standardErrors,
        replicates: 30,
      });
      errors(fit).forEach((error, k) =>
        expect(Math.abs(Math.log(error / errors(reference)[k]))).toBeLessThan(
          standardErrors === "bootstrap" ? 0.45 : 0.2,
        ),
      );
    }
    const { length } = log.search;
    const twice = takeRows(
      { ...log, pair: log.search },
      Int32Array.from({ length: 2 * length }, (_, i) => i % length),
    );
    twice.search = twice.search.map((search, row) => search + (row < length ? 0 : 1e4));
    const clustered = await fitSearchDemand(twice, {
      ...quick,
      cluster: "pair",
      standardErrors: "sandwich",
    });
    const single = await fitSearchDemand(log, { ...quick, standardErrors: "sandwich" });
    errors(clustered).forEach((error, k) => expect(error / errors(single)[k]).toBeCloseTo(1, 2));
  });

  it("recovers a panel of free, ordered clicks with normal errors", async () => {
    const panel = brandLists(600);
    panel.person = panel.search.map((search) => search % 150);
    const options = {
      ...brandModel,
      freeFirstClick: true,
      consumer: "person",
      random: ["outside"],
    };
    const coefficients = { ...brandTruth, searchCost: -1.5, "sd(outside)": 1 };
    const searched = {
      ...panel,
      ...defineSearchDemand(panel, { ...options, coefficients }).simulate(panel),
      searches: panel.search,
    };
    const fit = await fitSearchDemand(searched, {
      ...options,
      clickOrder: "clickOrder",
      integration: { nodes: [5] },
      standardErrors: "outer-product",
    });
    expect(fit.diagnostics.warnings.join()).toMatch(/outside option is set to zero/);
    expectRecovered(fit, coefficients);
  });

  it("converges with the smoothed simulator, near the exact estimates", async () => {
    const fit = await fitSearchDemand(log, {
      ...quick,
      estimator: "smoothed",
      simulator: { draws: 100, smoothing: 0.05 },
      threads: 1,
    });
    expect(fit.provenance.algorithm).toMatch(/smoothed/);
    expect(estimates(fit).price / estimates(reference).price).toBeGreaterThan(0.6);
    expect(fit.converged).toBe(true);
    expect(fit.logLikelihood).toBeLessThan(reference.logLikelihood);
  });

  it("converges where three correlated tastes lie on the edge of what is possible", async () => {
    const random = ["outside", "price", "searchCost"];
    const few = takeRows(log, [...Array(log.search.indexOf(300)).keys()]);
    const fit = await fitSearchDemand(few, {
      ...quick,
      random,
      correlated: [random],
      integration: { nodes: [3, 2, 2] },
      threads: 1,
    });
    expect(fit.converged).toBe(true);
    expect(fit.coefficients.slice(9, 12).some(({ status }) => status !== "estimated")).toBe(true);
  });

  it("tells the two accounts of position effects apart", async () => {
    const costOnly = defineSearchDemand(lists, {
      ...plain,
      beliefs: { rank: false },
      coefficients: plainTruth,
    });
    expect((await comparePositionAccounts(log, quick)).statistic).toBeGreaterThan(0);
    expect(
      (await comparePositionAccounts(hotelLog(costOnly, lists), quick)).statistic,
    ).toBeLessThan(0);
  });

  it("has a profile interval like its Wald interval, where it is well identified", async () => {
    const { interval, fit } = await profileLikelihood(log, { ...quick, term: "stars" });
    const { lower, upper, stdError } = fit.summary()[2];
    [lower, upper].forEach((end, side) =>
      expect(Math.abs(interval[side] - end)).toBeLessThan(0.3 * stdError),
    );
  });

  it("saves and loads to the same behaviour", () => {
    const loaded = loadSearchDemand(JSON.stringify(reference));
    expect(loaded.coefficients).toEqual(reference.coefficients);
    expect(loaded.simulate(lists)).toEqual(reference.simulate(lists));
    expect(loaded.likelihood(log).logLikelihood).toBeCloseTo(reference.logLikelihood, 8);
    expect(() => loadSearchDemand({ ...reference.toJSON(), coefficients: [] })).toThrow(
      /do not match/,
    );
  });

  it("stops when it is told to", async () => {
    const controller = new AbortController();
    const stopped = fitSearchDemand(log, {
      ...quick,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(stopped).rejects.toThrow(/abort/);
  });
});
