import { numberColumn, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";

const MAX_SLOT = 10_000;

/** A column of the slots in which rows were shown, counted from 1. */
export function slotColumn(table: Table, name: string): Float64Array {
  const slots = numberColumn(table, name);
  const row = slots.findIndex((slot) => !Number.isInteger(slot) || slot < 1 || slot > MAX_SLOT);
  if (row < 0) return slots;
  const advice = slots[row] === 0 ? ". If slots count from 0, add 1 to each" : "";
  throw cellError(
    name,
    row,
    `a slot is a whole number from 1 to ${MAX_SLOT}, and this is ${slots[row]}${advice}`,
  );
}

/** For slot n + 1, up to the last that was shown: the first slot of its pool, or itself if it is in none. */
export function firstOfPool(shownIn: Float64Array, poolFrom: number[]): number[] {
  const lastSlot = shownIn.reduce((last, slot) => Math.max(last, slot), 0);
  return Array.from(
    { length: lastSlot },
    (_, n) => Math.max(0, ...poolFrom.filter((first) => first <= n + 1)) || n + 1,
  );
}
