import { numberColumn, TwosidedError, type NumberRules, type Table } from "@twosided/core-math";
import { requireColumn } from "@twosided/core-math/internal";

export type FeatureColumn = Float64Array | Float32Array;

/** A feature's values, with NaN for missing. Columns of floats are not copied. */
export function featureColumn(table: Table, name: string): FeatureColumn {
  const column = requireColumn(table, name);
  if (column instanceof Float32Array) return column;
  if (ArrayBuffer.isView(column) && typeof column[0] === "number" && column.length > 0) {
    if (column instanceof Float64Array) return column;
    const isNarrow = (column as unknown as Uint8Array).BYTES_PER_ELEMENT <= 2;
    return new (isNarrow ? Float32Array : Float64Array)(column as ArrayLike<number>);
  }
  return numberColumn(table, name, { allowMissing: true, allowInfinite: true });
}

/** A caller's scores, one for each of `rowCount` rows. */
export function scoreColumn(
  scores: ArrayLike<number>,
  rowCount: number,
  rules?: NumberRules,
): Float64Array {
  if (scores?.length === rowCount) return numberColumn({ scores }, "scores", rules);
  throw new TwosidedError(
    "invalid-data",
    `There are ${rowCount} rows, but ${scores?.length ?? "no"} scores.`,
  );
}
