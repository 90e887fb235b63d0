import { cellError, isMissing, requireColumn } from "./columns";
import { toHex } from "./exact-values";
import type { Table } from "./table";

export type Id = number | string;

/** Rows grouped by an id. Group g holds `rows[start[g]]` to `rows[start[g + 1] - 1]`. */
export interface Groups {
  /** The distinct ids, ascending (numbers before text), so that row order does not matter. */
  ids: Id[];
  /** The group of each row. */
  groupOf: Int32Array;
  start: Int32Array;
  /** Row numbers, group by group, in their original order within a group. */
  rows: Int32Array;
}

/** The label in a cell that is not missing. Values that differ give labels that differ. */
export function toId(value: unknown): Id {
  if (typeof value === "number" || typeof value === "string") return value;
  if (value instanceof Uint8Array) return toHex(value);
  const isCount = typeof value !== "object" || value instanceof Date;
  if (isCount && Number.isSafeInteger(Number(value))) return Number(value);
  // An object with no spelling of its own, such as { $oid: "…" }, or a list.
  const isRecord =
    Array.isArray(value) ||
    [undefined, Object.prototype.toString].includes((value as object).toString);
  return isRecord ? JSON.stringify(value, spellBigints) : String(value);
}

function spellBigints(_: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}

/** Ascending order, with numbers before text. */
export function compareIds(a: Id, b: Id): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Groups the rows by a column of ids, none of which may be missing. Beside the number 3, the text "3" is that id. */
export function groupRows(table: Table, name: string): Groups {
  const column = requireColumn(table, name);
  const groupOf = new Int32Array(column.length);
  const arrivalOf = new Map<Id, number>();
  for (let row = 0; row < column.length; row++) {
    // Logs mostly keep a group's rows together, which saves the look-up.
    if (row > 0 && column[row] === column[row - 1]) {
      groupOf[row] = groupOf[row - 1];
      continue;
    }
    if (isMissing(column[row])) throw cellError(name, row, "the id is missing");
    const id = toId(column[row]);
    groupOf[row] = arrivalOf.get(id) ?? arrivalOf.size;
    arrivalOf.set(id, groupOf[row]);
  }

  const isTwin = (id: Id): boolean =>
    typeof id === "string" && arrivalOf.has(+id) && String(+id) === id;
  const ids = [...arrivalOf.keys()].filter((id) => !isTwin(id)).sort(compareIds);
  const groupByArrival = new Int32Array(arrivalOf.size);
  const hasTwins = ids.length < arrivalOf.size;
  ids.forEach((id, group) => {
    groupByArrival[arrivalOf.get(id) as number] = group;
    const twin = hasTwins ? arrivalOf.get(String(id)) : undefined;
    if (twin !== undefined) groupByArrival[twin] = group;
  });
  const start = new Int32Array(ids.length + 1);
  for (let row = 0; row < groupOf.length; row++) {
    groupOf[row] = groupByArrival[groupOf[row]];
    start[groupOf[row] + 1]++;
  }
  for (let group = 0; group < ids.length; group++) start[group + 1] += start[group];
  const next = start.slice();
  const rows = new Int32Array(groupOf.length);
  for (let row = 0; row < groupOf.length; row++) rows[next[groupOf[row]]++] = row;
  return { ids, groupOf, start, rows };
}

/** The row numbers of one group, as a view. */
export function rowsOfGroup(groups: Groups, group: number): Int32Array {
  return groups.rows.subarray(groups.start[group], groups.start[group + 1]);
}

/** The most rows in any group, given where each group starts and the last ends. */
export function longestGroup(start: ArrayLike<number>): number {
  let longest = 0;
  for (let end = 1; end < start.length; end++) {
    longest = Math.max(longest, start[end] - start[end - 1]);
  }
  return longest;
}
