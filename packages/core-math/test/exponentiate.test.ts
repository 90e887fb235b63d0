import fc from "fast-check";
import { expect, test } from "vitest";
import { exponentiate } from "../src/internal";

test("the tabulated exponential is within two units in the last place", () => {
  const property = fc.property(fc.array(fc.integer({ min: -4e8, max: 4e8 })), (scaled) => {
    const exponents = Float64Array.from(scaled, (x) => x / 1e7);
    const values = exponents.slice();
    exponentiate(values, 0, values.length);
    values.forEach((value, i) =>
      expect(Math.abs(value / Math.exp(exponents[i]) - 1)).toBeLessThanOrEqual(2 * Number.EPSILON),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("it keeps to its range, stays finite, and passes NaN on", () => {
  const values = Float64Array.of(5, 1000, NaN, -Infinity, 5);
  exponentiate(values, 1, 4);
  expect([...values]).toEqual([5, Math.exp(600), NaN, 0, 5]);
});
