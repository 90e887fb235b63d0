// A Gaussian process (Rasmussen and Williams 2006, chapters 2 and 5) stands in for the equilibrium between trials.
// With K the trials' correlations plus noise, k a point's correlations with them and y an output less its mean,
//   prediction = mean + kᵀK⁻¹y,   error² = (1 − kᵀK⁻¹k) · yᵀK⁻¹y / n.
// Symbols: docs/notation.md#the-study.
import { mean, sum } from "@twosided/core-math";
import { cholesky, choleskySolve, dot } from "@twosided/core-math/internal";

export interface Surrogate {
  /** Each output's expected value at a point, and its standard deviation. */
  predict(point: number[]): { means: number[]; errors: number[] };
  /** The distance between two points, in the lengths over which the outputs change. */
  distance(a: number[], b: number[]): number;
}

/** The length of each dimension, and last the trials' noise as a share of the outputs' variance. */
type Shape = number[];

const LENGTHS = [0.15, 0.3, 0.6, 1.2, 2.5, 5, 10];
const NOISES = [1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1];
const PASSES = 2;

function scaledDistance(shape: Shape, a: number[], b: number[]): number {
  let squares = 0;
  for (let k = 0; k < a.length; k++) squares += ((a[k] - b[k]) / shape[k]) ** 2;
  return Math.sqrt(squares);
}

/** Matérn's correlation of order 5/2: (1 + r + r²/3) e⁻ʳ, where r is √5 times the distance. */
function correlation(shape: Shape, a: number[], b: number[]): number {
  const r = Math.sqrt(5) * scaledDistance(shape, a, b);
  return (1 + r + (r * r) / 3) * Math.exp(-r);
}

interface Fit {
  shape: Shape;
  factor: Float64Array;
  /** By output: K⁻¹y, and the variance yᵀK⁻¹y / n. */
  weights: Float64Array[];
  variances: number[];
  logLikelihood: number;
}

/** With each variance at its best, the log-likelihood is −½ Σ (n log variance + log |K|). */
function fitAt(shape: Shape, points: number[][], outputs: Float64Array[]): Fit | null {
  const size = points.length;
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < i; j++) matrix[i * size + j] = correlation(shape, points[i], points[j]);
    matrix[i * size + i] = 1 + shape[shape.length - 1];
  }
  const factor = cholesky(matrix, size);
  if (!factor) return null;
  const logDeterminant = 2 * sum(points.map((_, i) => Math.log(factor[i * size + i])));
  const weights = outputs.map((values) => choleskySolve(factor, values));
  const variances = outputs.map((values, k) => dot(values, weights[k]) / size);
  const parts = variances.filter(Boolean).map((one) => size * Math.log(one) + logDeterminant);
  return { shape, factor, weights, variances, logLikelihood: -sum(parts) / 2 };
}

/** Tries each length, and then the noise, in turn. */
function likeliestFit(points: number[][], outputs: Float64Array[]): Fit {
  const start = [...points[0].map(() => 1.2), 1e-3];
  let best = fitAt(start, points, outputs) as Fit;
  for (let pass = 0; pass < PASSES; pass++) {
    for (let k = 0; k < start.length; k++) {
      for (const value of k < points[0].length ? LENGTHS : NOISES) {
        const fit = fitAt(best.shape.with(k, value), points, outputs);
        if (fit && fit.logLikelihood > best.logLikelihood) best = fit;
      }
    }
  }
  return best;
}

/**
 * All outputs come from the same equilibria, so they share their lengths, and one factorisation.
 * @param points in the unit cube
 * @param values by point, and then by output
 */
export function fitSurrogate(points: number[][], values: number[][]): Surrogate {
  const columns = values[0].map((_, k) => Float64Array.from(values, (row) => row[k]));
  const centres = columns.map((column) => mean(column));
  const outputs = columns.map((column, k) => column.map((value) => value - centres[k]));
  const { shape, factor, weights, variances } = likeliestFit(points, outputs);
  const near = new Float64Array(points.length);
  const solved = new Float64Array(points.length);
  return {
    predict(point) {
      points.forEach((other, i) => (near[i] = correlation(shape, point, other)));
      const unexplained = Math.max(1 - dot(near, choleskySolve(factor, near, solved)), 0);
      return {
        means: weights.map((weight, k) => centres[k] + dot(near, weight)),
        errors: variances.map((variance) => Math.sqrt(variance * unexplained)),
      };
    },
    distance: (a, b) => scaledDistance(shape, a, b),
  };
}
