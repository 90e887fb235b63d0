// The smoothed slope at t is that of a weighted line through the trees' score ψ(x), on a grid of x:
//   Σ k (x − x̄) ψ(x) / Σ k (x − x̄)²,   k = exp(−(x − t)² / (2 width²)),   x̄ = Σ k x / Σ k.
// Symbols: docs/notation.md#rankings.
import type { FeatureColumn } from "../data/columns";
import type { ScoreCurves } from "./curves";
import { GRID, gridPoint, type FeatureJumps } from "./jumps";

/**
 * Entry (i, j) is the slope, at grid point i, of a Gaussian-weighted line fitted over the supported
 * range to a unit step at grid point j. None is negative, so monotone steps give a monotone curve.
 */
function slopeKernel(span: number, width: number): Float64Array {
  const kernel = new Float64Array(GRID * GRID);
  if (span === 0) return kernel;
  const cell = span / (GRID - 1);
  const spread = Math.max(width, cell);
  const middles = Float64Array.from({ length: GRID - 1 }, (_, j) => (j + 0.5) * cell);
  for (let i = 0; i < GRID; i++) {
    const weights = middles.map((x) => Math.exp(-0.5 * ((x - i * cell) / spread) ** 2));
    const total = (term: (x: number) => number): number =>
      middles.reduce((sum, x, j) => sum + weights[j] * term(x), 0);
    const centre = total((x) => x) / total(() => 1);
    const squares = total((x) => (x - centre) ** 2);
    for (let j = GRID - 2, above = 0; j > 0; j--) {
      above += weights[j] * (middles[j] - centre);
      kernel[i * GRID + j] = Math.max(0, above / squares);
    }
  }
  return kernel;
}

/**
 * Adds one feature's smoothed slope at every knot. Beyond the feature's
 * range, the slope at the end holds. The width is turned into the feature's units at its median rate.
 */
export function addSmoothedSlopes(
  { reach, spacing, slopes }: Pick<ScoreCurves, "reach" | "spacing" | "slopes">,
  feature: FeatureJumps & { values: FeatureColumn; usualRate: number },
  width: number,
): void {
  const { jumps, support, values, rates } = feature;
  const kernel = slopeKernel(support[1] - support[0], width * feature.usualRate);
  for (let row = 0; row < values.length; row++) {
    if (!Number.isFinite(values[row] * rates[row])) continue;
    // Knots beyond the range share the grid point at its end.
    for (let knot = -reach, last = -1, slope = 0; knot <= reach; knot++) {
      const point = gridPoint(feature, values[row] + knot * spacing * rates[row]);
      if (point !== last) slope = weighJumps(kernel, point * GRID, jumps, row * GRID);
      last = point;
      slopes[row * (2 * reach + 1) + reach + knot] += slope * rates[row];
    }
  }
}

/** Sums over the inner grid points, in three chains that do not wait for each other. */
function weighJumps(
  kernel: Float64Array,
  line: number,
  jumps: Float32Array,
  first: number,
): number {
  let a = 0;
  let b = 0;
  let c = 0;
  for (let j = 1; j < GRID - 1; j += 3) {
    a += kernel[line + j] * jumps[first + j];
    b += kernel[line + j + 1] * jumps[first + j + 1];
    c += kernel[line + j + 2] * jumps[first + j + 2];
  }
  return a + b + c;
}
