import { numberColumn, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";

const MAX_SLOT = 10_000;

/** A column of the slots in which rows were shown, counted from 1. */
export function slotColumn(table: Table, name: string): Float64Array {
  const slots = numberColumn(table, name);
  const row = slots.findIndex((slot) => !Number.isInteger(slot) || slot < 1 || slot > MAX_SLOT);
  if (row < 0) return slots;
  throw cellError(
    name,
    row,
    `a slot is a whole number from 1 to ${MAX_SLOT}, and this is ${slots[row]}`,
  );
}
