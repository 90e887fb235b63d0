import { isTwosidedError, numberColumn, type Column } from "@twosided/core-math";

/** Undefined if the data are not what `read` takes. */
export function unlessRefused<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (isTwosidedError(error)) return undefined;
    throw error;
  }
}

/** Undefined unless the cells are numbers, or flags in any spelling. */
export function numbersIn(cells: Column): Float64Array | undefined {
  return unlessRefused(() => numberColumn({ cells }, "cells", { allowMissing: true }));
}
