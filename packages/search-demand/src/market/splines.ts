import type { Axis } from "../shocks/spline";

/** As in assembly/splines.ts. */
const HEADER = 8;
const ROW_WEIGHTS = 3;

/** The room that a copy of these coefficients takes. */
export function splineSize(coefficients: Float64Array): number {
  return HEADER + coefficients.length / 2;
}

/** Copies a curve or a surface for the kernels, without its derivatives in λ. */
export function copySpline(axis: Axis, coefficients: Float64Array, into: Float64Array): void {
  into.set([axis.low, axis.density, axis.cells]);
  for (let at = 0; 2 * at < coefficients.length; at++) into[HEADER + at] = coefficients[2 * at];
}

/** Cuts a copied surface at the y whose four rows have these weights. */
export function weighRows(copy: Float64Array, weights: Float64Array): void {
  for (let row = 0; row < 4; row++) copy[ROW_WEIGHTS + row] = weights[row];
}
