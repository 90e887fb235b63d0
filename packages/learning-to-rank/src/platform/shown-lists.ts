import { groupRows, numberColumn, TwosidedError, type Table } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { sortRange } from "../data/sort";

/** Lists in the order shown. Every array but `start` is by place: list after list, top down. */
export interface ShownLists {
  start: Int32Array;
  /** The list that each place is in. */
  groupOf: Int32Array;
  /** The caller's row. */
  rows: Int32Array;
  /** The slot from 0, with gaps closed. Tied rows share the highest of theirs. */
  slot: Int32Array;
  /** How many rows are chosen here from all that remain: 1, or for ties their number and then 0s. */
  chosen: Int32Array;
  longest: number;
}

export function readShownLists(table: Table, options: { query: string; slot: string }): ShownLists {
  const { start, rows, groupOf } = groupRows(table, options.query);
  const position = numberColumn(table, options.slot);
  const slot = new Int32Array(rows.length);
  const chosen = new Int32Array(rows.length);
  for (let list = 0; list + 1 < start.length; list++) {
    const first = start[list];
    const end = start[list + 1];
    sortRange(rows, first, end, (a, b) => position[a] - position[b]);
    for (let from = first, to = first; from < end; from = to) {
      while (to < end && position[rows[to]] === position[rows[from]]) slot[to++] = from - first;
      if (to < end) chosen[from] = to - from;
    }
  }
  if (!chosen.some((count) => count > 0)) {
    throw new TwosidedError(
      "not-identified",
      `No query has rows in two different slots of "${options.slot}", so there is no order to explain.`,
    );
  }
  return { start, groupOf: groupOf.sort(), rows, slot, chosen, longest: longestGroup(start) };
}

/** For each row, how many rows of its list are not above it. */
export function heightOnPage({ rows, slot, start, groupOf }: ShownLists): Float64Array {
  const heights = new Float64Array(rows.length);
  rows.forEach(
    (row, at) => (heights[row] = start[groupOf[at] + 1] - start[groupOf[at]] - slot[at]),
  );
  return heights;
}

/** Puts values by place back in the order of the caller's rows. */
export function byRow(byPlace: Float64Array, { rows }: ShownLists): Float64Array {
  const values = new Float64Array(rows.length);
  rows.forEach((row, at) => (values[row] = byPlace[at]));
  return values;
}
