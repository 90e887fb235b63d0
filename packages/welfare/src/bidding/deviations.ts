// A seller can gain by another bid at another price where neither move gains alone. So the certificate
// fixes the bid at several levels, and at each searches the prices as it does at the seller's own bid.
// Symbols: docs/notation.md#prices-and-welfare.
import { clamp } from "@twosided/core-math/internal";
import {
  refineCurves,
  startCurves,
  tryPrices,
  type Curve,
  type Position,
} from "../equilibrium/curves";
import { lookBetween } from "../equilibrium/interpolate";
import { judge, type JointMove } from "../equilibrium/joint-gains";
import { firmsWith, sumOver, withMoved } from "../equilibrium/joint-moves";
import { priceGrid } from "../equilibrium/price-grid";
import { gainError, type Knot } from "../equilibrium/profit-curve";
import {
  clampPrice,
  firstOrderConditions,
  margin,
  markupScale,
  profit,
  type Deviation,
} from "../profit";
import { atBids, bidScale, type BiddingMarket } from "./paid-rank";

type BiddingPosition = Position & { market: BiddingMarket };

/** The best that a firm was seen to earn with one product at this bid, and that product's price there. */
interface Summit {
  bid: number;
  price: number;
  profit: number;
}

/** The range of bids is cut into steps of one {@link bidScale}, but into no fewer or more than these. */
const STEPS = { fewest: 3, most: 8 };
/** Where that leaves the steps longer, bids are also tried at these distances from the seller's own, in scales. */
const NEARBY = [-3, -1, 1, 3];

/** Rows of bids to try, from 0 to the maximum. */
function bidGrid(market: BiddingMarket): Float64Array[] {
  const { maximum, bids } = market.bidding;
  const scale = bidScale(market);
  const wanted = Math.ceil(maximum.reduce((most, cap) => Math.max(most, cap)) / scale);
  const steps = clamp(wanted, STEPS.fewest, STEPS.most);
  const even = Array.from({ length: steps + 1 }, (_, step) =>
    maximum.map((most) => most * (step / steps)),
  );
  const nearby = (wanted > steps ? NEARBY : []).map((distance) =>
    bids.map((bid, j) => clamp(bid + distance * scale, 0, maximum[j])),
  );
  return [...even, ...nearby];
}

/** The prices that pass a change in bids on, as sellers whose markups stay the same would. */
function passedOn({ market, prices, before }: Position, moved: BiddingMarket): Float64Array {
  return prices.map((price, j) => {
    const [was, now] = [market, moved].map(
      (terms) => margin(terms, j, price, before.own.quantity[j]) / terms.sellerShare[j],
    );
    return clampPrice(market, j, Math.max(price + was - now, price / 2));
  });
}

function highestOf(knots: Knot[]): Knot {
  return knots.reduce((best, knot) => (knot.profit > best.profit ? knot : best));
}

function summitOf(curve: Curve): Summit {
  const bid = curve.market.bidding?.bids[curve.mover] ?? 0;
  const { price, profit } = highestOf(curve.knots);
  const { expected, expectedPrice } = lookBetween(curve);
  return expected > profit
    ? { bid, price: expectedPrice, profit: expected }
    : { bid, price, profit };
}

/** The highest peak of the parabolas through each three neighbouring summits, if one has a peak between its ends. */
function peakBetween(summits: Summit[]): Summit | undefined {
  const sorted = summits.toSorted((a, b) => a.bid - b.bid);
  let best: Summit | undefined;
  for (let index = 2; index < sorted.length; index++) {
    const [a, b, c] = sorted.slice(index - 2);
    const slope = (b.profit - a.profit) / (b.bid - a.bid);
    const bend = ((c.profit - b.profit) / (c.bid - b.bid) - slope) / (c.bid - a.bid);
    const bid = (a.bid + b.bid - slope / bend) / 2;
    if (!(bend < 0 && bid > a.bid && bid < c.bid)) continue;
    const profit = a.profit + (bid - a.bid) * (slope + bend * (bid - b.bid));
    const end = bid < b.bid ? a : c;
    const price = b.price + ((end.price - b.price) * (bid - b.bid)) / (end.bid - b.bid);
    if (!best || profit > best.profit) best = { bid, price, profit };
  }
  return best;
}

/** Starts the curves of the products whose bid this row changes, with one knot each. */
function curvesAt(position: BiddingPosition, bids: Float64Array, prices?: Float64Array): Curve[] {
  const { market } = position;
  const moved = atBids(market, bids);
  const movers = [...bids.keys()].filter((j) => bids[j] !== market.bidding.bids[j]);
  const curves = startCurves(position, movers, moved);
  if (curves.length > 0) tryPrices(position, curves, prices ?? passedOn(position, moved));
  return curves;
}

/**
 * Each product's profit curves in price at bids other than its own: a set for each row of the grid, and a
 * last one for the peaks that the grid suggests between its rows.
 * @param ownCurves at the products' own bids
 * @param search adds knots to curves whose prices are free, given the move that made their first
 */
function traceBids(
  position: BiddingPosition,
  ownCurves: Curve[],
  search: (curves: Curve[], first: Deviation) => void,
): Curve[][] {
  const { market, prices } = position;
  const rows = bidGrid(market).map((bids) => {
    const curves = curvesAt(position, bids);
    const free = curves.filter(({ mover: j }) => market.lower[j] < market.upper[j]);
    if (free.length > 0) search(free, free[0].knots[0].move);
    return curves;
  });
  const standing = startCurves(position, [...prices.keys()]);
  for (const curve of ownCurves) standing[curve.mover] = curve;
  const summits = standing.map((curve) => [summitOf(curve)]);
  for (const curve of rows.flat()) summits[curve.mover].push(summitOf(curve));
  const bids = market.bidding.bids.slice();
  const guesses = prices.slice();
  standing.forEach(({ origin }, j) => {
    const peak = peakBetween(summits[j]);
    if (peak && peak.profit > origin.profit) [bids[j], guesses[j]] = [peak.bid, peak.price];
  });
  return [...rows, curvesAt(position, bids, guesses)];
}

/** The certificate's search, with a whole grid of prices at each bid. */
export function curvesAtOtherBids(
  position: BiddingPosition,
  ownCurves: Curve[],
  { gainTolerance, gridPoints }: { gainTolerance: number; gridPoints?: number },
): Curve[][] {
  return traceBids(position, ownCurves, (curves, { movedPrices, after }) => {
    for (const row of priceGrid(curves[0].market, movedPrices, after, gridPoints))
      tryPrices(position, curves, row);
    refineCurves(position, curves, gainTolerance);
  });
}

/** A product's move to another bid, and what its firm gains, as a share of its profit, less one simulation error. */
export interface Jump extends Summit {
  product: number;
  gain: number;
}

/** A quick search, with one Newton step in price at each bid. It gives each product's best move, the keenest first. */
export function findJumps(position: BiddingPosition, leastGain: number): Jump[] {
  const { market } = position;
  const rows = traceBids(position, [], (curves, first) => {
    const conditions = firstOrderConditions(market, first);
    const stepped = first.movedPrices.map((price, j) => {
      const step = conditions[j] * markupScale(first.after.own, j, price);
      return clampPrice(market, j, price + clamp(step, -price / 4, price / 4));
    });
    tryPrices(position, curves, stepped);
  });
  const best = new Map<number, Jump>();
  for (const curve of rows.flat()) {
    const { mover: product, origin, knots, scale } = curve;
    const summit = summitOf(curve);
    // Without this allowance, noise sends the sellers who hardly mind to and fro.
    const error = gainError(market, product, origin, highestOf(knots));
    const gain = (summit.profit - origin.profit - error) / scale;
    if (gain > (best.get(product)?.gain ?? leastGain))
      best.set(product, { ...summit, product, gain });
  }
  return [...best.values()].sort((a, b) => b.gain - a.gain);
}

/**
 * The moves by which firms gain with several bids at once. Each firm takes each row of bids for all its
 * products, at the prices that were best for them one by one.
 * @param isOpen whether a product has yet to be refuted
 */
export function jointBidGains(
  position: BiddingPosition,
  rows: Curve[][],
  isOpen: (j: number) => boolean,
): JointMove[] {
  const { market, simulator, prices } = position;
  const own = market.bidding.bids;
  const firms = firmsWith(market, (j) => market.bidding.maximum[j] > 0).filter((firm) =>
    firm.every(isOpen),
  );
  if (firms.length === 0) return [];
  const soldNow = simulator.quantities(prices);
  const moves = rows.flatMap((curves) => {
    const rowPrices = prices.slice();
    const rowBids = own.slice();
    for (const curve of curves) {
      const { price, bid } = summitOf(curve);
      [rowPrices[curve.mover], rowBids[curve.mover]] = [price, bid];
    }
    return firms.flatMap((firm) => {
      if (firm.filter((j) => rowBids[j] !== own[j]).length < 2) return [];
      const tried = withMoved(prices, firm, rowPrices);
      const moved = atBids(market, withMoved(own, firm, rowBids));
      simulator.bids = moved.bidding.bids;
      const sold = simulator.quantities(tried);
      simulator.bids = own;
      const rise = sumOver(
        firm,
        (j) => profit(moved, j, tried[j], sold[j]) - profit(market, j, prices[j], soldNow[j]),
      );
      return rise > 0 ? judge(position, firm, tried, moved) : [];
    });
  });
  return moves.filter(({ rise }) => rise > 0);
}
