import { dot, groupMeans } from "@twosided/core-math/internal";
import type { ShownLists } from "./shown-lists";

/** A column by place, less its lists' means and divided by `scale`. Only such differences matter. */
export function standardise(
  values: ArrayLike<number>,
  lists: ShownLists,
): { column: Float64Array; scale: number } {
  const { rows, start, groupOf } = lists;
  const column = new Float64Array(rows.length);
  // Taking away the top row first leaves exact zeros where a list's values are all equal.
  for (let at = 0; at < rows.length; at++)
    column[at] = values[rows[at]] - values[rows[start[groupOf[at]]]];
  const means = groupMeans(column, lists);
  for (let at = 0; at < rows.length; at++) column[at] -= means[at];
  const scale = Math.sqrt(dot(column, column) / column.length) || 1;
  for (let at = 0; at < rows.length; at++) column[at] /= scale;
  return { column, scale };
}
