import type { Block, Section } from "@twosided/report";
import type { MarketplaceResults } from "../results";
import { clickFitBlocks, comparisonBlocks, modelName } from "./click-sections";
import { count, statusNote } from "./labels";
import { capitalised, money, perPrice } from "./words";

const SAMPLING_NOTES: Record<string, string> = {
  complete: "The log holds searches without a click, so the likelihood needs no correction.",
  clicks: "Every search has a click, so the likelihood is conditioned on one.",
  "clicks-and-bookings":
    "Every search has a click, so the likelihood is conditioned on one. Searches in the default order are also conditioned on whether they bought, since purchases are over-sampled among them.",
};

function slotChart(
  { fitBySlot, demand, data }: MarketplaceResults,
  outcome: "Clicks" | "Bookings",
): Block {
  const label = outcome === "Clicks" ? outcome : capitalised(data.words.purchase[1]);
  const chart = fitBySlot.flatMap((row) =>
    (["observed", "predicted"] as const).map((series) => ({
      series: capitalised(series),
      status: series === "predicted" ? demand.status : "ok",
      slot: row.slot,
      order: `In ${row.order} order`,
      count: row[`${series}${outcome}`],
    })),
  );
  const caption = `${label} by slot, observed and predicted, in up to 3,000 searches of each order.`;
  return {
    name: outcome === "Clicks" ? "clicks-by-slot" : "purchases-by-slot",
    chart,
    caption,
    kind: "line",
    x: "slot",
    y: "count",
    series: "series",
    panel: "order",
    xLabel: "Slot",
    yLabel: label,
    reference: 0,
    height: 280,
  };
}

const EFFECT_TERMS =
  ' The terms "seen:" and "revealed:" say how unrecorded quality, on the list and after a click, goes with each trait. They are not effects of those traits.';

function coefficientTable({ demand, truth, data }: MarketplaceResults): Block {
  const table = (demand.coefficients ?? []).map(({ term, estimate, stdError, status }) => {
    const value = truth?.coefficients.find((row) => row.term === term)?.value ?? NaN;
    return {
      term,
      estimate,
      stdError,
      value,
      status: status === "unidentified" ? "weak" : demand.status,
      miss: (estimate - value) / stdError,
      note: status === "estimated" ? "" : status,
    };
  });
  const truthColumns = [
    { key: "value", label: "Truth", exact: true },
    { key: "miss", label: "Miss, in standard errors", digits: 1 },
  ];
  return {
    table,
    name: "coefficients",
    caption: `Coefficients. That of price is for ${money(1, data.words)}${data.words.currency ? "" : " unit of money"}${perPrice(data.words)}.${demand.diagnostics?.products ? EFFECT_TERMS : ""}`,
    columns: [
      { key: "term", label: "Term", exact: true },
      { key: "estimate", label: "Estimate" },
      { key: "stdError", label: "Standard error" },
      ...(truth ? truthColumns : []),
      { key: "note", label: "" },
    ],
  };
}

function thresholdBlocks({ priceThresholds, demand, data }: MarketplaceResults): Block[] {
  if (priceThresholds.length === 0) return [];
  const usual = priceThresholds[priceThresholds.length >> 1].maxPrice ?? 1000;
  const step = Number(`1e${Math.round(Math.log10(usual) - 1)}`);
  const table = priceThresholds.map(({ maxPrice, searches, estimate, stdError, converged }) => ({
    threshold: maxPrice === null ? "None" : money(maxPrice, data.words),
    searches,
    status: converged ? demand.status : "weak",
    estimate: step * (estimate ?? NaN),
    stdError: step * (stdError ?? NaN),
    note: [maxPrice === data.setAside.maxPrice && "used", !converged && "did not converge"]
      .filter(Boolean)
      .join(", "),
  }));
  const columns = [
    { key: "threshold", label: "Highest price kept", exact: true },
    { key: "searches", label: "Searches", exact: true },
    { key: "estimate", label: `Price coefficient, per ${money(step, data.words)}` },
    { key: "stdError", label: "Standard error" },
    { key: "note", label: "" },
  ];
  return [
    {
      name: "price-thresholds",
      table,
      columns,
      caption:
        "A few absurd prices can decide the price coefficient. This is how it moves with the threshold, in the model without random coefficients and in up to 3,000 searches.",
    },
  ];
}

function fittedModel({ demand: { coefficients = [] } }: MarketplaceResults): string {
  const terms = coefficients.map(({ term }) => term);
  const visitorKinds = 1 + terms.filter((term) => /^kind\d:logOdds$/.test(term)).length;
  return modelName({ discovery: terms.includes("discovery:logSlot"), visitorKinds });
}

export function demandSection(results: MarketplaceResults): Section {
  const { diagnostics, omittedTerms = [], weights } = results.demand;
  const blocks: Block[] = statusNote(results.demand);
  if (diagnostics) {
    blocks.push(
      `A model of ${fittedModel(results)}, fitted by its exact likelihood to ${count(diagnostics.searches)} searches. ${weights ? `${SAMPLING_NOTES.clicks} Purchases are over-sampled in the default order, so each of those has a weight of ${weights.weight.toPrecision(2)}.` : SAMPLING_NOTES[diagnostics.sampling]}`,
      ...(omittedTerms.length > 0
        ? [
            `The log cannot tell these terms from others, so they are left out: ${omittedTerms.join(", ")}.`,
          ]
        : []),
      ...(diagnostics.warnings.length > 0 ? [{ list: diagnostics.warnings }] : []),
      slotChart(results, "Clicks"),
      slotChart(results, "Bookings"),
      ...clickFitBlocks(results),
      ...comparisonBlocks(results),
      coefficientTable(results),
      ...thresholdBlocks(results),
    );
  }
  return { heading: "Search demand", blocks };
}
