import type { Groups } from "./groups";

/** The mean of each row's group. */
export function groupMeans(
  values: ArrayLike<number>,
  { groupOf, start }: Pick<Groups, "groupOf" | "start">,
): Float64Array {
  const totals = new Float64Array(start.length - 1);
  for (let row = 0; row < groupOf.length; row++) totals[groupOf[row]] += values[row];
  const means = new Float64Array(groupOf.length);
  for (let row = 0; row < groupOf.length; row++) {
    const group = groupOf[row];
    means[row] = totals[group] / (start[group + 1] - start[group]);
  }
  return means;
}

/**
 * The pooled standard deviation within groups, √(Σ (value − its group's mean)² / (rows − groups)).
 * It is 1 if there is no spread, so that it can divide.
 */
export function spreadWithin(
  values: Float64Array,
  groups: Pick<Groups, "groupOf" | "start">,
): number {
  const squares = groupMeans(values, groups).reduce(
    (total, centre, row) => total + (values[row] - centre) ** 2,
    0,
  );
  const size = values.reduce((total, value) => total + value * value, 0);
  return squares > 1e-24 * size
    ? Math.sqrt(squares / (values.length - groups.start.length + 1))
    : 1;
}
