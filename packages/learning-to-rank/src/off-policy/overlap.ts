// With w the weights of one slot's rows, its effective size is (Σ w)² / Σ w², and its overlap is the
// mean of min(w, 1). Its mean weight w̄ has the standard error w̄ √(1 / effective size − 1 / queries).
// Symbols: docs/notation.md#rankings.
import { sum, TwosidedError } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { inversePropensity, slotTotals } from "./estimators";
import { forEachShown, type SlateLog } from "./log";
import type { Weighted } from "./weights";

/** Shares of a ranking's placements that the log could never show. */
const UNSUPPORTED = { flagged: 1e-4, refused: 0.01 };
/** A slot needs this many effective queries. Those with fewer may hold this share of the logged reward. */
const THIN = { queries: 30, share: 0.02 };
/** Weights average 1. They clearly do not if they miss it by this many standard errors, and by this much. */
const CLEAR_MISS = { errors: 4, size: 0.05 };
/** With fewer effective rewards, a mean is too skewed for its interval. */
const FEWEST_REWARDS = 20;

export interface SlotOverlap {
  slot: number;
  /** The queries that have this slot. */
  queries: number;
  /** (Σ w)² / Σ w²: about how many queries, shown by the ranking itself, would tell as much. */
  effectiveSize: number;
  /** Near 1 if the propensities are right and the log covers the ranking. */
  meanWeight: number;
  /** The share of its chances that the ranking has in common with the logging policy: the mean of min(w, 1). */
  overlap: number;
}

/** Over all slots, each as often as it was shown. */
export interface Overlap extends Omit<SlotOverlap, "slot"> {
  largestWeight: number;
  bySlot: SlotOverlap[];
  /** By row of the log; 0 for a candidate that was not shown. */
  weights: Float64Array;
}

function percent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}

export function requireSupport(name: string, { unsupported }: Weighted): void {
  if (unsupported <= UNSUPPORTED.refused) return;
  throw new TwosidedError(
    "not-identified",
    `The log cannot judge "${name}": in ${percent(unsupported)} of its slots it puts a row that the logging policy never puts there. Log some lists in random order, or with noise.`,
  );
}

export function describeOverlap(log: SlateLog, { weights }: Weighted): Overlap {
  const shown = slotTotals(log, () => 1);
  const weighed = slotTotals(log, (row) => weights[row]);
  const shared = slotTotals(log, (row) => Math.min(weights[row], 1));
  const counts = shown.map(() => 0);
  const squares = shown.map(() => 0);
  forEachShown(log, (row, query) => {
    counts[log.slotOf[row]]++;
    squares[log.slotOf[row]] += (log.weights[query] * weights[row]) ** 2;
  });
  const sizes = weighed.map((total, slot) => total ** 2 / squares[slot] || 0);
  return {
    queries: log.lists.length,
    effectiveSize: dot(sizes, shown) / sum(shown),
    meanWeight: sum(weighed) / sum(shown),
    overlap: sum(shared) / sum(shown),
    largestWeight: weights.reduce((a, b) => Math.max(a, b)),
    bySlot: log.slots.map((slot, index) => ({
      slot,
      queries: counts[index],
      effectiveSize: sizes[index],
      meanWeight: weighed[index] / shown[index],
      overlap: shared[index] / shown[index],
    })),
    weights,
  };
}

/** Why a ranking's estimates of one reward, or their intervals, should not be trusted. */
export function overlapDoubts(
  log: SlateLog,
  { weights, unsupported }: Weighted,
  { bySlot }: Overlap,
  reward: Float64Array,
): string[] {
  const sizes = reward.map(Math.abs);
  const earned = slotTotals(log, (row) => sizes[row]);
  const shareOf = (holds: (slot: SlotOverlap) => boolean): number =>
    sum(earned.filter((_, slot) => holds(bySlot[slot]))) / sum(earned);
  const thin = shareOf(({ effectiveSize }) => effectiveSize < THIN.queries);
  const off = shareOf(({ meanWeight, effectiveSize, queries }) => {
    const stdError = meanWeight * Math.sqrt(Math.max(1 / effectiveSize - 1 / queries, 0));
    const allowed = Math.max(CLEAR_MISS.errors * stdError, CLEAR_MISS.size);
    return effectiveSize >= THIN.queries && Math.abs(meanWeight - 1) > allowed;
  });
  const totals = inversePropensity(log, weights, sizes).map((total, q) => total * log.weights[q]);
  const rewards = sum(totals) ** 2 / dot(totals, totals) || 0;
  return [
    unsupported > UNSUPPORTED.flagged &&
      `The logging policy never makes ${percent(unsupported)} of the ranking's placements.`,
    thin > THIN.share &&
      `Slots with under ${THIN.queries} effective queries hold ${percent(thin)} of the logged reward.`,
    off > THIN.share &&
      `The weights do not average 1 in slots that hold ${percent(off)} of the logged reward, so the logging policy is misstated, candidates are missing, or the log seldom shows what the ranking would.`,
    rewards < FEWEST_REWARDS &&
      `The estimate rests on about ${Math.floor(rewards)} queries with a reward, too few for its interval.`,
  ].filter((doubt) => doubt !== false);
}
