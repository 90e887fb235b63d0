// A small town's hotels and visitors. The search coefficients are near those of the hotel study's
// simulated market, which follow Kaye's estimates; the hotels and the kinds of visitor are invented.
import { softplus } from "@twosided/core-math/internal";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";

export const VISITORS = [
  { name: "Business", likes: "centre", thrift: -0.3 },
  { name: "Families", likes: "space", thrift: 0.1 },
  { name: "Couples", likes: "charm", thrift: -0.1 },
  { name: "Students", likes: "nightlife", thrift: 0.3 },
] as const;

export const HOTELS = [
  { name: "Grand", stars: 5, cost: 150, centre: 0.9, space: 0.4, charm: 0.6, nightlife: 0.1 },
  { name: "Exchange", stars: 4, cost: 110, centre: 1, space: 0.1, charm: 0.2, nightlife: 0.4 },
  { name: "Old Mill", stars: 4, cost: 105, centre: 0.1, space: 0.5, charm: 1, nightlife: 0 },
  { name: "Lakeside", stars: 3, cost: 80, centre: 0, space: 1, charm: 0.5, nightlife: 0.1 },
  { name: "Harbour", stars: 3, cost: 75, centre: 0.4, space: 0.2, charm: 0.7, nightlife: 0.6 },
  { name: "Station", stars: 3, cost: 70, centre: 0.7, space: 0.3, charm: 0, nightlife: 0.4 },
  { name: "Meadow", stars: 2, cost: 50, centre: 0.1, space: 0.9, charm: 0.3, nightlife: 0.2 },
  { name: "Lantern", stars: 2, cost: 40, centre: 0.4, space: 0, charm: 0.2, nightlife: 1 },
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
