import { sum } from "@twosided/core-math";
import { renderPage, type Section } from "@twosided/report";
import type { ShopResults } from "./run";

const SOURCES = [
  { heading: "Goods, by ranking", earned: "goods", best: "bestGoods" },
  { heading: "Passes, by pricing", earned: "pass", best: "bestPass" },
] as const;

const SALES = { baskets: "Visits ended", goods: "Goods sold", passes: "Passes sold" };

const count = (value: number): string => value.toLocaleString("en");

export function lossRows({ periods, change }: ShopResults): Record<string, string>[] {
  const before = periods.filter(({ visitor }) => visitor <= change);
  const after = periods.slice(before.length);
  return SOURCES.map(({ heading, earned, best }) => {
    const lost = (rows: typeof periods): string => {
      const share = sum(rows.map((row) => row[earned])) / sum(rows.map((row) => row[best]));
      return `${(100 * (1 - share)).toFixed(1)}%`;
    };
    return { Revenue: heading, "Lost before the change": lost(before), "Lost after": lost(after) };
  });
}

export function accountRows({ sales, learner }: ShopResults): Record<string, string | number>[] {
  return (Object.keys(SALES) as (keyof typeof SALES)[]).map((key) => ({
    Outcome: SALES[key],
    "By the visitors' count": sales[key],
    "By the learner's": learner[key],
  }));
}

function describeFinding(results: ShopResults): string[] {
  const [goods, passes] = lossRows(results).map(
    (row) =>
      `${row["Lost before the change"]} before demand changes and ${row["Lost after"]} after`,
  );
  const { sales, learner } = results;
  const isExact = (Object.keys(SALES) as (keyof typeof SALES)[]).every(
    (key) => sales[key] === learner[key],
  );
  return [
    `Against the best possible revenue, the shop's ranking of goods loses ${goods}. Its pricing of passes loses ${passes}.`,
    `Through two crashes, the learner's counts of visits and sales ${isExact ? "equal" : "differ from"} the visitors' own.`,
  ];
}

function revenueSection(
  source: (typeof SOURCES)[number],
  { periods, change }: ShopResults,
): Section {
  const chart = periods.flatMap((period) => [
    { visitor: period.visitor, line: "The shop", revenue: period[source.earned] },
    { visitor: period.visitor, line: "Best possible", revenue: period[source.best] },
  ]);
  const axes = { x: "visitor", y: "revenue", xLabel: "Visitors", yLabel: "Dollars per visitor" };
  const caption = `Expected revenue as visitors arrive. Demand changes at visitor ${count(change)}.`;
  return {
    heading: source.heading,
    blocks: [{ chart, kind: "line", series: "line", ...axes, caption }],
  };
}

function timeline({ events, change, cold, learner }: ShopResults): string[] {
  const named = (verb: string, products: number[]): string =>
    products.length > 0 ? `; products that ${verb}: ${products.join(", ")}` : "";
  const changed = `Demand changes: products ${cold.join(", ")} go cold, and the pass's price slope moves from −0.05 to −0.09`;
  return [
    ...events,
    { visitor: change, event: changed },
    ...learner.rankingChanges.map(({ visit, direction, rose, fell }) => ({
      visitor: visit,
      event: `Ranking notices a change (${direction})${named("fell", fell)}${named("rose", rose)}`,
    })),
    // Reloads are quotes too, so quotes run a little ahead of visitors.
    ...learner.pricingChanges.map(({ quote, direction }) => ({
      visitor: Math.round((quote * learner.baskets) / learner.quotes),
      event: `Pricing notices a change (${direction})`,
    })),
  ]
    .sort((a, b) => a.visitor - b.visitor)
    .map(({ visitor, event }) => `${count(visitor)}: ${event}.`);
}

export function renderReport(results: ShopResults): string {
  const { visitors, epsilon, retries, learner } = results;
  const method = `Two HTTP servers showed ${count(visitors)} simulated visitors a list of goods and a price for a delivery pass, and one learner followed their log. The pass's prices are differentially private at ε = ${epsilon}: the smaller ε is, the less they reveal about any visitor. Revenue is that expected of the lists and prices shown. The best possible is that of a shop that knows true demand at every moment.`;
  const repeats = `Outcomes that reached the log a second time and were not counted again: ${count(learner.repeats)}. Requests that had no answer and were sent again: ${count(retries)}. Entries that the learner refused: ${count(learner.refused)}.`;
  const [lead, counts] = describeFinding(results);
  return renderPage({
    title: "A shop through a change of demand and two crashes",
    sections: [
      { heading: "Finding", blocks: [{ lead }, counts] },
      {
        heading: "Revenue against the best possible",
        blocks: [
          method,
          {
            table: lossRows(results),
            caption: "The share of the best possible revenue that the shop lost.",
          },
        ],
      },
      ...SOURCES.map((source) => revenueSection(source, results)),
      { heading: "What happened, by visitor", blocks: [{ list: timeline(results) }] },
      {
        heading: "The accounts",
        blocks: [
          {
            table: accountRows(results),
            caption:
              "Each outcome, counted twice. The counts agree if nothing was lost or repeated.",
          },
          repeats,
        ],
      },
    ],
  });
}
