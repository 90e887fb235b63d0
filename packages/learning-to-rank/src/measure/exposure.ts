import { numberColumn, TwosidedError, type Groups, type Table } from "@twosided/core-math";
import { cellError, dot } from "@twosided/core-math/internal";
import { fitPropensities, propensitiesOf } from "../propensities/fit";
import { ASSUMPTIONS, type Method } from "../propensities/methods";
import type { Propensities } from "../propensities/option";
import { slotColumn } from "../propensities/slots";

/** What error in the propensities does to a statistic: by query, or as a variance that comes from another log. */
interface PropensityError {
  byQuery?: Float64Array;
  variance?: number;
}

/** How the labels were read. The last comes only from training with `slot` and no propensities. */
export type Labels = "taken as unbiased" | "corrected for position" | "predicted where shown";

/** What a result says of its labels. */
export interface Reading {
  /**
   * How the labels were read.
   * - "taken as unbiased": as they are. Clicks then favour the order in which the rows were shown.
   * - "corrected for position": weighted by their propensities.
   * - "predicted where shown": each slot's term from training was added to the scores. This suits
   * choosing options, but is not the quality of the new order.
   */
  labels: Labels;
  /** If they were corrected: where the propensities came from. */
  propensitiesFrom?: Method | "given";
  /** If they were corrected: what must hold for that to be right. No interval allows for its failing. */
  assumption?: string;
}

export const AS_UNBIASED: Reading = { labels: "taken as unbiased" };

export interface Exposure {
  reading: Reading;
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

export function isCorrected({ slot, propensities }: Settings): boolean {
  return (slot ?? propensities) !== undefined;
}

function correctedBy(source: Method | "given"): Reading {
  return {
    labels: "corrected for position",
    propensitiesFrom: source,
    assumption: ASSUMPTIONS[source],
  };
}

function chancesOf(shownIn: Float64Array, bySlot: (number | null)[], name: string): Float64Array {
  return shownIn.map((slot, row) => {
    const chance = bySlot[slot - 1];
    if (chance) return chance;
    const problem =
      slot > bySlot.length
        ? `"propensities" is for slots 1 to ${bySlot.length}, and this is ${slot}`
        : `slot ${slot} has no propensity above 0. Entry 0 of "propensities" is for slot 1`;
    throw cellError(name, row, problem);
  });
}

/** Two kinds of list would pass for chances by slot, and can reverse a comparison. */
function requireChancesBySlot(list: (number | null)[], shownIn: Float64Array): void {
  if (list.length === shownIn.length && shownIn.every((slot) => slot < list.length)) {
    throw new TwosidedError(
      "invalid-option",
      `Option "propensities" has an entry for each of the ${list.length} rows, but a list is read by slot. Give one entry for each slot, or the name of a column of each row's chance.`,
    );
  }
  const known = list.filter((chance): chance is number => Boolean(chance));
  if (known.every((chance) => chance >= 1) && known[known.length - 1] >= 2 * known[0]) {
    throw new TwosidedError(
      "invalid-option",
      `Option "propensities" rises from ${known[0]} to ${known[known.length - 1]}, as weights would. Give the chance that each slot is seen, which is at most 1, and not its inverse.`,
    );
  }
}

function chanceColumn(table: Table, name: string): Float64Array {
  const chances = numberColumn(table, name);
  const row = chances.findIndex((chance) => chance <= 0 || chance > 1);
  if (row < 0) return chances;
  throw cellError(name, row, `a propensity is above 0 and at most 1, and this is ${chances[row]}`);
}

function exact(chances: Float64Array): Exposure {
  return { reading: correctedBy("given"), chances, errorOf: () => ({}) };
}

export function readExposure(table: Table, queries: Groups, settings: Settings): Exposure {
  const { query, label, slot, propensities: given = {} } = settings;
  if (typeof given === "string") return exact(chanceColumn(table, given));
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
  if (Array.isArray(given)) {
    requireChancesBySlot(given, shownIn);
    return exact(chancesOf(shownIn, given, slot));
  }
  if ("logCovariance" in given) {
    const firstSlots = given.slots.map((row) => row.slot);
    return {
      reading: correctedBy(given.method),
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
    reading: correctedBy(fit.method),
    chances: chancesOf(shownIn, propensitiesOf(fit), slot),
    errorOf: (slopes) => ({ byQuery: fit.errors(byEstimate(slopes, fit.slots)) }),
  };
}
