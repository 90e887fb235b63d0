// Square matrices are flat and row-major, as in core-math.
import { TwosidedError } from "@twosided/core-math";
import { cholesky } from "@twosided/core-math/internal";

export function diagonal(entries: ArrayLike<number>): Float64Array {
  const size = entries.length;
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) matrix[i * size + i] = entries[i];
  return matrix;
}

export function scaledIdentity(size: number, scale: number): Float64Array {
  return diagonal(new Float64Array(size).fill(scale));
}

export function rowOf(matrix: Float64Array, size: number, row: number): Float64Array {
  return matrix.subarray(row * size, (row + 1) * size);
}

/** matrix += weight · vector · vectorᵀ */
export function addOuter(matrix: Float64Array, vector: Float64Array, weight: number): void {
  const size = vector.length;
  for (let i = 0, at = 0; i < size; i++) {
    const scaled = weight * vector[i];
    for (let j = 0; j < size; j++) matrix[at++] += scaled * vector[j];
  }
}

export function packedSize(size: number): number {
  return (size * (size + 1)) / 2;
}

/** Writes weight · vector · vectorᵀ as a triangle whose L2 norm is the matrix's Frobenius norm. */
export function packOuter(
  vector: Float64Array,
  weight: number,
  packed: Float64Array,
  at = 0,
): void {
  for (let i = 0; i < vector.length; i++) {
    const scaled = weight * vector[i];
    for (let j = 0; j < i; j++) packed[at++] = Math.SQRT2 * scaled * vector[j];
    packed[at++] = scaled * vector[i];
  }
}

export function unpack(packed: Float64Array, size: number): Float64Array {
  const matrix = new Float64Array(size * size);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = 0; j < i; j++)
      matrix[i * size + j] = matrix[j * size + i] = packed[at++] / Math.SQRT2;
    matrix[i * size + i] = packed[at++];
  }
  return matrix;
}

/** The Cholesky factor of a matrix that is positive definite but for rounding. */
export function factorPositive(matrix: Float64Array, size: number): Float64Array {
  let factor = cholesky(matrix, size);
  for (let jitter = 1e-14; factor === null && jitter < 1; jitter *= 100) {
    factor = cholesky(
      matrix.map((entry, at) => (at % (size + 1) === 0 ? entry * (1 + jitter) : entry)),
      size,
    );
  }
  if (factor) return factor;
  throw new TwosidedError("not-converged", "The demand estimate broke down. Rescale the features.");
}

/** The nearest point of a ball about the origin. */
export function withinBall(vector: Float64Array, radius: number): Float64Array {
  const shrink = Math.min(1, radius / Math.hypot(...vector));
  return vector.map((entry) => entry * shrink);
}
