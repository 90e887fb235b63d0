import { Random } from "@twosided/core-math";
import type { Simulation } from "@twosided/search-demand";
import { HOTELS, type Market, type Offers } from "./market";

/** A batch of consumers: their offers, the slot of each, and what they did. */
export interface Visits extends Pick<Simulation, "clicked" | "purchased" | "searches"> {
  segments: number[];
  /** For each consumer, the hotels from the top slot down. */
  rankings: number[][];
  lists: Offers & { slot: Float64Array };
}

/** Consumers search their lists. Batches with one label meet the same shocks, hotel by hotel. */
export function search(
  market: Market,
  label: string | number,
  shown: { segments: number[]; offers: Offers; rankings: number[][] },
): Visits {
  const { segments, offers, rankings } = shown;
  const slot = offers.hotel.map((hotel, row) => rankings[offers.search[row]].indexOf(hotel) + 1);
  const lists = { ...offers, slot };
  const seed = Random.fromSeed(market.seed, "shocks", label).integer(2 ** 32);
  const { clicked, purchased, searches } = market.demand.simulate(lists, {
    seed,
    commonShocks: true,
  });
  return { segments, rankings, lists, clicked, purchased, searches };
}

export function randomRanking(random: Random): number[] {
  return random.shuffle([...Array(HOTELS).keys()]);
}
