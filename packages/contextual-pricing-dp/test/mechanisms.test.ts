import { mean, normalCdf, Random, standardDeviation, sum } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { startEstimator } from "../src/epochs/estimator";
import { mechanismsFor } from "../src/epochs/mechanisms";
import { RecordCoder } from "../src/epochs/record";
import { encodeSurvey } from "../src/epochs/survey";
import { BallMechanism } from "../src/local/ball-mechanism";
import { Model } from "../src/model";
import { calibrate } from "../src/paper/calibration";
import { PrivateCov } from "../src/paper/private-cov";
import { privateMle } from "../src/paper/private-mle";
import { flooredNormal } from "../src/privacy/exact-normal";
import { GaussianMechanism } from "../src/privacy/gaussian-mechanism";
import { noiseSource } from "../src/privacy/noise";
import { tuning } from "./setup";

const noise = noiseSource(1);
const distance = (a, b) => Math.hypot(...a.map((entry, i) => entry - b[i]));

test.each([2, 40])("the exact normal at %i bits fills 28 bins as Φ says", (bits) => {
  const words = noise("normal");
  const draws = 100_000;
  const counts = new Array(28).fill(0);
  for (let i = 0; i < draws; i++)
    counts[
      Math.min(27, Math.max(0, Math.floor(flooredNormal(bits, words) / 2 ** (bits - 2)) + 14))
    ]++;
  const edge = (bin) => (bin === 0 ? 0 : bin === 28 ? 1 : normalCdf((bin - 14) / 4));
  const expected = counts.map((_, bin) => draws * (edge(bin + 1) - edge(bin)));
  const chiSquare = sum(counts.map((count, bin) => (count - expected[bin]) ** 2 / expected[bin]));
  expect(chiSquare).toBeLessThan(55.5); // the 99.9th percentile
});

test("noise has the stated size, and is at least what the sensitivity needs", () => {
  for (const multiplier of [0.01, 5, 1e7]) {
    const mechanism = new GaussianMechanism({ size: 4000, sensitivity: 3, multiplier });
    const noisy = mechanism.releaseOne(new Float64Array(4000).fill(0.04), noise("size"));
    expect(mechanism.sigma / (3 * multiplier)).toBeGreaterThan(1);
    expect(mechanism.sigma / (3 * multiplier)).toBeLessThan(1.001);
    expect(standardDeviation(noisy) / mechanism.sigma).toBeCloseTo(1, 1);
    expect(Math.abs(mean(noisy) - 0.04)).toBeLessThan(0.06 * mechanism.sigma);
  }
});

test("noise repeats only for the same seed and label", () => {
  expect(noise("a").next()).toBe(noiseSource(1)("a").next());
  const real = noiseSource();
  const others = [noise("a"), noise("b"), noiseSource(2)("a"), real("a"), real("a")];
  expect(new Set(others.map((words) => words.next())).size).toBe(5);
});

test("a visit's squared shifts over the default's sums add to the budget's", () => {
  const [model] = models;
  const coder = new RecordCoder(model);
  const { survey, records, residuals, ages } = mechanismsFor(model, coder, 3);
  const always = 2 / ages.sigma ** 2;
  const later = (coder.sensitivity / records.sigma) ** 2 + 4 / residuals.sigma ** 2;
  for (const total of [always + 4 / survey.sigma ** 2, always + later]) {
    expect(9 * total).toBeLessThan(1);
    expect(9 * total).toBeGreaterThan(0.999);
  }
});

const models = [
  { link: "logistic" },
  { link: "linear", demandRange: [-3, 9] },
  { link: "poisson", demandRange: [0, 9] },
].map((link) => new Model({ dimension: 2, featureBound: 1, parameterBound: 5, ...link }));

test("no plan and no data, however wild, give a record beyond the stated norm", () => {
  const wild = (length) => fc.float64Array({ minLength: length, maxLength: length });
  fc.assert(
    fc.property(
      fc.constantFrom(...models),
      wild(2),
      wild(4),
      wild(2),
      wild(3),
      (model, theta, whitening, features, [level, spread, demand]) => {
        const coder = new RecordCoder(model);
        const record = coder.encode(
          { ...startEstimator(model).plan, theta, whitening, level, spread },
          features,
          demand,
        );
        expect(Math.hypot(...record)).toBeLessThanOrEqual(coder.norm * (1 + 1e-12));
        expect(Math.abs(coder.residual[0])).toBeLessThanOrEqual(1);
        expect(Math.hypot(...encodeSurvey(model, features))).toBeLessThanOrEqual(1 + 1e-12);
      },
    ),
    { seed: 3, numRuns: 2000 },
  );
});

test.each(models)("$linkName records come near the sensitivity and never pass it", (model) => {
  const random = Random.fromSeed(4);
  const coder = new RecordCoder(model);
  const { plan } = startEstimator(model);
  const vector = (length, scale) => Float64Array.from({ length }, () => scale * random.normal());
  let widest = 0;
  for (let trial = 0; trial < 10_000; trial++) {
    Object.assign(plan, {
      theta: vector(2, 8),
      whitening: vector(4, 3),
      spread: 3 * random.uniform(),
    });
    const [a, b] = [0, 1].map(() =>
      coder.encode(plan, vector(2, 0.5), model.demandRange[random.integer(2)]).slice(),
    );
    widest = Math.max(widest, distance(a, b));
  }
  expect(widest).toBeLessThanOrEqual(coder.sensitivity);
  expect(widest).toBeGreaterThan(0.85 * coder.sensitivity);
});

test.each([
  [1, 1],
  [4, 1],
  [7, 9],
])("the ball mechanism is unbiased in %i dimensions at ε = %i", (size, epsilon) => {
  const mechanism = new BallMechanism(size, 2, epsilon);
  const record = new Float64Array(size).fill(-1.5 / Math.sqrt(size));
  const words = noise("ball");
  const along = Array.from(
    { length: 20_000 },
    () => dot(mechanism.release(record, words), record) / 1.5,
  );
  expect(Math.abs(mean(along) - 1.5)).toBeLessThan((4 * mechanism.sigma) / Math.sqrt(along.length));
});

test("the tree gives every prefix, with noise from one node for each binary digit", () => {
  const errors = { 7: [], 8: [] };
  for (let seed = 0; seed < 400; seed++) {
    const covariance = new PrivateCov(2, 0.01, 1, noiseSource(seed));
    const tree = { count: 0, exact: [], noisy: [] };
    for (let count = 1, exact = 0; count <= 8; count++) {
      exact += (0.6 * count) / 10;
      const noisy = covariance.add(tree, Float64Array.of(0.6, count / 10));
      errors[count]?.push(noisy[1] - exact);
      expect(Math.abs(noisy[2] - exact)).toBeLessThan(0.1);
    }
  }
  expect(Math.abs(standardDeviation(errors[7]) / 0.01 / Math.sqrt(3) - 1)).toBeLessThan(0.099);
  expect(Math.abs(standardDeviation(errors[8]) / 0.01 - 1)).toBeLessThan(0.099);
});

test("a private refit is the minimiser for a tilt of the stated size", () => {
  const [model] = models;
  const calibration = {
    ...calibrate(model, { ...tuning, horizon: 100, epsilon: 5, delta: 1e-6 }),
    radius: 1e6,
  };
  const sales = { rows: [0.6, 0.8, 1, 0], demands: [1, 0] };
  const tilts = Array.from({ length: 500 }, (_, seed) => {
    const [a, b] = privateMle(model, calibration, sales, noise(`refit ${seed}`));
    return 0.6 * (model.demand(0.6 * a + 0.8 * b) - 1) + model.demand(a) + calibration.ridge * a;
  });
  expect(Math.abs(standardDeviation(tilts) / calibration.tiltSigma - 1)).toBeLessThan(0.099);
});
