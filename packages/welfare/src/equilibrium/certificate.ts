import type { Id } from "@twosided/core-math";
import { power } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { clampPrice, margin, markupScale } from "../profit";
import type { MarketResponses } from "../simulation/responses";
import { isExact, type Simulator } from "../simulation/simulator";
import { lookBetween, type Search } from "./interpolate";
import { gainError, knotOf, type Knot } from "./profit-curve";

/** The most that any firm was found to gain by moving one price alone, as a share of its profit. */
export interface Certificate {
  gain: number;
  /** The largest gain after taking off two simulation errors. */
  netGain: number;
  /** The product with that net gain, and the price that earns it. */
  product: Id;
  price: number;
}

export interface Audit extends Omit<Certificate, "product"> {
  mover: number;
  /** The prices, with each that has a real gain moved to its best. */
  betterPrices: Float64Array;
}

export interface AuditRules {
  gainTolerance: number;
  gridPoints?: number;
}

/** A move, what it adds to profit, and the simulation error of that. */
interface Candidate {
  price: number;
  rise: number;
  error: number;
}

const SIMULATION_ERRORS = 2;

/** The simulation error of the gain at a price between two knots. */
function errorBetween({ market, mover, knots, origin }: Search, price: number): number {
  const above = knots.findIndex((knot) => knot.price > price);
  if (above < 1) return 0;
  const [a, b] = [knots[above - 1], knots[above]];
  const share = (price - a.price) / (b.price - a.price);
  return (
    (1 - share) * gainError(market, mover, origin, a) + share * gainError(market, mover, origin, b)
  );
}

export function hasFallingCosts({ linear, quadratic }: CheckedMarket): boolean {
  return linear.some((value, j) => value < 0 || quadratic[j] < 0);
}

/** Profit jumps where a sorted list changes order, and falling costs can give it distant peaks. */
function usualGridPoints(market: CheckedMarket): number {
  const exact = isExact(market);
  if (market.demand.usesRank && !market.ranker?.slotCoefficients) return exact ? 64 : 12;
  return hasFallingCosts(market) ? (exact ? 32 : 6) : 5;
}

/**
 * Rows of prices to try. With costs that do not fall, nothing is gained below cost, so the grid
 * stops there. Upwards it runs to 10 markups.
 */
function priceGrid(
  market: CheckedMarket,
  prices: Float64Array,
  { own }: MarketResponses,
  gridPoints?: number,
): Float64Array[] {
  const exact = isExact(market);
  const falling = hasFallingCosts(market);
  const count = gridPoints ?? usualGridPoints(market);
  const below = Math.floor(count / 2);
  const deepest = exact ? 0.01 : 0.2;
  const nearest = Math.min(0.8, 4 / count);
  return Array.from({ length: count }, (_, index) =>
    prices.map((price, j) => {
      const markup = margin(market, j, price, own.quantity[j]) / market.sellerShare[j];
      const scale = markupScale(own, j, price);
      if (index < below) {
        const reach = falling ? price : Math.max(markup, scale);
        const lowest = clampPrice(market, j, Math.max(price - reach, deepest * price));
        return price - (price - lowest) * power((index + 1) / below, 1.5);
      }
      const share = (index - below) / (count - below - 1);
      const [first, last] = [nearest * Math.min(scale, price / 2), 10 * Math.min(scale, price)];
      return clampPrice(market, j, price + first * power(last / first, share));
    }),
  );
}

/** A firm's profit, but no less than a tenth of its margins: a cost curve can leave it near zero. */
function profitScale(market: CheckedMarket, mover: number, { move, profit }: Knot): number {
  const { start, product } = market.siblings;
  const { quantity } = move.before.own;
  const earned = (j: number): number =>
    Math.abs(margin(market, j, move.prices[j], quantity[j])) * quantity[j];
  let margins = earned(mover);
  for (let pair = start[mover]; pair < start[mover + 1]; pair++) margins += earned(product[pair]);
  return Math.max(Math.abs(profit), margins / 10);
}

/**
 * Looks for a gain from moving any one price alone. Each pass tries one new price for every product,
 * and gives a slope too, so the curve between the grid's points is known well. Then it tries
 * the peaks that the curve suggests, and the prices where it is too uncertain to rule one out.
 * @param known the responses at `prices`, if the simulator has given them before
 */
export function audit(
  market: CheckedMarket,
  simulator: Simulator,
  prices: Float64Array,
  { gainTolerance, gridPoints }: AuditRules,
  known?: MarketResponses,
): Audit {
  const before = known ?? simulator.responses(prices, { withError: true });
  const exact = isExact(market);
  const unmoved = { prices, before, movedPrices: prices, after: before };
  const curves = Array.from(prices.keys())
    .filter((j) => market.lower[j] < market.upper[j])
    .map((j) => {
      const origin = knotOf(market, unmoved, j);
      const horizon = exact ? prices[j] + 100 * markupScale(before.own, j, prices[j]) : 0;
      const scale = profitScale(market, j, origin);
      return {
        market,
        mover: j,
        knots: [origin],
        roughness: exact ? 0.2 : 1,
        horizon,
        origin,
        scale,
        peak: undefined as Candidate | undefined,
      };
    });
  const tryPrices = (movedPrices: Float64Array, movers: typeof curves): void => {
    const after = simulator.responses(prices, { movedPrices, withError: true });
    const move = { prices, before, movedPrices, after };
    for (const { mover: j, knots } of movers) {
      const above = knots.findIndex((knot) => knot.price > movedPrices[j]);
      knots.splice(above < 0 ? knots.length : above, 0, knotOf(market, move, j));
    }
  };
  for (const row of priceGrid(market, prices, before, gridPoints)) tryPrices(row, curves);
  let open = curves;
  for (let refinements = exact ? 60 : 3, isFirst = true; ; refinements--, isFirst = false) {
    const peaks = prices.slice();
    open = open.filter((curve) => {
      const outlook = lookBetween(curve);
      const { origin, scale } = curve;
      const best = curve.knots.reduce((most, knot) => Math.max(most, knot.profit), -Infinity);
      const enough = best + (gainTolerance / 2) * scale;
      const { expectedPrice: price, expected } = outlook;
      const error = exact ? 0 : errorBetween(curve, price);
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
    tryPrices(peaks, open);
  }

  const betterPrices = prices.slice();
  const found = {
    gain: 0,
    netGain: 0,
    mover: 0,
    price: prices[0],
    betterPrices,
  };
  for (const { mover: j, origin, knots, scale, peak } of curves) {
    let bestNet = gainTolerance;
    const tried = knots
      .filter((knot) => knot.profit > origin.profit)
      .map((knot) => ({
        price: knot.price,
        rise: knot.profit - origin.profit,
        error: gainError(market, j, origin, knot),
      }));
    for (const { price, rise, error } of peak && peak.rise > 0 ? [...tried, peak] : tried) {
      const gain = rise / (scale || rise);
      const netGain = gain * (1 - (SIMULATION_ERRORS * error) / rise);
      found.gain = Math.max(found.gain, gain);
      if (netGain > bestNet) [bestNet, betterPrices[j]] = [netGain, price];
      if (netGain > found.netGain) {
        Object.assign(found, { netGain, mover: j, price });
      }
    }
  }
  return found;
}
