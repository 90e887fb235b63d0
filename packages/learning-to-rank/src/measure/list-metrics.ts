// Each function takes one query in ranked order, and gives the expected value over all orders of
// its tied scores. A row is relevant if its gain is above 0.
// Without ties, over the ranks n up to the cutoff K,
//   NDCG = Σ gain_n / log₂(n + 1), over the same for the best order,
//   average precision = Σ_{n relevant} (relevant rows down to n) / n, over min(relevant rows, K),
//   reciprocal rank = 1 / the first relevant n, or 0 if there is none.
// Symbols: docs/notation.md#rankings.

export interface RankedList {
  size: number;
  /** By rank: each row's gain, and its label's place among the query's distinct labels. */
  gains: Float64Array;
  levels: Int32Array;
  /** By rank: where the run of tied scores that starts there ends. */
  tieEnds: Int32Array;
  /** The discounted gain of the best order. */
  ideal: number;
  cutoff: number;
  /** By rank. Past the cutoff they are 0. */
  discounts: Float64Array;
  /** Room to work in, one longer than the list. */
  counts: Int32Array;
}

export function ndcg({ size, gains, tieEnds, discounts, ideal }: RankedList): number {
  let earned = 0;
  for (let from = 0; from < size; from = tieEnds[from]) {
    let total = 0;
    let weight = 0;
    for (let rank = from; rank < tieEnds[from]; rank++) {
      total += gains[rank];
      weight += discounts[rank];
    }
    earned += (total / (tieEnds[from] - from)) * weight;
  }
  return Math.min(1, earned / ideal);
}

function countRelevant(gains: Float64Array, from: number, to: number): number {
  let count = 0;
  for (let rank = from; rank < to; rank++) count += +(gains[rank] > 0);
  return count;
}

/** Divided by the number of relevant rows or by the cutoff, whichever is less. */
export function averagePrecision({ size, gains, tieEnds, cutoff }: RankedList): number {
  let total = 0;
  let hits = 0;
  for (let from = 0; from < size; from = tieEnds[from]) {
    const to = tieEnds[from];
    const relevant = countRelevant(gains, from, to);
    const othersRelevant = (relevant - 1) / Math.max(1, to - from - 1);
    for (let rank = from; rank < Math.min(to, cutoff) && relevant > 0; rank++) {
      total +=
        ((relevant / (to - from)) * (hits + 1 + (rank - from) * othersRelevant)) / (rank + 1);
    }
    hits += relevant;
  }
  return Math.min(1, total / Math.min(hits, cutoff));
}

export function reciprocalRank({ size, gains, tieEnds, cutoff }: RankedList): number {
  let total = 0;
  let noneYet = 1;
  for (let from = 0; from < size && noneYet > 0; from = tieEnds[from]) {
    const to = tieEnds[from];
    const relevant = countRelevant(gains, from, to);
    for (let rank = from; rank < Math.min(to, cutoff) && noneYet > 0; rank++) {
      const chance = relevant / (to - rank);
      total += (noneYet * chance) / (rank + 1);
      noneYet *= 1 - chance;
    }
  }
  return total;
}

function countBelow(counts: Int32Array, level: number): number {
  let count = 0;
  for (let at = level; at > 0; at -= at & -at) count += counts[at];
  return count;
}

/** The share of pairs with different labels that are in the right order; NaN if there are none. */
export function concordance({ size, levels, tieEnds, counts }: RankedList): number {
  let levelCount = 0;
  for (let rank = 0; rank < size; rank++) levelCount = Math.max(levelCount, levels[rank] + 1);
  // A Fenwick tree counts the rows ranked so far at each level.
  for (let at = 0; at <= levelCount; at++) counts[at] = 0;
  let lead = 0;
  for (let from = 0; from < size; from = tieEnds[from]) {
    for (let rank = from; rank < tieEnds[from]; rank++)
      lead += from - countBelow(counts, levels[rank] + 1) - countBelow(counts, levels[rank]);
    for (let rank = from; rank < tieEnds[from]; rank++)
      for (let at = levels[rank] + 1; at <= levelCount; at += at & -at) counts[at]++;
  }
  let pairs = 0;
  for (let level = 0, below = 0; level < levelCount; level++) {
    const upTo = countBelow(counts, level + 1);
    pairs += (upTo - below) * below;
    below = upTo;
  }
  return 0.5 + lead / (2 * pairs);
}
