import { formatNumber, type Block, type Section } from "@twosided/report";
import { CLICKS_LEVEL, LIKELIHOOD_MARGIN } from "../demand/click-rates";
import type { RatePoint, RateRange } from "../evaluate/click-rates";
import type { MarketplaceResults } from "../results";
import { count, labelOf, percent, PRICING_LABELS } from "./labels";
import { capitalised, revenueName } from "./words";

function rate(clickRate: number): string {
  return percent(clickRate, clickRate < 0.01 ? 1 : 0);
}

function pValueOf(pValue: number | null): string {
  if (pValue === null) return "";
  return pValue < 0.001 ? "< 0.001" : formatNumber(pValue, 3);
}

export function modelName({
  discovery,
  visitorKinds = 1,
}: {
  discovery?: boolean;
  visitorKinds?: number;
}): string {
  const kinds = visitorKinds > 1 ? ` with ${visitorKinds} kinds of visitor` : "";
  return `${discovery ? "search and discovery" : "sequential search"}${kinds}`;
}

export function clickFitBlocks({ fitByClicks: fit, demand, data }: MarketplaceResults): Block[] {
  if (!fit) return [];
  const purchases = data.words.purchase[1];
  const compared = ({ observed, predicted }: typeof fit.clicksPerSearch): string =>
    `${formatNumber(observed, 3)}, and the model predicts ${formatNumber(predicted, 3)}`;
  const test =
    fit.pValue === null
      ? ""
      : ` A χ² test of the searches by their number of clicks ${fit.pValue < CLICKS_LEVEL ? "rejects" : "does not reject"} the model at ${rate(CLICKS_LEVEL)} (p-value: ${pValueOf(fit.pValue)}).`;
  return [
    `Clicks per search are ${compared(fit.clicksPerSearch)}. ${capitalised(purchases)} per click are ${compared(fit.purchasesPerClick)}.${test}`,
    {
      name: "clicks-per-search",
      table: fit.counts.map((row, i) => ({
        ...row,
        status: demand.status,
        clicks: `${row.clicks}${i === fit.counts.length - 1 ? " or more" : ""}`,
      })),
      columns: [
        { key: "clicks", label: "Clicks", exact: true },
        { key: "searches", label: "Searches", exact: true },
        { key: "predictedSearches", label: "Predicted searches", digits: 1 },
        { key: "purchases", label: capitalised(purchases), exact: true },
        { key: "predictedPurchases", label: `Predicted ${purchases}`, digits: 1 },
      ],
      caption: `Searches and ${purchases} by the number of clicks, in ${count(fit.searches)} of the fitted searches.`,
    },
  ];
}

export function comparisonBlocks({ modelComparison: found }: MarketplaceResults): Block[] {
  if (!found) return [];
  return [
    {
      name: "model-comparison",
      table: found.models.map((model) => ({
        ...model,
        name: capitalised(modelName(model)),
        pValue: pValueOf(model.pValue),
        note: model.converged ? "" : "did not converge",
      })),
      columns: [
        { key: "name", label: "Model" },
        { key: "logLikelihood", label: "Log-likelihood", digits: 1 },
        { key: "shortfall", label: "Short of the best", digits: 1 },
        { key: "stdError", label: "Standard error", digits: 1 },
        { key: "pValue", label: "p-value of clicks per search" },
        { key: "note", label: "" },
      ],
      caption: `Each model was fitted to ${count(found.fittedSearches)} searches, without random coefficients, and judged on ${count(found.heldOutSearches)} others. A shortfall under two standard errors decides nothing.`,
    },
  ];
}

function signNote({ sign, isFinding }: RateRange): string {
  if (sign === 0) return "no clear sign";
  return `${sign > 0 ? "a gain" : "a loss"} throughout${isFinding ? "" : ", but weak"}`;
}

function pointCell({ surplusChange, lower, upper }: RatePoint): string {
  if (surplusChange === null) return "";
  const interval =
    lower === null || upper === null ? "" : ` (${percent(lower)} to ${percent(upper)})`;
  return percent(surplusChange) + interval;
}

function rangeTable(ranges: RateRange[], results: MarketplaceResults): Block {
  return {
    name: "welfare-by-click-rate",
    table: ranges.map((range) => ({
      Policy: labelOf(range.ranker),
      Prices: PRICING_LABELS[range.pricing],
      ...Object.fromEntries(
        range.points.map((point) => [
          `At ${rate(point.clickRate)}`,
          { value: pointCell(point), status: range.isFinding ? "ok" : "weak" },
        ]),
      ),
      Sign: signNote(range),
    })),
    caption: `The change in consumer surplus, as a share of ${revenueName(results.data.words)}, over the click rates that the log allows. Any brackets hold 90% intervals. A sign is clear if no interval covers zero, and weak if more than the click rate is in doubt.`,
  };
}

export function clickRateSection(results: MarketplaceResults): Section {
  const { clickRates, byClickRate: ranges = [] } = results;
  const heading = "The unknown click rate";
  if (!clickRates) return { heading, blocks: [] };
  const { trials, assumed, searches } = clickRates;
  const outcome =
    assumed === null
      ? "It allows no rate of 1% or more, so the model does not describe this log well."
      : `The other tables assume ${rate(assumed)}.`;
  const fits: Block = {
    name: "click-rates",
    table: trials.map(({ clickRate, logLikelihood, pValue, isAllowed }) => ({
      rate: rate(clickRate),
      logLikelihood,
      pValue: pValueOf(pValue),
      note: logLikelihood === null ? "the fit failed" : isAllowed ? "allowed" : "ruled out",
    })),
    columns: [
      { key: "rate", label: "Click rate" },
      { key: "logLikelihood", label: "Log-likelihood", digits: 1 },
      { key: "pValue", label: "p-value of clicks per search" },
      { key: "note", label: "" },
    ],
    caption: `The fit at each rate, to ${count(searches)} searches. A rate is allowed if it is within ${LIKELIHOOD_MARGIN} points of the best, and its clicks per search pass a χ² test at ${rate(CLICKS_LEVEL)}.`,
  };
  const lead = `The log keeps only searches with a click, so it does not show what share of all searches have one. Demand was fitted at several such rates. ${outcome}`;
  return {
    heading,
    blocks: [lead, fits, ...(ranges.length > 0 ? [rangeTable(ranges, results)] : [])],
  };
}

/** What a policy does at every click rate that the log allows. Empty unless that is a finding. */
export function describeSigns(
  { byClickRate = [], data: { words } }: Pick<MarketplaceResults, "byClickRate" | "data">,
  ranker: string,
): string[] {
  const found = byClickRate.filter((range) => range.ranker === ranker);
  if (!found.some(({ isFinding }) => isFinding)) return [];
  const rates = found[0].points.map(({ clickRate }) => rate(clickRate));
  const sentences = found.map(({ pricing, points, sign, isFinding }) => {
    const sizes = points.map(({ surplusChange }) => Math.abs(surplusChange ?? NaN));
    const when =
      pricing === "fixed"
        ? "At today's prices"
        : `Once ${words.seller[1]} reprice at constant cost`;
    if (!isFinding) return `${when}, the data do not show its effect on consumer surplus.`;
    return `${when}, it ${sign > 0 ? "raises" : "lowers"} consumer surplus by ${percent(Math.min(...sizes))} to ${percent(Math.max(...sizes))} of ${revenueName(words)}.`;
  });
  return [
    `"${labelOf(ranker)}": ${sentences.join(" ")} The size depends on the share of searches that have a click, which the log does not show. The sign holds from ${rates[0]} to ${rates.at(-1)}, the highest that it allows.`,
  ];
}
