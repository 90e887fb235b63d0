import type { FeatureColumn } from "./columns";

export interface DistinctRows {
  /** The first of each set of like rows. */
  rows: Int32Array;
  /** For every row, the place in `rows` of its like. */
  placeOf: Int32Array;
}

function mixInto(hashes: Int32Array, column: FeatureColumn): void {
  const words = new Int32Array(new Float64Array(column).buffer);
  for (let row = 0; row < hashes.length; row++) {
    const low = Math.imul(hashes[row] ^ words[2 * row], 0x85ebca6b);
    const mixed = Math.imul(low ^ (low >>> 13) ^ words[2 * row + 1], 0x9e3779b1);
    hashes[row] = mixed ^ (mixed >>> 15);
  }
}

function areAlike(columns: FeatureColumn[], a: number, b: number): boolean {
  for (const column of columns) if (!Object.is(column[a], column[b])) return false;
  return true;
}

/** Finds the rows that hold the same values in every column. */
export function distinctRows(columns: FeatureColumn[]): DistinctRows {
  const hashes = new Int32Array(columns[0].length);
  for (const column of columns) mixInto(hashes, column);
  const mask = 2 ** (33 - Math.clz32(hashes.length)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const rows = new Int32Array(hashes.length);
  const placeOf = new Int32Array(hashes.length);
  let count = 0;
  for (let row = 0; row < hashes.length; row++) {
    let slot = hashes[row] & mask;
    for (; table[slot] >= 0; slot = (slot + 1) & mask) {
      const other = rows[table[slot]];
      if (hashes[other] === hashes[row] && areAlike(columns, other, row)) break;
    }
    if (table[slot] < 0) rows[(table[slot] = count++)] = row;
    placeOf[row] = table[slot];
  }
  return { rows: rows.slice(0, count), placeOf };
}
