import type { Block, Section } from "@twosided/report";
import type { MarketplaceResults } from "../results";
import { count, countMarkets, inProse, percent, sentencesOf, statusNote } from "./labels";
import { markedRows } from "./statuses";
import { inCurrency, moneyDigits } from "./words";

function costBlocks(results: MarketplaceResults): Block[] {
  const {
    costs,
    truth,
    data: { words },
  } = results;
  const byClass = markedRows(results).costs;
  if (costs.medianRankShare === null) return [];
  const series = { Estimated: byClass, ...(truth && { True: truth.costs }) };
  const digits = moneyDigits(costs.byClass[0].medianPrice * 2);
  const costError = truth?.medianCostError;
  return [
    `Each ${words.product[0]}'s marginal cost ${costs.isOwn ? "is given" : "follows from its price and the slope of its demand"}, in ${countMarkets(costs.markets)}${costs.destinations.length > 1 ? ` of ${count(costs.destinations.length)} ${words.market[1]}` : ""}. ` +
      `For the median ${words.product[0]}, ${inProse(percent(costs.medianRankShare, 0), costs)} of that slope comes from the effect of price on rank.` +
      (typeof costError === "number"
        ? ` The median cost misses the true one by ${percent(costError)} of price.`
        : ""),
    {
      name: "costs",
      chart: Object.entries(series).flatMap(([name, rows]) =>
        rows.map((row) => ({ ...row, name })),
      ),
      kind: "dot",
      x: "costClass",
      y: "medianCost",
      series: "name",
      lower: "lowerQuartile",
      upper: "upperQuartile",
      xLabel: words.class,
      yLabel: inCurrency(`Cost per ${words.unit[0]}`, words),
      reference: 0,
      height: 280,
      caption:
        "Median marginal cost by class. Whiskers run between the quartiles, and are not errors.",
    },
    {
      name: "costs",
      table: byClass,
      columns: [
        { key: "costClass", label: words.class, exact: true },
        { key: "cells", label: "Prices", exact: true },
        { key: "medianPrice", label: inCurrency("Median price", words), digits, exact: true },
        { key: "medianCost", label: inCurrency("Median cost", words), digits },
        { key: "negative", label: "Cost below 0" },
        { key: "undefined", label: "No cost fits" },
      ],
      caption:
        "Marginal costs by class, with counts of the prices whose cost is below 0 or cannot be found.",
    },
  ];
}

function curveBlocks(results: MarketplaceResults): Block[] {
  const {
    costs,
    costCurve,
    truth,
    data: { words },
  } = results;
  if (!costCurve.classes)
    return costs.status === "unidentified" || costCurve.isOwn
      ? []
      : [`The cost curve is unidentified. ${costCurve.reason}`];
  const table = markedRows(results).costCurve.map((fit) => {
    const known = truth?.costCurve.find(({ costClass }) => costClass === fit.class);

    return {
      ...fit,
      curvatureF: fit.curvatureF ?? null,
      trueLinear: known?.linear,
      trueQuadratic: known?.quadratic,
    };
  });
  const term = (
    key: string,
    label: string,
    trueKey: string,
  ): { key: string; label: string; exact?: boolean }[] => [
    { key, label },
    { key: `${key}StdError`, label: `Standard error of ${label}` },
    ...(truth ? [{ key: trueKey, label: `True ${label}`, exact: true }] : []),
  ];
  const columns = [
    { key: "class", label: words.class, exact: true },
    ...term("linear", "q", "trueLinear"),
    ...term("quadratic", "q²", "trueQuadratic"),
    { key: "firstStageF", label: "F for q", digits: 1, exact: true },
    { key: "curvatureF", label: "F for q²", digits: 1, exact: true },
    { key: "ownShare", label: "Own share", digits: 2 },
  ];
  // A curve that mixes in the pooled one can fail on the pooled F, which only its reason gives.
  const reasons = [
    costCurve,
    ...costCurve.classes.map(({ reason }) => ({
      reason: reason && `In the cost curve, ${reason}.`,
    })),
  ];
  const said = sentencesOf(costs.reason);
  const fresh = [...new Set(reasons.flatMap(({ reason }) => sentencesOf(reason)))].filter(
    (sentence) => !said.includes(sentence),
  );
  return [
    ...(fresh.length > 0 ? [`The cost curve is weak. ${fresh.join(" ")}`] : []),
    {
      name: "cost-curve",
      table,
      columns,
      caption: `The cost curve: ${inCurrency("marginal cost", words)} by ${words.unit[1]} sold, q, ${costCurve.method ? "in three steps, whose standard errors ignore the first two" : "by two-stage least squares"}. ${table.every(({ ownShare }) => ownShare === 1) ? "Each class has its own curve." : "A class takes the pooled curve, moved towards its own as far as that clearly differs: that is its own share."} An F under 10 means that the instruments say too little about that term.`,
    },
  ];
}

export function supplySection(results: MarketplaceResults): Section {
  return {
    heading: "Marginal costs",
    blocks: [...statusNote(results.costs), ...costBlocks(results), ...curveBlocks(results)],
  };
}
