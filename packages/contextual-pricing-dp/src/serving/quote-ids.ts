import { hashOf } from "./coins";
import type { CustomerKey } from "./visits";

// A policy resumed from an older save numbers its quotes again. So that a late outcome of a lost
// quote is not learned as someone else's, an id holds a tag of its customer beside its number.
const NUMBERS = 2 ** 36;
const TAG_BITS = 17;

export function quoteId(number: number, customer: CustomerKey | null, salt: number): number {
  if (customer === null) return number;
  return (hashOf(~salt, number, customer) >>> (32 - TAG_BITS)) * NUMBERS + number;
}

/** How many quotes came before the one with this id; NaN for what cannot be an id. */
export function quoteNumber(id: number): number {
  return Number.isSafeInteger(id) && id >= 0 ? id % NUMBERS : NaN;
}

/** A server's ids are its random name and a count. */
export const SERVER_ID = /^([0-9a-z]{21})-(0|[1-9]\d{0,14})$/;

/** For each server, the runs of counts that were seen, as [first, last + 1) in rising order. */
export type SeenRuns = Record<string, [number, number][]>;

/** The place of the first run that ends at or after a count. */
function runFrom(runs: [number, number][], count: number): number {
  let low = 0;
  let high = runs.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (runs[middle][1] < count) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The servers' ids that a learner has been given. It takes memory for each gap, not for each id. */
export class SeenIds {
  constructor(readonly runs: SeenRuns = {}) {}

  has(id: string): boolean {
    const [server, digits] = id.split("-");
    const runs = this.runs[server] ?? [];
    const count = Number(digits);
    const run = runs[runFrom(runs, count + 1)];
    return run !== undefined && run[0] <= count;
  }

  add(id: string): void {
    const [server, digits] = id.split("-");
    const runs = (this.runs[server] ??= []);
    const count = Number(digits);
    const at = runFrom(runs, count);
    const run = runs[at];
    if (run?.[1] === count)
      run[1] = runs[at + 1]?.[0] === count + 1 ? runs.splice(at + 1, 1)[0][1] : count + 1;
    else if (run?.[0] === count + 1) run[0] = count;
    else runs.splice(at, 0, [count, count + 1]);
  }
}
