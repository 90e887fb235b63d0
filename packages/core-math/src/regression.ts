import { cholesky, choleskyInverse, choleskySolve } from "./cholesky";
import { TwosidedError } from "./errors";
import { dot, submatrix } from "./matrices";

/** The flat, symmetric matrix XᵀX of the columns of X. */
export function crossProducts(columns: Float64Array[]): Float64Array {
  const size = columns.length;
  const products = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      products[i * size + j] = products[j * size + i] = dot(columns[i], columns[j]);
    }
  }
  return products;
}

export interface Collinearity {
  /** The columns that no earlier ones explain. */
  independent: number[];
  /** Each other column, with the earlier ones that it is a combination of: none if it is all zero. */
  dependent: { column: number; on: number[] }[];
}

/** A column counts as explained when less than this share of its sum of squares is left. */
const UNEXPLAINED_SHARE = 1e-10;

/**
 * Finds collinear columns from their cross-products, whatever their scales. The independent columns Z
 * before x leave xᵀx − xᵀZ (ZᵀZ)⁻¹ Zᵀx of its sum of squares.
 */
export function findCollinear(products: Float64Array, size: number): Collinearity {
  const found: Collinearity = { independent: [], dependent: [] };
  let factor: Float64Array = new Float64Array(0);
  for (let column = 0; column < size; column++) {
    const { independent } = found;
    const squares = products[column * size + column];
    const overlap = independent.map((other) => products[column * size + other]);
    const weights = choleskySolve(factor, overlap);
    const extended =
      squares - dot(weights, overlap) > UNEXPLAINED_SHARE * squares &&
      cholesky(submatrix(products, size, [...independent, column]), independent.length + 1);
    if (extended) {
      independent.push(column);
      factor = extended;
    } else {
      const on = independent.filter(
        (other, i) =>
          weights[i] ** 2 * products[other * size + other] > UNEXPLAINED_SHARE * squares,
      );
      found.dependent.push({ column, on });
    }
  }
  return found;
}

/** Throws an error that names the terms, if any of them are collinear. */
export function requireIndependent(products: Float64Array, terms: string[]): void {
  const causes = findCollinear(products, terms.length).dependent.map(({ column, on }) =>
    on.length === 0
      ? `"${terms[column]}" is always zero`
      : `"${terms[column]}" is collinear with ${on.map((other) => `"${terms[other]}"`).join(", ")}`,
  );
  if (causes.length === 0) return;
  throw new TwosidedError("not-identified", `${causes.join("; ")}. Leave one of these terms out.`);
}

export interface LeastSquaresFit {
  coefficients: Float64Array;
  residuals: Float64Array;
  /** (XᵀX)⁻¹, flat. */
  inverseCrossProducts: Float64Array;
}

/**
 * Ordinary least squares of `outcome` y on the columns X, which `terms` names. It solves XᵀX β = Xᵀy
 * by Cholesky's method. No intercept is added, and collinear columns are an error.
 */
export function leastSquares(
  outcome: Float64Array,
  columns: Float64Array[],
  terms: string[],
): LeastSquaresFit {
  const products = crossProducts(columns);
  requireIndependent(products, terms);
  const factor = cholesky(products, columns.length) as Float64Array;
  const coefficients = new Float64Array(columns.length);
  const residuals = outcome.slice();
  // The second pass recovers the digits that the normal equations lose.
  for (let pass = 0; pass < 2; pass++) {
    const step = choleskySolve(
      factor,
      columns.map((column) => dot(column, residuals)),
    );
    columns.forEach((column, term) => {
      coefficients[term] += step[term];
      for (let row = 0; row < column.length; row++) residuals[row] -= step[term] * column[row];
    });
  }
  return { coefficients, residuals, inverseCrossProducts: choleskyInverse(factor, columns.length) };
}
