// The chances with which scores order one list. Each function returns a matrix whose cell
// [place * size + item] is for that item in that place, where items 0, 1, 2… are the logged order.
// With Gumbel noise, each place goes to one of the items left with chances ∝ exp(score / noise).
// Symbols: docs/notation.md#rankings.
import type { Random } from "@twosided/core-math";
import { sortByKey } from "../data/sort";

/** Below this total, the odds of the items that are left have lost their digits. */
const TINY = 1e-200;
/** An item's noisy score lies between these distances from its score, but for a chance of 2e-9. */
const REACH = { below: 3.2, above: 20 };

function inOrder(size: number): Int32Array {
  return new Int32Array(size).map((_, item) => item);
}

/** Fills in the odds of the items from `place` on, the best of which has 1. */
function setOdds(
  odds: Float64Array,
  scores: Float64Array,
  noise: number,
  order: Int32Array,
  place: number,
): Float64Array {
  let best = -Infinity;
  for (let at = place; at < order.length; at++) best = Math.max(best, scores[order[at]]);
  for (let at = place; at < order.length; at++) {
    const gap = scores[order[at]] - best;
    odds[order[at]] = gap === 0 ? 1 : Math.exp(gap / noise);
  }
  return odds;
}

function totalFrom(odds: Float64Array, order: Int32Array, place: number): number {
  let total = 0;
  for (let at = place; at < order.length; at++) total += odds[order[at]];
  return total;
}

/**
 * Each item's chance of a place, given the items above it. Without `drawing` those are the logged
 * ones. With it they are drawn, and the mean is an unbiased estimate of the chance of that place.
 */
export function chancesDownList(
  scores: Float64Array,
  noise: number[],
  places: number,
  drawing?: { draws: number; random: Random },
): Float64Array {
  const size = scores.length;
  const { draws = 1, random } = drawing ?? {};
  const chances = new Float64Array(places * size);
  const order = inOrder(size);
  const spare = new Float64Array(size);
  const oddsByPlace = noise
    .slice(0, places)
    .map((scale) => setOdds(new Float64Array(size), scores, scale, order, 0));
  for (let draw = 0; draw < draws; draw++) {
    for (let place = 0; place < places; place++) {
      const level = Math.min(place, noise.length - 1);
      let odds = oddsByPlace[level];
      let total = totalFrom(odds, order, place);
      if (total < TINY) {
        odds = setOdds(spare, scores, noise[level], order, place);
        total = totalFrom(odds, order, place);
      }
      const scale = 1 / (total * draws);
      let left = random ? random.uniform() * total : 0;
      let chosen = place;
      for (let at = place; at < size; at++) {
        const own = odds[order[at]];
        chances[place * size + order[at]] += own * scale;
        if (left > 0) chosen = at;
        left -= own;
      }
      const item = order[chosen];
      order[chosen] = order[place];
      order[place] = item;
    }
  }
  return chances;
}

/** Visits each run of tied scores, from the highest down, with the place at which it starts. */
export function forEachTie(
  scores: Float64Array,
  visit: (items: Int32Array, first: number) => void,
): void {
  const order = inOrder(scores.length);
  const keys = scores.map((score) => -score);
  sortByKey(order, keys, order.length);
  for (let first = 0, end = 1; first < order.length; first = end++) {
    while (keys[end] === keys[first]) end++;
    visit(order.subarray(first, end), first);
  }
}

/** Each item's chance of each place, without noise. */
export function sortedChances(scores: Float64Array, places: number): Float64Array {
  const chances = new Float64Array(places * scores.length);
  forEachTie(scores, (items, first) => {
    for (let place = first; place < Math.min(first + items.length, places); place++) {
      for (const item of items) chances[place * scores.length + item] = 1 / items.length;
    }
  });
  return chances;
}

/** Row `to` becomes the distribution of a count, which is that of row `from` plus 1 with this chance. */
function addToCount(
  counts: Float64Array,
  places: number,
  from: number,
  to: number,
  chance: number,
): void {
  for (let count = 0, fewer = 0; count < places; count++) {
    const same = counts[from * places + count];
    counts[to * places + count] = same * (1 - chance) + fewer * chance;
    fewer = same;
  }
}

/** The points of an even grid that are within reach of some score. */
function gridOver(scores: Float64Array, step: number): number[] {
  const grid: number[] = [];
  let next = -Infinity;
  for (const score of scores.slice().sort()) {
    next = Math.max(next, score - REACH.below);
    const count = Math.ceil((score + REACH.above - next) / step);
    for (let point = 0; point < count; point++, next += step) grid.push(next);
  }
  return grid;
}

/**
 * Each logged item's chance of its own place; the other cells are NaN. A weight divides by this chance,
 * so draws would bias it. Item k's is ∫ density_k(x) · P(exactly k other noisy scores exceed x) dx, by
 * the trapezoid rule, with the count split between the items before it and those after.
 */
export function loggedChances(scores: Float64Array, noise: number, places: number): Float64Array {
  const size = scores.length;
  const best = scores.reduce((a, b) => Math.max(a, b));
  const scaled = scores.map((score) => (score - best) / noise);
  // The k-th highest of many noisy scores has a spread of about 1 / √k.
  const step = Math.min(0.4, 1 / Math.sqrt(places));
  const [before, after] = [places, size + 1].map((rows) => new Float64Array(rows * places));
  before[0] = after[size * places] = 1;
  const rates = new Float64Array(size);
  const exceeds = new Float64Array(size);
  const chances = new Float64Array(places * size).fill(NaN);
  for (let item = 0; item < places; item++) chances[item * size + item] = 0;
  for (const x of gridOver(scaled, step)) {
    for (let item = size - 1; item >= 0; item--) {
      rates[item] = Math.exp(Math.min(scaled[item] - x, 700));
      exceeds[item] = -Math.expm1(-rates[item]);
      addToCount(after, places, item + 1, item, exceeds[item]);
    }
    for (let item = 0; item < places; item++) {
      if (item > 0) addToCount(before, places, item - 1, item, exceeds[item - 1]);
      let exactly = 0;
      for (let count = 0; count <= item; count++)
        exactly += before[item * places + count] * after[(item + 1) * places + item - count];
      chances[item * size + item] += step * rates[item] * (1 - exceeds[item]) * exactly;
    }
  }
  return chances;
}
