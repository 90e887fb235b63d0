import type { Block, Section } from "@twosided/report";
import type { MarketplaceResults } from "../results";
import { count, countMarkets, percent, statusNote } from "./labels";
import { inCurrency, moneyDigits } from "./words";

function costBlocks({ costs, truth, data: { words } }: MarketplaceResults): Block[] {
  if (costs.medianRankShare === null) return [];
  const series = { Recovered: costs.byClass, ...(truth && { True: truth.costs }) };
  const digits = moneyDigits(costs.byClass[0].medianPrice * 2);
  const costError = truth?.medianCostError;
  return [
    `Each ${words.product[0]}'s marginal cost ${costs.isOwn ? "is given" : "follows from its price and the slope of its demand"}, in ${countMarkets(costs.markets)}${costs.destinations.length > 1 ? ` of ${count(costs.destinations.length)} ${words.market[1]}` : ""}. ` +
      `For the median ${words.product[0]}, ${percent(costs.medianRankShare, 0)} of that slope comes from the effect of price on rank.` +
      (typeof costError === "number"
        ? ` The median cost misses the true one by ${percent(costError)} of price.`
        : ""),
    {
      name: "costs",
      chart: Object.entries(series).flatMap(([name, rows]) =>
        rows.map((row) => ({ ...row, name })),
      ),
      ...{
        kind: "dot",
        x: "costClass",
        y: "medianCost",
        series: "name",
        lower: "lowerQuartile",
        upper: "upperQuartile",
      },
      ...{
        xLabel: words.class,
        yLabel: inCurrency(`Cost per ${words.unit[0]}`, words),
        reference: 0,
        height: 280,
      },
      caption: "Marginal cost by class: median and quartiles",
    },
    {
      name: "costs",
      table: costs.byClass,
      columns: [
        { key: "costClass", label: words.class },
        { key: "cells", label: "Prices" },
        { key: "medianPrice", label: inCurrency("Median price", words), digits },
        { key: "medianCost", label: inCurrency("Median cost", words), digits },
        { key: "negative", label: "Cost below 0" },
        { key: "undefined", label: "No cost fits" },
      ],
    },
  ];
}

function curveBlocks({ costs, costCurve, truth, data: { words } }: MarketplaceResults): Block[] {
  if (!costCurve.classes)
    return costs.status === "unidentified" || costCurve.isOwn
      ? []
      : [`The cost curve is unidentified. ${costCurve.reason}`];
  const table = costCurve.classes.map((fit) => {
    const known = truth?.costCurve.find(({ costClass }) => costClass === fit.class);

    return { ...fit, trueLinear: known?.linear, trueQuadratic: known?.quadratic };
  });
  const term = (key: string, label: string, trueKey: string): { key: string; label: string }[] => [
    { key, label },
    { key: `${key}StdError`, label: "Standard error" },
    ...(truth ? [{ key: trueKey, label: "Truth" }] : []),
  ];
  const columns = [
    { key: "class", label: words.class },
    ...term("linear", "q", "trueLinear"),
    ...term("quadratic", "q²", "trueQuadratic"),
    { key: "firstStageF", label: "First-stage F", digits: 0 },
    { key: "ownShare", label: "Own share", digits: 2 },
  ];
  return [
    {
      name: "cost-curve",
      table,
      columns,
      caption: `The cost curve: ${inCurrency("marginal cost", words)} by ${words.unit[1]} sold, q, ${costCurve.method ? "in three steps, whose standard errors ignore the first two" : "by two-stage least squares"}. ${table.every(({ ownShare }) => ownShare === 1) ? "Each class has its own curve." : "A class takes the pooled curve, moved towards its own as far as that clearly differs."}`,
    },
  ];
}

export function supplySection(results: MarketplaceResults): Section {
  return {
    heading: "Marginal costs",
    blocks: [...statusNote(results.costs), ...costBlocks(results), ...curveBlocks(results)],
  };
}
