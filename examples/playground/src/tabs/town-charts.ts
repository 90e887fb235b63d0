import { barX, cell, dot, link, ruleX, text, type Markish } from "@observablehq/plot";
import type { Gains, MarketState } from "../models/market";
import { showChart } from "../page/chart";
import { dollarChange, dollars } from "../page/format";

const [HELD, REPRICED] = ["At the old prices", "After hotels reprice"];
const REACHES = [20, 40, 100, 200, 400, 600];
const HOTEL_LAYOUT = { height: 290, marginLeft: 72 };

export function gainRows({ visitors, hotels, platform }: Gains): { who: string; gain: number }[] {
  return [
    { who: "Visitors", gain: visitors },
    { who: "Hotels", gain: hotels },
    { who: "Platform", gain: platform },
    { who: "Together", gain: visitors + hotels + platform },
  ];
}

export function showGains({ held, repriced }: MarketState): void {
  const rows = [
    ...gainRows(held).map((row) => ({ ...row, when: HELD })),
    ...(repriced ? gainRows(repriced) : []).map((row) => ({ ...row, when: REPRICED })),
  ];
  // The scale grows in steps, so that most moves of a slider move the bars and not the axis.
  const largest = Math.max(...rows.map(({ gain }) => Math.abs(gain)));
  const reach = REACHES.find((step) => step >= 1.5 * largest) ?? 1.5 * largest;
  const place = { x: "gain", y: "when", fy: "who" };
  const labels = (side: 1 | -1): Markish =>
    text(
      rows.filter(({ gain }) => (gain < 0 ? -1 : 1) === side),
      {
        ...place,
        text: ({ gain }) => dollarChange(gain),
        dx: 5 * side,
        textAnchor: side > 0 ? "start" : "end",
      },
    );
  const missing = { x: () => 0, y: () => REPRICED, fy: "who", text: () => "not found" };
  showChart("#market-gains", {
    description: "Bars of each side’s gain. “The numbers”, below, lists them.",
    colours: { [HELD]: "grey", [REPRICED]: "blue" },
    height: 250,
    marginLeft: 72,
    x: {
      domain: [-reach, reach],
      label: null,
      ticks: [-reach / 2, 0, reach / 2],
      tickFormat: dollarChange,
      grid: true,
    },
    y: { domain: [HELD, REPRICED], axis: null, padding: 0.08 },
    fy: { domain: gainRows(held).map(({ who }) => who), label: null, padding: 0.22 },
    marks: [
      barX(rows, { ...place, fill: "when", rx: 2 }),
      ruleX([0]),
      labels(1),
      labels(-1),
      repriced ? null : text(rows, { ...missing, dx: 5, textAnchor: "start", fontStyle: "italic" }),
    ],
  });
}

export function showPrices({ hotels, repriced }: MarketState): void {
  const moved = repriced ? hotels : [];
  const now = repriced ? "New" : "New: not found";
  showChart("#market-prices", {
    description: "Each hotel’s reference price and new price. “The numbers”, below, lists them.",
    colours: { Reference: "grey", [now]: "blue" },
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
      dot(hotels, { x: "referencePrice", y: "name", fill: () => "Reference", r: 5.5 }),
      dot(moved, { x: "price", y: "name", fill: () => now, r: 4.5 }),
    ],
  });
}

export function showTopSlots({ hotels, topSlots }: MarketState): void {
  const visitors = [...new Set(topSlots.map(({ visitor }) => visitor))];
  const favourites = visitors.map((name) => {
    const seen = topSlots.filter(({ visitor }) => visitor === name);
    return `${name}: ${seen.toSorted((a, b) => b.chance - a.chance)[0].hotel}.`;
  });
  const place = { x: "visitor", y: "hotel" };
  showChart("#market-slots", {
    description: `The hotel that is most often first. ${favourites.join(" ")}`,
    ...HOTEL_LAYOUT,
    marginRight: 0,
    marginBottom: 0,
    x: { domain: visitors, axis: "top", label: null, tickSize: 0, padding: 0.04 },
    y: { domain: hotels.map(({ name }) => name), label: null, tickSize: 0 },

    marks: [
      cell(topSlots, {
        ...place,
        fill: "var(--blue)",
        fillOpacity: ({ chance }) => 0.04 + 0.55 * chance,
        rx: 4,
      }),
      text(topSlots, { ...place, text: ({ chance }) => Math.round(100 * chance) }),
    ],
  });
}
