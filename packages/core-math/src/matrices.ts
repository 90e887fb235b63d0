// Matrices here are flat and row-major. These run in inner loops, where ml-matrix is too slow.

/** The inner product, over the length of `a`. */
export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** target += scale · vector */
export function addScaled(target: Float64Array, vector: Float64Array, scale: number): void {
  for (let i = 0; i < target.length; i++) target[i] += scale * vector[i];
}

/** A square matrix times a vector. */
export function multiply(
  matrix: Float64Array,
  vector: Float64Array,
  product: Float64Array = new Float64Array(vector.length),
): Float64Array {
  const size = vector.length;
  for (let i = 0, at = 0; i < size; i++) {
    let total = 0;
    for (let j = 0; j < size; j++) total += matrix[at++] * vector[j];
    product[i] = total;
  }
  return product;
}

/** aᵀ · matrix · b */
export function bilinear(matrix: Float64Array, a: Float64Array, b: Float64Array): number {
  const size = a.length;
  let total = 0;
  for (let i = 0, at = 0; i < size; i++) {
    let row = 0;
    for (let j = 0; j < size; j++) row += matrix[at++] * b[j];
    total += a[i] * row;
  }
  return total;
}

/** Adds weight · vvᵀ to the lower triangle only, where v is `size` values from `first`. */
export function addLowerOuter(
  matrix: Float64Array,
  values: Float64Array,
  weight: number,
  size: number = values.length,
  first = 0,
): void {
  for (let i = 0; i < size; i++) {
    const scaled = weight * values[first + i];
    if (scaled === 0) continue;
    for (let j = 0, at = i * size; j <= i; j++) matrix[at + j] += scaled * values[first + j];
  }
}

/** Copies a square matrix's lower triangle to its upper one, in place. */
export function mirrorLower(matrix: Float64Array): Float64Array {
  const size = Math.sqrt(matrix.length);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) matrix[j * size + i] = matrix[i * size + j];
  }
  return matrix;
}

/** The rows and columns `kept` of a flat square matrix. */
export function submatrix(matrix: Float64Array, size: number, kept: number[]): Float64Array {
  const part = new Float64Array(kept.length ** 2);
  kept.forEach((i, row) =>
    kept.forEach((j, column) => (part[row * kept.length + column] = matrix[i * size + j])),
  );
  return part;
}

/** The columns as one flat, row-major matrix. */
export function interleave(columns: Float64Array[]): Float64Array {
  const design = new Float64Array(columns.length * columns[0].length);
  columns.forEach((column, k) => {
    for (let at = 0; at < column.length; at++) design[at * columns.length + k] = column[at];
  });
  return design;
}
