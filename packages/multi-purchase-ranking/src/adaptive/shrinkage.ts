import { sum } from "@twosided/core-math";
import { addLowerOuter, cholesky, choleskySolve, dot } from "@twosided/core-math/internal";

export interface RidgeFit {
  coefficients: Float64Array;
  factor: Float64Array;
  /** The log marginal likelihood, but for terms that no penalty affects. */
  logEvidence: number;
}

/** Bayesian regression with known noise, from the lower triangle of XᵀX and from Xᵀy. */
export function fitRidge(
  products: Float64Array,
  moments: Float64Array,
  penalties: ArrayLike<number>,
  noiseVariance: number,
): RidgeFit {
  const size = moments.length;
  const factor = products.slice();
  // The second term outweighs rounding, so that the factor exists however collinear the columns.
  for (let i = 0; i < size; i++)
    factor[i * size + i] += penalties[i] + 1e-10 * factor[i * size + i];
  cholesky(factor, size, factor);
  const coefficients = choleskySolve(factor, moments);
  let logEvidence = (0.5 * dot(coefficients, moments)) / noiseVariance;
  for (let i = 0; i < size; i++) {
    logEvidence += Math.log(Math.sqrt(penalties[i]) / factor[i * size + i]);
  }
  return { coefficients, factor, logEvidence };
}

/** Posterior probabilities, from their logarithms up to a constant. */
export function posteriorShares(logWeights: number[]): number[] {
  const highest = Math.max(...logWeights);
  const weights = logWeights.map((logWeight) => Math.exp(logWeight - highest));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Adds a weighted row to the lower triangle of XᵀX, and to Xᵀy. */
export function addObservation(
  products: Float64Array,
  moments: Float64Array,
  vector: Float64Array,
  outcome: number,
  weight: number,
): void {
  addLowerOuter(products, vector, weight);
  for (let i = 0; i < vector.length; i++) moments[i] += weight * vector[i] * outcome;
}
