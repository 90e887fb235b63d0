import { groupRows, type Id, type Table } from "@twosided/core-math";
import { addScaled, dot, gather, groupMeans } from "@twosided/core-math/internal";
import { conjugateGradients } from "./conjugate-gradients";
import type { ShownLists } from "./shown-lists";

export interface ShownProducts {
  ids: Id[];
  /** By row of the log, and by place in the lists. */
  ofRow: Int32Array;
  ofPlace: Int32Array;
  /** By product: how often it was shown. */
  counts: Int32Array;
}

export function readProducts(table: Table, name: string, lists: ShownLists): ShownProducts {
  const { ids, groupOf, start } = groupRows(table, name);
  const counts = start.slice(1).map((end, product) => end - start[product]);
  return { ids, ofRow: groupOf, ofPlace: gather(groupOf, lists.rows), counts };
}

export function sumByProduct(
  { ofPlace, counts }: ShownProducts,
  byPlace: Float64Array,
): Float64Array {
  const totals = new Float64Array(counts.length);
  for (let at = 0; at < ofPlace.length; at++) totals[ofPlace[at]] += byPlace[at];
  return totals;
}

function lessListMeans(byPlace: Float64Array, lists: ShownLists): Float64Array {
  const gaps = byPlace.slice();
  addScaled(gaps, groupMeans(byPlace, lists), -1);
  return gaps;
}

/**
 * Fits value = the product's level + the list's level, by least squares. A plain mean would count a
 * dear season, which raises the whole list's prices, as a change in the product's own.
 * @returns the levels, and the sum of squares that is left
 */
export function productLevels(
  values: Float64Array,
  lists: ShownLists,
  products: ShownProducts,
): { levels: Float64Array; squaresLeft: number } {
  const { ofPlace, counts } = products;
  const byPlace = gather(values, lists.rows);
  const perRow = (totals: Float64Array): Float64Array =>
    totals.map((total, product) => total / counts[product]);
  const leftBy = (levels: Float64Array): Float64Array =>
    lessListMeans(
      byPlace.map((value, at) => value - levels[ofPlace[at]]),
      lists,
    );
  const levels = perRow(sumByProduct(products, byPlace));
  const first = leftBy(levels);
  // Fixed prices leave only rounding, which has no solution to find.
  if (dot(first, first) <= 1e-20 * dot(byPlace, byPlace)) return { levels, squaresLeft: 0 };
  const correction = conjugateGradients(
    (change) => sumByProduct(products, lessListMeans(gather(change, ofPlace), lists)),
    perRow,
    sumByProduct(products, first),
    1e-3,
  );
  addScaled(levels, correction, 1);
  const left = leftBy(levels);
  return { levels, squaresLeft: dot(left, left) };
}
