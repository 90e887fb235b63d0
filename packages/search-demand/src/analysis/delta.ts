import type { Estimate, CoefficientWithStatus } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";

/** A model's estimates, for functions of them. */
export interface Estimates {
  coefficients: CoefficientWithStatus[];
  covariance: number[][];
}

/**
 * The delta method: the variance of f is gᵀVg, for its gradient g and the estimates' covariance V.
 * Parameters that have no standard error count as known.
 */
export function withErrors(
  { coefficients, covariance }: Estimates,
  f: (values: Float64Array) => number[],
): Estimate[] {
  const values = Float64Array.from(coefficients, ({ estimate }) => estimate);
  const estimates = f(values);
  const slopes = coefficients.map(({ stdError }, i) => {
    if (!(stdError > 0)) return estimates.map(() => 0);
    const step = 1e-4 * stdError;
    const [up, down] = [step, -step].map((move) => f(values.with(i, values[i] + move)));
    return up.map((x, k) => (x - down[k]) / (2 * step));
  });
  return estimates.map((estimate, k) => {
    const gradient = slopes.map((column) => column[k]);
    return {
      estimate,
      stdError: Math.sqrt(
        dot(
          gradient,
          covariance.map((row) => dot(row, gradient)),
        ),
      ),
    };
  });
}
