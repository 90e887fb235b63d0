import { TwosidedError } from "@twosided/core-math";

/** The whole Expedia file has 10 million rows and 535 million cells. Trivago's has 160 million cells of text. */
const LIMITS = { rows: 1e8, columns: 100_000, cells: 2e9, "cells of text": 3e8 };
export const MAX_LINE_LENGTH = 4e6;
export const MAX_DIGITS = 10_000;
/** For the formats that are held whole. */
export const MAX_BYTES = 4e9;
/** Unzipped. A sheet is parsed from one string. */
export const MAX_WORKBOOK_BYTES = 5e8;
/** An array is parsed whole, into objects that take about ten times its bytes. */
export const MAX_JSON_ARRAY_BYTES = 1e8;
export const MAX_ARCHIVE_DEPTH = 3;
/** Excel can leave a whole sheet's 1,048,576 rows empty below a table. */
const SPARE_EMPTY_LINES = 1_100_000;

export function checkLimit(size: number, what: string, limit: number): void {
  if (size > limit)
    throw new TwosidedError(
      "too-large",
      `The file has ${size} ${what} or more; the limit is ${limit}.`,
    );
}

export function checkSize(rows: number, columns: number, textColumns = 0): void {
  checkLimit(rows, "rows", LIMITS.rows);
  checkLimit(columns, "columns", LIMITS.columns);
  checkLimit(rows * columns, "cells", LIMITS.cells);
  checkLimit(rows * textColumns, "cells of text", LIMITS["cells of text"]);
}

export function checkEmptyLines(lines: number, rows: number): void {
  checkLimit(lines - rows, "empty lines", SPARE_EMPTY_LINES + 2 * rows);
}
