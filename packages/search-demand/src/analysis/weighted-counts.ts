// Wald's test of weighted counts, which holds even if the weights depend on the outcome.
// An observation with the weight w falls in cell k, where the model gave the cells the chances p. With
// the residual r = eₖ − p over all cells but the last,
//   χ² = dᵀ V⁻¹ d,   d = Σ w r,   V = Σ w² r rᵀ.
// That V is too small for a cell that happens to be thin. So each cell's part of it is brought from the
// cell's observed total O to its expected total E. If O is larger, the part is scaled by E / O. If not,
// it gains (E − O) · ω · r̄ r̄ᵀ, where r̄ is the residual at the mean chances and ω a typical weight.
// Symbols: docs/notation.md#sequential-search.
import { sum } from "@twosided/core-math";
import {
  addLowerOuter,
  addScaled,
  cholesky,
  choleskySolve,
  dot,
} from "@twosided/core-math/internal";

export function areEqual(weight: Float64Array): boolean {
  return weight.every((value) => value === weight[0]);
}

/**
 * Σ w² / Σ w over the observations with a click, if there are any. Thin cells hold those, and a
 * weighted total over this is worth about as much as a plain count.
 */
export function typicalWeight(weight: Float64Array, clicks: ArrayLike<number>): number {
  const clicking = weight.filter((_, at) => clicks[at] > 0);
  const counted = clicking.length > 0 ? clicking : weight;
  return dot(counted, counted) / sum(counted);
}

export class WeightedCounts {
  private readonly observed: Float64Array;
  private readonly expected: Float64Array;
  /** By cell: Σ w² r rᵀ over its observations, in the lower triangle. */
  private readonly squares: Float64Array[];
  private readonly residual: Float64Array;

  constructor(cells: number) {
    this.observed = new Float64Array(cells);
    this.expected = new Float64Array(cells);
    this.squares = Array.from({ length: cells }, () => new Float64Array((cells - 1) ** 2));
    this.residual = new Float64Array(cells - 1);
  }

  add(cell: number, chances: Float64Array, weight: number): void {
    this.observed[cell] += weight;
    addScaled(this.expected, chances, weight);
    addLowerOuter(this.squares[cell], this.residualOf(cell, chances), weight * weight);
  }

  /** It has one degree of freedom fewer than there are cells. */
  chiSquared(typical: number): number {
    const { observed, expected, squares } = this;
    const size = observed.length - 1;
    const total = sum(expected);
    const meanChances = expected.map((count) => count / total);
    const variance = new Float64Array(size * size);
    observed.forEach((count, cell) => {
      const shortfall = expected[cell] - count;
      addScaled(variance, squares[cell], shortfall < 0 ? expected[cell] / count : 1);
      if (shortfall > 0)
        addLowerOuter(variance, this.residualOf(cell, meanChances), shortfall * typical);
    });
    const miss = observed.subarray(0, size).map((count, cell) => count - expected[cell]);
    const factor = cholesky(variance, size);
    return factor ? dot(miss, choleskySolve(factor, miss)) : NaN;
  }

  private residualOf(cell: number, chances: Float64Array): Float64Array {
    const { residual } = this;
    for (let k = 0; k < residual.length; k++) residual[k] = +(k === cell) - chances[k];
    return residual;
  }
}
