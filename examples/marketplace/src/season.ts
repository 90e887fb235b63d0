import type { PricingPolicy } from "@twosided/contextual-pricing-dp";
import { Random } from "@twosided/core-math";
import { drawSegments, HOTELS, makeOffers, PROFILES, type Market, type Profile } from "./market";
import type { Platform } from "./platform";
import { search, type Visits } from "./visits";

export const DAILY_CONSUMERS = 200;

/** Each day sellers quote, the platform ranks, consumers search, and both sides see the outcomes. */
export function* runSeason(
  market: Market,
  platform: Platform,
  sellers: PricingPolicy<Profile>[],
  days: number,
): Generator<Visits> {
  const arrivals = Random.fromSeed(market.seed, "arrivals");
  for (let day = 0; day < days; day++) {
    const segments = drawSegments(DAILY_CONSUMERS, arrivals);
    const quotes = segments.flatMap((segment) =>
      sellers.map((seller) => seller.quote(PROFILES[segment], { customer: null })),
    );
    const offers = makeOffers(market.hotels, segments, (row) => quotes[row].price);
    const rankings = platform.rank(segments, offers);
    const visits = search(market, day, { segments, offers, rankings });
    quotes.forEach(({ id }, row) =>
      sellers[row % HOTELS].observe({ id, demand: visits.purchased[row] }),
    );
    platform.observe?.(visits);
    yield visits;
  }
}
