// Each estimator gives a value for each query. Their mean is the estimate, and their spread its error.
// With w a shown row's weight and r its reward, summed over the query's slots n, that value is
//   inverse propensity:   Σ w r,
//   self-normalised:      Σ [ρ_n + w (r − ρ_n) / w̄_n],
//   doubly robust:        (what the reward model expects of the ranking) + Σ w (r − r̂).
// Here w̄_n is slot n's mean weight over all queries, ρ_n = mean(w r) / w̄_n, and r̂ is the model's guess.
// Symbols: docs/notation.md#rankings.
import { sum, type Interval } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { forEachShown, type SlateLog } from "./log";
import type { RewardModel } from "./reward-model";

/** Adds up a value over each query's shown rows. */
export function queryTotals(log: SlateLog, valueOf: (row: number) => number): Float64Array {
  const totals = new Float64Array(log.lists.length);
  forEachShown(log, (row, query) => (totals[query] += valueOf(row)));
  return totals;
}

/** Adds up a value over each slot's rows, each as often as its query counts. */
export function slotTotals(log: SlateLog, valueOf: (row: number) => number): Float64Array {
  const totals = new Float64Array(log.slots.length);
  forEachShown(log, (row, query) => (totals[log.slotOf[row]] += log.weights[query] * valueOf(row)));
  return totals;
}

/** Σ w · r. */
export function inversePropensity(
  log: SlateLog,
  weights: Float64Array,
  reward: Float64Array,
): Float64Array {
  return queryTotals(log, (row) => weights[row] * reward[row]);
}

/** Σ w · r / (the mean w of its slot). It is written around each slot's rate, so that the spread counts the divisor's error. */
export function selfNormalised(
  log: SlateLog,
  weights: Float64Array,
  reward: Float64Array,
): Float64Array {
  const shown = slotTotals(log, () => 1);
  const weighed = slotTotals(log, (row) => weights[row]);
  const earned = slotTotals(log, (row) => weights[row] * reward[row]);
  return queryTotals(log, (row) => {
    const slot = log.slotOf[row];
    if (weighed[slot] === 0) return 0;
    const rate = earned[slot] / weighed[slot];
    return rate + (weights[row] * (reward[row] - rate) * shown[slot]) / weighed[slot];
  });
}

/** What the reward model expects, plus Σ w · (r − its guess). */
export function doublyRobust(
  log: SlateLog,
  weights: Float64Array,
  reward: Float64Array,
  { slotRate, appeal }: RewardModel,
  modelled: Float64Array,
): Float64Array {
  const missed = queryTotals(
    log,
    (row) => weights[row] * (reward[row] - slotRate[row] * appeal[row]),
  );
  return missed.map((value, query) => value + modelled[query]);
}

/**
 * For Q queries with values x and weights v: x̄ = Σ v x / Σ v, with variance
 * Q / (Q − 1) · Σ v² (x − x̄)² / (Σ v)².
 * @param reach how many standard errors the interval reaches on each side
 */
export function meanOverQueries(log: SlateLog, values: Float64Array, reach: number): Interval {
  const total = sum(log.weights);
  const estimate = dot(log.weights, values) / total;
  const gaps = values.map((value, query) => (log.weights[query] * (value - estimate)) / total);
  const stdError = Math.sqrt((dot(gaps, gaps) * values.length) / (values.length - 1));
  return {
    estimate,
    stdError,
    lower: estimate - reach * stdError,
    upper: estimate + reach * stdError,
  };
}

/** The change from `before`, paired by query, and the same as a fraction of it, by the delta method. */
export function changeOverQueries(
  log: SlateLog,
  after: Float64Array,
  before: Float64Array,
  reach: number,
): { change: Interval; relativeChange: Interval } {
  const gaps = after.map((value, query) => value - before[query]);
  const change = meanOverQueries(log, gaps, reach);
  const base = meanOverQueries(log, before, reach).estimate;
  const ratio = change.estimate / base;
  const shares = gaps.map((gap, query) => ratio + (gap - ratio * before[query]) / base);
  return { change, relativeChange: meanOverQueries(log, shares, reach) };
}
