import { groupRows, toTable, type Groups, type TableInput } from "@twosided/core-math";
import { longestGroup, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn, type FeatureColumn } from "../data/columns";
import { sortByKey } from "../data/sort";
import { featuresOption } from "../train/options";

const KINDS = ["rank", "zScore", "gapToMax", "gapToMin"] as const;
type Kind = (typeof KINDS)[number];

const schema = z.strictObject({
  query: z.string(),
  features: featuresOption,
  /** All four by default. */
  kinds: z
    .array(z.enum(KINDS))
    .min(1)
    .default([...KINDS]),
});
export type RelativeFeatureOptions = z.input<typeof schema>;

/** Writes one kind for a query's finite values, which `keys` holds in ascending order. */
function writeKind(
  kind: Kind,
  rows: Int32Array,
  keys: Float64Array,
  size: number,
  column: FeatureColumn,
): void {
  const lowest = keys[0];
  const highest = keys[size - 1];
  if (kind === "gapToMax") for (let i = 0; i < size; i++) column[rows[i]] = highest - keys[i];
  else if (kind === "gapToMin") for (let i = 0; i < size; i++) column[rows[i]] = keys[i] - lowest;
  else if (kind === "rank") {
    for (let from = 0, to = 0; from < size; from = to) {
      while (to < size && keys[to] === keys[from]) to++;
      for (let i = from; i < to; i++) column[rows[i]] = (from + to + 1) / 2;
    }
  } else {
    // Sums in sorted order do not depend on the order of the rows.
    let total = 0;
    let squares = 0;
    for (let i = 0; i < size; i++) total += keys[i];
    const centre = total / size;
    for (let i = 0; i < size; i++) squares += (keys[i] - centre) ** 2;
    const spread = Math.sqrt(squares / size);
    for (let i = 0; i < size; i++)
      column[rows[i]] = highest > lowest ? (keys[i] - centre) / spread : 0;
  }
}

function relate(values: FeatureColumn, { start, rows }: Groups, kinds: Kind[]): FeatureColumn[] {
  const columns = kinds.map(() => values.slice().fill(NaN));
  const longest = longestGroup(start);
  const sorted = new Int32Array(longest);
  const keys = new Float64Array(longest);
  for (let query = 0; query + 1 < start.length; query++) {
    let size = 0;
    for (let at = start[query]; at < start[query + 1]; at++) {
      keys[size] = values[(sorted[size] = rows[at])];
      if (Number.isFinite(keys[size])) size++;
    }
    sortByKey(sorted, keys, size);
    for (let k = 0; k < kinds.length && size > 0; k++)
      writeKind(kinds[k], sorted, keys, size, columns[k]);
  }
  return columns;
}

/**
 * New columns, named `<feature>_<kind>`, that compare each row with the others in its query. Rank 1
 * is the smallest value, and ties share their mean rank. Missing and infinite values give NaN.
 */
export function relativeFeatures(
  data: TableInput,
  options: RelativeFeatureOptions,
): Record<string, FeatureColumn> {
  const { query, features, kinds } = parseOptions("relativeFeatures", schema, options);
  const table = toTable(data);
  const groups = groupRows(table, query);
  return Object.fromEntries(
    features.flatMap((name) =>
      relate(featureColumn(table, name), groups, kinds).map((column, k) => [
        `${name}_${kinds[k]}`,
        column,
      ]),
    ),
  );
}
