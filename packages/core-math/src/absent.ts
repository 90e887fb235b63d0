import type { Column } from "./table";

// A registered symbol is the same in every copy of this package that a program loads.
const ABSENT = Symbol.for("twosided.absent");

/**
 * Notes which of a column's zeros stand for entries that a sparse file left out. XGBoost reads those
 * as missing, and a written 0 as 0.
 */
export function markAbsent(column: Float64Array, isAbsent: Uint8Array): Float64Array {
  return Object.defineProperty(column, ABSENT, { value: isAbsent });
}

/** The flags that `markAbsent` gave a column, if any. */
export function absentRows(column: Column): Uint8Array | undefined {
  return (column as { [ABSENT]?: Uint8Array })[ABSENT];
}
