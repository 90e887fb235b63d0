import { numberColumn, rowCount, TwosidedError, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import type { Range } from "../model";

export const INTERCEPT = "intercept";

/** A column whose every value is within the range. A value may be private, so none is quoted. */
export function boundedColumn(table: Table, name: string, [lower, upper]: Range): Float64Array {
  const values = numberColumn(table, name);
  const row = values.findIndex((value) => value < lower || value > upper);
  if (row >= 0) throw cellError(name, row, `the value is outside [${lower}, ${upper}]`);
  if (rowCount(table) === 0) throw new TwosidedError("invalid-data", "The data have no rows.");
  return values;
}
