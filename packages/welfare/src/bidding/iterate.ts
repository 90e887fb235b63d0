import { clamp, dot } from "@twosided/core-math/internal";
import { Anderson } from "../equilibrium/anderson";
import { gapOf } from "../equilibrium/fringe";
import { isLostInNoise, reach, type Hints, type Root, type Stopping } from "../equilibrium/iterate";
import type { Simulator } from "../simulation/simulator";
import { evaluateWithBids, type BiddingPoint } from "./conditions";
import { clampChoice, conditionsOf, measureCurvature, newtonChoices } from "./newton";
import { bidScale, choicesOf, type BiddingMarket } from "./paid-rank";

/** Twice as many choices, some of which travel to a bound, take this many times the steps of prices alone. */
const PATIENCE = 2;

function sizeOfGaps(point: BiddingPoint): number {
  const gaps = point.prices.map((price, j) => gapOf(point, j) / price);
  return Math.sqrt(dot(gaps, gaps));
}

/**
 * Finds prices and bids that meet the first-order conditions. Each product takes its own Newton step, within
 * radii that halve when a step turns back and double when they hold it. Near the root, Anderson
 * acceleration learns how the sellers affect each other.
 */
export function findLocalRoot(
  market: BiddingMarket,
  simulator: Simulator,
  start: BiddingPoint & Hints,
  { tolerance, noiseFloor, maxIterations, patience }: Stopping,
): Root & BiddingPoint {
  const count = start.prices.length;
  const scale = choicesOf(
    start.prices.map((_, j) => reach(start, j)),
    market.bidding.maximum.map((most) => Math.min(2 * bidScale(market), most || 1)),
  );
  const radius = scale.map((length) => (start.isNearPeak ? 0.1 : 0.5) * length);
  const unlimited = scale.map(() => Infinity);
  const ones = scale.map(() => 1);
  const anderson = new Anderson();
  let { curvature } = start;
  let [point, best]: BiddingPoint[] = [start, start];
  let lastMove = scale.map(() => 0);
  let stalled = 0;
  let idle = 0;
  let leastSize = sizeOfGaps(start);
  let isStale = false;
  let isMarching = false;
  for (let done = 0; done < PATIENCE * maxIterations && best.residual > tolerance; done++) {
    if (isLostInNoise(stalled, best.residual, noiseFloor)) break;
    if (idle >= patience) break;
    const isMeasured: boolean = isStale || !curvature;
    if (isStale || !curvature) {
      curvature = measureCurvature(market, simulator, point);
      anderson.forget();
    }
    const choices = choicesOf(point.prices, point.bids);
    const conditions = conditionsOf(market, point);
    const wanted = newtonChoices(market, choices, conditions, curvature, unlimited);
    let isCut = false;
    isMarching = false;
    for (let i = 0; i < choices.length; i++) {
      const step = wanted[i] - choices[i];
      const moved = Math.abs(lastMove[i]);
      // A short step that turns back owes that to the rivals' moves.
      if (step * lastMove[i] < -0.5 * moved ** 2 && moved > 0.01 * scale[i]) radius[i] = moved / 2;
      else if (step * lastMove[i] > 0 && Math.abs(step) > radius[i] && moved > 0.9 * radius[i]) {
        radius[i] *= 1.5;
        isMarching ||= moved > 0.1 * scale[i];
      }
      if (i < count) radius[i] = Math.min(radius[i], choices[i] / 2);
      isCut ||= Math.abs(step) > radius[i];
    }
    const plain = newtonChoices(market, choices, conditions, curvature, radius);
    if (isCut) anderson.forget();
    const leap = anderson.step(
      choices.map((choice, i) => choice / scale[i]),
      plain.map((choice, i) => (choice - choices[i]) / scale[i]),
      ones,
    );
    const next = plain.map((choice, i) => {
      const isAtBound = [0, Infinity].some((far) => clampChoice(market, i, far) === choice);
      const step = clamp(leap[i] * scale[i], -radius[i], radius[i]);
      return isAtBound ? choice : clampChoice(market, i, choices[i] + step);
    });
    lastMove = next.map((choice, i) => choice - choices[i]);
    const sizeBefore = sizeOfGaps(point);
    point = evaluateWithBids(market, simulator, next.slice(0, count), next.slice(count));
    const size = sizeOfGaps(point);
    if (size > sizeBefore) anderson.forget();
    isStale = !isMeasured && size > 0.6 * sizeBefore && point.residual > noiseFloor;
    stalled = point.residual < 0.5 * best.residual ? 0 : stalled + 1;
    idle = point.residual < 0.9 * best.residual || size < 0.9 * leastSize ? 0 : idle + 1;
    leastSize = Math.min(leastSize, size);
    // On the way over a shoulder of profit, the residual rises although the search is advancing.
    if (isMarching && best.residual > noiseFloor) [best, idle, leastSize] = [point, 0, Infinity];
    else if (point.residual < best.residual) best = point;
  }
  const found = best.residual <= Math.max(tolerance, noiseFloor);
  return { ...best, curvature, isMarching, found };
}
