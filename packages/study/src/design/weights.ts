// The built-in family: a weighted sum of ingredients, each scaled to a spread of 1 within a list.
//   ψ = Σ_k weight_k · x_k / sd(x_k within lists).
// Symbols: docs/notation.md#rankings.
import { groupRows } from "@twosided/core-math";
import { spreadWithin } from "@twosided/core-math/internal";
import type { ScoreCurves } from "@twosided/learning-to-rank";
import { configError } from "../config/formula";
import type { Model } from "../markets/markets";
import { numberFormula } from "../policies/inputs";
import type { CheckedPolicy } from "../policies/schema";
import { traceFormula } from "../policies/scores";
import { usualNoise } from "../ranking/ranking";
import { need } from "../step";
import { partOf, rounded, weightedSum, type Part } from "./ingredients";
import { INGREDIENTS, type DesignChoices, type Ingredient, type Range } from "./schema";

const USUAL_RANGES: Record<Ingredient, Range> = {
  utility: [0, 1],
  match: [0, 1],
  price: [-1, 1],
  commission: [-1, 1],
};
/** As multiples of today's noise, for a score with a spread of 1. */
const USUAL_NOISE: Range = [0.25, 2];
const NO_SPREAD = 1e-9;

interface Traced extends Part {
  name: Ingredient;
  curves: ScoreCurves;
  spread: number;
}

export type Values = Record<string, number>;

export interface WeightedScore {
  /** The ingredients in use and the noise, each with its range or its one value. */
  weights: Record<string, number | Range>;
  partAt(values: Values): Required<Part>;
  /** The same score as curves, for the rows of this model's markets. */
  curvesAt(values: Values, model: Model): ScoreCurves;
}

function traced(name: Ingredient, model: Model, part: Part): Traced {
  const { log } = model.sample;
  const formula = numberFormula(log.design.config, part.formula);
  if (formula.stepsInPrice)
    throw configError(`Option "weights.${name}": it jumps at some prices, so write a "score".`);
  const scores = new Map(Object.entries(part.productScores ?? {}));
  const offsets = Float64Array.from(log.product, (id) => scores.get(String(id)) ?? 0);
  const { curves } = traceFormula(log, formula, offsets)(0);
  const spread = spreadWithin(curves.score, groupRows({ search: log.search }, "search"));
  return { ...part, name, curves, spread };
}

/** Tracing is linear, so a sum of curves is the curve of the sum, at a small part of the cost. */
function mixCurves(parts: Traced[], factors: number[], { sample }: Model): ScoreCurves {
  const widest = parts.map(({ curves }) => curves).reduce((a, b) => (b.reach > a.reach ? b : a));
  const knots = 2 * widest.reach + 1;
  const [score, slopes] = [widest.score, widest.slopes].map(
    ({ length }) => new Float64Array(length),
  );
  parts.forEach(({ curves }, k) => {
    const factor = factors[k];
    const isCurved = curves.reach > 0;
    for (const { rows } of sample.markets.values()) {
      for (const row of rows) {
        score[row] += factor * curves.score[row];
        for (let at = row * knots; at < (row + 1) * knots; at++)
          slopes[at] += factor * curves.slopes[isCurved ? at : row];
      }
    }
  });
  return { ...widest, score, slopes };
}

function usualNoiseRange(model: Model, { curves, spread }: Traced): Range {
  const today = usualNoise(model.sample.log, need(model.ranking), curves) / spread || 1;
  return USUAL_NOISE.map((multiple) => Number((multiple * today).toPrecision(2))) as Range;
}

/** @param given without it, every ingredient that varies in this marketplace is free */
export function weightedScore(
  model: Model,
  given: DesignChoices["weights"],
  policy: CheckedPolicy,
): WeightedScore {
  const { noise, ...wanted } = given ?? { ...USUAL_RANGES, noise: undefined };
  const parts = INGREDIENTS.filter((name) => wanted[name]).flatMap((name) => {
    const part = partOf(name, model, policy);
    const found = part.formula === "0" ? undefined : traced(name, model, part);
    if (found && found.spread > NO_SPREAD) return found;
    if (!given) return [];
    const cause =
      name === "match"
        ? "no term of demand depends on who searches"
        : "it is the same for a whole list";
    throw configError(`Option "weights.${name}" would have no effect: ${cause}.`);
  });
  if (parts.length === 0)
    throw configError(`Option "weights" needs one of ${INGREDIENTS.join(", ")}.`);
  const factorsAt = (values: Values): number[] =>
    parts.map(({ name, spread }) => rounded(values[name] / spread));
  return {
    weights: {
      ...Object.fromEntries(parts.map(({ name }) => [name, wanted[name]])),
      noise: noise ?? usualNoiseRange(model, parts[0]),
    },
    partAt(values) {
      const factors = factorsAt(values);
      const scores = parts.flatMap(({ productScores = {} }, k) =>
        Object.entries(productScores).map(([id, score]) => [id, factors[k] * score]),
      );
      return {
        formula: weightedSum(parts.map(({ formula }, k) => [factors[k], `(${formula})`])),
        productScores: Object.fromEntries(scores),
      };
    },
    curvesAt: (values, some) => mixCurves(parts, factorsAt(values), some),
  };
}
