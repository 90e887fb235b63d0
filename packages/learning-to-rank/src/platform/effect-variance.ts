// A product's effect is taken as normal with variance v, and the sequential logit's log-likelihood as
// quadratic in it: z u − D u² / 2, for an effect u.
// Symbols: docs/notation.md#rankings.
import { findRoot } from "@twosided/core-math";
import { power } from "@twosided/core-math/internal";

/** Effects whose variance is this small are as good as none. */
export const LEAST_VARIANCE = 1e-6;
const GRID = Float64Array.from({ length: 17 }, (_, point) => LEAST_VARIANCE * power(10, point / 2));

/**
 * The variance v of normal effects that maximises Laplace's approximation to the marginal likelihood,
 *   Σ z² v / (1 + v D) − log(1 + v D),
 * where D is the information on a product's effect, and z/D its unshrunk estimate. There can be a
 * peak at 0 and a higher one inside, so the whole range is scanned first.
 */
export function effectVariance(z: Float64Array, information: Float64Array): number {
  const height = (variance: number): number => {
    let total = 0;
    for (let j = 0; j < z.length; j++) {
      const spread = 1 + variance * information[j];
      total += (z[j] * z[j] * variance) / spread - Math.log(spread);
    }
    return total;
  };
  const slope = (variance: number): number => {
    let total = 0;
    for (let j = 0; j < z.length; j++) {
      const spread = 1 + variance * information[j];
      total += (z[j] / spread) ** 2 - information[j] / spread;
    }
    return total;
  };
  const heights = GRID.map(height);
  const best = heights.indexOf(Math.max(...heights));
  const left = slope(GRID[best]) > 0 ? best : best - 1;
  const lower = GRID[left];
  const upper = GRID[left + 1];
  if (!(slope(lower) > 0 && slope(upper) < 0)) return GRID[best];
  return findRoot(slope, { lower, upper, tolerance: 1e-6 * lower });
}
