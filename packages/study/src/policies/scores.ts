import { indicesWhere, type Column } from "@twosided/core-math";
import { linearCurves, priceSpread } from "@twosided/learning-to-rank";
import type { Formula } from "../config/formula";
import type { Log } from "../log/log";
import { refusePriceFunctions } from "../log/price-functions";
import { traceScore, type Trace } from "../ranking/trace";
import { formulaValues, modelFormulas, numberFormula, requireFinite, underKey } from "./inputs";
import { modelOf, type ModelFiles } from "./model-files";
import type { CheckedPolicy } from "./schema";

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
  if (formulas.some(({ price }) => price))
    return traceScore(
      log.price,
      (at) => requireFinite(log, scoresAt(at), " at another price"),
      kind,
    );
  const curves = linearCurves({ score, price: log.price, logPriceSlope: 0 });
  return () => ({ curves, smoothing: null });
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
  if (score !== undefined) {
    return underKey(subject, "score", () =>
      trace(log, [numberFormula(config, score)], ([values]) => values as Float64Array, "smooth"),
    );
  }
  if (!rule.model) return null;
  const model = modelOf(subject, rule.model, files);
  // A model in folds also reads the search, to leave out the fold that saw it.
  const searches = "query" in model ? { [String(model.query)]: log.search } : {};
  const predict = (values: Column[]): ArrayLike<number> =>
    model.predict({
      ...searches,
      ...Object.fromEntries(model.features.map((name, i) => [name, values[i]])),
    });
  return underKey(subject, "model", () =>
    trace(log, modelFormulas(config, model, rule), predict, "stepped"),
  );
}
