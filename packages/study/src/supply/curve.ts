import { indicesWhere, takeRows, type Id, type Table } from "@twosided/core-math";
import { fitShrunkCostCurve, type ShrunkCostCurve } from "@twosided/welfare";
import { namesOf } from "../demand/model";
import { termColumns } from "../log/log";
import type { CurveTerms } from "../markets/markets";
import type { MarketSample } from "../markets/sample";
import { doubtsFrom, unidentified, type Step } from "../step";
import { shareSeenOnce, type Costs } from "./costs";
import { quantityInstruments } from "./instruments";

/** Why a sample's markets cannot trace a curve, whatever their costs. */
export function tooFewMarkets({ markets }: MarketSample): string | false {
  // Within one market, a product's rivals follow from its own features, so they are no instruments.
  return (
    markets.size < 2 && "A cost curve needs several markets or periods, and there is only one."
  );
}

function costTable({ log, markets }: MarketSample, { rows, sampleRows }: Costs): Table {
  const { own, rivals, controls } = log.design.costs;
  const labels = ["market", "product", "seller", "costClass"] as const;
  const table = {
    ...takeRows(termColumns(log, [...own, ...rivals, ...controls]), sampleRows),
    ...Object.fromEntries(labels.map((name) => [name, rows.map((row) => row[name])])),
    cost: Float64Array.from(rows, ({ cost }) => cost ?? NaN),
    quantity: Float64Array.from(rows, ({ quantity }) => quantity),
    unitsSought: Float64Array.from(rows, ({ market }) => markets.get(market)?.unitsSought ?? 0),
  };
  return takeRows(
    table,
    indicesWhere(rows.length, (i) => rows[i].cost !== null),
  );
}

/**
 * Regresses cost on quantity and its square, by class, with instruments.
 * @param redone for a replicate: its products, whose rivals all still count, and each class's own share
 */
export async function estimateCurve(
  sample: MarketSample,
  costs: Costs,
  signal?: AbortSignal,
  redone?: { products: Set<Id>; ownShares: number[] },
): Promise<ShrunkCostCurve> {
  const { own, rivals, controls } = sample.log.design.costs;
  const { costCurve: method, shrinkCurves = true } = sample.log.design.config.method;
  const table = costTable(sample, costs);
  const instruments = quantityInstruments(table, namesOf(own), namesOf(rivals));
  const { product } = table;
  const kept = indicesWhere(product.length, (i) => redone?.products.has(product[i] as Id) ?? true);
  const curve = await fitShrunkCostCurve(takeRows({ ...table, ...instruments }, kept), {
    cost: "cost",
    quantity: "quantity",
    class: "costClass",
    classes: sample.classes,
    controls: namesOf(controls),
    fixedEffects: ["market"],
    instruments: Object.keys(instruments),
    cluster: "product",
    method,
    ownShares: redone?.ownShares ?? (shrinkCurves ? undefined : sample.classes.map(() => 1)),
    signal,
  });
  const failed = curve.classes.find(({ status }) => status === "unidentified");
  if (failed) throw unidentified(`The cost curve is not identified: ${failed.reason}.`);
  return curve;
}

export async function fitCurve(
  sample: MarketSample,
  costs: Costs,
  signal?: AbortSignal,
): Promise<Step<ShrunkCostCurve>> {
  const lack = tooFewMarkets(sample);
  if (lack) throw unidentified(lack);
  const { rows } = costs;
  if (2 * rows.filter(({ cost }) => cost !== null && cost >= 0).length < rows.length) {
    throw unidentified(
      "Most implied marginal costs are negative or undefined, so no cost curve can be read from them.",
    );
  }
  if (shareSeenOnce(rows) > 0.5) {
    throw unidentified(
      `Most ${sample.log.design.config.words.product[1]} are seen in only one search of their period, which says too little of their sales to trace a cost curve.`,
    );
  }
  const curve = await estimateCurve(sample, costs, signal);
  const weak = curve.classes.find(({ status }) => status === "weak");
  return {
    value: curve,
    doubts: doubtsFrom(
      weak && `In the cost curve, ${weak.reason}.`,
      sample.log.design.config.method.costCurve === "three-step" &&
        "The cost curve is estimated in three steps, which pulls its curvature towards zero.",
      curve.straightClasses.length > 0 &&
        "The estimated cost curve bends down, so that cost would fall without limit. A straight line stands in for it.",
    ),
  };
}

export function termsOf({ classes }: ShrunkCostCurve): CurveTerms {
  return Object.fromEntries(
    classes.map((fit) => [
      fit.class,
      { linear: Number(fit.linear), quadratic: Number(fit.quadratic) },
    ]),
  );
}
