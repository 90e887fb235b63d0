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

/**
 * Golub and Welsch (1969), for a symmetric density whose orthonormal polynomials obey
 * x pₖ = bₖ₊₁ pₖ₊₁ + bₖ pₖ₋₁. The nodes are the eigenvalues of the matrix with bₖ beside a zero
 * diagonal, and each weight is the square of its unit eigenvector's first entry.
 */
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

/**
 * The Gauss–Hermite rule: E f(X) ≈ Σ weight · f(node) for a standard normal X. It is exact for
 * polynomials of degree below 2 · count.
 * @param count the number of nodes, up to 1,000
 */
export function gaussHermite(count: number): QuadratureRule {
  requireCount("gaussHermite: the count", count, 1, MOST_NODES);
  return gaussRule(count, Math.sqrt);
}

/**
 * The Gauss–Legendre rule: as {@link gaussHermite}, for X uniform on (0, 1).
 * @param count the number of nodes, up to 1,000
 */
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

/**
 * One coordinate of a Halton point, to use in place of a uniform draw. If index = Σ dₖ bᵏ in the
 * dimension's prime base b, it is Σ dₖ / bᵏ⁺¹.
 * @param index counts from 1
 * @param dimension counts from 0, up to 10,000
 */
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
