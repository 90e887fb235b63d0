// Firm f earns Π = Σ_{j ∈ f} [n_j q_j − ∫₀^q_j mc_j]. Product j's first-order condition is scaled to
//   (∂Π/∂p_j) / (k_j q_j) = 1 + Σ_{l ∈ f} (n_l − mc_l) (∂q_l/∂p_j) / (k_j q_j) = 0.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Responses } from "@twosided/core-math";
import type { CheckedMarket } from "./checked-market";
import type { MarketResponses } from "./simulation/responses";

export function marginalCost(market: CheckedMarket, j: number, quantity: number): number {
  return market.base[j] + quantity * (market.linear[j] + quantity * market.quadratic[j]);
}

export function beforeTax(market: CheckedMarket, j: number, price: number): number {
  return price / (1 + market.tax[j]) - market.unitTax[j];
}

/** What the seller keeps of a price, after commission and taxes. */
export function proceeds(market: CheckedMarket, j: number, price: number): number {
  return (1 - market.commission[j]) * beforeTax(market, j, price);
}

/** What the seller gains from one more unit. */
export function margin(market: CheckedMarket, j: number, price: number, quantity: number): number {
  return proceeds(market, j, price) - marginalCost(market, j, quantity);
}

/** Revenue net of commission and taxes, less the area under the marginal cost curve. */
export function profit(market: CheckedMarket, j: number, price: number, quantity: number): number {
  const averageCost =
    market.base[j] + quantity * (market.linear[j] / 2 + (quantity * market.quadratic[j]) / 3);
  return (proceeds(market, j, price) - averageCost) * quantity;
}

export function platformRevenue(
  market: CheckedMarket,
  prices: Float64Array,
  quantities: Float64Array,
): number {
  return quantities.reduce(
    (total, sold, j) => total + sold * market.commission[j] * beforeTax(market, j, prices[j]),
    0,
  );
}

/** By product: the part of the platform's revenue that is paid for rank. */
export function rankPayments(
  market: CheckedMarket,
  prices: Float64Array,
  quantities: Float64Array,
): Float64Array {
  const { bidding } = market;
  return quantities.map((sold, j) =>
    bidding ? sold * bidding.bids[j] * beforeTax(market, j, prices[j]) : 0,
  );
}

export function taxRevenue(
  market: CheckedMarket,
  prices: Float64Array,
  quantities: Float64Array,
): number {
  return quantities.reduce(
    (total, sold, j) => total + sold * (prices[j] - beforeTax(market, j, prices[j])),
    0,
  );
}

export function totalSlope(responses: Responses, entry: number): number {
  return responses.directSlope[entry] + responses.rankSlope[entry];
}

/** Demand at some prices, and again with each product in turn moved alone to `movedPrices`. */
export interface Deviation {
  prices: Float64Array;
  before: MarketResponses;
  movedPrices: Float64Array;
  after: MarketResponses;
  /** The market at the movers' bids, if they change those too. */
  movedMarket?: CheckedMarket;
}

/** The quantity of a mover's sibling. Lists without the mover add the same before and after. */
export function siblingQuantity(market: CheckedMarket, move: Deviation, pair: number): number {
  const change = move.after.cross.quantity[pair] - move.before.cross.quantity[pair];
  return move.before.own.quantity[market.siblings.product[pair]] + change;
}

/** The derivative, in the mover's price, of the profit on its firm's other products. */
export function siblingGradient(market: CheckedMarket, move: Deviation, mover: number): number {
  const { start, product } = market.siblings;
  let gradient = 0;
  for (let pair = start[mover]; pair < start[mover + 1]; pair++) {
    const quantity = siblingQuantity(market, move, pair);
    const sibling = product[pair];
    gradient +=
      margin(market, sibling, move.prices[sibling], quantity) * totalSlope(move.after.cross, pair);
  }
  return gradient;
}

/**
 * Each product's first-order condition: the derivative of its firm's profit in its price, over the
 * seller's share of its quantity. That keeps it near linear in price, however small demand is.
 * A product that sells nothing is pushed down towards its cost.
 */
export function firstOrderConditions(market: CheckedMarket, move: Deviation): Float64Array {
  const { own } = move.after;
  const { movedMarket = market } = move;
  const conditions = new Float64Array(own.quantity.length);
  for (let j = 0; j < conditions.length; j++) {
    const quantity = own.quantity[j];
    const unitMargin = margin(movedMarket, j, move.movedPrices[j], quantity);
    const slope = totalSlope(own, j);
    // Below cost, with demand that rises, profit climbs towards a price of zero; but the real peak is above cost.
    const lost =
      (unitMargin < 0 && slope > 0 ? 0 : unitMargin * slope) + siblingGradient(market, move, j);
    conditions[j] = sellsNothing(quantity)
      ? Math.min(0, -unitMargin / (movedMarket.sellerShare[j] * move.movedPrices[j]))
      : 1 + lost / (movedMarket.sellerShare[j] * quantity);
  }
  return conditions;
}

/** Below this, doubles lose the digits that a ratio of slope to quantity needs. */
export function sellsNothing(quantity: number): boolean {
  return quantity < 1e-280;
}

/** −q / (∂q/∂p), the scale on which a price matters; the price itself where demand does not fall. */
export function markupScale(own: Responses, j: number, price: number): number {
  const scale = -own.quantity[j] / totalSlope(own, j);
  return !sellsNothing(own.quantity[j]) && scale > 0 && scale < Infinity ? scale : price;
}

export function clampPrice(market: CheckedMarket, j: number, price: number): number {
  return Math.min(Math.max(price, market.lower[j]), market.upper[j]);
}
