import { absentRows, markAbsent } from "./absent";
import { arrowCells } from "./arrow";
import { TwosidedError } from "./errors";
import { spellBytes } from "./exact-values";

/** Numbers belong in typed arrays, with NaN for missing; text and ids in plain arrays. */
export type Column = ArrayLike<unknown>;

/** Equal-length columns, by name. */
export type Table = Record<string, Column>;

/** The part of an Arrow table that is read here; apache-arrow and flechette both have it. */
export interface ArrowTable {
  schema: { fields: { name: string }[] };
  getChild(name: never): Iterable<unknown> | null;
}

export type TableInput = Table | readonly object[] | ArrowTable;

function isArrow(input: TableInput): input is ArrowTable {
  return typeof (input as ArrowTable).getChild === "function";
}

function fromRows(rows: readonly object[]): Table {
  const names = new Set<string>();
  rows.forEach((row, index) => {
    if (typeof row !== "object" || row === null) {
      throw new TwosidedError("invalid-data", `Row ${index + 1} is ${row}, not an object.`);
    }
    for (const name in row) names.add(name);
  });
  return Object.fromEntries(
    [...names].map((name) => [
      name,
      spellBytes(rows.map((row) => (row as Record<string, unknown>)[name])),
    ]),
  );
}

/** Turns any accepted form of data into columns. Columns that are given as such are not copied. */
export function toTable(input: TableInput): Table {
  if (typeof input !== "object" || input === null) {
    throw new TwosidedError(
      "invalid-data",
      `Data must be an object of columns, an array of rows or an Arrow table, not ${typeof input === "string" ? "text" : input}.`,
    );
  }
  if (input instanceof Promise) {
    throw new TwosidedError(
      "invalid-data",
      "The data are a promise: await the call that reads them.",
    );
  }
  if (Array.isArray(input)) return fromRows(input);
  if (isArrow(input)) {
    return Object.fromEntries(
      input.schema.fields.map(({ name }) => [
        name,
        arrowCells(input.getChild(name as never) ?? []),
      ]),
    );
  }
  const table = input as Table;
  const [first] = Object.keys(table);
  for (const [name, column] of Object.entries(table)) {
    if (!Array.isArray(column) && !ArrayBuffer.isView(column)) {
      throw new TwosidedError("invalid-data", `Column "${name}" is not an array.`);
    }
    if (column.length !== table[first].length) {
      throw new TwosidedError(
        "invalid-data",
        `Column "${name}" has ${column.length} rows, but "${first}" has ${table[first].length}.`,
      );
    }
  }
  return table;
}

/** The number of rows, which is 0 for a table with no columns. */
export function rowCount(table: Table): number {
  return Object.values(table)[0]?.length ?? 0;
}

// A loop that sees one kind of array runs several times faster than one that sees them all.
function gatherDoubles(column: Float64Array, rows: ArrayLike<number>): Float64Array {
  const taken = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = column[rows[i]];
  const isAbsent = absentRows(column);
  return isAbsent ? markAbsent(taken, gather(isAbsent, rows)) : taken;
}

/** The values at the given rows, in a column of the same kind. */
export function gather<C extends Column>(column: C, rows: ArrayLike<number>): C {
  if (column instanceof Float64Array) return gatherDoubles(column, rows) as unknown as C;
  const taken = new (column.constructor as new (length: number) => unknown[])(rows.length);
  for (let i = 0; i < rows.length; i++) taken[i] = column[rows[i]];
  return taken as unknown as C;
}

/** A copy of the given rows, in the given order. */
export function takeRows<T extends Table>(table: T, rows: ArrayLike<number>): T {
  return Object.fromEntries(
    Object.entries(table).map(([name, column]) => [name, gather(column, rows)]),
  ) as T;
}

/** A copy of the rows whose index passes the test. */
export function filterRows<T extends Table>(table: T, test: (row: number) => unknown): T {
  const columns = toTable(table) as T;
  return takeRows(columns, indicesWhere(rowCount(columns), test));
}

/** The indices below `count` that pass the test. */
export function indicesWhere(count: number, test: (index: number) => unknown): Int32Array {
  const indices = new Int32Array(count);
  let kept = 0;
  for (let index = 0; index < count; index++) if (test(index)) indices[kept++] = index;
  return indices.slice(0, kept);
}
