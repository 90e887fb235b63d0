// How much a shop's rates move when its demand does not. There are three: going on after a pass,
// going on after a purchase, and buying whichever product is viewed.
// From the gap in log-odds between neighbouring stretches, swing = max(0, gap² − 4 var(gap)) / 2.
// Symbols: docs/notation.md#multiple-purchases.
import { z } from "zod";

/** How many differences are kept at each scale. */
const RECALLED = 8;
/** A difference counts as a swing by as much as its square exceeds this many variances. */
const CHANCE_VARIANCES = 4;

export const noiseSchema = z.object({
  /** Sums over visits of trials t and successes y: t, y, t², t·y and y². */
  moments: z.array(z.number()).length(5),
  /** The first two of those when the last block closed. */
  closed: z.array(z.number()).length(2),
  /** By scale: a stretch that awaits its neighbour, and the latest swings between neighbours. */
  scales: z.array(z.object({ waiting: z.array(z.number()), swings: z.array(z.number()) })),
});
export type NoiseState = z.output<typeof noiseSchema>;

/** A rate with the binomial information I varies, in log-odds, by dispersion / I + swing. */
export interface Noise {
  dispersion: number;
  swing: number;
}

export function emptyNoise(): NoiseState {
  return { moments: [0, 0, 0, 0, 0], closed: [0, 0], scales: [] };
}

export function addVisit({ moments }: NoiseState, trials: number, successes: number): void {
  moments[0] += trials;
  moments[1] += successes;
  moments[2] += trials * trials;
  moments[3] += trials * successes;
  moments[4] += successes * successes;
}

/** Consumers differ, so a visit's outcomes may go together: Σ(y − pt)² / (p(1 − p) Σt), or 1 if more. */
function dispersionOf([t, y, tt, ty, yy]: number[]): number {
  const p = y / t;
  return p > 0 && p < 1 ? Math.max(1, (yy - 2 * p * ty + p * p * tt) / (p * (1 - p) * t)) : 1;
}

/** Compares neighbouring stretches of 1, 2, 4, … blocks, as a Haar transform does. */
export function closeBlock(state: NoiseState): void {
  const { moments, closed, scales } = state;
  const spread = (moments[1] / moments[0]) * (1 - moments[1] / moments[0]);
  let stretch = [moments[0] - closed[0], moments[1] - closed[1]];
  state.closed = moments.slice(0, 2);
  for (let level = 0; ; level++) {
    const scale = (scales[level] ??= { waiting: [], swings: [] });
    if (scale.waiting.length === 0) {
      scale.waiting = stretch;
      return;
    }
    const [t0, y0] = scale.waiting;
    const [t1, y1] = stretch;
    const gap = (y1 / t1 - y0 / t0) / spread;
    const variance = (dispersionOf(moments) * (1 / t0 + 1 / t1)) / spread;
    const swing = Math.max(0, gap ** 2 - CHANCE_VARIANCES * variance) / 2 || 0;
    scales[level] = { waiting: [], swings: [...scale.swings.slice(1 - RECALLED), swing] };
    stretch = [t0 + t1, y0 + y1];
  }
}

/**
 * The noise in a stretch of 2^level blocks. Rates swing to and fro with the time of day, and when
 * buyers are reported ahead of the rest. A true change makes one swing at each scale, so the
 * second largest stands for those that recur. Swings at shorter scales partly cancel.
 */
export function noiseAt({ moments, scales }: NoiseState, level: number): Noise {
  let swing = 0;
  scales.forEach(({ swings }, scale) => {
    let largest = 0;
    let second = 0;
    for (const value of swings) {
      second = Math.max(second, Math.min(largest, value));
      largest = Math.max(largest, value);
    }
    swing += second * 4 ** Math.min(0, scale - level);
  });
  return { dispersion: dispersionOf(moments), swing };
}
