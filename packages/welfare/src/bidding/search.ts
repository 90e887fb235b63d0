import type { Hints, Root, Stopping } from "../equilibrium/iterate";
import type { Simulator } from "../simulation/simulator";
import { evaluateWithBids, type BiddingPoint } from "./conditions";
import { findJumps } from "./deviations";
import { findLocalRoot } from "./iterate";
import { atBids, bidScale, type BiddingMarket } from "./paid-rank";

/** A product that has jumped this often is going round in circles. */
const MOST_JUMPS = 3;
/** A shorter move, in bid scales, stays on its peak, and is left to the Newton steps. */
const SHORTEST_JUMP = 0.3;

/**
 * Low in a list, a small bid buys little and a large one much, so profit often has two peaks in the bid.
 * After each root, the keener half of the sellers who would gain jump to their better peak. Were all to
 * jump at once, they would crowd the top and all jump back.
 */
export function findPricesAndBids(
  market: BiddingMarket,
  simulator: Simulator,
  start: BiddingPoint & Hints,
  stopping: Stopping,
  gainTolerance: number,
): Root {
  const jumpCounts = start.jumpCounts?.slice() ?? new Int32Array(start.prices.length);
  const shortest = market.bidding.maximum.map(
    (most) => SHORTEST_JUMP * Math.min(bidScale(market), most),
  );
  let root = findLocalRoot(market, simulator, start, stopping);
  let best = { root, gain: Infinity };
  for (let round = 1; ; round++) {
    const prices = root.prices.slice();
    const bids = root.bids.slice();
    simulator.bids = root.bids;
    const position = { market: atBids(market, root.bids), simulator, prices: root.prices };
    const before = simulator.responses(prices, { withError: true });
    const jumps = findJumps({ ...position, before }, gainTolerance).filter(
      ({ product, bid }) => Math.abs(bid - bids[product]) > shortest[product],
    );
    const gain = jumps[0]?.gain ?? 0;
    if (gain < best.gain) best = { root, gain };
    const able = jumps.filter(({ product }) => jumpCounts[product] < MOST_JUMPS);
    if (able.length === 0 || round > stopping.maxIterations)
      return { ...best.root, jumpCounts, isCycling: able.length < jumps.length };
    for (const { product, price, bid } of able.slice(0, Math.ceil(able.length / 2))) {
      [prices[product], bids[product]] = [price, bid];
      jumpCounts[product]++;
    }
    const moved = evaluateWithBids(market, simulator, prices, bids);
    root = findLocalRoot(market, simulator, { ...moved, isNearPeak: true }, stopping);
  }
}
