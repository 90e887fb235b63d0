import {
  flagColumn,
  groupRows,
  numberColumn,
  rowCount,
  sharedArray,
  sharedCopy,
  TwosidedError,
  type Id,
  type Table,
} from "@twosided/core-math";
import { cellError, gather } from "@twosided/core-math/internal";

const LONGEST_LIST = 5000;

/** A table's rows, search by search and slot by slot. */
export interface Searches {
  ids: Id[];
  /** Search s holds places `start[s]` to `start[s + 1] − 1`. */
  start: Int32Array;
  /** The table's row at each place. */
  rows: Int32Array;
  /** Position on the page. */
  slot: Float64Array;
  /** Position among the products, from 1. Rows that share a slot share a rank. */
  rank: Float64Array;
}

/** @param together columns whose searches are kept next to one another, the outermost first */
export function groupSearches(
  table: Table,
  roles: { search: string; slot: string | null },
  together: string[] = [],
): Searches {
  if (rowCount(table) === 0) throw new TwosidedError("invalid-data", "The log has no rows.");
  const groups = groupRows(table, roles.search);
  const slots = roles.slot === null ? null : numberColumn(table, roles.slot);
  const bad = slots?.findIndex((slot) => slot < 1) ?? -1;
  if (bad >= 0)
    throw cellError(roles.slot as string, bad, `slots count from 1, not ${slots?.[bad]}`);

  const order = groups.ids.map((_, group) => group);
  for (const name of together.toReversed()) {
    const key = constantBySearch(groups, groupRows(table, name).groupOf, name);
    order.sort((a, b) => key[a] - key[b]);
  }
  const start = sharedArray(Int32Array, order.length + 1);
  const rows = new Int32Array(groups.rows.length);
  const slot = new Float64Array(rows.length);
  const rank = new Float64Array(rows.length);
  order.forEach((group, search) => {
    const own = groups.rows.subarray(groups.start[group], groups.start[group + 1]);
    if (own.length > LONGEST_LIST) {
      throw new TwosidedError(
        "too-large",
        `Search ${groups.ids[group]} has ${own.length} rows, and a list may have ${LONGEST_LIST}. Does "${roles.search}" identify searches?`,
      );
    }
    if (slots && own.some((row, i) => i > 0 && slots[row] < slots[own[i - 1]])) {
      own.sort((a, b) => slots[a] - slots[b] || a - b);
    }
    const from = start[search];
    rows.set(own, from);
    start[search + 1] = from + own.length;
    for (let i = 0, at = from; i < own.length; i++, at++) {
      slot[at] = slots ? slots[own[i]] : i + 1;
      rank[at] = i > 0 && slot[at] === slot[at - 1] ? rank[at - 1] : i + 1;
    }
  });
  return { ids: order.map((group) => groups.ids[group]), start, rows, slot, rank };
}

/** One value a search, from a column by table row that may not vary within a search. */
export function constantBySearch(
  { ids, start, rows }: Pick<Searches, "ids" | "start" | "rows">,
  values: ArrayLike<number>,
  name: string,
): Float64Array {
  const constant = sharedArray(Float64Array, ids.length);
  for (let search = 0; search < ids.length; search++) {
    constant[search] = values[rows[start[search]]];
    for (let at = start[search] + 1; at < start[search + 1]; at++) {
      if (values[rows[at]] === constant[search]) continue;
      throw cellError(name, rows[at], `the value changes within search ${ids[search]}`);
    }
  }
  return constant;
}

/** A positive number for each search, such as nights or a weight; 1 if no column is named. */
export function positiveBySearch(table: Table, searches: Searches, name?: string): Float64Array {
  if (name === undefined) return sharedArray(Float64Array, searches.ids.length).fill(1);
  const values = numberColumn(table, name);
  const row = values.findIndex((value) => value <= 0);
  if (row >= 0) throw cellError(name, row, `${values[row]} is not positive`);
  return constantBySearch(searches, values, name);
}

/** A flag for each search; 0 if no column is named. */
export function flagBySearch(table: Table, searches: Searches, name?: string): Float64Array {
  if (name === undefined) return new Float64Array(searches.ids.length);
  return constantBySearch(searches, flagColumn(table, name), name);
}

export function numbersByPlace(table: Table, { rows }: Searches, name: string): Float64Array {
  return sharedCopy(Float64Array, gather(numberColumn(table, name), rows));
}

/** Where each run of searches with one value of a column starts, and where the last ends. */
export function runsOf(table: Table, searches: Searches, name?: string): Int32Array {
  const key = name && constantBySearch(searches, groupRows(table, name).groupOf, name);
  const starts = [];
  for (let search = 0; search <= searches.ids.length; search++) {
    if (!key || key[search] !== key[search - 1]) starts.push(search);
  }
  return sharedCopy(Int32Array, starts);
}
