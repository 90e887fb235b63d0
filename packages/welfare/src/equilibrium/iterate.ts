// With f_j the first-order condition of profit.ts, a Newton step is p_j ← p_j + f_j / curvature_j,
// where curvature_j = −∂f_j/∂p_j. The residual is the largest |f_j| · markupScale_j / p_j.
// Symbols: docs/notation.md#prices-and-welfare.
import type { CheckedMarket } from "../checked-market";
import { clampPrice, firstOrderConditions, markupScale } from "../profit";
import type { MarketResponses } from "../simulation/responses";
import { isExact, type Simulator } from "../simulation/simulator";
import { Anderson } from "./anderson";
import { Chords } from "./chords";
import { gapOf, residualOutsideFringe } from "./fringe";

export interface Stopping {
  tolerance: number;
  /** A residual that is good enough once it has stopped falling. */
  noiseFloor: number;
  maxIterations: number;
  /** Iterations allowed without progress; half as many within sight of the noise floor. */
  patience: number;
}

/** Prices, and how far they are from meeting the first-order conditions. */
export interface Point {
  prices: Float64Array;
  /** Under paid rank: the bids, and how far each is from its condition, as a share of the price. */
  bids?: Float64Array;
  bidGaps?: Float64Array;
  responses: MarketResponses;
  /** The prices, followed by any bids, at which its rankings were drawn. */
  drawnAt?: Float64Array;
  /** Zero for a price that is held, or pressed against a bound. */
  conditions: Float64Array;
  /** The largest gap between a price and its cost plus markup, as a share of the price, outside any fringe. */
  residual: number;
}

export interface Root extends Point {
  found: boolean;
  /** Whether the search ended with some price still on its way to a distant peak. */
  isMarching: boolean;
  /** Minus the derivative of each condition in its own price. It can start a nearby search. Paid rank adds more entries. */
  curvature?: Float64Array;
  /** Under paid rank: how often each bid has jumped to another peak, and whether some would go on jumping. */
  jumpCounts?: Int32Array;
  isCycling?: boolean;
}

export interface Hints extends Pick<Root, "curvature" | "jumpCounts"> {
  /** Whether each price starts near the peak that it should stay on. */
  isNearPeak?: boolean;
}

const STALLED_AFTER = 3;
/** Prices this many times their start have run away: profit has no maximum. */
const RUNAWAY = 1e9;

export function evaluate(market: CheckedMarket, simulator: Simulator, prices: Float64Array): Point {
  const responses = simulator.responses(prices);
  const unmoved = { prices, before: responses, movedPrices: prices, after: responses };
  const conditions = firstOrderConditions(market, unmoved);
  const point = { prices, responses, conditions, residual: 0, drawnAt: simulator.drawnAt };
  for (let j = 0; j < prices.length; j++) {
    if (prices[j] === (conditions[j] > 0 ? market.upper[j] : market.lower[j])) conditions[j] = 0;
  }
  point.residual = residualOf(market, point);
  return point;
}

export function residualOf(market: CheckedMarket, point: Point): number {
  if (market.fringe > 0) return residualOutsideFringe(market, point);
  let residual = 0;
  for (let j = 0; j < point.prices.length; j++)
    residual = Math.max(residual, gapOf(point, j) / point.prices[j]);
  return residual;
}

/** The scale of a safe move: a share near 1 makes the markup's scale far too long. */
export function reach({ prices, responses }: Point, j: number): number {
  return Math.min(markupScale(responses.own, j, prices[j]), prices[j]);
}

/** A twentieth of the curvature that a small seller has under logit demand. */
export function leastCurvature({ prices, responses }: Point, j: number): number {
  return 0.05 / markupScale(responses.own, j, prices[j]);
}

/** One pass moves each price a little, alone. Where profit is not concave, a small value stands in. */
function measureCurvature(market: CheckedMarket, simulator: Simulator, point: Point): Float64Array {
  const { prices, responses: before, conditions } = point;
  const movedPrices = prices.map(
    (price, j) => price + (conditions[j] < 0 ? -0.005 : 0.005) * reach(point, j),
  );
  const after = simulator.responses(prices, { movedPrices });
  const here = firstOrderConditions(market, { prices, before, movedPrices: prices, after: before });
  const there = firstOrderConditions(market, { prices, before, movedPrices, after });
  return here.map((condition, j) => {
    const least = leastCurvature(point, j);
    const measured = (condition - there[j]) / (movedPrices[j] - prices[j]);
    return measured > least ? measured : least;
  });
}

/** One cautious step from a search's end, without evaluating it. */
export function newtonStep(
  market: CheckedMarket,
  { prices, conditions, curvature }: Root,
): Float64Array {
  return prices.map((price, j) => {
    const step = curvature ? conditions[j] / curvature[j] : 0;
    return clampPrice(market, j, price + Math.max(-price / 20, Math.min(step, price / 20)));
  });
}

/** The nearer the root, the sooner a stall is put down to noise. */
export function isLostInNoise(stalled: number, residual: number, noiseFloor: number): boolean {
  return stalled > 0 && residual <= noiseFloor * Math.min(1, stalled / STALLED_AFTER);
}

function norm(values: Float64Array): number {
  let squares = 0;
  for (let j = 0; j < values.length; j++) squares += values[j] * values[j];
  return Math.sqrt(squares);
}

/**
 * Finds prices that meet the first-order conditions. Each price takes its own Newton step, within a
 * radius that halves when it overshoots and doubles when it holds the price back, so that far from
 * the root the search brackets and bisects. Near the root, Anderson acceleration takes over.
 */
export function findPrices(
  market: CheckedMarket,
  simulator: Simulator,
  start: Point & Hints,
  { tolerance, noiseFloor, maxIterations, patience }: Stopping,
): Root {
  const anderson = new Anderson();
  const radius = start.prices.map((price, j) =>
    start.isNearPeak
      ? 0.05 * reach(start, j)
      : isExact(market)
        ? Math.max(price / 2, reach(start, j))
        : price / 4,
  );
  const ceiling = RUNAWAY * start.prices.reduce((most, price) => Math.max(most, price));
  let curvature: Float64Array | undefined = start.curvature?.slice();
  const chords = isExact(market) ? undefined : new Chords(start.prices.length, curvature);
  let [point, best]: Point[] = [start, start];
  let stalled = 0;
  let idle = 0;
  let leastNorm = norm(start.conditions);
  let isStale = false;
  let isMarching = false;
  for (let iteration = 0; iteration < maxIterations && best.residual > tolerance; iteration++) {
    if (isLostInNoise(stalled, best.residual, noiseFloor)) break;
    if (idle >= (best.residual <= 5 * noiseFloor ? patience / 2 : patience)) break;
    const { prices, conditions, responses } = point;
    // The first step takes a small logit seller's curvature, so that the true one is measured nearer the root.
    const isMeasured: boolean = isStale || (!curvature && iteration > 0);
    if (isMeasured) {
      curvature = measureCurvature(market, simulator, point);
      chords?.bound(curvature);
    }
    const assumed = curvature ?? prices.map((price, j) => 1 / markupScale(responses.own, j, price));
    const step = anderson.step(prices, conditions, assumed);
    const next = prices.slice();
    let isCut = false;
    let isLong = false;
    let isRunaway = false;
    for (let j = 0; j < next.length; j++) {
      if (conditions[j] === 0) continue;
      const wanted = prices[j] + Math.max(-radius[j], Math.min(step[j], radius[j]));
      next[j] = clampPrice(market, j, Math.max(wanted, prices[j] / 8));
      isCut ||= next[j] !== prices[j] + step[j];
      isLong ||= Math.abs(next[j] - prices[j]) > 0.5 * reach(point, j);
      isRunaway ||= !(next[j] < ceiling);
    }
    if (isRunaway) break;
    const previous = point;
    point = evaluate(market, simulator, next);
    isMarching = false;
    for (let j = 0; j < next.length; j++) {
      const ratio = point.conditions[j] / conditions[j];
      const moved = Math.abs(next[j] - prices[j]);
      if (moved > 0.02 * reach(previous, j)) {
        const chord = (conditions[j] - point.conditions[j]) / (next[j] - prices[j]);
        if (curvature && point.conditions[j] !== 0)
          chords?.learn(curvature, j, chord, ratio, leastCurvature(point, j));
      }
      // A short step that changes the sign owes that to the rivals' moves.
      if (ratio < -0.5 && moved > 0.02 * reach(previous, j)) radius[j] = moved / 2;
      else if (ratio > 0 && Math.abs(step[j]) > radius[j]) {
        radius[j] *= 2;
        isMarching ||= moved > 0.03 * prices[j];
      }
    }
    const progress = norm(point.conditions) / norm(conditions);
    if (isCut || isLong || progress > 1) anderson.forget();
    isStale = (progress > 0.6 && point.residual > noiseFloor) || (isLong && progress > 0.2);
    // Chords are free, so under simulation a measurement gets two steps.
    if (chords && isMeasured) isStale = false;
    stalled = point.residual < 0.5 * best.residual ? 0 : stalled + 1;
    idle =
      point.residual < 0.9 * best.residual || norm(point.conditions) < 0.9 * leastNorm
        ? 0
        : idle + 1;
    leastNorm = Math.min(leastNorm, norm(point.conditions));
    // On the way over a shoulder of profit, the residual rises although the search is advancing.
    if (isMarching && best.residual > noiseFloor) [best, idle, leastNorm] = [point, 0, Infinity];
    else if (point.residual < best.residual) best = point;
  }
  return {
    ...best,
    curvature,
    isMarching,
    found: best.residual <= Math.max(tolerance, noiseFloor),
  };
}
