// A small town's hotels and visitors. The search coefficients are near those of the hotel study's
// simulated market, which follow Kaye's estimates; the hotels and the kinds of visitor are invented.
import { softplus } from "@twosided/core-math/internal";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";
import { HOTELS } from "./hotels";

export const VISITORS = [
  { name: "Business", likes: "centre", thrift: -0.3 },
  { name: "Families", likes: "space", thrift: 0.1 },
  { name: "Couples", likes: "charm", thrift: -0.1 },
  { name: "Students", likes: "nightlife", thrift: 0.3 },
] as const;

export const COEFFICIENTS = {
  outside: 1,
  price: -0.0023,
  stars: 0.15,
  match: 0.6,
  searchCost: -1.1,
  "searchCost:logSlot": 0.2,
  lambda: 0.28,
};

export interface Listing {
  search: number;
  hotel: number;
  slot: number;
  price: number;
  stars: number;
  /** How much the hotel has of what this visitor likes, from 0 to 1. */
  match: number;
  /** Her price coefficient is multiplied by exp(thrift). */
  thrift: number;
}

/** One search for each kind of visitor, with the hotels in the order above and priced at cost. */
export const LISTINGS: Listing[] = VISITORS.flatMap(({ likes, thrift }, search) =>
  HOTELS.map(({ stars, cost, [likes]: match }, hotel) => {
    return { search, hotel, slot: hotel + 1, price: cost, stars, match, thrift };
  }),
);

/** @param costFactor multiplies the cost of opening the top listing */
export function searchModel(costFactor: number): SearchDemand {
  const topCost = costFactor * softplus(COEFFICIENTS.searchCost);
  return defineSearchDemand(LISTINGS, {
    price: "price",
    slot: "slot",
    visible: ["stars", "match"],
    priceShifters: ["thrift"],
    searchCost: { knots: [], firstSlot: false },
    coefficients: { ...COEFFICIENTS, "price:thrift": 1, searchCost: Math.log(Math.expm1(topCost)) },
  });
}
