import type { Block, Section } from "@twosided/report";
import type { Words } from "../config/schema";
import type { StudyRow } from "../evaluate/rows";
import type { MarketplaceResults } from "../results";
import { basePhrase, ofRevenue, percent, PRICING_LABELS, labelOf } from "./labels";
import { layOutWelfare } from "./welfare-tables";
import { capitalised, inCurrency, revenueName } from "./words";

const LISTED_PRODUCTS = 12;

/** Marks a chart whose numbers the data do not support. */
export function weakWarning({ welfare }: MarketplaceResults): string {
  return welfare.some(({ status }) => status === "weak")
    ? " Some or all of these numbers are weak: the data do not support them."
    : "";
}

function surplusPoints(rows: StudyRow[], source: string): object[] {
  return rows
    .filter(({ ranker, status }) => ranker !== "baseline" && status !== "unidentified")
    .map(({ ranker, pricing, consumerSurplusChange, intervals }) => ({
      source,
      ranker: labelOf(ranker),
      pricing: PRICING_LABELS[pricing],
      change: 100 * ofRevenue(rows, pricing, consumerSurplusChange),
      lower: 100 * ofRevenue(rows, pricing, intervals?.consumerSurplusChange?.lower),
      upper: 100 * ofRevenue(rows, pricing, intervals?.consumerSurplusChange?.upper),
    }));
}

/** Each table is followed by the reasons for its statuses that no earlier table gave. */
function tableBlocks(prefix: string, rows: StudyRow[], words: Words, truth?: StudyRow[]): Block[] {
  const shown = new Set<string>();
  return layOutWelfare(rows, words, truth).flatMap(({ reasons, ...table }): Block[] => {
    const fresh = reasons
      .flatMap((reason) => reason.split(/(?<=\.) (?=[A-Z\d])/))
      .filter((reason) => !shown.has(reason) && shown.add(reason));
    return [
      { ...table, name: prefix + table.name },
      ...(fresh.length > 0 ? [{ list: fresh }] : []),
    ];
  });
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
      `Each policy is set against the baseline, which is the marketplace as it is today. Totals are for ${basePhrase(results)}. A change in surplus above zero is a gain to consumers, and one below zero a loss.`,
      {
        name: "welfare",
        chart,
        ...{
          kind: "bar",
          lower: "lower",
          upper: "upper",
          x: "change",
          y: "ranker",
          series: "pricing",
          panel: "source",
          xLabel: `Change in consumer surplus, % of ${revenueName(words)}`,
        },
        caption: `The change in consumer surplus under each policy, with and without repricing.${welfare.some(({ intervals }) => intervals) ? " Whiskers are 90% intervals." : ""}${weakWarning(results)}`,
      },
      ...tableBlocks("", welfare, words, truth?.welfare),
    ],
  };
}

/** The same tables for the true market, if it is known. */
export function truthSections({ truth, data }: MarketplaceResults): Section[] {
  if (!truth) return [];
  const introduction =
    "The same policies, in the same markets, with the true demand, costs and default ranker.";
  return [
    {
      heading: "Welfare in truth",
      blocks: [introduction, ...tableBlocks("true-", truth.welfare, data.words)],
    },
  ];
}

function productBlocks(results: MarketplaceResults): Block[] {
  const { products, data } = results;
  if (products.length === 0) return [];
  const { words } = data;
  const table = products.slice(0, LISTED_PRODUCTS).map((row) => ({
    ...row,
    name: row.name ?? String(row.product),
    priceChange: row.priceChange === null ? null : percent(row.priceChange),
  }));
  const columns = [
    { key: "name", label: capitalised(words.product[0]) },
    { key: "market", label: "Market" },
    { key: "price", label: inCurrency("Price", words), digits: 2 },
    { key: "priceChange", label: "Δ Price" },
    { key: "profitChange", label: inCurrency("Δ Profit", words), digits: 2 },
  ];
  const caption = `The ${words.product[1]} with the most revenue, under "${labelOf(results.headline ?? "")}". ${PRICING_LABELS[products[0].pricing]}.${weakWarning(results)}`;
  return [{ name: "products", table, columns, caption }];
}

export function pricesSection(results: MarketplaceResults): Section {
  const sources = { Estimated: results.priceChanges, True: results.truth?.priceChanges ?? [] };
  const chart = Object.entries(sources).flatMap(([source, rows]) =>
    rows.map(({ ranker, pricing, p10, median, p90 }) => ({
      ...{ source, ranker: labelOf(ranker), pricing: PRICING_LABELS[pricing] },
      ...{ lower: 100 * p10, median: 100 * median, upper: 100 * p90 },
    })),
  );
  return {
    heading: "Price changes",
    blocks: [
      {
        name: "price-changes",
        chart,
        ...{
          kind: "dot",
          x: "median",
          y: "ranker",
          series: "pricing",
          panel: "source",
          lower: "lower",
          upper: "upper",
        },
        ...{ xLabel: "Change in price, %", reference: 0, height: 270 },
        caption: `The median ${results.data.words.product[0]}'s change in price, and the range from the 10th to the 90th percentile.${weakWarning(results)}`,
      },
      ...productBlocks(results),
    ],
  };
}
