import { sharedArray } from "@twosided/core-math";
import type { Sample } from "./kernel";

/** So many units are probed for twins before all of them are searched. */
const PROBED_UNITS = 100;

/**
 * For each unit, the first that saw the same lists and did the same things; −1 if no other did.
 * Designs with a few brands repeat themselves, and each distinct likelihood is then found once.
 */
export function findTwins({ listing, actions, conditions, units }: Sample): Int32Array {
  const { start, slot, price, feeSurprise, utility, surprise, cost, priceShifters } = listing;
  const columns = [slot, price, feeSurprise, ...utility, ...surprise, ...cost];
  const twins = sharedArray(Int32Array, units.length - 1).fill(-1);
  const firsts = new Map<string, number>();
  for (let unit = 0; unit < twins.length; unit++) {
    if (unit === PROBED_UNITS && firsts.size > 0.8 * PROBED_UNITS) break;
    let key = "";
    for (let search = units[unit]; search < units[unit + 1]; search++) {
      const from = start[search];
      const clicks = actions.clicks.subarray(
        actions.clickStart[search],
        actions.clickStart[search + 1],
      );
      const facts = [
        conditions[search],
        Math.max(actions.bought[search] - from, -1),
        clicks.map((row) => row - from),
        ...priceShifters.map((column) => column[search]),
        ...columns.map((column) => column.subarray(from, start[search + 1])),
      ];
      key += `${facts.join(";")}|`;
    }
    const first = firsts.get(key);
    if (first === undefined) firsts.set(key, unit);
    else twins[unit] = twins[first] = first;
  }
  return twins;
}
