import { readFileSync } from "node:fs";
import { readTable } from "@twosided/datasets";
import { describe, expect, test } from "vitest";
import { logitOptions, readLargeCases } from "../bench/pyblp-cases.js";
import {
  blpInstruments,
  differentiationInstruments,
  elasticities,
  fitTwoStageLeastSquares,
  logitDemand,
  recoverCosts,
  solveMarkets,
  solvePrices,
} from "../src/index";
import { largestGap } from "./fixtures";

const read = (name: string) =>
  JSON.parse(readFileSync(`../shared/reference/welfare/${name}.json`, "utf8"));

function expectSame(actual, expected) {
  const [values, wanted] = [actual, expected].map((nested) =>
    [nested].flat(2).flatMap((part) => (part.length ? [...part] : part)),
  );
  expect(values).toHaveLength(wanted.length);
  expect(largestGap(values, wanted)).toBeLessThan(1e-8);
}

const small = read("bertrand-small");
test.each(small.cases)("pyblp's small case $name", async (one) => {
  const demand = logitDemand(logitOptions(small, one, 0, 6));
  const solution = await solvePrices(demand, { costs: small.costs, owners: one.firmIds });
  const { expected } = one;
  expect(solution.converged).toBe(true);
  expectSame(solution.prices, expected.prices);
  expectSame(solution.quantities, expected.shares);
  expectSame(solution.profits, expected.profits);
  expectSame(solution.consumerSurplus, expected.consumerSurplus);
  const market = { demand, prices: expected.prices, owners: one.firmIds };
  expectSame(elasticities(market).total, expected.elasticities);
  expectSame(elasticities(market).diversion, expected.diversion);
  expectSame((await recoverCosts([market])).markets[0].costs, expected.recoveredCosts);
});

const large = readLargeCases();
test.each(large.cases)("pyblp's large case $kind", async (one) => {
  const markets = Array.from({ length: 200 }, (_, m) => ({
    demand: logitDemand(logitOptions(large, one, 30 * m, 30 * m + 30)),
    costs: large.costs.slice(30 * m, 30 * m + 30),
    owners: large.firmIds.slice(30 * m, 30 * m + 30),
  }));
  const solved = await solveMarkets(markets);
  expect(solved.failed).toEqual([]);
  for (const [ours, theirs = ours] of [
    ["prices"],
    ["quantities", "shares"],
    ["profits"],
    ["consumerSurplus"],
  ]) {
    expectSame(
      solved.markets.map((solution) => solution[ours]),
      one.expected[theirs],
    );
  }
});

const curved = read("bertrand-cost-curve");
test.each(curved.cases)("pyblp's cost curve, $name", async (one) => {
  const demand = logitDemand({ utilities: [curved.a], priceCoefficients: curved.alpha });
  const [linear, quadratic] = curved.gamma;
  const solution = await solvePrices(demand, {
    costs: curved.c0,
    owners: one.firmIds,
    costCurve: { linear, quadratic },
  });
  expect(solution.converged).toBe(true);
  expectSame(solution.prices, one.prices);
  expectSame(solution.quantities, one.shares);
  expectSame(solution.marginalCosts, one.marginalCosts);
});

test("pyblp's instruments", () => {
  const { inputs, blpColumns, ...expected } = read("instruments");
  const options = { market: "market_ids", owner: "firm_ids", features: ["x1", "x2"] };
  const byRow = (columns) =>
    inputs.x1.map((_, row) => Object.values(columns).map((column) => column[row]));
  expect(Object.keys(blpInstruments(inputs, options))).toEqual(blpColumns);
  expectSame(byRow(blpInstruments(inputs, options)), expected.blp);
  for (const form of ["local", "quadratic"] as const) {
    expectSame(byRow(differentiationInstruments(inputs, { ...options, form })), expected[form]);
  }
});

describe("two-stage least squares on the cars", async () => {
  const cars = await readTable("../shared/data/choice/blp-autos.csv");
  const expected = read("two-stage-least-squares");
  const exogenous = expected.exogenous.slice(1);
  const model = { outcome: "y", endogenous: ["prices"], exogenous, instruments: expected.excluded };
  const column = ({ coefficients }, key) =>
    ["intercept", "prices", ...exogenous].map(
      (name) => coefficients.find(({ term }) => term === name)[key],
    );

  test.each([
    [{ standardErrors: "classical" }, expected.seClassical],
    [{ standardErrors: "classical", smallSample: false }, expected.pyblp.unadjusted],
    [{ smallSample: false }, expected.seHC0],
    [{}, expected.seHC1],
    [{ cluster: expected.cluster, smallSample: false }, expected.seClusterNoAdjust],
    [{ cluster: expected.cluster }, expected.seClusterStata],
  ])("estimates and errors with %o", async (options, errors) => {
    const fit = await fitTwoStageLeastSquares(cars, { ...model, ...options });
    expectSame(column(fit, "estimate"), expected.coef);
    expectSame(column(fit, "stdError"), errors);
  });

  test("diagnostics", async () => {
    const fit = await fitTwoStageLeastSquares(cars, { ...model, cluster: expected.cluster });
    expectSame(
      [
        fit.firstStage[0].f,
        fit.wuHausman,
        fit.sargan,
        fit.rmse,
        fit.rSquared,
        fit.observations,
        fit.clusters,
      ],
      [
        expected.firstStageF,
        expected.wuHausman,
        expected.sargan,
        expected.sigma,
        expected.r2,
        expected.n,
        expected.clusters,
      ],
    );
  });

  test("ordinary least squares", async () => {
    const fit = await fitTwoStageLeastSquares(cars, {
      outcome: "y",
      exogenous: ["prices", ...exogenous],
      standardErrors: "classical",
    });
    expectSame(column(fit, "estimate"), expected.ols.coef);
    expectSame(column(fit, "stdError"), expected.ols.se);
  });
});
