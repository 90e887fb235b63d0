import { formatNumber } from "@twosided/report";
import type { Words } from "../config/schema";
import type { Measure, StudyRow } from "../evaluate/rows";
import { WHOLE_LOG } from "../log/log";
import type { Coverage, Estimates } from "../fit/estimates";
import { doubtsFrom, type Verdict } from "../step";
import { capitalised, inCurrency, profitName, revenueName } from "./words";

const RANKER_LABELS: Record<string, string> = {
  baseline: "Baseline",
  features: "Features",
  query: "Query",
  personalized: "Personalised",
  "most-personalized": "Most personalised",
};

/** A policy goes by its own name. */
export function labelOf(ranker: string): string {
  return Object.hasOwn(RANKER_LABELS, ranker) ? RANKER_LABELS[ranker] : ranker;
}

export const PRICING_LABELS: Record<string, string> = {
  fixed: "Fixed prices",
  "constant-cost": "New prices, constant cost",
  "cost-curve": "New prices, cost curve",
};

export function measureLabels(words: Words): Record<Measure, string> {
  return {
    quantity: capitalised(words.unit[1]),
    revenue: inCurrency(capitalised(revenueName(words)), words),
    profit: inCurrency(capitalised(profitName(words)), words),
    platformRevenue: inCurrency("Platform revenue", words),
    consumerSurplusChange: inCurrency("Δ Consumer surplus", words),
    choiceUtilityChange: "  from choice utility",
    searchCostChange: "  from search cost",
  };
}

export function countMarkets(markets: number): string {
  return markets === 1 ? "one market" : `${count(markets)} markets`;
}

const LISTED_SEGMENTS = 8;

/** Says which markets were covered: "16 markets of the towns 1, 2". */
function marketsPhrase({ markets, destinations }: Coverage, { market }: Words): string {
  const counted = countMarkets(markets);
  if (destinations.join() === WHOLE_LOG) return counted;
  if (destinations.length > LISTED_SEGMENTS)
    return `${counted} of ${count(destinations.length)} ${market[1]}`;
  return `${counted} of the ${market[destinations.length === 1 ? 0 : 1]} ${destinations.join(", ")}`;
}

/** Says what the totals are for, and which markets were solved to get them. */
export function basePhrase({ base, repriced, data }: Estimates): string {
  const used = data.searches - data.setAside.searches - data.strayClickless;
  const solved = marketsPhrase(repriced, data.words);
  if (base.searches === undefined) return solved;
  const searches = `${count(base.searches)} searches`;
  if (base.markets > repriced.markets)
    return `the whole log, with ${searches} in ${countMarkets(base.markets)}. A random sample of ${solved} is solved, and weighted up to it`;
  return base.searches < used
    ? `${solved} alone, with ${searches}, or ${percent(base.searches / used, 0)} of the log's`
    : `the whole log, with ${searches} in ${solved}`;
}

export function percent(fraction: number, digits = 1): string {
  return `${formatNumber(100 * fraction, digits)}%`;
}

export function count(value: number): string {
  return formatNumber(value, 0);
}

export function rowAt(rows: StudyRow[], ranker: string, pricing: string): StudyRow | undefined {
  return rows.find((row) => row.ranker === ranker && row.pricing === pricing);
}

/** Money as a fraction of the baseline's revenue, or NaN where either is unknown. */
export function ofRevenue(
  rows: StudyRow[],
  pricing: string,
  amount: number | null | undefined,
): number {
  return (amount ?? NaN) / (rowAt(rows, "baseline", pricing)?.revenue ?? NaN);
}

/** A paragraph that says why a step is weak or unidentified; none if it is sound. */
export function statusNote({ status, reason, isOwn }: Verdict & { isOwn?: true }): string[] {
  return doubtsFrom(
    isOwn && "This step was not estimated: the caller gave a model for it.",
    status !== "ok" && `Status: ${status}. ${reason}`,
  );
}

/** A reason, cut into its sentences, since several rows or steps often share some. */
export function sentencesOf(reason: string | null): string[] {
  return reason?.split(/(?<=\.) (?=[A-Z\d])/) ?? [];
}

/** A number within a sentence, which says so if it is weak. */
export function inProse(figure: string, { status }: Pick<Verdict, "status">): string {
  return status === "weak" ? `${figure} (weak)` : figure;
}
