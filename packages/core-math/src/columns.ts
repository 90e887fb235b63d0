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

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

const FORMATTED = /^([+-]?[\d.,'\s]+|true|false|n\/?a|nan|none|null)$/i;

const FLAG_PAIRS = [
  ["false", "true"],
  ["f", "t"],
  ["no", "yes"],
  ["n", "y"],
];
const FLAGS = new Map(FLAG_PAIRS.flatMap((pair) => pair.map((word, flag) => [word, flag])));

/** 1 or 0 for a word such as TRUE, f, yes or N. */
export function flagOf(word: string): number | undefined {
  return FLAGS.get(word.trim().toLowerCase());
}

/** Undefined if the value is not a number. */
function toNumber(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  if (isMissing(value)) return NaN;
  if (typeof value === "boolean" || typeof value === "bigint") return Number(value);
  if (typeof value === "string" && DECIMAL.test(value.trim())) return Number(value);
  return undefined;
}

/** Undefined unless the column holds only flags, in one pair of words: F and N are two categories. */
function wordsAsFlags(column: Column): Float64Array | undefined {
  const flags = new Map<unknown, number>([["NA", NaN]]);
  let pairs = FLAG_PAIRS;
  const values = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) {
    const cell = column[row];
    if (!flags.has(cell)) {
      const number = toNumber(cell);
      const word = String(cell).trim().toLowerCase();
      if (number === undefined) pairs = pairs.filter((pair) => pair.includes(word));
      if (pairs.length === 0 || (number && number !== 1)) return undefined;
      flags.set(cell, number ?? pairs[0].indexOf(word));
    }
    values[row] = flags.get(cell) as number;
  }
  return pairs === FLAG_PAIRS ? undefined : values;
}

/** A cell in quotes, cut to a length that suits a message. */
export function quoteCell(cell: unknown): string {
  const text = String(cell);
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

/** One stray word leaves a file's whole column as text, so it is blamed before a cell like "1,5". */
function notANumber(column: Column, name: string, firstBad: number): TwosidedError {
  const isFlag = (value: unknown): boolean => flagOf(String(value)) !== undefined;
  const stray = Array.from(column).findIndex(
    (value) => toNumber(value) === undefined && !FORMATTED.test(String(value)) && !isFlag(value),
  );
  const row = stray < 0 ? firstBad : stray;
  return cellError(name, row, `${quoteCell(column[row])} is not a number`);
}

function toDoubles(column: Column, name: string): Float64Array {
  const values = new Float64Array(column.length);
  for (let row = 0; row < column.length; row++) {
    const value = toNumber(column[row]);
    if (value === undefined) {
      const flags = wordsAsFlags(column);
      if (flags) return flags;
      throw notANumber(column, name, row);
    }
    values[row] = value;
  }
  return values;
}

export interface NumberRules {
  /** Let NaN stand for a missing value. */
  allowMissing?: boolean;
  allowInfinite?: boolean;
}

/** A column as doubles. A Float64Array is returned as it is, so do not write to the result. */
export function numberColumn(table: Table, name: string, rules: NumberRules = {}): Float64Array {
  const column = requireColumn(table, name);
  const values = column instanceof Float64Array ? column : toDoubles(column, name);
  if (rules.allowMissing && rules.allowInfinite) return values;
  for (let row = 0; row < values.length; row++) {
    if (Number.isFinite(values[row])) continue;
    if (Number.isNaN(values[row])) {
      if (!rules.allowMissing) throw cellError(name, row, "the value is missing");
    } else if (!rules.allowInfinite) throw cellError(name, row, `${values[row]} is not finite`);
  }
  return values;
}

/** A column of 0 and 1, of booleans, or of words such as t and f, Y and N, or yes and no. */
export function flagColumn(table: Table, name: string): Uint8Array {
  const values = numberColumn(table, name);
  const row = values.findIndex((value) => value !== 0 && value !== 1);
  if (row >= 0) throw cellError(name, row, `${values[row]} is neither 0 nor 1`);
  return new Uint8Array(values);
}
