import type { Id } from "@twosided/core-math";
import type { CheckedMarket } from "../checked-market";
import { margin, markupScale } from "../profit";
import type { MarketResponses } from "../simulation/responses";
import { isExact, type Simulator } from "../simulation/simulator";
import type { BetterOffer } from "./fringe";
import { lookBetween, type Search } from "./interpolate";
import { jointGains, type JointMove } from "./joint-gains";
import { jointFirms } from "./joint-moves";
import { priceGrid } from "./price-grid";
import { gainError, knotOf, type Knot } from "./profit-curve";

/** The most that any firm was found to gain by moving its own prices, as a share of its profit. */
export interface Certificate {
  gain: number;
  /** The largest gain after taking off two simulation errors. */
  netGain: number;
  /** The market's prices after the move with that net gain. */
  prices: Float64Array;
  /** The first product that it moves, and that product's price. */
  product: Id;
  price: number;
}

export interface Audit extends Omit<Certificate, "product" | "price"> {
  mover: number;
  /** The prices, with each that has a real gain moved to its best. */
  betterPrices: Float64Array;
  /** Those moves, one by one. */
  offers: BetterOffer[];
}

export interface AuditRules {
  gainTolerance: number;
  gridPoints?: number;
  /** Prices that other searches have reached, which each seller tries too. */
  reached: Float64Array[];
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
 * Last, a firm with several products tries its prices together.
 * @param known the responses at `prices`, if the simulator has given them before
 */
export function audit(
  market: CheckedMarket,
  simulator: Simulator,
  prices: Float64Array,
  { gainTolerance, gridPoints, reached }: AuditRules,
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
  for (const row of [...priceGrid(market, prices, before, gridPoints), ...reached])
    tryPrices(row, curves);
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

  const found = { gain: 0, netGain: 0, mover: 0, prices, betterPrices: prices.slice() };
  const bestNet = prices.map(() => gainTolerance);
  const consider = (movers: number[], scale: number, move: Omit<JointMove, "firm">): void => {
    const gain = move.rise / (scale || move.rise);
    const netGain = gain * (1 - (SIMULATION_ERRORS * move.error) / move.rise);
    const mover = movers.find((j) => move.prices[j] !== prices[j]) ?? movers[0];
    found.gain = Math.max(found.gain, gain);
    if (netGain > found.netGain) Object.assign(found, { netGain, mover, prices: move.prices });
    if (!movers.every((j) => netGain > bestNet[j])) return;
    for (const j of movers) [bestNet[j], found.betterPrices[j]] = [netGain, move.prices[j]];
  };
  for (const { mover: j, origin, knots, scale, peak } of curves) {
    const tried = knots
      .filter((knot) => knot.profit > origin.profit)
      .map((knot) => ({
        price: knot.price,
        rise: knot.profit - origin.profit,
        error: gainError(market, j, origin, knot),
      }));
    for (const { price, rise, error } of peak && peak.rise > 0 ? [...tried, peak] : tried) {
      consider([j], scale, { prices: prices.with(j, price), rise, error });
    }
  }
  // A firm that gains by one price is refuted already.
  const firms = jointFirms(market).filter((firm) =>
    firm.every((j) => bestNet[j] === gainTolerance),
  );
  const knots = new Map(curves.map((curve) => [curve.mover, curve.knots]));
  for (const move of jointGains({ market, simulator, prices, before, knots }, firms, reached)) {
    const [first] = move.firm;
    consider(move.firm, profitScale(market, first, knotOf(market, unmoved, first)), move);
  }
  const offers = curves
    .filter(({ mover: j }) => bestNet[j] > gainTolerance)
    .map(({ mover: product, knots }) => {
      const price = found.betterPrices[product];
      const below = knots.findLast((knot) => knot.price <= price) ?? knots[0];
      return { product, price, quantity: Math.exp(below.logQuantity) };
    });
  return { ...found, offers };
}
