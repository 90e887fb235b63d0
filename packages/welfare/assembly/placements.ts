// With rate_n the rate of the row in slot n, and tail_n the sum of that slot's rates over the rows below,
//   log P(ranking) = −Σ log(1 + tail_n / rate_n).
// Symbols: docs/notation.md#rankings.
import {
  gather,
  get,
  getInteger,
  getTwice,
  getTwo,
  mulAdd,
  put,
  putTwo,
} from "../../core-math/assembly/doubles";
import {
  bySlot,
  coefficients,
  logChances,
  rankings,
  ratios,
  scoreSlope,
  slope,
  slopeSum,
  table,
  tails,
  totals,
  weight,
  weightSum,
} from "./memory";

/** Fills `tails` and `logChances` for the rankings in memory, under `table`. */
export function sumTails(length: i32, distinct: i32, draws: i32): void {
  const rowBytes = 8 * length;
  for (let draw = 0; draw < draws; draw++) {
    const order = rankings + 4 * draw * length;
    const sums = tails + 8 * draw * length;
    // Rows are added from the bottom up, each to every slot above it that has rates of its own.
    for (let slot = 0; slot < distinct; slot++) put(sums, slot, 0);
    let shared = 0.0;
    let logChance = 0.0;
    let odds = 1.0;
    for (let place = length - 1; place >= 0; place--) {
      const rates = table + rowBytes * getInteger(order, place);
      const rate = get(rates, place);
      if (place >= distinct) put(sums, place, shared);
      shared += rate;
      odds *= 1 + get(sums, place) / rate;
      if (odds > 1e100) {
        logChance -= Math.log(odds);
        odds = 1;
      }
      const above = min(place, distinct);
      for (let slot = 0; slot + 1 < above; slot += 2)
        putTwo(sums, slot, f64x2.add(getTwo(sums, slot), getTwo(rates, slot)));
      if (above & 1) put(sums, above - 1, get(sums, above - 1) + get(rates, above - 1));
    }
    put(logChances, draw, logChance - Math.log(odds));
  }
}

/** Scales one mover's weights to its draw's importance weight, the first time, and adds them up. */
function settle(length: i32, draw: i32, mover: i32, home: i32, sum: f64, sumOfSlopes: f64): void {
  const at = draw * length + mover;
  const weights = weight + 8 * at * length;
  const slopes = slope + 8 * at * length;
  if (!(sum > 0 && sum < Infinity)) {
    // Beyond the range of doubles, the ranking is as good as certain.
    memory.fill(weights, 0, 8 * length);
    memory.fill(slopes, 0, 8 * length);
    put(weights, home, (sum = 1));
    sumOfSlopes = 0;
  } else if (get(totals, at) == 0) {
    const scale = get(ratios, draw) / sum;
    const scales = f64x2.splat(scale);
    for (let slot = 0; slot + 1 < length; slot += 2) {
      putTwo(weights, slot, f64x2.mul(getTwo(weights, slot), scales));
      putTwo(slopes, slot, f64x2.mul(getTwo(slopes, slot), scales));
    }
    if (length & 1) {
      put(weights, length - 1, get(weights, length - 1) * scale);
      put(slopes, length - 1, get(slopes, length - 1) * scale);
    }
    put(totals, at, scale);
    sum *= scale;
    sumOfSlopes *= scale;
  }
  put(weightSum, mover, get(weightSum, mover) + sum);
  put(slopeSum, mover, get(slopeSum, mover) + sumOfSlopes);
}

/**
 * The weight on each mover's taking each slot n while the others keep their order:
 * P′(that order, mover at n) / Σₘ P(that order, mover at m), and its derivative in the mover's price.
 *
 * Moving down past the other row o in slot m multiplies the chances by P(o wins m, with the mover
 * in the race) / P(o wins m + 1, without it), so one running product gives every slot.
 * Cost: O(length²) a draw, for two neighbours at a time. `sumTails` must come first.
 * @param moved the table of the movers' scores. While a draw's `totals` are 0 it must be `table`.
 */
export function placeMovers(length: i32, draws: i32, moved: usize): void {
  // By slot, for the row drawn there: its rates in this slot and the next, and the rest of the race.
  const here = bySlot;
  const next = here + 8 * length;
  const shift = next + 8 * length;
  const nextField = shift + 8 * length;
  const passing = nextField + 8 * length;
  const rowBytes = 8 * length;
  const rates = table;
  const betas = coefficients;
  const toSlopes = slope - weight;
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  for (let draw = 0; draw < draws; draw++) {
    const first = draw * length;
    const order = rankings + 4 * first;
    const sums = tails + 8 * first;
    for (let slot = 0; slot < length - 1; slot++) {
      const own = rates + rowBytes * getInteger(order, slot) + 8 * slot;
      const below = rates + rowBytes * getInteger(order, slot + 1) + 8 * slot;
      const field = get(below, 1) + get(sums, slot + 1);
      put(here, slot, get(own, 0));
      put(next, slot, get(own, 1));
      put(shift, slot, get(own, 0) / get(own, 1));
      put(nextField, slot, get(own, 1) + field);
      put(passing, slot, (get(below, 0) / get(below, 1)) * field);
    }
    for (let home = 0; home < length; home += 2) {
      const nextHome = min(home + 1, length - 1);
      const a = getInteger(order, home);
      const b = getInteger(order, nextHome);
      const apart = rowBytes * (b - a);
      const standing = rates + rowBytes * a;
      const moving = moved + rowBytes * a;
      const out = weight + rowBytes * (first + a);
      const gradient = gather(scoreSlope + 8 * a, scoreSlope + 8 * b);
      const known = gather(totals + 8 * (first + a), totals + 8 * (first + b));
      let reach = v128.bitselect(known, one, f64x2.gt(known, zero));
      let rate = gather(standing, standing + apart);
      let missed = zero;
      let sum = zero;
      let sumOfSlopes = zero;
      for (let slot = 0; slot < length; slot++) {
        const at = 8 * slot;
        let others = getTwice(sums, slot);
        let pass = getTwice(passing, slot);
        if (slot < nextHome) {
          // The subtractions can cancel, but each sum still holds the row drawn in this slot.
          const rest = f64x2.add(getTwice(here, slot), f64x2.pmax(zero, f64x2.sub(others, rate)));
          rate = gather(standing + at + 8, standing + apart + at + 8);
          const field = f64x2.sub(getTwice(nextField, slot), rate);
          const passed = f64x2.mul(getTwice(shift, slot), f64x2.pmax(getTwice(next, slot), field));
          if (slot == home) {
            others = f64x2.shuffle(others, rest, 0, 3);
            pass = f64x2.shuffle(pass, passed, 0, 3);
          } else {
            others = rest;
            pass = passed;
          }
        }
        const own = gather(moving + at, moving + apart + at);
        const inverse = f64x2.div(one, f64x2.add(others, own));
        const chance = f64x2.mul(own, inverse);
        const value = f64x2.mul(reach, chance);
        const beta = getTwice(betas, slot);
        missed = mulAdd(beta, chance, missed);
        const derivative = f64x2.mul(f64x2.mul(value, f64x2.sub(beta, missed)), gradient);
        v128.store64_lane(out + at, value, 0);
        v128.store64_lane(out + apart + at, value, 1);
        v128.store64_lane(out + toSlopes + at, derivative, 0);
        v128.store64_lane(out + toSlopes + apart + at, derivative, 1);
        sum = f64x2.add(sum, value);
        sumOfSlopes = f64x2.add(sumOfSlopes, derivative);
        reach = f64x2.mul(reach, f64x2.mul(pass, inverse));
      }
      settle(length, draw, a, home, f64x2.extract_lane(sum, 0), f64x2.extract_lane(sumOfSlopes, 0));
      if (a == b) continue;
      settle(
        length,
        draw,
        b,
        nextHome,
        f64x2.extract_lane(sum, 1),
        f64x2.extract_lane(sumOfSlopes, 1),
      );
    }
  }
}
