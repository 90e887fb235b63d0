import { dot } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { markupScale } from "../profit";
import type { Point } from "./iterate";

/** The sellers that hardly sell, and whose prices were left off their best. All are 0 if there are none. */
export interface Fringe {
  /** How many products were left uncertified. */
  fringeProducts: number;
  /** Their share of the market's revenue, at their present or their better prices, whichever sell more. */
  fringeShare: number;
  /** Σ quantity · |better price − price| over them, as a share of revenue: about the most that surplus could move. */
  fringeError: number;
}

export const NO_FRINGE: Fringe = { fringeProducts: 0, fringeShare: 0, fringeError: 0 };

/** A price that gains, and the most that its product sells there. */
export interface BetterOffer {
  product: number;
  price: number;
  quantity: number;
  /** How far its bid moves with it; 0 without paid rank. */
  bidChange: number;
}

/** No product may take more than this part of the fringe's share. */
const LARGEST_PART = 1 / 5;
/** The search may use this part of it, and leaves the rest to the certificate. */
const SEARCH_PART = 1 / 2;

type Conditions = Pick<Point, "prices" | "responses" | "conditions" | "bidGaps">;

/** The gap between a price and its cost plus markup, or that of its bid, in money, if it is larger. */
export function gapOf({ prices, responses, conditions, bidGaps }: Conditions, j: number): number {
  const gap = Math.abs(conditions[j]) * markupScale(responses.own, j, prices[j]);
  return bidGaps ? Math.max(gap, bidGaps[j] * prices[j]) : gap;
}

function mayJoin({ fringe, siblings }: CheckedMarket, j: number, share: number): boolean {
  return share <= LARGEST_PART * fringe && siblings.start[j] === siblings.start[j + 1];
}

/** The largest gap as a share of the price, once the fringe has taken the worst that it can. */
export function residualOutsideFringe(market: CheckedMarket, point: Conditions): number {
  const { prices } = point;
  const { quantity } = point.responses.own;
  const revenue = dot(prices, quantity);
  const gaps = prices.map((price, j) => gapOf(point, j) / price);
  let taken = 0;
  for (const j of Array.from(gaps.keys()).sort((a, b) => gaps[b] - gaps[a])) {
    const share = (prices[j] * quantity[j]) / revenue;
    if (!mayJoin(market, j, share) || (taken += share) > SEARCH_PART * market.fringe)
      return gaps[j];
  }
  return 0;
}

/**
 * The fringe that holds every seller who would gain, and every price whose gap is over `residual`.
 * It is undefined if they sell too much to be one.
 */
export function findFringe(
  market: CheckedMarket,
  point: Conditions,
  residual: number,
  offers: BetterOffer[],
): Fringe | undefined {
  const { prices } = point;
  const { quantity } = point.responses.own;
  const revenue = dot(prices, quantity);
  const better = new Map(offers.map((offer) => [offer.product, offer]));
  const fringe = { ...NO_FRINGE };
  for (let j = 0; j < prices.length; j++) {
    const gap = gapOf(point, j);
    const offer = better.get(j);
    if (!offer && gap / prices[j] <= residual) continue;
    const { price, quantity: sold } = offer ?? { price: prices[j], quantity: 0 };
    const share = Math.max(prices[j] * quantity[j], price * sold) / revenue;
    if (!mayJoin(market, j, share)) return undefined;
    const move = Math.max(gap, Math.abs(price - prices[j]), price * (offer?.bidChange ?? 0));
    fringe.fringeProducts++;
    fringe.fringeShare += share;
    fringe.fringeError += (Math.max(quantity[j], sold) * move) / revenue;
  }
  return fringe.fringeShare <= market.fringe ? fringe : undefined;
}
