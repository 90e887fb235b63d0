// Most blocks of most files are plain: every line is a whole row, and no quoted cell holds a quote or
// a line break. Finding where their cells stand is several times faster than having Papa make a
// string of each. Any other block, and so every error, is left to records.ts.
import Papa from "papaparse";
import { isVisible, UNKNOWN, type Grid } from "../cells/cells";
import { reusedBuffer } from "../reused";
import { withPlainQuoting } from "./quotes";

const LINE_FEED = 10;
const QUOTE = 34;

const lendCodes = reusedBuffer();
const lendBounds = reusedBuffer();

function codesOf(text: string): Uint8Array {
  const codes = new Uint8Array(lendCodes(text.length), 0, text.length);
  const encoder = new TextEncoder();
  if (encoder.encodeInto(text, codes).read < text.length)
    encoder.encodeInto(text.replace(/[\x80-\uffff]/g, String.fromCharCode(UNKNOWN)), codes);
  return codes;
}

function countLines(text: string): number {
  let count = 0;
  for (let at = -1; (at = text.indexOf("\n", at + 1)) >= 0;) count++;
  return count;
}

/**
 * Notes where the cells of the line at `from` start and end, at `place` and every `stride` after it.
 * Returns where the next line starts, or −1 if this one is not plain.
 */
function markLine(
  codes: Uint8Array,
  from: number,
  delimiter: number,
  starts: Int32Array,
  ends: Int32Array,
  place: number,
  stride: number,
): number {
  let at = from;
  for (let cell = place; cell < starts.length; cell += stride) {
    let code = codes[at];
    if (code === QUOTE) {
      starts[cell] = ++at;
      while ((code = codes[at]) !== QUOTE && code !== LINE_FEED) at++;
      if (code === LINE_FEED) return -1;
      ends[cell] = at++;
      code = codes[at];
    } else {
      starts[cell] = at;
      while (code !== delimiter && code !== LINE_FEED) code = codes[++at];
      ends[cell] = at;
    }
    if (code !== (cell + stride < starts.length ? delimiter : LINE_FEED)) return -1;
    at++;
  }
  return at;
}

function hasBlankRow(grid: Grid, width: number): boolean {
  const first = grid.column(0);
  for (let row = 0; row < grid.rows; row++) {
    if (first.starts[row] < first.ends[row] && isVisible(first.codes[first.starts[row]])) continue;
    let cell = 0;
    while (cell < width && grid.column(cell).textAt(row).trim() === "") cell++;
    if (cell === width) return true;
  }
  return false;
}

/** The cells of text that does not end the file, if its lines are all plain rows of `width` cells. They are valid until the next call. */
export function plainGrid(written: string, delimiter: string, width: number): Grid | undefined {
  const code = delimiter.charCodeAt(0);
  if (!written.endsWith("\n") || code >= UNKNOWN || Papa.BAD_DELIMITERS.includes(delimiter))
    return undefined;
  const text = written.includes('"') ? withPlainQuoting(written, delimiter, false) : written;
  const rows = countLines(text);
  const size = rows * width;
  if (size > text.length) return undefined;
  const codes = codesOf(text);
  const bounds = lendBounds(8 * size);
  const allStarts = new Int32Array(bounds, 0, size);
  const allEnds = new Int32Array(bounds, 4 * size, size);
  for (let row = 0, at = 0; row < rows; row++) {
    at = markLine(codes, at, code, allStarts, allEnds, row, rows);
    if (at < 0) return undefined;
  }
  const grid: Grid = {
    rows,
    column(cell) {
      const starts = allStarts.subarray(cell * rows, (cell + 1) * rows);
      const ends = allEnds.subarray(cell * rows, (cell + 1) * rows);
      return { codes, starts, ends, textAt: (row) => text.slice(starts[row], ends[row]) };
    },
  };
  return hasBlankRow(grid, width) ? undefined : grid;
}
