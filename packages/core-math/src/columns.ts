import { TwosidedError } from "./errors";
import type { Column, Table } from "./table";

/** The named column, or an error that lists the columns that there are. */
export function requireColumn(table: Table, name: string): Column {
  if (Object.hasOwn(table, name)) return table[name];
  const names = Object.keys(table);
  const listed = names.slice(0, 12).join(", ") + (names.length > 12 ? ", …" : "");
  throw new TwosidedError(
    "missing-column",
    `Column "${name}" is missing. ${names.length > 0 ? `The data have: ${listed}.` : "The data are empty."}`,
  );
}

/** An error about one cell. `row` counts from 0; messages count rows from 1. */
export function cellError(column: string, row: number, problem: string): TwosidedError {
  return new TwosidedError("invalid-data", `Column "${column}", row ${row + 1}: ${problem}.`);
}

/** Whether a cell is null, undefined, empty text or NaN. */
export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || value === "" || Number.isNaN(value);
}

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const FORMATTED = /^([+-]?[\d.,'\s]+|true|false)$/i;

/** Undefined if the value is not a number. */
function toNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (isMissing(value)) return NaN;
  if (typeof value === "boolean" || typeof value === "bigint") return Number(value);
  if (typeof value === "string" && DECIMAL.test(value.trim())) return Number(value);
  return undefined;
}

/** One stray word leaves a file's whole column as text, so it is blamed before a cell like "1,5". */
function notANumber(column: Column, name: string, firstBad: number): TwosidedError {
  const stray = Array.from(column).findIndex(
    (value) => toNumber(value) === undefined && !FORMATTED.test(String(value)),
  );
  const row = stray < 0 ? firstBad : stray;
  return cellError(name, row, `"${String(column[row])}" is not a number`);
}

export interface NumberRules {
  /** Let NaN stand for a missing value. */
  allowMissing?: boolean;
  allowInfinite?: boolean;
}

/** A column as doubles. A Float64Array is returned as it is, so do not write to the result. */
export function numberColumn(table: Table, name: string, rules: NumberRules = {}): Float64Array {
  const column = requireColumn(table, name);
  const values = column instanceof Float64Array ? column : new Float64Array(column.length);
  if (values !== column) {
    for (let row = 0; row < column.length; row++) {
      const value = toNumber(column[row]);
      if (value === undefined) throw notANumber(column, name, row);
      values[row] = value;
    }
  }
  if (rules.allowMissing && rules.allowInfinite) return values;
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) continue;
    if (Number.isNaN(values[row])) {
      if (!rules.allowMissing) throw cellError(name, row, "the value is missing");
    } else if (!rules.allowInfinite) throw cellError(name, row, `${values[row]} is not finite`);
  }
  return values;
}

/** A column of 0 and 1, or of booleans. */
export function flagColumn(table: Table, name: string): Uint8Array {
  const values = numberColumn(table, name);
  const row = values.findIndex((value) => value !== 0 && value !== 1);
  if (row >= 0) throw cellError(name, row, `${values[row]} is neither 0 nor 1`);
  return new Uint8Array(values);
}
