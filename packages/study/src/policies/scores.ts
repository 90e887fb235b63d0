import { indicesWhere, type Column, type Table } from "@twosided/core-math";
import {
  linearCurves,
  loadPlatformModel,
  PlatformModel,
  priceSpread,
} from "@twosided/learning-to-rank";
import { configError, type Formula } from "../config/formula";
import { DesignedRanker } from "../design/ranker";
import type { Log } from "../log/log";
import { refusePriceFunctions } from "../log/price-functions";
import { traceScore, type Trace } from "../ranking/trace";
import { formulaValues, modelFormulas, numberFormula, requireFinite, underKey } from "./inputs";
import { modelOf, type ModelFiles } from "./model-files";
import type { CheckedPolicy, ScoringModel } from "./schema";

/** A rule's scores as curves in own price, at any width of smoothing. */
export type Tracer = (width: number) => Trace;

/** How far a product's log price varies within its segment: the steps that sellers are seen to take. */
export function usualSmoothing({ market, product, price }: Log): number {
  const roles = { market: "market", product: "product", price: "price" };
  const spread = priceSpread({ market, product, price }, roles);
  // A narrower width would not reach the next point at which a score is traced.
  return Math.max(Number(spread.toPrecision(2)), 0.1);
}

function trace(
  log: Log,
  formulas: Formula[],
  scoresOf: (values: Column[]) => ArrayLike<number>,
  kind: "smooth" | "stepped",
): Tracer {
  refusePriceFunctions(
    log,
    formulas,
    indicesWhere(log.price.length, () => true),
  );
  const valuesAt = formulaValues(log, formulas);
  const scoresAt = (prices: Float64Array): Float64Array =>
    Float64Array.from(scoresOf(valuesAt(prices)));
  const score = requireFinite(log, scoresAt(log.price));
  if (score.length !== log.price.length)
    throw configError(
      `it gave ${score.length} scores for ${log.price.length} rows. "predict" must return one for each, and no promise`,
    );
  if (formulas.some(({ price }) => price))
    return traceScore(
      log.price,
      (at) => requireFinite(log, scoresAt(at), " at another price"),
      kind,
    );
  const curves = linearCurves({ score, price: log.price, logPriceSlope: 0 });
  return () => ({ curves, smoothing: null });
}

/** A model's scores of a log's rows, from the values of its inputs. */
function scorerOf(
  model: ScoringModel,
  log: Log,
  formulas: Formula[],
): (values: Column[]) => ArrayLike<number> {
  // A model in folds also reads the search, to leave out the fold that saw it.
  const platform = model instanceof PlatformModel ? model : undefined;
  const { query } = (platform?.trees ?? model) as { query?: string };
  // Copies, since a caller's model may write over its inputs, and those are the marketplace's own columns.
  const tableOf = (values: Column[]): Table => ({
    ...(query && { [query]: log.search }),
    ...Object.fromEntries(model.features.map((name, i) => [name, structuredClone(values[i])])),
  });
  if (!platform?.effects) return (values) => model.predict(tableOf(values));

  // A new product's effect is predicted from its price, but is its quality, and must not follow the price.
  const bare = loadPlatformModel({ ...platform.toJSON(), effects: null });
  const today = {
    ...tableOf(formulaValues(log, formulas)()),
    [platform.effects.product]: log.product,
  };
  const whole = model.predict(today);
  const offsets = bare.predict(today).map((score, row) => whole[row] - score);
  return (values) => bare.predict(tableOf(values)).map((score, row) => score + offsets[row]);
}

/** @param offsets by row: what is added to the formula, whatever the price */
export function traceFormula(log: Log, formula: Formula, offsets?: Float64Array): Tracer {
  const scoresOf = ([values]: Column[]): Float64Array =>
    (values as Float64Array).map((value, row) => value + (offsets?.[row] ?? 0));
  return trace(log, [formula], scoresOf, formula.stepsInPrice ? "stepped" : "smooth");
}

/** Null if the rule has neither a `score` nor a `model`. */
export function traceRule(
  subject: string,
  rule: CheckedPolicy,
  log: Log,
  files: ModelFiles,
): Tracer | null {
  const { config } = log.design;
  const { score } = rule;
  if (score !== undefined)
    return underKey(subject, "score", () => traceFormula(log, numberFormula(config, score)));
  if (!rule.model) return null;
  const model = modelOf(subject, rule.model, files);
  return underKey(subject, "model", () => {
    if (model instanceof DesignedRanker) {
      const tracer = traceFormula(log, model.formula, model.productScores(log.product));
      const { noise } = model.toJSON();
      return (width) => ({ ...tracer(width), noise: noise.length > 0 ? noise : 0 });
    }
    const formulas = modelFormulas(config, model, rule);
    return trace(log, formulas, scorerOf(model, log, formulas), "stepped");
  });
}
