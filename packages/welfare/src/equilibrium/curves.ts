import type { CheckedMarket } from "../checked-market";
import { margin, markupScale, type Deviation } from "../profit";
import { isExact } from "../simulation/simulator";
import { lookBetween, type Search } from "./interpolate";
import type { Standing } from "./joint-moves";
import { gainError, knotOf, type Knot } from "./profit-curve";

/** A move, what it adds to profit, and the simulation error of that. */
export interface Candidate {
  price: number;
  rise: number;
  error: number;
}

/** A firm's profit as one product's price moves alone. That product has the bid, if any, of `market`. */
export interface Curve extends Search {
  /** What a gain is a share of. */
  scale: number;
  /** An interpolated peak that was too low to be worth a pass. */
  peak?: Candidate;
}

/** Choices that are being certified, before any has been moved. */
export type Position = Omit<Standing, "knots">;

export const SIMULATION_ERRORS = 2;

export function unmoved({ prices, before }: Position): Deviation {
  return { prices, before, movedPrices: prices, after: before };
}

/** A firm's profit, but no less than a tenth of its margins: a cost curve can leave it near zero. */
export function profitScale(market: CheckedMarket, mover: number, { move, profit }: Knot): number {
  const { start, product } = market.siblings;
  const { quantity } = move.before.own;
  const earned = (j: number): number =>
    Math.abs(margin(market, j, move.prices[j], quantity[j])) * quantity[j];
  let margins = earned(mover);
  for (let pair = start[mover]; pair < start[mover + 1]; pair++) margins += earned(product[pair]);
  return Math.max(Math.abs(profit), margins / 10);
}

/** @param movedMarket the market at the movers' bids. Where those are new, the curves start without a knot. */
export function startCurves(
  position: Position,
  movers: number[],
  movedMarket = position.market,
): Curve[] {
  const { market, prices, before } = position;
  const exact = isExact(market);
  const move = unmoved(position);
  return movers.map((j) => {
    const origin = knotOf(market, move, j);
    return {
      market: movedMarket,
      mover: j,
      knots: movedMarket === market ? [origin] : [],
      roughness: exact ? 0.2 : 1,
      horizon: exact ? prices[j] + 100 * markupScale(before.own, j, prices[j]) : 0,
      origin,
      scale: profitScale(market, j, origin),
    };
  });
}

/** One pass adds a knot to each of these curves, which must have been started together. */
export function tryPrices(
  { market, simulator, prices, before }: Position,
  curves: Curve[],
  movedPrices: Float64Array,
): void {
  const movedMarket = curves[0]?.market;
  const movedBids = movedMarket?.bidding?.bids;
  const after = simulator.responses(prices, { movedPrices, movedBids, withError: true });
  const move = { prices, before, movedPrices, after, movedMarket };
  for (const { mover: j, knots } of curves) {
    const above = knots.findIndex((knot) => knot.price > movedPrices[j]);
    knots.splice(above < 0 ? knots.length : above, 0, knotOf(market, move, j));
  }
}

/** The simulation error of the gain at a price between two knots. */
function errorBetween(
  market: CheckedMarket,
  { mover, knots, origin }: Curve,
  price: number,
): number {
  const above = knots.findIndex((knot) => knot.price > price);
  if (above < 1) return 0;
  const a = knots[above - 1];
  const b = knots[above];
  const share = (price - a.price) / (b.price - a.price);
  return (
    (1 - share) * gainError(market, mover, origin, a) + share * gainError(market, mover, origin, b)
  );
}

/** Tries the peaks that the curves suggest, and the prices where they are too uncertain to rule one out. */
export function refineCurves(position: Position, curves: Curve[], gainTolerance: number): void {
  const { market, prices } = position;
  const exact = isExact(market);
  let open = curves;
  for (let refinements = exact ? 60 : 3, isFirst = true; ; refinements--, isFirst = false) {
    const peaks = prices.slice();
    open = open.filter((curve) => {
      const outlook = lookBetween(curve);
      const { origin, scale } = curve;
      const best = curve.knots.reduce((most, knot) => Math.max(most, knot.profit), origin.profit);
      const enough = best + (gainTolerance / 2) * scale;
      const { expectedPrice: price, expected } = outlook;
      const error = exact ? 0 : errorBetween(market, curve, price);
      const isPeak = expected - SIMULATION_ERRORS * error > enough;
      curve.peak = isPeak ? undefined : { price, rise: expected - origin.profit, error };
      // Once a gain is clear, the exact peak is the solver's to find.
      const isClear = best - origin.profit > 0.05 * scale && expected - best < 0.05 * scale;
      // Under simulation, a mere possibility gets one pass, and only if much could hide there.
      const isPossible = exact
        ? outlook.possible > enough
        : isFirst && outlook.possible > best + scale;
      if (isClear || !(isPeak || isPossible)) return false;
      peaks[curve.mover] = isPeak ? price : outlook.possiblePrice;
      return true;
    });
    if (open.length === 0 || refinements === 0) break;
    tryPrices(position, open, peaks);
  }
}

/** The moves on a curve that gain. */
export function gainsOn(market: CheckedMarket, { mover, origin, knots, peak }: Curve): Candidate[] {
  const tried = knots
    .filter((knot) => knot.profit > origin.profit)
    .map((knot) => ({
      price: knot.price,
      rise: knot.profit - origin.profit,
      error: gainError(market, mover, origin, knot),
    }));
  return peak && peak.rise > 0 ? [...tried, peak] : tried;
}
