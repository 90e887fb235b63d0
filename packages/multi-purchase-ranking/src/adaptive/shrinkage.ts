// With the penalties on the diagonal of P, β = (XᵀX + P)⁻¹ Xᵀy, and
//   log evidence = β·Xᵀy / (2 · noise) + ½ log(det P / det(XᵀX + P)).
// Symbols: docs/notation.md#multiple-purchases.
import { sum } from "@twosided/core-math";
import { addLowerOuter, cholesky, choleskySolve, dot } from "@twosided/core-math/internal";

export interface RidgeFit {
  coefficients: Float64Array;
  factor: Float64Array;
  /** The log marginal likelihood, but for terms that no penalty affects. */
  logEvidence: number;
}

export interface Regression {
  /** The lower triangle of XᵀX. */
  products: Float64Array;
  /** Xᵀy. */
  moments: Float64Array;
  /** The variance of an outcome of weight 1. */
  noise: number;
}

/** Bayesian regression with known noise. */
export function fitRidge(
  { products, moments, noise }: Regression,
  penalties: ArrayLike<number>,
): RidgeFit {
  const size = moments.length;
  const factor = products.slice();
  // The second term outweighs rounding, so that the factor exists however collinear the columns.
  for (let i = 0; i < size; i++)
    factor[i * size + i] += penalties[i] + 1e-10 * factor[i * size + i];
  cholesky(factor, size, factor);
  const coefficients = choleskySolve(factor, moments);
  let logEvidence = (0.5 * dot(coefficients, moments)) / noise;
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

/**
 * The normal distribution with the mean and covariance of the fits' mixture, weighed by evidence.
 * The covariance is in units of the noise, as a lower triangle.
 */
export function averageFits(
  fits: RidgeFit[],
  noise: number,
): { coefficients: Float64Array; covariance: Float64Array } {
  const shares = posteriorShares(fits.map((fit) => fit.logEvidence));
  const size = fits[0].coefficients.length;
  const coefficients = new Float64Array(size);
  const covariance = new Float64Array(size * size);
  fits.forEach((fit, f) =>
    fit.coefficients.forEach((value, i) => (coefficients[i] += shares[f] * value)),
  );
  const unit = new Float64Array(size);
  fits.forEach((fit, f) => {
    if (shares[f] < 1e-9) return;
    const gap = fit.coefficients.map((value, i) => value - coefficients[i]);
    addLowerOuter(covariance, gap, shares[f] / noise);
    for (let i = 0; i < size; i++) {
      unit.fill(0)[i] = shares[f];
      const column = choleskySolve(fit.factor, unit);
      for (let j = 0; j <= i; j++) covariance[i * size + j] += column[j];
    }
  });
  return { coefficients, covariance };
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

export function scaleInPlace(factor: number, ...arrays: Float64Array[]): void {
  for (const values of arrays) for (let i = 0; i < values.length; i++) values[i] *= factor;
}
