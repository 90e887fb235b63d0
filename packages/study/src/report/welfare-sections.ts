import type { Block, Section } from "@twosided/report";
import type { Words } from "../config/schema";
import type { StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { doubtsFrom } from "../step";
import { basePhrase, ofRevenue, percent, PRICING_LABELS, labelOf, sentencesOf } from "./labels";
import { sideCell, sideLabel, sidesOf } from "./sides";
import { markedRows } from "./statuses";
import { layOutWelfare, type WelfareLayout } from "./welfare-tables";
import { capitalised, inCurrency, revenueName } from "./words";

const LISTED_PRODUCTS = 12;
const PRICINGS_IN_BRIEF = {
  fixed: "fixed prices",
  "constant-cost": "constant cost",
  "cost-curve": "cost curve",
};

function surplusPoints(rows: StudyRow[], source: string): object[] {
  return rows
    .filter(({ ranker, status }) => ranker !== "baseline" && status !== "unidentified")
    .map(({ ranker, pricing, status, consumerSurplusChange, intervals }) => ({
      source,
      status,
      ranker: labelOf(ranker),
      pricing: PRICING_LABELS[pricing],
      change: 100 * ofRevenue(rows, pricing, consumerSurplusChange),
      lower: 100 * ofRevenue(rows, pricing, intervals?.consumerSurplusChange?.lower),
      upper: 100 * ofRevenue(rows, pricing, intervals?.consumerSurplusChange?.upper),
    }));
}

/** Every policy's effect on each side. */
function sidesTable({ welfare, data }: MarketplaceResults): Block[] {
  const sides = sidesOf(welfare, data.words);
  const rows = welfare.filter((row) => row.ranker !== "baseline" && row.status !== "unidentified");
  const policies = [...new Set(rows.map(({ ranker }) => ranker))];
  if (rows.length === 0) return [];
  const table = policies.flatMap((policy) =>
    rows
      .filter(({ ranker }) => ranker === policy)
      .map((row) => ({
        policy: `${labelOf(policy)}, ${PRICINGS_IN_BRIEF[row.pricing]}`,
        ...Object.fromEntries(sides.map((side) => [side.change, sideCell(welfare, row, side)])),
      })),
  );
  return [
    {
      name: "welfare-by-side",
      table,
      columns: [
        { key: "policy", label: "Policy" },
        ...sides.map((side) => ({ key: side.change, label: sideLabel(side) })),
      ],
      caption: `Each side's change from today: at fixed prices, and at new prices under each model of costs.${rows.some(({ intervals }) => intervals) ? " Brackets hold 90% intervals." : ""}`,
    },
  ];
}

/** Each reason is given once, with the rows that it touches. */
function reasonBlocks(rows: StudyRow[]): Block[] {
  const byScope = new Map<string, string[]>();
  for (const sentence of new Set(rows.flatMap(({ reason }) => sentencesOf(reason)))) {
    const touched = rows.filter(({ reason }) => sentencesOf(reason).includes(sentence));
    const named = (key: "ranker" | "pricing", label: (name: string) => string): string | false => {
      const [some, all] = [touched, rows].map((each) => new Set(each.map((row) => row[key])));
      return some.size < all.size && [...some].map((name) => `"${label(name)}"`).join(", ");
    };
    const limits = doubtsFrom(
      named("ranker", labelOf),
      named("pricing", (pricing) => PRICING_LABELS[pricing]),
    );
    const scope =
      limits.join(" under ") || (touched.length < rows.length ? "Some rows" : "All rows");
    byScope.set(scope, [...(byScope.get(scope) ?? []), sentence]);
  }
  if (byScope.size === 0) return [];
  return [
    "Why some numbers are weak or missing:",
    { list: [...byScope].map(([scope, sentences]) => `${scope}: ${sentences.join(" ")}`) },
  ];
}

export function welfareSection(results: MarketplaceResults): Section {
  const { welfare, truth } = results;
  const { words } = results.data;
  const chart = [
    ...surplusPoints(welfare, "Estimated"),
    ...surplusPoints(truth?.welfare ?? [], "True"),
  ];
  return {
    heading: "Welfare",
    blocks: [
      `Each policy is set against the baseline, which is the marketplace as it is today. Consumer surplus is what consumers' choices are worth to them, less what they pay and their effort of searching. Above zero is a gain, and below zero a loss.`,
      `With fixed prices, no ${words.seller[0]} responds${welfare.some(({ rankPayments }) => rankPayments) ? ", except in what it pays for rank" : ""}. With new prices, each sets its best price again. A further ${words.unit[0]} then costs it either the same as today (constant cost), or an amount that depends on how many it sells (cost curve).`,
      {
        name: "welfare",
        chart,
        kind: "bar",
        lower: "lower",
        upper: "upper",
        x: "change",
        y: "ranker",
        series: "pricing",
        panel: truth && "source",
        xLabel: `Change in consumer surplus, % of ${revenueName(words)}`,
        caption: `The change in consumer surplus under each policy.${welfare.some(({ intervals }) => intervals) ? " Whiskers are 90% intervals." : ""}`,
      },
      ...sidesTable(results),
      ...reasonBlocks(welfare),
    ],
  };
}

function accountTables(
  rows: StudyRow[],
  words: Words,
  truth?: StudyRow[],
): Omit<WelfareLayout, "reasons">[] {
  return layOutWelfare(rows, words, truth).map(({ name, caption, table, columns }) => ({
    name,
    caption,
    table,
    columns,
  }));
}

/** The totals behind the changes: a table for each pricing. */
export function accountsSection(results: MarketplaceResults): Section {
  const { welfare, data, truth } = results;
  return {
    heading: "The accounts in full",
    blocks: [
      `Totals are for ${basePhrase(results)}. Δ is the change from the baseline. That in consumer surplus has two parts: choice utility, the worth of what consumers choose less its price, and search cost, which is above zero where they search less.`,
      ...accountTables(welfare, data.words, truth?.welfare),
    ],
  };
}

/** The same tables for the true market, if it is known. */
export function truthSections({ truth, data }: MarketplaceResults): Section[] {
  if (!truth) return [];
  const tables = accountTables(truth.welfare, data.words).map((block) => ({
    ...block,
    name: `true-${block.name}`,
    caption: `In truth. ${block.caption}`,
  }));
  const introduction =
    "The same policies, in the same markets, with the true demand, costs and default ranker.";
  return [
    {
      heading: "The accounts in truth",
      blocks: [introduction, ...tables, ...reasonBlocks(truth.welfare)],
    },
  ];
}

function productBlocks(results: MarketplaceResults): Block[] {
  const { products } = markedRows(results);
  if (products.length === 0) return [];
  const { words } = results.data;
  const table = products.slice(0, LISTED_PRODUCTS).map((row) => ({
    ...row,
    name: row.name ?? String(row.product),
    priceChange: row.priceChange === null ? null : percent(row.priceChange),
  }));
  const columns = [
    { key: "name", label: capitalised(words.product[0]), exact: true },
    { key: "market", label: "Market", exact: true },
    { key: "price", label: inCurrency("Price", words), digits: 2, exact: true },
    { key: "priceChange", label: "Δ Price" },
    { key: "profitChange", label: inCurrency("Δ Profit", words), digits: 2 },
  ];
  const caption = `The ${words.product[1]} with the most revenue, under "${labelOf(results.headline ?? "")}". ${PRICING_LABELS[products[0].pricing]}.`;
  return [{ name: "products", table, columns, caption }];
}

export function pricesSection(results: MarketplaceResults): Section {
  const { priceChanges, truePriceChanges } = markedRows(results);
  const sources = { Estimated: priceChanges, True: truePriceChanges };
  const chart = Object.entries(sources).flatMap(([source, rows]) =>
    rows.map(({ ranker, pricing, status, p10, median, p90 }) => ({
      source,
      status,
      ranker: labelOf(ranker),
      pricing: PRICING_LABELS[pricing],
      lower: 100 * p10,
      median: 100 * median,
      upper: 100 * p90,
    })),
  );
  return {
    heading: "Price changes",
    blocks: [
      {
        name: "price-changes",
        chart,
        kind: "dot",
        x: "median",
        y: "ranker",
        series: "pricing",
        panel: results.truth && "source",
        lower: "lower",
        upper: "upper",
        xLabel: "Change in price, %",
        reference: 0,
        height: 270,
        caption: `The median ${results.data.words.product[0]}'s change in price. Whiskers run from the 10th to the 90th percentile of ${results.data.words.product[1]}, and are not errors.`,
      },
      ...productBlocks(results),
    ],
  };
}
