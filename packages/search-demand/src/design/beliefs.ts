// The first stage: what consumers expect of hidden features and fees, given what a list shows.
// Each hidden column x is regressed on the signals Z: the coefficients are (ZᵀZ)⁻¹Zᵀx, and m = Σ β^h ·
// (x as fitted). The residuals' covariance, over n rows and not n − k, gives the spread of h − m.
// Symbols: docs/notation.md#sequential-search.
import {
  cholesky,
  choleskySolve,
  dot,
  findCollinear,
  submatrix,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { encoderSchema, splinePiece } from "./terms";

export const beliefsSchema = z.object({
  terms: z.array(encoderSchema),
  price: z.enum(["log", "linear", "none"]),
  /** Null if rank says nothing. */
  rankKnots: z.array(z.number()).nullable(),
  hasSpread: z.boolean(),
  /** For each hidden column: on a constant, the terms, price and the pieces of log rank. */
  coefficients: z.array(z.array(z.number())),
  /** Of the hidden columns around their expectations, flat. */
  covariance: z.array(z.number()),
});

export type Beliefs = z.output<typeof beliefsSchema>;

export function priceSignal(form: Beliefs["price"], price: number): number {
  return form === "log" ? Math.log(price) : form === "linear" ? price : 0;
}

/** The pieces of a linear spline in the log of a position. */
export function logPositionColumns(positions: Float64Array, knots: number[]): Float64Array[] {
  const logs = positions.map(Math.log);
  const logKnots = knots.map(Math.log);
  return [0, ...knots].map((_, piece) => logs.map((x) => splinePiece(x, logKnots, piece)));
}

/** The regressors that no earlier ones explain, among the first `count` columns of cross-products. */
export function usableRegressors(products: Float64Array, count: number): number[] {
  const size = Math.sqrt(products.length);
  return findCollinear(submatrix(products, size, [...Array(count).keys()]), count).independent;
}

/**
 * Regresses the last columns of a matrix of cross-products on the first `count`, of which the first
 * is a constant. Regressors that are not `kept` get no weight.
 */
export function regressProducts(
  products: Float64Array,
  count: number,
  kept = usableRegressors(products, count),
): Pick<Beliefs, "coefficients" | "covariance"> {
  const size = Math.sqrt(products.length);
  const factor = cholesky(submatrix(products, size, kept), kept.length) as Float64Array;
  const outcomes = Array.from({ length: size - count }, (_, k) => count + k);
  const overlaps = outcomes.map((outcome) => kept.map((i) => products[outcome * size + i]));
  const solutions = overlaps.map((overlap) => choleskySolve(factor, overlap));
  return {
    coefficients: solutions.map((solution) =>
      Array.from({ length: count }, (_, i) => solution[kept.indexOf(i)] ?? 0),
    ),
    covariance: outcomes.flatMap((a, i) =>
      outcomes.map(
        (b, j) => (products[a * size + b] - dot(solutions[i], overlaps[j])) / products[0],
      ),
    ),
  };
}
