// A bid b_j is charged on the price before tax, p̃_j = p_j / (1 + τ_j) − t_j. Its condition is scaled
// to
//   (∂Π/∂b_j) / (p̃_j q_j) = Σ_{l ∈ f} (n_l − mc_l) (∂q_l/∂b_j) / (p̃_j q_j) − 1 = 0.
// Symbols: docs/notation.md#prices-and-welfare.
import { residualOf, evaluate, type Point } from "../equilibrium/iterate";
import { beforeTax, margin, sellsNothing, siblingQuantity, type Deviation } from "../profit";
import type { BidSlopes, Simulator } from "../simulation/simulator";
import { atBids, type BiddingMarket } from "./paid-rank";

/** Prices and bids, and how far they are from meeting the first-order conditions. */
export interface BiddingPoint extends Point {
  bids: Float64Array;
  /** Not set to zero at a bound, unlike the conditions of prices. */
  bidConditions: Float64Array;
  /** ∂ log quantity / ∂ bid. */
  bidResponses: Float64Array;
  bidGaps: Float64Array;
}

/** Where sales respond to a bid by more than this, a given error in the bid matters more, and its gap grows. */
const KEEN_RESPONSE = 20;

/** Each bid's first-order condition. A product that sells nothing is pushed down towards no bid. */
export function bidConditionsOf(
  market: BiddingMarket,
  move: Deviation,
  slopes: BidSlopes,
): Float64Array {
  const { start, product } = market.siblings;
  return move.after.own.quantity.map((quantity, j) => {
    const price = move.movedPrices[j];
    const charged = beforeTax(market, j, price) * quantity;
    if (sellsNothing(charged)) return -1;
    let earned = margin(move.movedMarket ?? market, j, price, quantity) * slopes.own[j];
    for (let pair = start[j]; pair < start[j + 1]; pair++) {
      const sibling = product[pair];
      const sold = siblingQuantity(market, move, pair);
      earned += margin(market, sibling, move.prices[sibling], sold) * slopes.cross[pair];
    }
    return earned / charged - 1;
  });
}

/** It leaves the simulator at these bids. */
export function evaluateWithBids(
  unbid: BiddingMarket,
  simulator: Simulator,
  prices: Float64Array,
  bids: Float64Array,
): BiddingPoint {
  const market = atBids(unbid, bids);
  simulator.bids = bids;
  const priced = evaluate(market, simulator, prices);
  const { responses } = priced;
  const slopes = simulator.bidSlopes(prices, responses);
  const unmoved = { prices, before: responses, movedPrices: prices, after: responses };
  const bidConditions = bidConditionsOf(market, unmoved, slopes);
  const bidResponses = responses.own.quantity.map((sold, j) =>
    sellsNothing(sold) ? 0 : Math.max(0, slopes.own[j] / sold),
  );
  // As with a price, the gap is between the margin and the one that the condition asks for.
  const bidGaps = bidConditions.map((condition, j) => {
    if (condition === 0) return 0;
    const room = condition > 0 ? market.bidding.maximum[j] - bids[j] : bids[j];
    const gap = Math.min(Math.abs(condition) / bidResponses[j], room);
    return gap * Math.max(1, bidResponses[j] / KEEN_RESPONSE);
  });
  const point = { ...priced, bids, bidConditions, bidResponses, bidGaps };
  return { ...point, residual: residualOf(market, point) };
}
