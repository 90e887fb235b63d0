import { TwosidedError } from "@twosided/core-math";

/** The whole Expedia file has 10 million rows and 535 million cells. Trivago's has 160 million cells of text. */
const LIMITS = { rows: 1e8, columns: 100_000, cells: 2e9, "cells of text": 3e8 };
export const MAX_LINE_LENGTH = 4e6;
/** Parquet and Arrow files are held whole. */
export const MAX_COLUMNAR_BYTES = 4e9;

export function checkSize(rows: number, columns: number, textColumns = 0): void {
  const sizes = { rows, columns, cells: rows * columns, "cells of text": rows * textColumns };
  for (const [what, limit] of Object.entries(LIMITS)) {
    const size = sizes[what as keyof typeof sizes];
    if (size > limit)
      throw new TwosidedError(
        "too-large",
        `The file has ${size} ${what} or more; the limit is ${limit}.`,
      );
  }
}
