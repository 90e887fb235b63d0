import { mean, normalDensity, Random } from "@twosided/core-math";
import fc from "fast-check";
import { expect, test } from "vitest";
import { composePure, gaussianEpsilon, gaussianSigma } from "../src";
import { Model } from "../src/model";
import { calibrate } from "../src/paper/calibration";
import { tuning } from "./setup";

const logUniform = (least, most) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => 10 ** (least + ((most - least) * step) / 1000));

test("σ gives the δ that integrating the two densities gives", () => {
  for (const epsilon of [0.1, 1, 10]) {
    const sigma = gaussianSigma({ epsilon, delta: 1e-5, sensitivity: 3 });
    let delta = 0;
    for (let z = -12; z < 12; z += 1e-4)
      delta +=
        1e-4 * Math.max(0, normalDensity(z) - Math.exp(epsilon) * normalDensity(z - 3 / sigma));
    expect(delta / 1e-5).toBeCloseTo(1, 5);
  }
});

test("σ and ε invert each other, across the range of the options", () => {
  fc.assert(
    fc.property(
      logUniform(-4, 5.9),
      logUniform(-99, -6),
      fc.integer({ min: 1, max: 1000 }),
      (epsilon, delta, count) => {
        const sigma = gaussianSigma({ epsilon, delta, count });
        expect(gaussianEpsilon({ sigma, delta, count }) / epsilon).toBeCloseTo(1, 6);
      },
    ),
    { seed: 1 },
  );
});

test("pure composition is tight for every outcome of ten randomised responses", () => {
  const truthful = Math.exp(0.3) / (1 + Math.exp(0.3));
  const total = composePure({ epsilon: 0.3, count: 10, delta: 0.01 });
  let delta = 0;
  for (let answers = 0; answers < 1024; answers++) {
    const ones = answers.toString(2).replaceAll("0", "").length;
    const chance = (p) => p ** ones * (1 - p) ** (10 - ones);
    delta += Math.max(0, chance(truthful) - Math.exp(total) * chance(1 - truthful));
  }
  expect(delta).toBeLessThanOrEqual(0.01);
  expect(delta).toBeCloseTo(0.01, 6);
  expect(composePure({ epsilon: 0.3, count: 10, delta: 0 })).toBe(3);
});

test("the constants of objective perturbation are within the budget for any model", () => {
  fc.assert(
    fc.property(
      logUniform(-3, 5),
      logUniform(-30, -0.1),
      fc.integer({ min: 1, max: 500 }),
      fc.integer({ min: 1, max: 1e9 }),
      (epsilon, delta, dimension, horizon) => {
        const model = new Model({
          dimension,
          featureBound: 3,
          parameterBound: 7,
          link: "poisson",
          demandRange: [0, 9],
        });
        expect(
          calibrate(model, { ...tuning, horizon, epsilon, delta }).provenEpsilon,
        ).toBeLessThanOrEqual(epsilon);
      },
    ),
    { seed: 2 },
  );
});

test("the worst loss that the proof allows objective perturbation, simulated, nearly spends δ and no more", () => {
  const model = new Model({ dimension: 2, featureBound: 1, parameterBound: 100 });
  const budget = { epsilon: 2, delta: 0.02 };
  const { ridge, tiltSigma, treeMultiplier, outputMultiplier } = calibrate(model, {
    ...tuning,
    ...budget,
    horizon: 255,
  });
  const tilt = 2 / tiltSigma;
  const gaussian = Math.hypot(Math.sqrt(8) / treeMultiplier, Math.sqrt(3) / outputMultiplier);
  const random = Random.fromSeed(1);
  const excesses = Array.from({ length: 100_000 }, () => {
    let loss = gaussian * (gaussian / 2 + random.normal());
    for (let refit = 0; refit < 3; refit++)
      loss +=
        Math.log1p(0.25 / ridge) + tilt * (tilt / 2 + Math.hypot(random.normal(), random.normal()));
    return Math.max(0, -Math.expm1(budget.epsilon - loss));
  });
  expect(mean(excesses)).toBeLessThan(budget.delta);
  expect(mean(excesses)).toBeGreaterThan(budget.delta / 4);
});

test("a budget that means nothing is refused", () => {
  expect(() => gaussianSigma({ epsilon: 0, delta: 1e-6 })).toThrow(/"epsilon"/);
  expect(() => gaussianSigma({ epsilon: 1, delta: 0 })).toThrow(/"delta"/);
  expect(() => gaussianSigma({ epsilon: 1, delta: 1e-6, sensitivity: NaN })).toThrow(
    /"sensitivity"/,
  );
});
