import type { Table } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { featureColumn } from "../data/columns";
import { sortedNumbers } from "../data/sort";

/** A feature's linear part. Its value is held within bounds, and a missing one is set to `fill`. */
export interface LinearTerm {
  term: string;
  /** Stands for whether the feature is missing, not for its value. */
  marksMissing: boolean;
  weight: number;
  /** The weight from which the trees were boosted. */
  startWeight: number;
  lowest: number;
  highest: number;
  fill: number;
}

/** This share of a feature's values at each end is held at the bound, so that errors cannot lead. */
const TAIL = 0.001;

/** @param isPrice leaves the term without bounds, as a seller must never be able to raise its price for free */
export function linearTerms(table: Table, term: string, isPrice: boolean): LinearTerm[] {
  const column = featureColumn(table, term);
  const finite = new Float64Array(column.length);
  let count = 0;
  let hasMissing = false;
  for (let row = 0; row < column.length; row++) {
    if (Number.isFinite(column[row])) finite[count++] = column[row];
    else hasMissing ||= Number.isNaN(column[row]);
  }
  const sorted = sortedNumbers(finite.subarray(0, count));
  const [low, fill, high] = [TAIL, 0.5, 1 - TAIL].map(
    (share) => sorted[Math.round(share * (count - 1))] ?? 0,
  );
  const [lowest, highest] = isPrice ? [-Number.MAX_VALUE, Number.MAX_VALUE] : [low, high];
  const slope = { term, marksMissing: false, weight: 0, startWeight: 0, lowest, highest, fill };
  return hasMissing ? [slope, { ...slope, marksMissing: true, fill: 0 }] : [slope];
}

export function termValues(
  table: Table,
  { term, marksMissing, lowest, highest, fill }: LinearTerm,
): Float64Array {
  const values = new Float64Array(featureColumn(table, term));
  if (marksMissing) return values.map((value) => Number(Number.isNaN(value)));
  for (let row = 0; row < values.length; row++) {
    values[row] = Number.isNaN(values[row]) ? fill : clamp(values[row], lowest, highest);
  }
  return values;
}
