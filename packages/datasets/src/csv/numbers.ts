import { cellError } from "@twosided/core-math/internal";
import type { Layout } from "./parse-block";

export type DecimalMark = "." | ",";
/** How a column is read. "either" is for numbers in a file that has not yet shown its mark. */
export type Mark = DecimalMark | "either" | "text";

const MISSING = new Set([
  "",
  "NULL",
  "null",
  "Null",
  "NA",
  "N/A",
  "n/a",
  "#N/A",
  "NaN",
  "nan",
  "None",
  "<NA>",
  "\\N",
]);
const WORDS = new Map([
  ["true", 1],
  ["false", 0],
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["infinity", Infinity],
  ["-infinity", -Infinity],
]);

export function spellsMissing(cell: string): boolean {
  return MISSING.has(cell);
}

// A leading zero marks an id, such as 007, and so is left to be text.
const NUMBER: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?(?=\.?\d)(0|[1-9]\d*|[1-9]\d{0,2}([,'\s]\d{3})+)?(\.\d*)?(e[+-]?\d+)?$/i,
  ",": /^[+-]?(?=,?\d)(0|[1-9]\d*|[1-9]\d{0,2}([.'\s]\d{3})+)?(,\d+)?(e[+-]?\d+)?$/i,
};
const GROUPING: Record<DecimalMark, RegExp> = { ".": /[,'\s]/g, ",": /[.'\s]/g };
const ZERO = "0".charCodeAt(0);
const INTEGER = /^-?(0|[1-9]\d{0,14})$/;
const PLAIN = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;

/** The number that a cell spells: NaN if it is missing, and undefined if it is text. */
export function parseNumber(cell: string, mark: DecimalMark): number | undefined {
  // Most cells of a click log are one digit, or missing.
  const digit = cell.length === 1 ? cell.charCodeAt(0) - ZERO : -1;
  if (digit >= 0 && digit <= 9) return digit;
  if (cell === "NULL" || cell === "") return NaN;
  if ((mark === "." ? PLAIN : INTEGER).test(cell)) return +cell;
  const text = cell.trim();
  if (spellsMissing(text)) return NaN;
  if (!NUMBER[mark].test(text)) return WORDS.get(text.toLowerCase());
  const value = +text.replace(GROUPING[mark], "").replace(",", ".");
  const isLongId = /^-?\d+([.,]0)?$/.test(text) && !Number.isSafeInteger(value);
  return isLongId ? undefined : value;
}

/** Whether text that is no number is the start of one, or of a word for a flag or a missing value. */
export function startsNumber(text: string): boolean {
  const words = [...MISSING, ...WORDS.keys()].map((word) => word.toLowerCase());
  return (
    words.some((word) => word.startsWith(text.toLowerCase())) ||
    ((parseNumber(`${text}1`, ".") ?? parseNumber(`${text}1`, ",")) !== undefined &&
      !/\d$/.test(text))
  );
}

/** The marks under which all of a column's cells are numbers. */
function possibleMarks(rows: string[][], cell: number): DecimalMark[] {
  return ([".", ","] as const).filter((mark) =>
    rows.every((row) => parseNumber(row[cell], mark) !== undefined),
  );
}

/**
 * Settles the marks that these rows show. A column that reads either way, like one of 1.234 and 12,
 * follows the file's other columns.
 */
export function settleMarks(
  rows: string[][],
  { columns, marks, delimiter }: Layout,
  rowsBefore: number,
): Mark[] {
  const shown = marks.map((mark, i): Mark => {
    const { cell } = columns[i];
    if (mark !== "either" || !rows.some((row) => /[.,]/.test(row[cell]))) return mark;
    const possible = possibleMarks(rows, cell);
    return possible.length === 2 ? mark : (possible[0] ?? "text");
  });
  const proven = new Set(shown.filter((mark) => mark === "." || mark === ","));
  return shown.map((mark, i) => {
    if (mark !== "either") return mark;
    if (proven.size === 1) return [...proven][0];
    const { name, cell } = columns[i];
    const doubt = delimiter === ";" ? /[.,]/ : /,/;
    const row = rows.findIndex((record) => doubt.test(record[cell]));
    if (row < 0) return rows.some((record) => record[cell].includes(".")) ? "." : mark;
    throw cellError(
      name,
      rowsBefore + row,
      `"${rows[row][cell]}" could have a decimal mark or a thousands separator. Set the option decimal to "." or ","`,
    );
  });
}
