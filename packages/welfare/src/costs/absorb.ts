import { TwosidedError, type Groups } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";

const MAX_SWEEPS = 10_000;

/** Takes each group's mean out of the column, and returns the sum of squares removed. */
function sweep(column: Float64Array, { groupOf, start }: Groups): number {
  const means = new Float64Array(start.length - 1);
  for (let row = 0; row < column.length; row++) means[groupOf[row]] += column[row];
  let removed = 0;
  means.forEach((total, group) => {
    means[group] = total / (start[group + 1] - start[group]);
    removed += total * means[group];
  });
  for (let row = 0; row < column.length; row++) column[row] -= means[groupOf[row]];
  return removed;
}

/**
 * What the fixed effects leave of a column, by alternating projections: x ← x − its group's mean, for
 * each effect in turn, until nothing changes. Exactly zero if nothing is left.
 */
export function absorb(column: Float64Array, effects: Groups[]): Float64Array {
  const left = column.slice();
  const squares = dot(column, column);
  for (let sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) {
    const removed = effects.reduce((total, groups) => total + sweep(left, groups), 0);
    if (effects.length > 1 && removed > 1e-26 * squares) continue;
    return dot(left, left) > 1e-18 * squares ? left : left.fill(0);
  }
  throw new TwosidedError(
    "not-converged",
    `The fixed effects could not be absorbed in ${MAX_SWEEPS} sweeps. Use fewer of them.`,
  );
}

/** Groups of two effects that rows join together share one level. */
function connectedParts(first: Groups, second: Groups): number {
  const parent = Int32Array.from({ length: first.ids.length + second.ids.length }, (_, i) => i);
  const find = (node: number): number => {
    while (parent[node] !== node) node = parent[node] = parent[parent[node]];
    return node;
  };
  first.groupOf.forEach((group, row) => {
    parent[find(group)] = find(first.ids.length + second.groupOf[row]);
  });
  return parent.filter((value, node) => value === node).length;
}

/** The degrees of freedom that the effects take: exact for two, and an upper bound for more. */
export function absorbedLevels(effects: Groups[]): number {
  return effects.reduce(
    (levels, groups, index) =>
      levels + groups.ids.length - (index > 0 ? connectedParts(effects[0], groups) : 0),
    0,
  );
}
