// The transition probability is a_li = n(l, i) / n(l): the share of the moves from item l that went to i.
// Symbols: docs/notation.md#sessions.
import type { Clickout, SessionEvent } from "../log/event-log";
import { CONTEXTS } from "../log/layout";
import { MAX_LIST_LENGTH, UNIT } from "../log/pages";
import { PairTable } from "./pair-table";

/** The fields of an item's row. Sums of logarithms and of chances are in thousandths. */
export const ITEM = {
  clickouts: 0,
  /** Times that a session turned to it, by any action. */
  visits: 1,
  /** Transitions that start from it. */
  departures: 2,
  shown: 3,
  shownFirst: 4,
  clickoutsWhenFirst: 5,
  /** The clickouts that its positions below the first would earn an average item. */
  expected: 6,
  logPositions: 7,
  priced: 8,
  logPrices: 9,
  /** Clickouts by a session that had just been at the same item. */
  repeatClickouts: 10,
};

/** The fields of a category's row: its clickouts, and sums over the items that they chose. */
export const CATEGORY = { clickouts: 0, logPositions: 1, priced: 2, priceRanks: 3 };

export const PLATFORM = CONTEXTS.indexOf("platform");

/** The share of the other known prices that are lower, with ties as halves. NaN if there are none. */
export function priceRank(
  logPrices: Float32Array,
  position: number,
  end = logPrices.length,
): number {
  const own = logPrices[position];
  let lower = 0;
  let compared = 0;
  for (let other = 0; other < end; other++) {
    const gap = own - logPrices[other];
    if (other === position || Number.isNaN(gap)) continue;
    lower += gap > 0 ? 1 : gap === 0 ? 0.5 : 0;
    compared++;
  }
  return lower / compared;
}

const LOG_POSITIONS = Int32Array.from({ length: MAX_LIST_LENGTH }, (_, i) =>
  Math.round(UNIT * Math.log1p(i)),
);

/** Stage one: what all visitors together have done. */
export class Counts {
  readonly tables: Record<"items" | "transitions" | "categories" | "platformItems", PairTable>;

  constructor(parent?: Counts) {
    const inherited = parent?.tables;
    this.tables = {
      items: new PairTable(Object.keys(ITEM).length, inherited?.items),
      transitions: new PairTable(1, inherited?.transitions),
      categories: new PairTable(Object.keys(CATEGORY).length, inherited?.categories),
      platformItems: new PairTable(1, inherited?.platformItems),
    };
  }

  item(item: number): Float64Array {
    return this.tables.items.read(item, 0);
  }

  /** The share of the transitions from one item that went to another; 0 if there were none. */
  transition(from: number, to: number): number {
    const count = this.tables.transitions.get(from, to);
    return count && count / this.item(from)[ITEM.departures];
  }

  /** @param previous the item that the session was at before, or a negative number */
  add(event: SessionEvent, previous: number): void {
    const { items, transitions } = this.tables;
    const { item } = event;
    if (item < 0) return;
    if (previous >= 0) {
      transitions.add(previous, item, 0);
      items.add(previous, 0, ITEM.departures);
    }
    if (previous !== item) items.add(item, 0, ITEM.visits);
    if (!event.page) return;
    items.add(item, 0, ITEM.clickouts);
    if (previous === item) items.add(item, 0, ITEM.repeatClickouts);
    if (event.position >= 0) this.addChoice(event as Clickout);
  }

  private addChoice({ item, position, page }: Clickout): void {
    const { items, categories, platformItems } = this.tables;
    for (let slot = 0; slot < page.items.length; slot++) {
      const at = items.open(page.items[slot], 0);
      const { values } = items;
      values[at + ITEM.shown]++;
      values[at + ITEM.logPositions] += LOG_POSITIONS[slot];
      if (slot === 0) values[at + ITEM.shownFirst]++;
      // The chance of a clickout falls about as 1 / position, from a third at the top.
      else values[at + ITEM.expected] += Math.round(UNIT / (4 * (slot + 1)));
      if (Number.isNaN(page.logPrices[slot])) continue;
      values[at + ITEM.priced]++;
      values[at + ITEM.logPrices] += page.logPrices[slot];
    }
    if (position === 0) items.add(item, 0, ITEM.clickoutsWhenFirst);
    platformItems.add(page.contexts[PLATFORM], item, 0);
    const rank = priceRank(page.logPrices, position);
    for (const category of page.contexts) {
      categories.add(category, 0, CATEGORY.clickouts);
      categories.add(category, 0, CATEGORY.logPositions, LOG_POSITIONS[position]);
      if (Number.isNaN(rank)) continue;
      categories.add(category, 0, CATEGORY.priced);
      categories.add(category, 0, CATEGORY.priceRanks, Math.round(UNIT * rank));
    }
  }
}
