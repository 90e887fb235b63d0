import { expect, test } from "vitest";
import { mean, Random, standardDeviation, sum } from "../src/index";
import { sampleBySize, varianceOfSampledTotal } from "../src/internal";

const random = Random.fromSeed(1, "sizes");
const sizes = Array.from({ length: 300 }, () => Math.exp(1.5 * random.normal()));
const values = sizes.map((size) => size * (1 + random.normal()));
const samples = Array.from({ length: 3000 }, () => sampleBySize(sizes, 40, random));

test("each unit is drawn as often as its weight says, and never twice", () => {
  const counts = new Float64Array(sizes.length);
  const weights = new Float64Array(sizes.length);
  for (const sample of samples) {
    expect(new Set(sample.map(({ index }) => index)).size).toBe(40);
    for (const { index, weight } of sample)
      [counts[index], weights[index]] = [counts[index] + 1, weight];
  }
  expect(weights[sizes.indexOf(Math.max(...sizes))]).toBe(1);
  weights.forEach((weight, index) => {
    const expected = samples.length / weight;
    if (weight > 0)
      expect(Math.abs(counts[index] - expected)).toBeLessThan(4.5 * Math.sqrt(expected));
  });
});

test("a weighted total is unbiased, and its variance is the one stated", () => {
  const totals = samples.map((sample) =>
    sum(sample.map(({ index, weight }) => weight * values[index])),
  );
  const variances = samples.map((sample) =>
    varianceOfSampledTotal(
      sample.map(({ index }) => values[index]),
      sample.map(({ weight }) => weight),
    ),
  );
  const spread = standardDeviation(totals);
  expect(Math.abs(mean(totals) - sum(values))).toBeLessThan(
    (4 * spread) / Math.sqrt(samples.length),
  );
  expect(Math.abs(Math.sqrt(mean(variances)) / spread - 1)).toBeLessThan(0.25);
});

test("a sample of everything has no variance, and one drawn unit has an unknown one", () => {
  expect(sampleBySize([3, 0, 5], 3, random)).toEqual(
    [2, 0, 1].map((index) => ({ index, weight: 1 })),
  );
  expect(varianceOfSampledTotal([1, 2], [1, 1])).toBe(0);
  expect(varianceOfSampledTotal([1, 2], [1, 4])).toBeNaN();
});

test("a sample never rests on one drawn unit", () => {
  const drawn = sampleBySize([100, 50, 1, 1, 1, 1, 1, 1], 3, random);
  expect(drawn.map(({ weight }) => weight)).toEqual([1, 1, 3, 3]);
});
