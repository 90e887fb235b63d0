// Symbols: docs/notation.md#search-kernels.
import {
  clamp,
  get,
  getInteger,
  getTwice,
  getTwo,
  mulAdd,
  put,
  putTwo,
  total,
} from "../../core-math/assembly/doubles";
import { cellOrigin, highestSum, lowestSum, perWidth, placeInCell } from "./cells";
import {
  above,
  beforeMatch,
  below,
  evenLattice,
  lowered,
  loweredAbove,
  matchPlaces,
  perWeight,
  raised,
  raisedBelow,
  ranking,
  realisedSlope,
  reserved,
  reservedSlope,
  responses,
  rising,
  sinking,
  slotFactor,
  tiltedLattice,
} from "./memory";
import { weightIn } from "./weights";

/** As in src/market/matches.ts. A lattice holds its points and one more, then as many importance weights. */
const LATTICE_POINTS = 4096;
const TO_IMPORTANCE = 8 * (LATTICE_POINTS + 1);

/**
 * A weight's slope jumps where the reservation utility starts to cap it, and jumps stall the search for
 * prices. Within this ratio of the cap the two slopes are blended, which moves their mean by about 0.1%.
 */
const KINK_WIDTH = 0.15;

/** Readies the arranged ranking for moves. */
export function loosen(length: i32, stride: i32): void {
  let sum = 0.0;
  for (let slot = 0; slot < length; slot++) {
    const own = slot + 1 < length ? weightIn(getInteger(ranking, slot), slot + 1, stride) : 0;
    put(lowered, slot, own);
    put(loweredAbove, slot, sum);
    put(rising, slot, get(above, slot) - sum);
    sum += own;
  }
  sum = 0;
  for (let slot = length - 1; slot >= 0; slot--) {
    const own = slot > 0 ? weightIn(getInteger(ranking, slot), slot - 1, stride) : 0;
    put(raised, slot, own);
    put(raisedBelow, slot, sum);
    put(sinking, slot, get(below, slot) - sum);
    sum += own;
  }
}

/**
 * Takes the row in each slot from `firstHome` to `endHome − 1` through every slot n, two at a time.
 * With B its weight there, S the sum of all weights, and W(n) its placements, it adds to `responses`
 *
 *     quantity = Σ W B H(S),   directSlope = Σ W B (∂ log B / ∂p) (H + B H′),   rankSlope = Σ W′ B H.
 *
 * @param weight with `slope`, the address of this draw's placements
 * @param isPlaced if not, each row keeps its slot
 * @param variesMatch whether each slot meets another ν of the mover's. That takes out most of the noise.
 * @param isWatched whether to fill `perWeight`, for the responses of other rows
 */
export function moveRows(
  length: i32,
  stride: i32,
  firstHome: i32,
  endHome: i32,
  share: f64,
  weight: usize,
  slope: usize,
  isPlaced: bool,
  variesMatch: bool,
  isWatched: bool,
): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const lowest = lowestSum();
  const highest = highestSum();
  const origin = cellOrigin();
  const perKink = f64x2.splat(isPlaced ? 0.5 / KINK_WIDTH : 1e300);
  // Importance weights would put noise into the others' responses, which hardly depend on ν.
  const lattice = isPlaced && !isWatched ? tiltedLattice : evenLattice;
  const step = i32(variesMatch);
  for (let home = firstHome; home < endHome; home++) {
    const row = getInteger(ranking, home);
    const weights = weight + 8 * (isPlaced ? row * length : -home);
    const slopes = slope + 8 * (isPlaced ? row * length : -home);
    const factors = slotFactor + 8 * row * stride;
    const reservation = getTwice(reserved, row);
    const utility = getTwice(beforeMatch, row);
    const utilitySlope = getTwice(realisedSlope, row);
    const slopeGap = f64x2.sub(getTwice(reservedSlope, row), utilitySlope);
    const firstPlace = getInteger(matchPlaces, row) - step * home;
    const end = isPlaced ? length : home + 1;
    let quantity = zero;
    let directSlope = zero;
    let rankSlope = zero;
    let passed = rising;
    let unpassed = f64x2.splat(get(loweredAbove, home) + get(below, home));
    let slot = isPlaced ? 0 : home;
    for (let stop = home; slot < end; stop = end) {
      for (; slot < stop; slot += 2) {
        const point = lattice + 8 * ((firstPlace + step * slot) & (LATTICE_POINTS - 1));
        let match = v128.load(point);
        let importance = v128.load(point, TO_IMPORTANCE);
        if (!variesMatch) {
          match = f64x2.shuffle(match, match, 0, 0);
          importance = f64x2.shuffle(importance, importance, 0, 0);
        }
        const realised = f64x2.mul(utility, match);
        const capped = f64x2.mul(reservation, getTwo(factors, slot));
        const own = f64x2.pmin(realised, capped);
        const excess = f64x2.div(f64x2.sub(realised, capped), own);
        const cappedShare = clamp(mulAdd(excess, perKink, f64x2.splat(0.5)), zero, one);
        const logSlope = mulAdd(cappedShare, slopeGap, utilitySlope);

        const sum = f64x2.add(f64x2.add(getTwo(passed, slot), unpassed), own);
        const held = clamp(sum, lowest, highest);
        const a = origin + 32 * i16x8.extract_lane_u(held, 3);
        const b = origin + 32 * i16x8.extract_lane_u(held, 7);
        const x = placeInCell(held);
        const cubic = f64x2.mul(x, f64x2.shuffle(v128.load(a, 16), v128.load(b, 16), 1, 3));
        const top = f64x2.add(f64x2.shuffle(v128.load(a, 16), v128.load(b, 16), 0, 2), cubic);
        const middle = mulAdd(x, top, f64x2.shuffle(v128.load(a), v128.load(b), 1, 3));
        let value = mulAdd(x, middle, f64x2.shuffle(v128.load(a), v128.load(b), 0, 2));
        const rise = mulAdd(x, f64x2.add(top, cubic), middle);
        let crowding = f64x2.mul(rise, f64x2.mul(own, perWidth(held)));
        const isBeyond = f64x2.gt(sum, highest);
        if (v128.any_true(isBeyond)) {
          value = v128.bitselect(f64x2.div(one, sum), value, isBeyond);
          const taken = f64x2.neg(f64x2.mul(f64x2.mul(own, value), value));
          crowding = v128.bitselect(taken, crowding, isBeyond);
        }

        const placed = getTwo(weights, slot);
        const placedSlope = getTwo(slopes, slot);
        const counted = f64x2.mul(own, importance);
        const sold = f64x2.mul(counted, value);
        const tilt = f64x2.mul(placed, logSlope);
        let addedQuantity = f64x2.mul(placed, sold);
        let addedDirect = f64x2.mul(tilt, mulAdd(counted, crowding, sold));
        let addedRank = f64x2.mul(placedSlope, sold);
        if (slot + 1 == end) {
          addedQuantity = f64x2.replace_lane(addedQuantity, 1, 0);
          addedDirect = f64x2.replace_lane(addedDirect, 1, 0);
          addedRank = f64x2.replace_lane(addedRank, 1, 0);
        }
        quantity = f64x2.add(quantity, addedQuantity);
        directSlope = f64x2.add(directSlope, addedDirect);
        rankSlope = f64x2.add(rankSlope, addedRank);
        if (!isWatched) continue;
        putByLane(
          slot,
          f64x2.mul(placed, value),
          f64x2.mul(tilt, crowding),
          f64x2.mul(placedSlope, value),
        );
      }
      // In the mover's own slot, the sums on the way up and on the way down agree.
      passed = sinking;
      unpassed = f64x2.splat(get(raisedBelow, home) + get(above, home));
    }
    const out = responses + 24 * row;
    put(out, 0, get(out, 0) + share * total(quantity));
    put(out, 1, get(out, 1) + share * total(directSlope));
    put(out, 2, get(out, 2) + share * total(rankSlope));
    if (isWatched) accumulate(length, isPlaced ? 0 : home, end);
  }
}

function putByLane(slot: i32, quantity: v128, directSlope: v128, rankSlope: v128): void {
  putTwo(perWeight, 3 * slot, f64x2.shuffle(quantity, directSlope, 0, 2));
  putTwo(perWeight, 3 * slot + 2, f64x2.shuffle(rankSlope, quantity, 0, 3));
  putTwo(perWeight, 3 * slot + 4, f64x2.shuffle(directSlope, rankSlope, 1, 3));
}

/** Turns `perWeight`, known for the slots from `first` to `end − 1`, into its running sums. */
function accumulate(length: i32, first: i32, end: i32): void {
  const sums = perWeight;
  const after = 3 * length;
  for (let at = 0; at < 3 * first; at++) put(sums, at, 0);
  for (let at = 3 * end; at < after; at++) put(sums, at, 0);
  for (let at = 2 * after; at < 2 * after + 3; at++) put(sums, at, 0);
  for (let at = after - 1; at >= 0; at--)
    put(sums, after + at, get(sums, at) + get(sums, after + at + 3));
  for (let at = 3; at < after; at++) put(sums, at, get(sums, at) + get(sums, at - 3));
}
