// Says why each hotel's price moved.
import type { Causes } from "../models/causes";
import type { MarketState } from "../models/market";
import { find, showTable } from "../page/dom";
import { dollarChange, dollars } from "../page/format";
import { roundParts, sum } from "../page/rounding";

interface Move {
  name: string;
  change: number;
  causes: Causes;
}

const CAUSES = ["fees", "visitors", "ranking", "rest"] as const;
const REST_HEADINGS = { merger: "Merger", cap: "Cap" };
/** A move of up to this many dollars is within the usual error of simulation, so it gets no reason. */
const PRICE_ERROR = 3;

const REASONS = {
  fees: ["commission and tax take more of each booking", "commission takes less of each booking"],
  visitors: [
    "a higher price now turns fewer visitors away",
    "a higher price now turns more visitors away",
  ],
  ranking: [
    "a price cut now wins fewer bookings by moving a hotel up the list",
    "a price cut now wins more bookings by moving a hotel up the list",
  ],
  merger: ["a booking that one partner loses may now go to the other", null],
  cap: [null, "the cap holds prices down"],
};

const mean = (values: number[]): number => sum(values) / values.length;

/** "Rise by $9, chiefly because…", for the mean of these moves. */
function explain(moves: Move[], restraint: MarketState["restraint"], ending: string): string {
  const change = mean(moves.map((move) => move.change));
  if (Math.round(change) === 0) return `hardly move${ending}`;
  const push = (cause: keyof Causes): number =>
    Math.sign(change) * mean(moves.map(({ causes }) => causes[cause]));
  const [largest, next] = CAUSES.toSorted((a, b) => push(b) - push(a));
  const reasonFor = (cause: keyof Causes): string | null => {
    const known = cause === "rest" ? restraint : cause;
    return known && REASONS[known][change > 0 ? 0 : 1];
  };
  const moved = `${change > 0 ? "rise" : "fall"}${ending} by ${dollars(Math.abs(change))}`;
  const first = reasonFor(largest);
  const second = push(next) > push(largest) / 2 && reasonFor(next);
  if (!first) return moved;
  return second
    ? `${moved}, because ${first}, and ${second}`
    : `${moved}, chiefly because ${first}`;
}

function describe(moves: Move[], restraint: MarketState["restraint"]): string {
  const [largest] = moves.toSorted((a, b) => Math.abs(b.change) - Math.abs(a.change));
  if (Math.abs(largest.change) <= PRICE_ERROR)
    return `No price moves by more than ${dollars(PRICE_ERROR)}.`;
  const sentence = `On average prices ${explain(moves, restraint, "")}.`;
  const standsOut = Math.abs(largest.change) > 2 * Math.abs(mean(moves.map((one) => one.change)));
  if (!standsOut) return sentence;
  return `${sentence} ${largest.name}’s ${explain([largest], restraint, "s")}.`;
}

export function showCauses(panel: HTMLElement, { hotels, restraint }: MarketState): void {
  // The change is that of the whole prices which the page shows.
  const moves = hotels.flatMap(({ name, price, referencePrice, causes }) =>
    price === null || !causes
      ? []
      : { name, change: Math.round(price) - Math.round(referencePrice), causes },
  );
  find(`figure:has(#${panel.id}-causes)`).hidden = moves.length === 0;
  if (moves.length === 0) return;
  find(`#${panel.id}-why`).textContent = describe(moves, restraint);
  const rest = restraint ? REST_HEADINGS[restraint] : "Error";
  showTable(
    `#${panel.id}-causes`,
    "The causes of each change of price",
    ["Hotel", "Fees", "Visitors", "Ranking", rest, "Change"],
    moves.map(({ name, change, causes }) => {
      const parts = roundParts(
        CAUSES.map((cause) => causes[cause]),
        change,
      );
      return [name, ...[...parts, change].map(dollarChange)];
    }),
  );
}
