// Where φ·θ = a − bp, the revenue p · f(a − bp) is greatest at p = (1 + W(exp(a − 1))) / b for the
// logistic link, with W Lambert's function; at a / 2b for the linear link; and at 1 / b for Poisson.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { logistic } from "@twosided/core-math";

export type LinkName = "logistic" | "linear" | "poisson";

/** How mean demand follows from the index, features · θ. All three links are canonical. */
export interface Link {
  mean(index: number): number;
  /** The mean's derivative in the index, as a function of the mean. */
  slope(mean: number): number;
  /** Its second derivative. */
  bend(mean: number): number;
  /** The price of highest revenue when the index is intercept − sensitivity · price. */
  bestPrice(intercept: number, sensitivity: number): number;
}

/** Lambert's W(eˣ), by Newton's method on its logarithm. */
function lambertOfExp(x: number): number {
  let log = x > 1 ? Math.log(x) : x;
  for (;;) {
    const value = Math.exp(log);
    const step = (value + log - x) / (value + 1);
    log -= step;
    if (!(Math.abs(step) > 1e-6)) return value * (1 - step);
  }
}

export const links: Record<LinkName, Link> = {
  logistic: {
    mean: logistic,
    slope: (mean) => mean * (1 - mean),
    bend: (mean) => mean * (1 - mean) * (1 - 2 * mean),
    bestPrice: (intercept, sensitivity) => (1 + lambertOfExp(intercept - 1)) / sensitivity,
  },
  linear: {
    mean: (index) => index,
    slope: () => 1,
    bend: () => 0,
    bestPrice: (intercept, sensitivity) => intercept / (2 * sensitivity),
  },
  poisson: {
    // The cap keeps a wild early estimate from overflowing.
    mean: (index) => Math.exp(Math.min(index, 100)),
    slope: (mean) => mean,
    bend: (mean) => mean,
    bestPrice: (_, sensitivity) => 1 / sensitivity,
  },
};
