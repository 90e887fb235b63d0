// Under paid rank a seller chooses, for each product, a price and a bid. The bid is an extra rate of
// commission, and the product's score rises by strength × bid.
// So a bid b_j turns the commission φ_j into φ_j + b_j, and the score ψ_j into ψ_j + strength · b_j.
// Symbols: docs/notation.md#prices-and-welfare.
import type { Lists, Ranker } from "@twosided/core-math";
import { byProduct, type Rule } from "../by-product";
import type { CheckedMarket } from "../checked-market";
import { marketError, productError, type Names } from "../inputs";
import type { Market } from "../market";

/** A market's paid rank. Arrays are by product. */
export interface Bidding {
  strength: number;
  maximum: Float64Array;
  /** The bids that the market's `commission` and `sellerShare` now include. */
  bids: Float64Array;
  /** The commission without them. */
  usualCommission: Float64Array;
}

export type BiddingMarket = CheckedMarket & { bidding: Bidding };

/** The highest bid, unless `paidRank.maximum` is given. */
export const DEFAULT_MAXIMUM_BID = 0.2;

const CAP: Rule = [(value) => value >= 0 && value < 1, "a fraction from 0 to under 1"];

export function hasBidding(market: CheckedMarket): market is BiddingMarket {
  return market.bidding !== undefined;
}

/** Undefined where no bid could buy anything, so that such a market is solved as an ordinary one. */
export function checkBidding(
  names: Names,
  { paidRank, demand, ranker }: Market,
  commission: Float64Array,
): Bidding | undefined {
  if (!paidRank) return undefined;
  const { strength, maximum: given = DEFAULT_MAXIMUM_BID } = paidRank;
  const maximum = byProduct(names, "paidRank.maximum", given, CAP);
  const j = maximum.findIndex((most, product) => most + commission[product] >= 1);
  if (j >= 0) {
    const problem = `its commission of ${commission[j]} and "paidRank.maximum" of ${maximum[j]} would take the whole price`;
    throw productError(names, j, problem);
  }
  if (strength === 0 || !demand.usesRank || maximum.every((most) => most === 0)) return undefined;
  if (!ranker?.slotCoefficients) {
    const problem = `"paidRank" needs a ranker with "slotCoefficients". Where lists are sorted exactly, a seller can always outbid a rival by less, so no bid is best`;
    throw marketError(names.id, problem);
  }
  return { strength, maximum, bids: new Float64Array(maximum.length), usualCommission: commission };
}

/** The market once its sellers have made these bids. Without paid rank, or without bids, it is unchanged. */
export function atBids<Given extends CheckedMarket>(market: Given, bids?: Float64Array): Given {
  const { bidding, tax } = market;
  if (!bidding || !bids) return market;
  const commission = bidding.usualCommission.map((usual, j) => usual + bids[j]);
  const sellerShare = commission.map((rate, j) => (1 - rate) / (1 + tax[j]));
  return { ...market, commission, sellerShare, bidding: { ...bidding, bids } };
}

/** All that sellers choose, in one array: the prices, and after them any bids. */
export function choicesOf(prices: Float64Array, bids?: Float64Array): Float64Array {
  if (!bids) return prices;
  const choices = new Float64Array(prices.length + bids.length);
  choices.set(prices);
  choices.set(bids, prices.length);
  return choices;
}

/** A ranker that reads {@link choicesOf} in the place of prices. Its slopes are still those in price. */
export function biddingRanker(lists: Lists, ranker: Ranker, strength: number): Ranker {
  const { productCount, product } = lists;
  return {
    slotCoefficients: ranker.slotCoefficients,
    scores(choices) {
      const { score, slope } = ranker.scores(choices.slice(0, productCount));
      const bids = choices.subarray(productCount);
      return { score: score?.map((value, row) => value + strength * bids[product[row]]), slope };
    },
  };
}

/** The bid that multiplies a product's odds of a slot by e, in the slot where score matters most. */
export function bidScale({ bidding, ranker }: BiddingMarket): number {
  const sharpness = Math.max(...(ranker?.slotCoefficients ?? []).map(Math.abs));
  return 1 / (bidding.strength * sharpness);
}
