import { TwosidedError, type Groups, type Table } from "@twosided/core-math";
import { cellError, dot } from "@twosided/core-math/internal";
import { fitPropensities, propensitiesOf } from "../propensities/fit";
import type { Propensities } from "../propensities/option";
import { slotColumn } from "../propensities/slots";

/** What error in the propensities does to a statistic: by query, or as a variance that comes from another log. */
interface PropensityError {
  byQuery?: Float64Array;
  variance?: number;
}

export interface Exposure {
  /** By row: the chance that it was seen, up to a common factor. */
  chances: Float64Array;
  /** @param slopes by row: the statistic's slope in the log of that row's chance */
  errorOf(slopes: Float64Array): PropensityError;
}

interface Settings {
  query: string;
  label: string;
  slot?: string;
  propensities?: Propensities;
}

function chancesOf(shownIn: Float64Array, bySlot: (number | null)[], name: string): Float64Array {
  return shownIn.map((slot, row) => {
    const chance = bySlot[slot - 1];
    if (chance) return chance;
    const problem =
      slot > bySlot.length
        ? `"propensities" is for slots 1 to ${bySlot.length}, and this is ${slot}`
        : `slot ${slot} has no propensity`;
    throw cellError(name, row, problem);
  });
}

export function readExposure(table: Table, queries: Groups, settings: Settings): Exposure {
  const { query, label, slot, propensities: given = {} } = settings;
  if (slot === undefined)
    throw new TwosidedError("invalid-option", `Option "propensities" needs "slot" too.`);
  const shownIn = slotColumn(table, slot);
  /** Sums the rows' slopes for each estimate. A pool of slots goes by its first. */
  const byEstimate = (slopes: Float64Array, firstSlots: number[]): Float64Array => {
    const bySlot = new Map<number, number>();
    shownIn.forEach((own, row) => bySlot.set(own, (bySlot.get(own) ?? 0) + slopes[row]));
    const sums = new Float64Array(firstSlots.length);
    for (const [own, sum] of bySlot) sums[firstSlots.findLastIndex((first) => first <= own)] += sum;
    return sums;
  };
  if (Array.isArray(given))
    return { chances: chancesOf(shownIn, given, slot), errorOf: () => ({}) };
  if ("logCovariance" in given) {
    const firstSlots = given.slots.map((row) => row.slot);
    return {
      chances: chancesOf(shownIn, given.propensities, slot),
      errorOf(slopes) {
        const sums = byEstimate(slopes, firstSlots);
        const pulls = given.logCovariance.map((row) => dot(row, sums));
        return { variance: Math.max(0, dot(sums, pulls)) };
      },
    };
  }
  const fit = fitPropensities(table, queries, { ...given, query, label, slot });
  return {
    chances: chancesOf(shownIn, propensitiesOf(fit), slot),
    errorOf: (slopes) => ({ byQuery: fit.errors(byEstimate(slopes, fit.slots)) }),
  };
}
