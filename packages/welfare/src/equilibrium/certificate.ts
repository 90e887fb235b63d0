// gain = (Π_f after a move − Π_f now) / Π_f now, and netGain is that less two simulation errors. The
// divisor is `profitScale`, which stays away from zero.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Id } from "@twosided/core-math";
import { curvesAtOtherBids, jointBidGains } from "../bidding/deviations";
import { hasBidding } from "../bidding/paid-rank";
import type { CheckedMarket } from "../checked-market";
import type { MarketResponses } from "../simulation/responses";
import type { Simulator } from "../simulation/simulator";
import {
  gainsOn,
  profitScale,
  refineCurves,
  SIMULATION_ERRORS,
  startCurves,
  tryPrices,
  unmoved,
} from "./curves";
import type { BetterOffer } from "./fringe";
import { jointGains, type JointMove } from "./joint-gains";
import { firmsWith } from "./joint-moves";
import { priceGrid } from "./price-grid";
import { knotOf } from "./profit-curve";

/** The most that any firm was found to gain by moving its own prices and bids, as a share of its profit. */
export interface Certificate {
  /** The divisor is a tenth of the firm's margins, if a cost curve leaves its profit below that. */
  gain: number;
  /** The largest gain after taking off two simulation errors. */
  netGain: number;
  /** The market's prices after the move with that net gain. */
  prices: Float64Array;
  /** Under paid rank: the bids after it. */
  bids?: Float64Array;
  /** The first product that it moves, and that product's price. */
  product: Id;
  price: number;
}

export interface Audit extends Omit<Certificate, "product" | "price"> {
  mover: number;
  /** The prices, with each that has a real gain moved to its best. */
  betterPrices: Float64Array;
  betterBids?: Float64Array;
  /** Those moves, one by one. */
  offers: BetterOffer[];
}

export interface AuditRules {
  gainTolerance: number;
  gridPoints?: number;
  /** Prices that other searches have reached, which each seller tries too. */
  reached: Float64Array[];
}

/**
 * Looks for a gain from moving any one price alone. Each pass tries one new price for every product,
 * and gives a slope too, so the curve between the grid's points is known well. Then it tries
 * the peaks that the curve suggests, and the prices where it is too uncertain to rule one out.
 * Under paid rank it does so at other bids too. Last, a firm with several products moves them together.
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
  const position = { market, simulator, prices, before };
  const bids = market.bidding?.bids;
  const isFree = (j: number): boolean => market.lower[j] < market.upper[j];
  const curves = startCurves(position, Array.from(prices.keys()).filter(isFree));
  const rows = curves.length > 0 ? priceGrid(market, prices, before, gridPoints) : [];
  for (const row of [...rows, ...reached]) tryPrices(position, curves, row);
  refineCurves(position, curves, gainTolerance);
  const bidding = hasBidding(market) ? { ...position, market } : undefined;
  const atOtherBids = bidding
    ? curvesAtOtherBids(bidding, curves, { gainTolerance, gridPoints })
    : [];
  const allCurves = [...curves, ...atOtherBids.flat()];

  const found = { gain: 0, netGain: 0, mover: 0, prices, bids };
  const betterPrices = prices.slice();
  const betterBids = bids?.slice();
  const bestNet = prices.map(() => gainTolerance);
  const consider = (movers: number[], scale: number, move: Omit<JointMove, "firm">): void => {
    const gain = move.rise / (scale || move.rise);
    const netGain = gain * (1 - (SIMULATION_ERRORS * move.error) / move.rise);
    const isMoved = (j: number): boolean =>
      move.prices[j] !== prices[j] || move.bids?.[j] !== bids?.[j];
    const mover = movers.find(isMoved) ?? movers[0];
    found.gain = Math.max(found.gain, gain);
    if (netGain > found.netGain)
      Object.assign(found, { netGain, mover, prices: move.prices, bids: move.bids });
    if (!movers.every((j) => netGain > bestNet[j])) return;
    for (const j of movers) {
      [bestNet[j], betterPrices[j]] = [netGain, move.prices[j]];
      if (betterBids && move.bids) betterBids[j] = move.bids[j];
    }
  };
  for (const curve of allCurves) {
    const { mover: j, scale } = curve;
    const moved = curve.market.bidding && bids?.with(j, curve.market.bidding.bids[j]);
    for (const { price, rise, error } of gainsOn(market, curve))
      consider([j], scale, { prices: prices.with(j, price), bids: moved, rise, error });
  }
  // A firm that gains by one product's move is refuted already.
  const isOpen = (j: number): boolean => bestNet[j] === gainTolerance;
  const firms = firmsWith(market, isFree).filter((firm) => firm.every(isOpen));
  const knots = new Map(curves.map((curve) => [curve.mover, curve.knots]));
  const jointMoves = [
    ...jointGains({ ...position, knots }, firms, reached),
    ...(bidding ? jointBidGains(bidding, atOtherBids, isOpen) : []),
  ];
  for (const move of jointMoves) {
    const [first] = move.firm;
    consider(move.firm, profitScale(market, first, knotOf(market, unmoved(position), first)), move);
  }
  const offers = allCurves
    .filter(({ mover: j, market: at }) => !isOpen(j) && at.bidding?.bids[j] === betterBids?.[j])
    .map(({ mover: product, knots }) => {
      const price = betterPrices[product];
      const below = knots.findLast((knot) => knot.price <= price) ?? knots[0];
      const bidChange = Math.abs((betterBids?.[product] ?? 0) - (bids?.[product] ?? 0));
      return { product, price, quantity: Math.exp(below.logQuantity), bidChange };
    });
  return { ...found, betterPrices, betterBids, offers };
}
