// With U users, an estimate's variance is U / (U − 1) · Σ_users (Σ influence of the user's clickouts)².
// For a mean over n clickouts, a clickout's influence is (value − mean) / n.
// Symbols: docs/notation.md#sessions.
import { mean, normalQuantile, type Interval } from "@twosided/core-math";

/** What an interval needs besides the values. One user's clickouts are not independent. */
export interface Sample {
  users: unknown[];
  level: number;
}

/**
 * A normal interval, which is NaN if there is only one user.
 * @param influence what each clickout adds to the estimate's error
 */
function clustered(estimate: number, influence: number[], { users, level }: Sample): Interval {
  const totals = new Map<unknown, number>();
  influence.forEach((value, i) => {
    if (!Number.isNaN(value)) totals.set(users[i], (totals.get(users[i]) ?? 0) + value);
  });
  let squares = 0;
  for (const total of totals.values()) squares += total * total;
  const stdError = totals.size > 1 ? Math.sqrt((squares * totals.size) / (totals.size - 1)) : NaN;
  const reach = normalQuantile((1 + level) / 2) * stdError;
  return { estimate, stdError, lower: estimate - reach, upper: estimate + reach };
}

/** The mean of a value for each clickout, leaving out NaN. */
export function clusteredMean(values: number[], sample: Sample): Interval {
  const defined = values.filter((value) => !Number.isNaN(value));
  const estimate = mean(defined);
  return clustered(
    estimate,
    values.map((value) => (value - estimate) / defined.length),
    sample,
  );
}

/** The share of the sorted values that are lower, with ties as halves. */
function shareBelow(sorted: Float64Array, value: number): number {
  let total = 0;
  for (const withTies of [false, true]) {
    let low = 0;
    let high = sorted.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (sorted[middle] < value || (withTies && sorted[middle] === value)) low = middle + 1;
      else high = middle;
    }
    total += low;
  }
  return total / (2 * sorted.length);
}

/** One clickout's scores, and the position clicked; −1 if the item was not listed. */
export interface ScoredList {
  scores: Float64Array;
  clicked: number;
}

/** The chance that a clicked item outscores an unclicked one, in any two lists. Errors as DeLong's. */
export function aucInterval(lists: ScoredList[], sample: Sample): Interval {
  const usable = lists.filter(({ clicked }) => clicked >= 0);
  const positives = Float64Array.from(usable, ({ scores, clicked }) => scores[clicked]).sort();
  const negatives = new Float64Array(
    usable.reduce((total, { scores }) => total + scores.length - 1, 0),
  );
  let filled = 0;
  for (const { scores, clicked } of usable) {
    for (let i = 0; i < scores.length; i++) if (i !== clicked) negatives[filled++] = scores[i];
  }
  negatives.sort();
  const auc = mean(positives.map((score) => shareBelow(negatives, score)));
  const influence = lists.map(({ scores, clicked }) => {
    if (clicked < 0) return NaN;
    const own = (shareBelow(negatives, scores[clicked]) - auc) / positives.length;
    return scores.reduce(
      (total, score, i) =>
        i === clicked ? total : total + (1 - shareBelow(positives, score) - auc) / negatives.length,
      own,
    );
  });
  return clustered(auc, influence, sample);
}
