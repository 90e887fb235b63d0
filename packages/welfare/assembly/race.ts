// Row j's rate for slot n is exp(β_n ψ_j), up to a factor that the rows share. The least of
// clock / rate, for standard exponential clocks, is row j's with the chance rate_j / Σ rate.
// Symbols: docs/notation.md#rankings.
import {
  clamp,
  exponentiate,
  gather,
  get,
  getInteger,
  getTwice,
  getTwo,
  logRatio,
  mulAdd,
  put,
  putTwo,
} from "../../core-math/assembly/doubles";
import { bySlot, centres, coefficients, rankings, score, table, uniforms } from "./memory";

/**
 * Writes exp(β_slot · (score − centre_slot)) at [row * length + slot], with exponents held within ±`limit`.
 * @param distinct the slots down to the last that differs from the one above it
 */
export function tabulate(into: usize, length: i32, distinct: i32, limit: f64): void {
  const low = f64x2.splat(-limit);
  const high = f64x2.splat(limit);
  for (let row = 0; row < length; row++) {
    const own = getTwice(score, row);
    for (let slot = 0; slot < distinct; slot += 2) {
      const exponent = f64x2.mul(getTwo(coefficients, slot), f64x2.sub(own, getTwo(centres, slot)));
      putTwo(into, row * distinct + slot, clamp(exponent, low, high));
    }
  }
  exponentiate(into, length * distinct);
  if (distinct == length) return;
  // The rows were packed, so they are spread out from the last.
  for (let row = length - 1; row >= 0; row--) {
    const last = get(into, (row + 1) * distinct - 1);
    for (let slot = length - 1; slot >= distinct; slot--) put(into, row * length + slot, last);
    for (let slot = distinct - 1; slot >= 0; slot--)
      put(into, row * length + slot, get(into, row * distinct + slot));
  }
}

/** −log u, where u = (bits + ½) / 2³², for the two unsigned integers at an address. */
function clocksOf(address: usize): v128 {
  const u = f64x2.add(f64x2.convert_low_i32x4_u(v128.load64_zero(address)), f64x2.splat(0.5));
  // Splits u into a power of two, and a factor between √½ and √2.
  const octave = i64x2.shr_u(i64x2.sub(u, f64x2.splat(Math.SQRT1_2)), 52);
  const factor = i64x2.sub(u, i64x2.shl(octave, 52));
  const big = f64x2.splat(4503599627370496);
  const halvings = f64x2.sub(f64x2.splat(4503599627370496 + 32), v128.or(octave, big));
  const one = f64x2.splat(1);
  const rest = logRatio(f64x2.div(f64x2.sub(one, factor), f64x2.add(one, factor)));
  return mulAdd(halvings, f64x2.splat(Math.LN2), rest);
}

/** A finishing time keeps its runner's place in its lowest bits, so that no two tie. */
const PLACE_BITS = 0xffff;

/**
 * Draws rankings by a race: each row runs down an exponential clock at its rate for the slot, and
 * the first to reach zero takes the slot. What is left on the other clocks is again exponential.
 * A small change in scores then only swaps neighbours, which keeps demand nearly smooth in price.
 */
export function race(length: i32, distinct: i32, draws: i32): void {
  // By runner: what is left on its clock, its last rate, its finishing time and its row.
  const left = bySlot;
  const rates = left + 8 * (length + 2);
  const times = rates + 8 * (length + 2);
  const rows = times + 8 * (length + 2);
  const rowBytes = 8 * length;
  const timeBits = i64x2.splat(~i64(PLACE_BITS));
  for (let first = 0; first < draws * length; first += length) {
    for (let row = 0; row < length; row += 2) {
      putTwo(left, row, clocksOf(uniforms + 4 * (first + row)));
      putTwo(rates, row, f64x2.splat(0));
    }
    for (let row = 0; row <= length; row++) store<i32>(rows + 4 * row, row < length ? row : 0);
    let elapsed = f64x2.splat(0);
    let count = length;
    for (let slot = 0; slot < distinct; slot++) {
      const column = table + 8 * slot;
      let soonest = f64x2.splat(f64.MAX_VALUE);
      let places = i64x2(0, 1);
      for (let place = 0; place < count; place += 2) {
        const run = f64x2.mul(elapsed, getTwo(rates, place));
        const rest = f64x2.pmax(f64x2.splat(0), f64x2.sub(getTwo(left, place), run));
        const rate = gather(
          column + rowBytes * getInteger(rows, place),
          column + rowBytes * getInteger(rows, place + 1),
        );
        let time = v128.or(v128.and(f64x2.div(rest, rate), timeBits), places);
        if (place + 1 == count) time = f64x2.replace_lane(time, 1, f64.MAX_VALUE);
        putTwo(left, place, rest);
        putTwo(rates, place, rate);
        putTwo(times, place, time);
        soonest = f64x2.pmin(soonest, time);
        places = i64x2.add(places, i64x2.splat(2));
      }
      if (slot == distinct - 1) break;
      elapsed = f64x2.pmin(soonest, f64x2.shuffle(soonest, soonest, 1, 0));
      const winner = i32x4.extract_lane(elapsed, 0) & PLACE_BITS;
      store<i32>(rankings + 4 * (first + slot), getInteger(rows, winner));
      count--;
      store<i32>(rows + 4 * winner, getInteger(rows, count));
      put(left, winner, get(left, count));
      put(rates, winner, get(rates, count));
    }
    // From here the rates stay as they are, so the rest finish in the order of their times.
    for (let place = 0; place < count; place++) {
      const time = getTwice(times, place);
      let ahead = i64x2.splat(0);
      for (let other = 0; other < count; other += 2)
        ahead = i64x2.sub(ahead, f64x2.lt(getTwo(times, other), time));
      const rank = i32x4.extract_lane(ahead, 0) + i32x4.extract_lane(ahead, 2);
      store<i32>(rankings + 4 * (first + distinct - 1 + rank), getInteger(rows, place));
    }
  }
}
