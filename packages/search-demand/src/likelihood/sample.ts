import { sharedArray, sharedCopy, TwosidedError, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Actions } from "../design/actions";
import type { Design } from "../design/design";
import { buildListing } from "../design/listing";
import { flagBySearch, runsOf, type Searches } from "../design/searches";
import type { Sample } from "./kernel";
import { ANYTHING, CLICK, CLICK_ONLY, PURCHASE } from "./unit";

/**
 * How searches came to be in a log. `complete`: whatever happened in them. `clicks`: only if they had
 * a click. `clicks-and-bookings`: likewise, and those in default order at a rate that depends on
 * whether they ended in a booking.
 */
export const samplingSchema = z.enum(["complete", "clicks", "clicks-and-bookings"]);
export type Sampling = z.output<typeof samplingSchema>;

function firstClickless({ clickStart }: Actions): number {
  return clickStart.findIndex((start, search) => start === clickStart[search + 1]);
}

export function alwaysClicks({ outsideOption, freeFirstClick }: Design): boolean {
  return freeFirstClick || !outsideOption;
}

export function chooseSampling(
  table: Table,
  searches: Searches,
  design: Design,
  actions: Actions,
): Sampling {
  if (alwaysClicks(design) || firstClickless(actions) >= 0) return "complete";
  const isRandom = flagBySearch(table, searches, design.randomOrder);
  const isWeighted = actions.weight.some((weight) => weight !== actions.weight[0]);
  return isRandom.includes(0) && isRandom.includes(1) && !isWeighted
    ? "clicks-and-bookings"
    : "clicks";
}

/** What each search is conditioned on. `bought` is read only if bookings decide that. */
export function conditionsOf(
  table: Table,
  searches: Searches,
  design: Design,
  sampling: Sampling,
  bought: () => Int32Array,
): Uint8Array {
  const conditions = sharedArray(Uint8Array, searches.ids.length);
  if (sampling !== "complete" && alwaysClicks(design)) {
    const problem = "With a free first click, or no outside option, every search has a click";
    throw new TwosidedError("invalid-option", `${problem}, so "sampling" must be "complete".`);
  }
  if (sampling !== "clicks-and-bookings") {
    return conditions.fill(sampling === "clicks" ? CLICK : ANYTHING);
  }
  const isRandom = flagBySearch(table, searches, design.randomOrder);
  const rows = bought();
  isRandom.forEach(
    (flag, s) => (conditions[s] = flag ? CLICK : rows[s] < 0 ? CLICK_ONLY : PURCHASE),
  );
  return conditions;
}

export interface SampleParts {
  table: Table;
  searches: Searches;
  design: Design;
  actions: Actions;
  sampling: Sampling;
  cluster?: string;
}

export function buildSample(parts: SampleParts): Sample {
  const { table, searches, design, actions, sampling, cluster } = parts;
  const refuse = (column: string, search: number, problem: string): TwosidedError =>
    cellError(
      column,
      searches.rows[searches.start[search]],
      `search ${searches.ids[search]} ${problem}`,
    );
  const clickless = firstClickless(actions);
  if (sampling !== "complete" && clickless >= 0) {
    throw refuse(design.search, clickless, `has no click, but "sampling" is "${sampling}"`);
  }
  if (design.freeFirstClick && clickless >= 0) {
    throw refuse(design.search, clickless, "has no click, but the model's first click is free");
  }
  if (!design.outsideOption && actions.bought.includes(-1)) {
    const problem = "has no purchase, but the model has no outside option";
    throw refuse(design.search, actions.bought.indexOf(-1), problem);
  }
  if (design.discovery && actions.isOrdered) {
    throw new TwosidedError("invalid-option", 'A model with "discovery" takes no "clickOrder".');
  }
  const units = runsOf(table, searches, design.consumer);
  if (design.consumer && new Set(Array.from(table[design.consumer])).size < units.length - 1) {
    throw new TwosidedError("invalid-data", `A consumer's searches span clusters of "${cluster}".`);
  }
  for (let unit = 0; unit + 1 < units.length; unit++) {
    for (let search = units[unit] + 1; search < units[unit + 1]; search++) {
      if (actions.weight[search] === actions.weight[search - 1]) continue;
      throw refuse(design.search, search, "differs in weight from its consumer's other searches");
    }
  }
  const edges = new Set(cluster ? runsOf(table, searches, cluster) : units);
  return {
    design,
    listing: buildListing(table, searches, design),
    actions,
    conditions: conditionsOf(table, searches, design, sampling, () => actions.bought),
    units,
    clusters: sharedCopy(
      Int32Array,
      [...units.keys()].filter((unit) => edges.has(units[unit])),
    ),
  };
}
