// Gumbel noise of scale σ_n in slot n is the sequential logit with β_n = 1 / σ_n. By default, new scores get
//   σ = sd(new ψ) / (mean β · sd(today's ψ)),   with each sd taken within lists.
// Symbols: docs/notation.md#rankings.
import { groupRows, mean } from "@twosided/core-math";
import { spreadWithin } from "@twosided/core-math/internal";
import type { ScoreCurves } from "@twosided/learning-to-rank";
import type { Log } from "../log/log";

/** Scores as curves in own price, for every row of a sample, and how closely the slots follow them. */
export interface Ranking {
  curves: ScoreCurves;
  /** One over the scale of each slot's noise, from the top. Null sorts by score. */
  slotCoefficients: Float64Array | null;
}

export function slotCoefficientsFor(noise: number | number[]): Float64Array | null {
  return noise === 0 ? null : Float64Array.from([noise].flat(), (scale) => 1 / scale);
}

/** The scale of the noise in the top slot. */
export function noiseOf({ slotCoefficients }: Ranking): number {
  return slotCoefficients ? 1 / slotCoefficients[0] : 0;
}

/** The same ranking with another noise. One number sets the top slot's, and the others keep in proportion. */
export function withNoise(ranking: Ranking, noise: number | number[]): Ranking {
  const { curves, slotCoefficients: usual } = ranking;
  if (!usual || !noise || Array.isArray(noise))
    return { curves, slotCoefficients: slotCoefficientsFor(noise) };
  return { curves, slotCoefficients: usual.map((value) => value / (usual[0] * noise)) };
}

/** The noise at which new scores are followed as closely, for their spread, as today's are. */
export function usualNoise(log: Log, today: Ranking, { score }: ScoreCurves): number {
  if (!today.slotCoefficients) return 0;
  const lists = groupRows({ search: log.search }, "search");
  const closeness = mean(today.slotCoefficients) * spreadWithin(today.curves.score, lists);
  return Number((spreadWithin(score, lists) / closeness).toPrecision(2));
}

/** The curves of the first rows. */
export function firstCurves(curves: ScoreCurves, rows: number): ScoreCurves {
  return {
    ...curves,
    logPrice: curves.logPrice.slice(0, rows),
    score: curves.score.slice(0, rows),
    slopes: curves.slopes.slice(0, rows * (2 * curves.reach + 1)),
  };
}
