// With f held within the demand range where the response is bounded, the objective has
//   gradient = Σ (f(φ·θ) − y) φ + ridge · θ + tilt,   Hessian = Σ f′(φ·θ) φφᵀ + ridge · I.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { choleskySolve, newtonPoints as climb } from "@twosided/core-math/internal";
import { TwosidedError } from "@twosided/core-math";
import { factorPositive, scaledIdentity } from "../matrices";
import type { Model } from "../model";

/** Features row after row, and the demand of each row. */
export interface Sales {
  rows: ArrayLike<number>;
  demands: ArrayLike<number>;
}

export interface Response {
  mean(index: number): number;
  slope(mean: number): number;
}

/** The link with its mean held within the demand range, which bounds a record's gradient and curvature. */
export function boundedResponse(model: Model): Response {
  const [least, most] = model.demandRange;
  return {
    mean: (index) => model.demand(index),
    slope: (mean) => (mean > least && mean < most ? model.link.slope(mean) : 0),
  };
}

/** The negative log-likelihood + ridge · ‖θ‖² / 2 + tilt · θ. */
export interface Objective {
  sales: Sales;
  response: Response;
  ridge: number;
  tilt?: Float64Array;
}

export interface NewtonPoint {
  theta: Float64Array;
  /** Of minus the objective. */
  gradient: Float64Array;
  /** The Cholesky factor of the Hessian. */
  factor: Float64Array;
  /** Newton's next step. */
  step: Float64Array;
  squaredResiduals: number;
}

function evaluate({ sales, response, ridge, tilt }: Objective, theta: Float64Array): NewtonPoint {
  const { rows, demands } = sales;
  const size = theta.length;
  const gradient = theta.map((entry, i) => -ridge * entry - (tilt?.[i] ?? 0));
  const hessian = scaledIdentity(size, ridge);
  let squaredResiduals = 0;
  for (let row = 0, at = 0; row < demands.length; row++, at += size) {
    let index = 0;
    for (let i = 0; i < size; i++) index += rows[at + i] * theta[i];
    const mean = response.mean(index);
    const slope = response.slope(mean);
    const residual = mean - demands[row];
    squaredResiduals += residual * residual;
    for (let i = 0; i < size; i++) {
      gradient[i] -= residual * rows[at + i];
      const weighted = slope * rows[at + i];
      for (let j = 0; j <= i; j++) hessian[i * size + j] += weighted * rows[at + j];
    }
  }
  const factor = factorPositive(hessian, size);
  return { theta, gradient, factor, step: choleskySolve(factor, gradient), squaredResiduals };
}

/** Damped Newton steps from `start`, which is yielded first. The caller decides when to stop. */
export function* newtonPoints(
  objective: Objective,
  start: Float64Array,
): Generator<NewtonPoint, never> {
  yield* climb((theta) => evaluate(objective, theta), start);
  throw new TwosidedError("not-converged", "The demand estimate broke down. Rescale the features.");
}
