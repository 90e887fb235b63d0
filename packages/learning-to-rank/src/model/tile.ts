import type { FeatureColumn } from "../data/columns";
import { goesLeft, passesThreshold, type Branch } from "./tree";

/** Rows pass through the trees this many at a time, so that their values stay in cache. */
export const TILE = 1024;
const rights = new Int32Array(TILE);

/**
 * Moves the rows that go left to the front of the range, and returns where the others start.
 * @param base where in `values` row 0 is
 */
export function splitRows(
  branch: Branch,
  values: FeatureColumn,
  base: number,
  rows: Int32Array,
  from: number,
  to: number,
): number {
  const { threshold, missingLeft, categories } = branch;
  let middle = from;
  let rightCount = 0;
  for (let at = from; at < to; at++) {
    const row = rows[at];
    const value = values[base + row];
    const isLeft = categories
      ? +goesLeft(branch, value)
      : passesThreshold(value, threshold, missingLeft);
    rows[middle] = rights[rightCount] = row;
    middle += isLeft;
    rightCount += 1 - isLeft;
  }
  for (let i = 0; i < rightCount; i++) rows[middle + i] = rights[i];
  return middle;
}
