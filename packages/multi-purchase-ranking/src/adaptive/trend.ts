// With x = log r − pivot and λ = logistic(level + slope · x), the fit balances a normal prior's
// score against the data's,
//   Σ_k (purchases − views · λ) (1, x) / (1 + VARIANCE_AROUND_TREND · views · λ(1 − λ)).
// The slope is then multiplied by the posterior chance that there is one.
// Symbols: docs/notation.md#multiple-purchases.
import { logistic, mean } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { Counts } from "../counts";

/** A typical product's log-odds of a purchase, as a line in its log revenue. */
export interface Trend {
  level: number;
  slope: number;
  /** The log revenue at which the line has its level. */
  pivot: number;
}

const PRIOR_LEVEL = -2;
const LEVEL_PRECISION = 0.25;
const SLOPE_PRECISION = 2;
const CHANCE_OF_SLOPE = 0.3;
const VARIANCE_AROUND_TREND = 0.5;
const STEPS = 8;

/**
 * Fits the trend by quasi-likelihood, with a weight that stops growing once a product's own
 * probability is known. Dear products often sell less, but the slope stays near 0 without evidence.
 * @param logRevenues one for each of `viewed`
 */
export function fitTrend(counts: Counts, viewed: Int32Array, logRevenues: number[]): Trend {
  const pivot = viewed.length > 0 ? mean(logRevenues) : 0;
  let level = PRIOR_LEVEL;
  let slope = 0;
  let slopeVariance = 1 / SLOPE_PRECISION;
  let levelPerSlope = 0;
  for (let step = 0; step < STEPS; step++) {
    let levelScore = LEVEL_PRECISION * (PRIOR_LEVEL - level);
    let slopeScore = -SLOPE_PRECISION * slope;
    let levelInformation = LEVEL_PRECISION;
    let crossInformation = 0;
    let slopeInformation = SLOPE_PRECISION;
    for (let i = 0; i < viewed.length; i++) {
      const product = viewed[i];
      const x = logRevenues[i] - pivot;
      const expected = logistic(level + slope * x);
      const information = counts.views[product] * expected * (1 - expected);
      const discount = 1 / (1 + VARIANCE_AROUND_TREND * information);
      const residual = discount * (counts.purchases[product] - counts.views[product] * expected);
      levelScore += residual;
      slopeScore += residual * x;
      levelInformation += discount * information;
      crossInformation += discount * information * x;
      slopeInformation += discount * information * x * x;
    }
    levelPerSlope = crossInformation / levelInformation;
    slopeVariance = 1 / (slopeInformation - levelPerSlope * crossInformation);
    const slopeStep = clamp(slopeVariance * (slopeScore - levelPerSlope * levelScore), -0.5, 0.5);
    const levelStep = clamp(levelScore / levelInformation - levelPerSlope * slopeStep, -1.5, 1.5);
    slope += slopeStep;
    level += levelStep;
    if (Math.abs(slopeStep) + Math.abs(levelStep) < 0.02) break;
  }
  // The Savage–Dickey ratio weighs "no slope" against "some slope".
  const evidenceForNone =
    Math.exp((-0.5 * slope * slope) / slopeVariance) / Math.sqrt(slopeVariance * SLOPE_PRECISION);
  const kept = CHANCE_OF_SLOPE / (CHANCE_OF_SLOPE + (1 - CHANCE_OF_SLOPE) * evidenceForNone);
  return { level: level + (1 - kept) * slope * levelPerSlope, slope: kept * slope, pivot };
}
