// Three covariances of the estimates. With w a consumer's weight, s her score, H the Hessian of the
// negative log-likelihood, and G clusters:
//   outer product   V = (Σ w s sᵀ)⁻¹
//   Hessian         V = L (Lᵀ H L)⁻¹ Lᵀ = H⁻¹,   where L Lᵀ is the first V
//   sandwich        G / (G − 1) · V (Σ_clusters g gᵀ) V,   with either V, and g = Σ w s in a cluster.
// Symbols: docs/notation.md#sequential-search.
import type { ObjectiveValue, Minimum } from "@twosided/core-math";
import {
  cholesky,
  dot,
  findCollinear,
  invertPositive,
  submatrix,
} from "@twosided/core-math/internal";
import type { Pass } from "../likelihood/kernel";

/** Gradients are differenced over this share of a standard error. */
const HESSIAN_STEP = 0.02;
/** A standardised coordinate with a wider standard error than this is not identified. */
const WIDEST_ERROR = 30;

/** Added to the curvature, so that a coefficient with no finite optimum comes to rest. */
export const MIN_CURVATURE = 1e-6;

/** The minimum of a negative log-likelihood, in standardised coordinates. */
export interface Peak extends Pick<Minimum, "point" | "atBound" | "curvature"> {
  lower: number[];
  upper: number[];
  meanWeight: number;
  clusterCount: number;
  evaluate(point: Float64Array, products: Pass["products"]): Promise<ObjectiveValue>;
}

export interface Covariance {
  /** The coordinates that are inside their bounds and identified. */
  kept: number[];
  /** Among those, flat; NaN if the Hessian was taken and is not that of a minimum. */
  matrix: Float64Array;
}

export function rowsOf(matrix: Float64Array): Float64Array[] {
  const size = Math.sqrt(matrix.length);
  return Array.from({ length: size }, (_, i) => matrix.subarray(i * size, (i + 1) * size));
}

/** The matrix with entries vectors[i]ᵀ · matrix · vectors[j]. */
export function congruence(vectors: ArrayLike<number>[], matrix: Float64Array): Float64Array {
  const rows = rowsOf(matrix);
  const pushed = vectors.map((vector) => rows.map((row) => dot(row, vector)));
  return Float64Array.from(pushed.flatMap((left) => vectors.map((right) => dot(left, right))));
}

function inverse(matrix: Float64Array): Float64Array {
  return invertPositive(matrix, Math.sqrt(matrix.length)) ?? matrix.map(() => NaN);
}

/** The inverse of the peak's curvature, such as the outer product of scores. `order` lists the coordinates that may be kept. */
export function curvatureCovariance(peak: Peak, order: number[]): Covariance {
  const among = (kept: number[]): Float64Array =>
    submatrix(peak.curvature as Float64Array, peak.point.length, kept);
  const inside = order.filter((i) => !peak.atBound[i]);
  const distinct = findCollinear(among(inside), inside.length).independent.map((k) => inside[k]);
  const rows = rowsOf(inverse(among(distinct)));
  const kept = distinct.filter((_, k) => rows[k][k] * peak.meanWeight < WIDEST_ERROR ** 2);
  // Inverting first leaves the other errors wide enough to allow for what is not identified.
  const positions = kept.map((i) => distinct.indexOf(i));
  return { kept, matrix: submatrix(inverse(among(distinct)), distinct.length, positions) };
}

/** Differences gradients along the axes of a first covariance, so that a ridge costs no accuracy. */
export async function hessianCovariance(
  peak: Peak,
  { kept, matrix }: Covariance,
): Promise<Covariance> {
  const { point, lower, upper } = peak;
  const size = kept.length;
  const root = cholesky(matrix, size) ?? matrix.map(() => NaN);
  const axes = kept.map((_, column) => kept.map((_, row) => root[row * size + column]));
  const whitened = new Float64Array(size * size);
  for (const [column, axis] of axes.entries()) {
    const rooms = kept.map(
      (i, k) => Math.min(point[i] - lower[i], upper[i] - point[i], 0.05) / 2 / Math.abs(axis[k]),
    );
    const step = Math.min(HESSIAN_STEP * Math.sqrt(peak.meanWeight), ...rooms);
    for (const move of [step, -step]) {
      const moved = point.slice();
      kept.forEach((i, k) => (moved[i] += move * axis[k]));
      const { value, gradient } = await peak.evaluate(moved, "none");
      const slopes = kept.map((i) => (Number.isFinite(value) ? gradient[i] : NaN));
      axes.forEach((other, row) => {
        const half = dot(other, slopes) / (4 * move);
        whitened[row * size + column] += half;
        whitened[column * size + row] += half;
      });
    }
  }
  return { kept, matrix: congruence(rowsOf(root), inverse(whitened)) };
}

/** Wraps the outer product of each cluster's summed scores in the given bread. */
export async function sandwichCovariance(
  peak: Peak,
  { kept, matrix }: Covariance,
): Promise<Covariance> {
  const { point, clusterCount } = peak;
  const { curvature } = await peak.evaluate(point, "clusters");
  const meat = submatrix(curvature as Float64Array, point.length, kept);
  const correction = clusterCount / (clusterCount - 1);
  return { kept, matrix: congruence(rowsOf(matrix), meat).map((x) => x * correction) };
}
