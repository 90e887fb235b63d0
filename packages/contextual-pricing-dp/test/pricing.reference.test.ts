import { readFileSync } from "node:fs";
import { readTable } from "@twosided/datasets";
import { expect, test } from "vitest";
import { markets } from "../bench/markets.js";
import {
  composePure,
  fitDemand,
  gaussianEpsilon,
  gaussianSigma,
  privatePricing,
  simulatePricing,
} from "../src";

const reference = (name) =>
  JSON.parse(readFileSync(`../shared/reference/pricing/${name}.json`, "utf8"));
const composition = reference("composition");

test("σ is that of dp_accounting", () => {
  for (const { epsilon, delta, sigma_dp_accounting: sigma } of reference("gaussian-sigma").rows) {
    expect(Math.abs(gaussianSigma({ epsilon, delta }) / sigma - 1)).toBeLessThan(1e-9);
  }
});

test("Gaussian composition is never below the exact value", () => {
  for (const { sigma, k, delta, exact_dp_accounting: exact } of composition.gaussian) {
    const epsilon = gaussianEpsilon({ sigma, count: k, delta });
    expect(epsilon).toBeGreaterThanOrEqual(exact);
    expect(epsilon / exact).toBeLessThan(1 + 1e-9);
  }
});

test("pure composition is that of the worst-case loss distribution", () => {
  for (const { epsilon0, k, delta, pldWorstCase_dp_accounting: tight } of composition.pure) {
    const ratio = composePure({ epsilon: epsilon0, count: k, delta }) / tight;
    expect(ratio).toBeGreaterThanOrEqual(1);
    expect(ratio).toBeLessThan(1 + 2e-6);
  }
});

test("a tree's levels compose to a little less than Rényi accounting gives", () => {
  for (const { sigma, steps, delta, rdp_dp_accounting: loose } of composition.treeAggregation) {
    const ratio = gaussianEpsilon({ sigma, count: steps.toString(2).length, delta }) / loose;
    expect(ratio).toBeGreaterThan(0.9);
    expect(ratio).toBeLessThan(1);
  }
});

test.each(reference("logit-fits").fits)(
  "the logit fit $name is that of statsmodels",
  async (expected) => {
    const table = await readTable(`../shared/data/pricing/${expected.file}`);
    const bought =
      table.choice?.map((choice) => choice === "nabisco") ??
      table.answers.map((answers) => answers[0] === "y");
    const female = table.sex?.map((sex) => sex === "female") ?? bought;
    const fit = await fitDemand(
      { ...table, bought, female },
      { demand: "bought", features: expected.terms.slice(1) },
    );
    fit.coefficients.forEach(({ estimate, stdError }, i) => {
      expect(Math.abs(estimate / expected.coefficients[i] - 1)).toBeLessThan(1e-6);
      expect(Math.abs(stdError / expected.standardErrors[i] - 1)).toBeLessThan(1e-6);
    });
    expect(fit.logLikelihood).toBeCloseTo(expected.logLikelihood, 6);
  },
);

// Each limit is about a fifth above release 0.1.0's mean over 100 seeds, plus two standard errors of 20.
test.each([
  ["easy", 0.1, 115],
  ["easy", 1, 16],
  ["easy", 10, 6],
  ["hard", 0.1, 1620],
  ["hard", 1, 300],
  ["hard", 10, 128],
])("mean regret in the %s market at ε = %f is at most %i", (name, epsilon, most) => {
  const { model, truth } = markets[name];
  let total = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const policy = privatePricing({
      ...model,
      horizon: 1e5,
      epsilon,
      delta: 1e-10,
      insecureSeed: seed,
    });
    total += simulatePricing(policy, truth, { customers: 1e5, seed }).regret;
  }
  expect(total / 20).toBeLessThan(most);
});
