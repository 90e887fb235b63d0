// A row's weight is B = min(A, exp((v + h + ν − α₀) / λ)), where A = exp((a − α₀) / λ). With S = Σ B,
//   P(bought) = B·H(S),   P(clicked) = A·H(S − B + A).
// Symbols: docs/notation.md#search-kernels.
import {
  clamp,
  exponentiate,
  get,
  getInteger,
  getTwo,
  logRatio,
  put,
  putTwo,
} from "../../core-math/assembly/doubles";
import { chancePerWeight } from "./cells";
import {
  above,
  actual,
  beforeMatch,
  below,
  clicked,
  consumerTotals,
  costIndex,
  evenLattice,
  excesses,
  expected,
  expectedFeeRate,
  feeRate,
  gap,
  here,
  matchPlaces,
  optionValues,
  rankBelief,
  ranking,
  realised,
  realisedSlope,
  reserved,
  reservedSlope,
  responses,
  rowCost,
  searchCosts,
  slotCost,
  slotFactor,
  slotGap,
  standingPrices,
  standingReserved,
  surprises,
} from "./memory";
import { readSpline } from "./splines";

/** Exponentials of any values. None exceeds exp(600), so that sums stay finite; under exp(−700) they are 0. */
function toWeights(values: usize, count: i32): void {
  for (let at = 0; at < count; at += 2)
    putTwo(values, at, clamp(getTwo(values, at), f64x2.splat(-700), f64x2.splat(600)));
  exponentiate(values, count);
  for (let at = 0; at < count; at += 2) {
    const value = getTwo(values, at);
    putTwo(values, at, v128.and(value, f64x2.gt(value, f64x2.splat(1e-304))));
  }
}

/**
 * Fills `costIndex`, `slotGap` and `slotFactor` = exp(slotGap / λ) for the first `rows` rows, and returns
 * what the first slot adds to a reservation utility.
 * @param offset with `rowLength`, her cut of `optionValues`
 * @param sharpness 1 / λ
 */
export function valueSlots(
  rows: i32,
  length: i32,
  ownCost: f64,
  offset: i32,
  rowLength: i32,
  sharpness: f64,
): f64 {
  for (let row = 0; row < rows; row++) {
    const constant = f64x2.splat(ownCost + get(rowCost, row));
    for (let slot = 0; slot < length; slot += 2)
      putTwo(costIndex, row * length + slot, f64x2.add(constant, getTwo(slotCost, slot)));
  }
  readSpline(optionValues, offset, rowLength, costIndex, slotGap, rows * length);
  const firstSlot = get(slotGap, 0) + get(rankBelief, 0);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let slot = 0; slot < length; slot++, at++) {
      const added = get(slotGap, at) + (get(rankBelief, slot) - firstSlot);
      put(slotGap, at, added);
      put(slotFactor, at, added * sharpness);
    }
  }
  toWeights(slotFactor, rows * length);
  return firstSlot;
}

/**
 * Each row's weights exp((utility − outside) / λ), as the mover; at `standingPrices`, also as it stands.
 * @param firstSlot what the first slot adds to a reservation utility
 */
export function weigh(
  prices: usize,
  length: i32,
  priceSlope: f64,
  priceBelief: f64,
  firstSlot: f64,
  outside: f64,
  sharpness: f64,
): void {
  const isStanding = prices == standingPrices;
  for (let row = 0; row < length; row++) {
    const price = get(prices, 3 * row);
    const expectedSlope = priceSlope * (1 + get(expectedFeeRate, row));
    const actualSlope = priceSlope * (1 + get(feeRate, row));
    const signalled = priceBelief * get(prices, 3 * row + 1);
    const index = get(expected, row) + expectedSlope * price + signalled + firstSlot;
    const known = get(actual, row) + actualSlope * price;
    put(gap, row, index - known);
    put(reserved, row, (index - outside) * sharpness);
    put(beforeMatch, row, (known - outside) * sharpness);
    put(reservedSlope, row, (expectedSlope + priceBelief * get(prices, 3 * row + 2)) * sharpness);
    put(realisedSlope, row, actualSlope * sharpness);
  }
  toWeights(reserved, length);
  toWeights(beforeMatch, length);
  for (let row = 0; isStanding && row < length; row++) {
    put(standingReserved, row, get(reserved, row));
    put(realised, row, get(beforeMatch, row) * get(evenLattice, getInteger(matchPlaces, row)));
  }
}

/** A standing row's weight in a slot: that of its utility, capped by that of its reservation utility. */
export function weightIn(row: i32, slot: i32, stride: i32): f64 {
  const capped = get(standingReserved, row) * get(slotFactor, row * stride + slot);
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(capped), f64x2.splat(get(realised, row))), 0);
}

/** Fills `here`, `above` and `below` for the ranking. */
export function arrange(length: i32, stride: i32): void {
  let sum = 0.0;
  for (let slot = 0; slot < length; slot++) {
    const own = weightIn(getInteger(ranking, slot), slot, stride);
    put(here, slot, own);
    put(above, slot, sum);
    sum += own;
  }
  sum = 0;
  for (let slot = length - 1; slot >= 0; slot--) {
    put(below, slot, sum);
    sum += get(here, slot);
  }
}

/**
 * Adds `share` of her purchases to `responses`, and leaves what her clicks find and cost in `consumerTotals`.
 * A row is clicked as often as it would be bought if its utility were its reservation utility.
 * @param isSoftplus whether a cost is log(1 + eˣ) of its index, or eˣ
 */
export function chooseAmong(length: i32, stride: i32, isSoftplus: bool, share: f64): void {
  const zero = f64x2.splat(0);
  for (let slot = 0; slot < length; slot++) {
    const row = getInteger(ranking, slot);
    put(clicked, slot, get(standingReserved, row) * get(slotFactor, row * stride + slot));
    const index = get(costIndex, row * stride + slot);
    put(searchCosts, slot, isSoftplus ? -abs(index) : index);
    put(surprises, slot, get(gap, row) + get(slotGap, row * stride + slot));
  }
  // What a click finds beyond its reservation utility has a known mean. Drawn, it is very noisy.
  readSpline(excesses, 0, 0, surprises, surprises, length);
  toWeights(searchCosts, length);
  for (let slot = 0; slot < length; slot += 2) {
    const own = getTwo(clicked, slot);
    const sum = f64x2.add(f64x2.add(getTwo(above, slot), own), getTwo(below, slot));
    putTwo(clicked, slot, f64x2.mul(own, chancePerWeight(sum)));
    if (!isSoftplus) continue;
    const next = min(slot + 1, length - 1);
    const index = f64x2(
      get(costIndex, getInteger(ranking, slot) * stride + slot),
      get(costIndex, getInteger(ranking, next) * stride + next),
    );
    const small = getTwo(searchCosts, slot);
    const log1p = logRatio(f64x2.div(small, f64x2.add(small, f64x2.splat(2))));
    putTwo(searchCosts, slot, f64x2.add(f64x2.pmax(zero, index), log1p));
  }
  const weights = f64x2.splat(get(here, 0) + get(below, 0));
  const perWeight = share * f64x2.extract_lane(chancePerWeight(weights), 0);
  let found = 0.0;
  let spent = 0.0;
  for (let slot = 0; slot < length; slot++) {
    const out = responses + 24 * getInteger(ranking, slot);
    put(out, 0, get(out, 0) + get(here, slot) * perWeight);
    found += get(clicked, slot) * get(surprises, slot);
    spent += get(clicked, slot) * get(searchCosts, slot);
  }
  put(consumerTotals, 0, found);
  put(consumerTotals, 1, spent);
}
