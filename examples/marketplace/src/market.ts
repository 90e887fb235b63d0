import { Random } from "@twosided/core-math";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";

export const HOTELS = 6;
export const COMMISSION = 0.15;

/** What sellers and the platform see of a consumer, and what privacy is meant to hide. */
export interface Profile {
  business: number;
  family: number;
}

/** Equally common. A consumer's segment is an index into these. */
export const PROFILES: Profile[] = [0, 1].flatMap((business) =>
  [0, 1].map((family) => ({ business, family })),
);

export interface Hotel {
  stars: number;
  /** Only a click reveals it. */
  comfort: number;
  suitsFamilies: number;
  cost: number;
}

/** A row for each consumer and hotel: consumer i meets hotel j in row i · HOTELS + j. */
export type Offers = Record<
  "search" | "offer" | "hotel" | keyof Profile | "stars" | "comfort" | "suits" | "cost" | "price",
  Float64Array
>;

export interface Market {
  seed: number;
  hotels: Hotel[];
  demand: SearchDemand;
}

/** The offers to consumers of the given segments. A markup is what the price adds to breaking even. */
export function makeOffers(
  hotels: Hotel[],
  segments: number[],
  markupOf: (row: number) => number,
): Offers {
  const column = (value: (hotel: Hotel, profile: Profile, row: number) => number): Float64Array =>
    new Float64Array(segments.length * HOTELS).map((_, row) =>
      value(hotels[row % HOTELS], PROFILES[segments[Math.floor(row / HOTELS)]], row),
    );
  return {
    search: column((_, __, row) => Math.floor(row / HOTELS)),
    offer: column((_, __, row) => row),
    hotel: column((_, __, row) => row % HOTELS),
    business: column((_, { business }) => business),
    family: column((_, { family }) => family),
    stars: column(({ stars }) => stars),
    comfort: column(({ comfort }) => comfort),
    suits: column(({ suitsFamilies }, { family }) => suitsFamilies * family),
    cost: column(({ cost }) => cost),
    price: column(({ cost }, _, row) => cost / (1 - COMMISSION) + markupOf(row)),
  };
}

/** One consumer of each segment. */
export function typicalOffers(hotels: Hotel[]): Offers & { slot: Float64Array } {
  const offers = makeOffers(hotels, [...PROFILES.keys()], () => 60);
  return { ...offers, slot: offers.hotel.map((hotel) => hotel + 1) };
}

export function drawSegments(count: number, random: Random): number[] {
  return Array.from({ length: count }, () => random.integer(PROFILES.length));
}

/** Draws the hotels, and states how consumers search among them. Prices are in dollars. */
export function drawMarket(seed: number): Market {
  const random = Random.fromSeed(seed, "hotels");
  const hotels = random.shuffle([2, 3, 3, 4, 4, 5]).map((stars, hotel) => ({
    stars,
    comfort: 0.4 * random.normal(),
    suitsFamilies: hotel % 2,
    cost: 15 * stars + 20 * random.uniform(),
  }));
  const demand = defineSearchDemand(typicalOffers(hotels), {
    price: "price",
    slot: "slot",
    visible: ["stars", "suits"],
    hidden: ["comfort"],
    priceShifters: ["business"],
    beliefs: { terms: [], price: "none", rank: false },
    searchCost: { knots: [], firstSlot: false },
    coefficients: {
      outside: 0,
      price: -0.015,
      "price:business": -0.6,
      stars: 0.3,
      suits: 0.8,
      comfort: 1,
      searchCost: -2,
      "searchCost:logSlot": 0.7,
      lambda: 0.5,
    },
  });
  return { seed, hotels, demand };
}
