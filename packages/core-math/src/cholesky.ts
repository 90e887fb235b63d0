// Square matrices are flat and row-major, as in matrices.ts.

/**
 * The lower factor L of LLᵀ = matrix, or null if the matrix is not positive definite.
 * Only the lower triangle is read. Row by row, with s = matrixᵢⱼ − Σ Lᵢₖ Lⱼₖ over k < j,
 * Lᵢⱼ = s / Lⱼⱼ below the diagonal, and √s on it.
 */
export function cholesky(
  matrix: ArrayLike<number>,
  size: number,
  factor: Float64Array = new Float64Array(size * size),
): Float64Array | null {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j];
      for (let k = 0; k < j; k++) rest -= factor[i * size + k] * factor[j * size + k];
      if (j < i) factor[i * size + j] = rest / factor[j * size + j];
      else if (rest > 0 && rest < Infinity) factor[i * size + i] = Math.sqrt(rest);
      else return null;
    }
  }
  return factor;
}

/** Solves LLᵀx = right, by forward and then back substitution. `solution` may be `right` itself. */
export function choleskySolve(
  factor: Float64Array,
  right: ArrayLike<number>,
  solution: Float64Array = new Float64Array(right.length),
): Float64Array {
  const size = right.length;
  for (let i = 0; i < size; i++) {
    let rest = right[i];
    for (let k = 0; k < i; k++) rest -= factor[i * size + k] * solution[k];
    solution[i] = rest / factor[i * size + i];
  }
  for (let i = size - 1; i >= 0; i--) {
    let rest = solution[i];
    for (let k = i + 1; k < size; k++) rest -= factor[k * size + i] * solution[k];
    solution[i] = rest / factor[i * size + i];
  }
  return solution;
}

/** The inverse of LLᵀ. */
export function choleskyInverse(factor: Float64Array, size: number): Float64Array {
  const inverse = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    const row = inverse.subarray(i * size, (i + 1) * size);
    row[i] = 1;
    choleskySolve(factor, row, row);
  }
  return inverse;
}

/** The inverse from a matrix's lower triangle, or null if it is not positive definite. */
export function invertPositive(matrix: Float64Array, size: number): Float64Array | null {
  const factor = cholesky(matrix, size);
  return factor && choleskyInverse(factor, size);
}
