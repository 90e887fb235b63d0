import { barX, cell, dot, link, ruleX, text, type Markish } from "@observablehq/plot";
import type { MarketState } from "../models/market";
import { showChart } from "../page/chart";
import { centChange, dollarChange, dollars } from "../page/format";
import { roundParts } from "../page/rounding";
import { SIDES, sidesOf, shownGains } from "./gains";

const HELD = "At the old prices";
const REPRICED = "After hotels reprice";
const REACHES = [10, 20, 40, 100, 200, 400, 600];
const HOTEL_LAYOUT = { height: 290, marginLeft: 72 };

export function showGains(panel: HTMLElement, { held, repriced }: MarketState): void {
  const sides = sidesOf(held);
  const rows = Object.entries({ [HELD]: held, [REPRICED]: repriced }).flatMap(([when, gains]) =>
    gains ? sides.map((side) => ({ when, who: SIDES[side], gain: shownGains(gains)[side] })) : [],
  );
  // The scale grows in steps, so that most moves of a slider move the bars and not the axis.
  const largest = Math.max(...rows.map(({ gain }) => Math.abs(gain)));
  const reach = REACHES.find((step) => step >= 1.8 * largest) ?? 1.8 * largest;
  const place = { x: "gain", y: "when", fy: "who" };
  const labels = (side: 1 | -1): Markish =>
    text(
      rows.filter(({ gain }) => (gain < 0 ? -1 : 1) === side),
      {
        ...place,
        text: ({ gain }) => centChange(gain),
        dx: 5 * side,
        textAnchor: side > 0 ? "start" : "end",
      },
    );
  const missing = { x: () => 0, y: () => REPRICED, fy: "who", text: () => "not found" };
  showChart(`#${panel.id}-gains`, {
    description: "Bars of each side’s gain. “The numbers”, below, lists them.",
    colours: { [HELD]: "grey", [REPRICED]: "blue" },
    height: 50 + 50 * sides.length,
    marginLeft: 72,
    x: {
      domain: [-reach, reach],
      label: null,
      ticks: [-reach / 2, 0, reach / 2],
      tickFormat: dollarChange,
      grid: true,
    },
    y: { domain: [HELD, REPRICED], axis: null, padding: 0.08 },
    fy: { domain: sides.map((side) => SIDES[side]), label: null, padding: 0.22 },
    marks: [
      barX(rows, { ...place, fill: "when", rx: 2 }),
      ruleX([0]),
      labels(1),
      labels(-1),
      repriced ? null : text(rows, { ...missing, dx: 5, textAnchor: "start", fontStyle: "italic" }),
    ],
  });
}

export function showPrices(panel: HTMLElement, { hotels, repriced }: MarketState): void {
  const moved = hotels.filter(({ price }) => price !== null);
  const now = repriced ? "New" : "New: not found";
  showChart(`#${panel.id}-prices`, {
    description: "Each hotel’s price today and its new price. “The numbers”, below, lists them.",
    colours: { Today: "grey", [now]: "blue" },
    ...HOTEL_LAYOUT,
    height: HOTEL_LAYOUT.height - 25,
    x: {
      domain: [50, Math.max(450, ...hotels.map(({ price }) => 20 + (price ?? 0)))],
      label: null,
      ticks: 4,
      tickFormat: dollars,
      grid: true,
    },
    y: { domain: hotels.map(({ name }) => name), label: null, tickSize: 0 },
    marks: [
      link(moved, {
        x1: "referencePrice",
        x2: "price",
        y: "name",
        stroke: () => now,
        strokeWidth: 2,
      }),
      dot(hotels, { x: "referencePrice", y: "name", fill: () => "Today", r: 5.5 }),
      dot(moved, { x: "price", y: "name", fill: () => now, r: 4.5 }),
    ],
  });
}

export function showTopSlots(panel: HTMLElement, { topSlots }: MarketState): void {
  const visitors = [...new Set(topSlots.map(({ visitor }) => visitor))];
  const lists = visitors.map((name) => topSlots.filter(({ visitor }) => visitor === name));
  const favourites = lists.map((list) => {
    const [{ visitor, hotel }] = list.toSorted((a, b) => b.chance - a.chance);
    return `${visitor}: ${hotel}.`;
  });
  const percents = lists.flatMap((list) => roundParts(list.map(({ chance }) => 100 * chance)));
  const place = { x: "visitor", y: "hotel" };
  showChart(`#${panel.id}-slots`, {
    description: `The hotel that is most often first. ${favourites.join(" ")}`,
    ...HOTEL_LAYOUT,
    marginRight: 0,
    marginBottom: 0,
    x: { domain: visitors, axis: "top", label: null, tickSize: 0, padding: 0.04 },
    y: { domain: lists[0].map(({ hotel }) => hotel), label: null, tickSize: 0 },
    marks: [
      cell(topSlots, {
        ...place,
        fill: "var(--blue)",
        fillOpacity: ({ chance }) => 0.04 + 0.55 * chance,
        rx: 4,
      }),
      text(lists.flat(), { ...place, text: percents }),
    ],
  });
}
