import { TwosidedError } from "@twosided/core-math";
import { isMissingNumber } from "../cells/numerals";

/** The inside of a quoted cell that holds none of these characters. */
function inside(excluded = ""): string {
  return `[^"${excluded}]*(?:""[^"${excluded}]*)*`;
}

/** A quote that opens a cell of a TSV file, and does not close it before any tab or line break. */
const UNUSUAL_QUOTE = new RegExp(`"(?<=(?:^|[\\t\\n])")(?!${inside("\\t\\n")}"(?:[\\t\\n]|$))`);

/**
 * Many programs write a TSV file with no quoting, so a title may start with a quote of its own. A
 * cell counts as quoted only if it is well formed, and does not reach across both rows and columns.
 */
function escapeLiteralQuotes(text: string, isLast: boolean): string {
  if (!UNUSUAL_QUOTE.test(text)) return text;
  const quoted = `(?:${inside("\\t")}|${inside("\\n")})"(?= *(?:[\\t\\n]|$))`;
  const goesOn = isLast ? "" : `|${inside("\\t")}$`;
  const cell = new RegExp(`"(?<=(?:^|[\\t\\n])")(?:(${quoted}${goesOn})|[^\\t\\n]*)`, "g");
  return text.replace(cell, (whole, isQuoted) =>
    isQuoted === undefined ? `"${whole.replaceAll('"', '""')}"` : whole,
  );
}

/** Papa takes a quote for text unless it is the first character of its cell. */
function dropSpacesBeforeQuotes(text: string, delimiter: string): string {
  // The first search is far quicker, as delimiters are everywhere.
  if (!text.includes(' "') || !text.includes(`${delimiter} "`)) return text;
  const code = delimiter.charCodeAt(0).toString(16).padStart(4, "0");
  const cell = new RegExp(`(?<=^|[\\u${code}\\n]) *("${inside()}(?:"|$))`, "g");
  return text.replace(cell, "$1");
}

/** The same cells, quoted as RFC 4180 has it. */
export function withPlainQuoting(text: string, delimiter: string, isLast: boolean): string {
  return delimiter === "\t"
    ? escapeLiteralQuotes(text, isLast)
    : dropSpacesBeforeQuotes(text, delimiter);
}

const NUMERAL = /^[+-]?\d[\d.,]*(e[+-]?\d+)?$/i;

/** Whether the record's lines would be rows like the others, if its quotes were text. */
function hidesRows(record: string[], delimiter: string): boolean {
  const lines = record
    .map((cell) => (cell.includes("\n") ? cell : cell.replaceAll(delimiter, "")))
    .join(delimiter)
    .split("\n")
    .map((line) => line.split(delimiter))
    .filter((cells) => cells.some((cell) => cell.trim() !== ""));
  const isWhole = (cells: string[]): boolean => cells.length === record.length;
  const rows = lines.filter(isWhole);
  if (rows.length < 2 || !isWhole(lines[0]) || !isWhole(lines[lines.length - 1])) return false;
  // An address of two lines can have the right number of commas by chance, but not the numbers.
  const isNumeral = (cell: string): boolean => NUMERAL.test(cell.trim());
  const numeric = [...record.keys()].filter((cell) => isNumeral(record[cell]));
  const repeats = (cell: number): boolean =>
    2 * rows.filter((row) => isNumeral(row[cell])).length > lines.length;
  const hasNoWord = (cell: number): boolean =>
    rows.every((row) => isNumeral(row[cell]) || isMissingNumber(row[cell].trim()));
  const isBeyondChance = record.length > 2 || (numeric.length === 0 && rows.length > 2);
  return numeric.some(repeats) || (isBeyondChance && numeric.every(hasNoWord));
}

/** Two stray quotes make one well-formed cell of all the rows between them. */
export function refuseHiddenRows(
  records: string[][],
  delimiter: string,
  linesBefore: number,
): void {
  const index = records.findIndex(
    (record) =>
      record.some((cell) => cell.includes("\n") && cell.includes(delimiter)) &&
      hidesRows(record, delimiter),
  );
  if (index < 0) return;
  throw new TwosidedError(
    "invalid-data",
    `Line ${linesBefore + index + 1} has a stray quote: the cell that it opens would hold the rows below it. Write a quote inside a cell as "", with the cell in quotes.`,
  );
}
