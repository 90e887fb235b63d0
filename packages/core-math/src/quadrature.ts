import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { requireCount } from "./count";

/** Nodes, ascending, and weights that sum to 1: the rule gives an expectation. */
export interface QuadratureRule {
  nodes: Float64Array;
  weights: Float64Array;
}

/** A rule takes time that grows as the cube of its nodes. */
const MOST_NODES = 1000;
const MOST_DIMENSIONS = 10_000;

/** Golub and Welsch (1969), for a symmetric density with the given three-term recurrence. */
function gaussRule(count: number, offDiagonal: (degree: number) => number): QuadratureRule {
  const jacobi = Matrix.zeros(count, count);
  for (let degree = 1; degree < count; degree++) {
    jacobi.set(degree, degree - 1, offDiagonal(degree));
    jacobi.set(degree - 1, degree, offDiagonal(degree));
  }
  const eigen = new EigenvalueDecomposition(jacobi, { assumeSymmetric: true });
  return {
    nodes: Float64Array.from(eigen.realEigenvalues),
    weights: Float64Array.from(eigen.eigenvectorMatrix.getRow(0), (entry) => entry * entry),
  };
}

/** The expectation under a standard normal. */
export function gaussHermite(count: number): QuadratureRule {
  requireCount("gaussHermite: the count", count, 1, MOST_NODES);
  return gaussRule(count, Math.sqrt);
}

/** The expectation under the uniform distribution on (0, 1). */
export function gaussLegendre(count: number): QuadratureRule {
  requireCount("gaussLegendre: the count", count, 1, MOST_NODES);
  const { nodes, weights } = gaussRule(count, (k) => k / Math.sqrt(4 * k * k - 1));
  return { nodes: nodes.map((node) => (node + 1) / 2), weights };
}

const primes = [2];

function prime(index: number): number {
  for (let candidate = primes[primes.length - 1] + 1; primes.length <= index; candidate++) {
    if (primes.every((divisor) => candidate % divisor !== 0)) primes.push(candidate);
  }
  return primes[index];
}

/** One coordinate of a Halton point. `index` counts from 1 and `dimension` from 0. */
export function halton(index: number, dimension: number): number {
  requireCount("halton: the index", index, 0, Number.MAX_SAFE_INTEGER);
  requireCount("halton: the dimension", dimension, 0, MOST_DIMENSIONS);
  const base = prime(dimension);
  let point = 0;
  for (let rest = index, scale = 1 / base; rest > 0; rest = Math.floor(rest / base)) {
    point += (rest % base) * scale;
    scale /= base;
  }
  return point;
}
