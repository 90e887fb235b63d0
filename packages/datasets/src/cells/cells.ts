/**
 * A block's cells of one column. Each is a stretch of character codes, so that a numeral can be read
 * where it stands, without a string of its own.
 */
export interface Cells {
  codes: Uint8Array;
  /** By row. */
  starts: Int32Array;
  ends: Int32Array;
  textAt(row: number): string;
}

/** Rows of cells, taken a column at a time. A column may be valid only until the next is asked for. */
export interface Grid {
  rows: number;
  column(cell: number): Cells;
}

/** The code for what only the cell's text can tell: a character beyond ASCII, or a whole long cell. */
export const UNKNOWN = 127;
/** Enough for a double's shortest spelling, with its sign, mark and leading zeros. */
export const LONGEST_CODED = 25;

/** Whether a code is surely no space. */
export function isVisible(code: number): boolean {
  return code > 32 && code < UNKNOWN;
}

/** Writes a cell's codes from `at`, and returns where they end. */
export function writeCodes(text: string, codes: Uint8Array, at: number): number {
  if (text.length > LONGEST_CODED) {
    codes[at] = UNKNOWN;
    return at + 1;
  }
  for (let i = 0; i < text.length; i++) codes[at + i] = Math.min(text.charCodeAt(i), UNKNOWN);
  return at + text.length;
}

/** Whether the codes alone show that a cell is the same as the one in the row before. */
export function repeatsAbove({ codes, starts, ends }: Cells, row: number): boolean {
  const shift = starts[row] - starts[row - 1];
  if (ends[row] - ends[row - 1] !== shift) return false;
  for (let at = starts[row], end = ends[row]; at < end; at++)
    if (codes[at] !== codes[at - shift] || codes[at] === UNKNOWN) return false;
  return true;
}

export function gridOfRecords(records: string[][]): Grid {
  const rows = records.length;
  const codes = new Uint8Array(rows * LONGEST_CODED);
  const bounds = new Int32Array(rows + 1);
  const starts = bounds.subarray(0, rows);
  const ends = bounds.subarray(1);
  return {
    rows,
    column(cell) {
      for (let row = 0; row < rows; row++)
        ends[row] = writeCodes(records[row][cell], codes, starts[row]);
      return { codes, starts, ends, textAt: (row) => records[row][cell] };
    },
  };
}
