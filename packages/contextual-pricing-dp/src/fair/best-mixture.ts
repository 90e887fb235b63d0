// Maximises Σ_j weight_j · revenue_j − PENALTY · excess, over weights ≥ 0 that add to 1, such that
//   floor ≤ Σ_j weight_j · demand_jk ≤ floor + g + excess   for each group k.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { addScaled, dot } from "@twosided/core-math/internal";

/** A price list's revenue and each group's demand, scaled to be about 1. */
export interface Candidate {
  revenue: number;
  demands: number[];
}

export interface Mixture {
  weights: number[];
  /** The revenue, less the penalty for any gap beyond the limit. */
  value: number;
  /** What a unit of each group's demand costs, at the margin. */
  shadowCosts: number[];
  /** What the limit itself adds to the Lagrangian bound. */
  allowance: number;
}

/** The cost of a unit of gap beyond the limit: more than any revenue that it could buy. */
const PENALTY = 1e6;
const MAX_PIVOTS = 5000;

/**
 * The best mixture of the candidates whose groups' demands lie within `limit` of each other, by
 * the simplex method. Rows: demand ≤ floor + limit + excess and floor ≤ demand for each group, and
 * Σ weights = 1. Columns: the weights, ±floor, excess, a slack for each inequality, the right side.
 */
export function bestMixture(candidates: Candidate[], limit: number): Mixture {
  const groups = candidates[0].demands.length;
  const floor = candidates.length;
  const excess = floor + 2;
  const slack = excess + 1;
  const right = slack + 2 * groups;
  const rows = Array.from({ length: 2 * groups + 1 }, () => new Float64Array(right + 1));
  const basis = rows.map((_, row) => slack + row);
  rows.slice(0, -1).forEach((entries, row) => {
    const sign = row < groups ? 1 : -1;
    candidates.forEach(({ demands }, column) => (entries[column] = sign * demands[row % groups]));
    entries.set([-sign, sign, row < groups ? -1 : 0], floor);
    entries[slack + row] = 1;
    entries[right] = row < groups ? limit : 0;
  });
  rows[2 * groups].fill(1, 0, floor)[right] = 1;
  const gains = new Float64Array(right + 1);
  gains.set([...candidates.map(({ revenue }) => revenue), 0, 0, -PENALTY]);

  const pivot = (row: number, column: number): void => {
    const entry = rows[row][column];
    rows[row] = rows[row].map((value) => value / entry);
    rows.forEach((other, i) => i !== row && addScaled(other, rows[row], -other[column]));
    basis[row] = column;
  };

  // The newest candidate alone is feasible, with the floor at its least demand and enough excess.
  const { demands } = candidates[floor - 1];
  const least = Math.min(...demands);
  const most = Math.max(...demands);
  pivot(2 * groups, floor - 1);
  pivot(groups + demands.indexOf(least), least >= 0 ? floor : floor + 1);
  if (most - least > limit) pivot(demands.indexOf(most), excess);

  for (let pivots = 0; ; pivots++) {
    const reduced = gains.slice();
    rows.forEach((entries, row) => addScaled(reduced, entries, -gains[basis[row]]));
    let entering = -1;
    let leaving = -1;
    let steepest = 1e-12 * (basis.includes(excess) ? PENALTY / 100 : 1);
    for (let column = 0; column < right; column++) {
      const row = reduced[column] > steepest ? leavingRow(rows, column) : -1;
      if (row >= 0) [entering, leaving, steepest] = [column, row, reduced[column]];
    }
    if (entering >= 0 && pivots < MAX_PIVOTS) {
      pivot(leaving, entering);
      continue;
    }
    const weights = candidates.map((_, column) =>
      Math.max(0, rows[basis.indexOf(column)]?.[right] ?? 0),
    );
    const upper = demands.map((_, group) => -reduced[slack + group]);
    return {
      weights,
      value: -reduced[right],
      shadowCosts: upper.map((cost, group) => cost + reduced[slack + groups + group]),
      allowance: dot(
        upper,
        upper.map(() => limit),
      ),
    };
  }
}

/** Harris's ratio test: of the rows that all but tie, the one with the largest pivot. */
function leavingRow(rows: Float64Array[], column: number): number {
  const ratio = (entries: Float64Array, slack: number): number =>
    entries[column] > 1e-9
      ? (Math.max(0, entries[entries.length - 1]) + slack) / entries[column]
      : Infinity;
  const reach = Math.min(...rows.map((entries) => ratio(entries, 1e-13)));
  let best = -1;
  rows.forEach((entries, row) => {
    if (ratio(entries, 0) < reach && (best < 0 || entries[column] > rows[best][column])) best = row;
  });
  return best;
}
