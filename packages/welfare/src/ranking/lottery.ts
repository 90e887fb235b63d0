import type { Random } from "@twosided/core-math";
import { exponentiate } from "@twosided/core-math/internal";

// One list's sequential logit. A table holds exp(β_slot · score) at [row * length + slot], up to a
// factor for each slot. `rankings`, `clocks`, `tails` and `totals` hold `length` values a draw.

const EXPONENT_LIMIT = 150;

export interface Lottery {
  length: number;
  /** β by slot. */
  coefficients: Float64Array;
  /** By slot: the score whose table entry is 1. */
  centres: Float64Array;
}

export function describeLottery(slotCoefficients: Float64Array, score: Float64Array): Lottery {
  const { length } = score;
  const last = slotCoefficients.length - 1;
  const coefficients = new Float64Array(length);
  let [steepest, lowest, highest] = [0, Infinity, -Infinity];
  for (let i = 0; i < length; i++) {
    coefficients[i] = slotCoefficients[Math.min(i, last)];
    steepest = Math.max(steepest, Math.abs(coefficients[i]));
    lowest = Math.min(lowest, score[i]);
    highest = Math.max(highest, score[i]);
  }
  // Scores too far apart for one scale are centred, slot by slot, on the row likely to be there.
  const centres =
    steepest * (highest - lowest) < EXPONENT_LIMIT
      ? new Float64Array(length).fill(highest)
      : score.toSorted().reverse();
  return { length, coefficients, centres };
}

export function tabulate(lottery: Lottery, score: Float64Array, table: Float64Array): void {
  const { length, coefficients, centres } = lottery;
  const limit = EXPONENT_LIMIT;
  for (let row = 0, at = 0; row < length; row++) {
    for (let slot = 0; slot < length; slot++) {
      const exponent = coefficients[slot] * (score[row] - centres[slot]);
      table[at++] = exponent > limit ? limit : exponent < -limit ? -limit : exponent;
    }
  }
  exponentiate(table, 0, length * length);
}

export function drawClocks(random: Random, count: number): Float32Array {
  const clocks = new Float32Array(count);
  for (let i = 0; i < count; i++) clocks[i] = -Math.log(random.uniform());
  return clocks;
}

/**
 * Draws rankings by a race: each row runs down an exponential clock at its rate for the slot, and
 * the first to reach zero takes the slot. What is left on the other clocks is again exponential.
 * A small change in scores then only swaps neighbours, which keeps demand nearly smooth in price.
 * @param tails receives, for each slot, the table's sum over the rows placed below it
 */
export function race(
  length: number,
  table: Float64Array,
  clocks: Float32Array,
  rankings: Int32Array,
  tails: Float64Array,
): void {
  const left = new Float64Array(length);
  for (let first = 0; first < clocks.length; first += length) {
    for (let row = 0; row < length; row++) {
      rankings[first + row] = row;
      left[row] = clocks[first + row];
    }
    for (let slot = 0; slot < length; slot++) {
      let winner = slot;
      let time = Infinity;
      for (let place = slot; place < length; place++) {
        const rate = table[rankings[first + place] * length + slot];
        if (left[place] < time * rate) {
          time = left[place] / rate;
          winner = place;
        }
      }
      const row = rankings[first + winner];
      rankings[first + winner] = rankings[first + slot];
      rankings[first + slot] = row;
      left[winner] = left[slot];
      let tail = 0;
      for (let place = slot + 1; place < length; place++) {
        const rate = table[rankings[first + place] * length + slot];
        left[place] -= time * rate;
        tail += rate;
      }
      tails[first + slot] = tail;
    }
  }
}

/**
 * How much likelier each drawn ranking is under `table` than under the table that drew it.
 * @param tails holds those of `drawing`, and receives those of `table`
 */
export function likelihoodRatios(
  length: number,
  { drawing, table }: Record<"drawing" | "table", Float64Array>,
  rankings: Int32Array,
  tails: Float64Array,
): Float64Array {
  const ratios = new Float64Array(rankings.length / length);
  for (let first = 0; first < rankings.length; first += length) {
    let ratio = 1;
    for (let slot = 0; slot < length; slot++) {
      let tail = 0;
      for (let place = slot + 1; place < length; place++)
        tail += table[rankings[first + place] * length + slot];
      const at = rankings[first + slot] * length + slot;
      ratio *= (1 + tails[first + slot] / drawing[at]) / (1 + tail / table[at]);
      tails[first + slot] = tail;
    }
    ratios[first / length] = ratio;
  }
  return ratios;
}

/** Rows by falling score. Ties keep the order of the rows. */
export function sortRows(score: Float64Array): Int32Array {
  return Int32Array.from(score.keys()).sort((a, b) => score[b] - score[a] || a - b);
}
