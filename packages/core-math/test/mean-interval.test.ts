import { expect, test } from "vitest";
import { meanInterval } from "../src/mean-interval";

// Quantiles from @stdlib/stats-base-dists-t-quantile.
test.each([
  [0.95, 1, 12.706204736174694],
  [0.95, 2, 4.302652729749462],
  [0.95, 7, 2.3646242515927858],
  [0.99, 30, 2.749995653567225],
  [0.9998, 4, 13.033671720896823],
  [0.95, 1000, 1.9623390808264078],
])(
  "at level %f with %i degrees of freedom, the margin is Student's",
  (level, degrees, quantile) => {
    const values = Array.from({ length: degrees + 1 }, (_, i) => i);
    const { estimate, stdError, lower, upper } = meanInterval(values, level);
    expect(estimate).toBe(degrees / 2);
    expect(stdError).toBeCloseTo(Math.sqrt((degrees + 2) / 12), 10);
    expect((upper - estimate) / stdError).toBeCloseTo(quantile, 9);
    expect(lower + upper).toBeCloseTo(degrees, 9);
  },
);

test("one value, or a level given in percent, is refused", () => {
  expect(() => meanInterval([1])).toThrow(/two values/);
  expect(() => meanInterval([1, 2], 95)).toThrow(/level, 95/);
});
