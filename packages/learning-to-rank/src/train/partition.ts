import { CODES } from "../data/bundles";
import { MOVE, ORDER, rangeIndex, type Workspace } from "./workspace";

/**
 * Notes each row as row · 2 + whether it goes left, and counts those that do. No row is moved yet, so
 * that the waits for memory overlap.
 */
function lookUp(
  rows: Int32Array,
  codes: Uint8Array,
  goesLeft: Uint8Array,
  from: number,
  size: number,
  notes: Int32Array,
): number {
  let leftCount = 0;
  for (let i = 0; i < size; i++) {
    const row = rows[(from + i) | 0];
    const isLeft = goesLeft[codes[row]];
    notes[i] = (row << 1) | isLeft;
    leftCount = (leftCount + isLeft) | 0;
  }
  return leftCount;
}

/** Writes each row to its side. Nothing branches on the data. */
function deal(
  notes: Int32Array,
  size: number,
  rows: Int32Array,
  from: number,
  middle: number,
): void {
  let left = from | 0;
  let right = middle | 0;
  for (let i = 0; i < size; i++) {
    const isLeft = notes[i] & 1;
    rows[left ^ ((left ^ right) & (isLeft - 1))] = notes[i] >> 1;
    left = (left + isLeft) | 0;
    right = (right + (isLeft ^ 1)) | 0;
  }
}

/** Makes the step that divides a part's rows of the parent between its children, in their order. */
export function partitionStep(work: Workspace): (part: number) => void {
  const { orders, ranges, rows } = work;
  let notes = new Int32Array(0);
  return (part) => {
    const child = orders[ORDER.child];
    const left = rangeIndex(work, part, orders[ORDER.parent]);
    const right = rangeIndex(work, part, child);
    const from = ranges[left];
    const size = ranges[left + 1] - ranges[left];
    if (size > notes.length) notes = new Int32Array(size + (size >> 3));
    const codes = work.data.columns[work.moves[child * MOVE.size + MOVE.column]];
    const goesLeft = work.goesLeft.subarray(child * CODES, (child + 1) * CODES);
    const middle = from + lookUp(rows, codes, goesLeft, from, size, notes);
    deal(notes, size, rows, from, middle);
    ranges[right + 1] = from + size;
    ranges[left + 1] = ranges[right] = middle;
  };
}
