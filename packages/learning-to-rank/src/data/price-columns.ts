import { sharedArray, type Groups } from "@twosided/core-math";
import { chooseBins } from "./bins";
import type { FeatureColumn } from "./columns";

/** A feature that enters the score linearly. */
export interface PriceColumn {
  /** Its place in the caller's list of features. */
  input: number;
  centre: number;
  spread: number;
  /** (value − centre) / spread, and 0 if missing. */
  values: Float32Array;
}

/** Standard deviations between the 1st and 99th percentiles of a normal distribution. */
const NORMAL_SPAN = 4.65;

/** Standardises by percentiles, which outliers and the order of the rows leave alone. */
export function standardisePrice(
  column: FeatureColumn,
  input: number,
  sample: Pick<Groups, "start" | "rows">,
): PriceColumn & { support: [number, number] } {
  const { edges, support } = chooseBins(column, sample, 2);
  const centre = edges[0] ?? support[0];
  const spread = (support[1] - support[0]) / NORMAL_SPAN || 1;
  const values = sharedArray(Float32Array, column.length);
  for (let row = 0; row < column.length; row++) values[row] = (column[row] - centre) / spread || 0;
  return { input, centre, spread, values, support };
}
