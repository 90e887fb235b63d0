// The regression is mc = γ₁ q + γ₂ q² + controls + market effect + error, with γ by class. Quantity is
// instrumented, and errors are clustered by product.
// Symbols: docs/notation.md#prices-and-welfare.
import { indicesWhere, Random, takeRows, type Table } from "@twosided/core-math";
import {
  fitShrunkCostCurve,
  type ShrunkCostCurve,
  type ShrunkCurveOptions,
} from "@twosided/welfare";
import { namesOf } from "../demand/model";
import { termColumns } from "../log/log";
import type { CurveTerms } from "../markets/markets";
import type { MarketSample } from "../markets/sample";
import { attemptValue, doubtsFrom, unidentified, type Step } from "../step";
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

/** The rows and the options of the regression of cost on quantity and its square, by class, with instruments. */
interface Regression {
  table: Table;
  options: ShrunkCurveOptions;
}

export function regressionOf(sample: MarketSample, costs: Costs): Regression {
  const { own, rivals, controls } = sample.log.design.costs;
  const { costCurve: method, shrinkCurves = true } = sample.log.design.config.method;
  const table = costTable(sample, costs);
  const instruments = quantityInstruments(table, namesOf(own), namesOf(rivals));
  const options = {
    cost: "cost",
    quantity: "quantity",
    class: "costClass",
    classes: sample.classes,
    controls: namesOf(controls),
    fixedEffects: ["market"],
    instruments: Object.keys(instruments),
    cluster: "product",
    method,
    ownShares: shrinkCurves ? undefined : sample.classes.map(() => 1),
  };
  return { table: { ...table, ...instruments }, options };
}

async function estimateCurve({ table, options }: Regression): Promise<ShrunkCostCurve> {
  const curve = await fitShrunkCostCurve(table, options);
  const failed = curve.classes.find(({ status }) => status === "unidentified");
  if (failed) throw unidentified(`The cost curve is not identified: ${failed.reason}.`);
  return curve;
}

/** The curve from a random half of the products, whose rivals all still count. It varies as a bootstrap's would. */
export function curveOnHalf(
  { table, options }: Regression,
  ownShares: number[],
  random: Random,
): Promise<Step<CurveTerms>> {
  const products = new Set(
    [...new Set(Array.from(table.product))].filter(() => random.uniform() < 0.5),
  );
  const kept = indicesWhere(table.product.length, (i) => products.has(table.product[i]));
  const half = { table: takeRows(table, kept), options: { ...options, ownShares } };
  return attemptValue(async () => termsOf(await estimateCurve(half)));
}

export interface FittedCurve extends ShrunkCostCurve {
  /** Draws from the curve's sampling distribution, for linear intervals. */
  draws: CurveTerms[];
}

const CURVE_DRAWS = 12;

export async function fitCurve(
  sample: MarketSample,
  costs: Costs,
  { seed, signal }: { seed: number; signal?: AbortSignal },
): Promise<Step<FittedCurve>> {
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
  const { table, options } = regressionOf(sample, costs);
  const regression = { table, options: { ...options, signal } };
  const curve = await estimateCurve(regression);
  const ownShares = curve.classes.map(({ ownShare }) => ownShare);
  const draws: CurveTerms[] = [];
  for (let index = 0; index < CURVE_DRAWS; index++) {
    const { value } = await curveOnHalf(
      regression,
      ownShares,
      Random.fromSeed(seed, "curve", index),
    );
    if (value) draws.push(value);
  }
  const weak = curve.classes.find(({ status }) => status === "weak");
  return {
    // If most halves give no curve, those that do are no fair sample.
    value: { ...curve, draws: 2 * draws.length >= CURVE_DRAWS ? draws : [] },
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
