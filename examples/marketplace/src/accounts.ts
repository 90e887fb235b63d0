import { mean, type Citable } from "@twosided/core-math";
import { lotteryRanker, measureWelfare, scoreRanker, solvePrices } from "@twosided/welfare";
import { COMMISSION, PROFILES, typicalOffers, type Market, type Offers } from "./market";
import type { Visits } from "./visits";

/** Dollars for each consumer, but for `quantity`, her chance of booking, and the mean `markup` quoted. */
export type Accounts = Record<(typeof MEASURES)[number], number>;

export const MEASURES = [
  "consumerSurplus",
  "profit",
  "platformRevenue",
  "businessSurplus",
  "leisureSurplus",
  "searchCost",
  "quantity",
  "markup",
] as const;

export function byMeasure(value: (measure: keyof Accounts) => number): Accounts {
  return Object.fromEntries(MEASURES.map((measure) => [measure, value(measure)])) as Accounts;
}

function meanMarkup({ cost }: Offers, prices: Float64Array): number {
  return mean(prices.map((price, row) => price - cost[row] / (1 - COMMISSION)));
}

/** A day's expected accounts, given each consumer's profile, prices and list. Each offer is a product. */
export function keepAccounts(
  market: Market,
  { lists, segments }: Visits,
  day: number,
): Accounts & Citable {
  const demand = market.demand.marketDemand(lists, { product: "offer" });
  const offsets = Array.from(demand.rows, (row) => -lists.slot[row]);
  const totals = measureWelfare(
    {
      id: day,
      demand,
      ranker: scoreRanker(demand.lists, { offsets, slotCoefficients: null }),
      prices: lists.price,
      costs: lists.cost,
      commission: COMMISSION,
      groups: segments.map((segment) => PROFILES[segment].business),
    },
    { draws: 2 * segments.length, seed: market.seed },
  );
  const [leisureSurplus, businessSurplus] = totals.groups.map(
    ({ group, consumerSurplus }) =>
      consumerSurplus / segments.filter((segment) => PROFILES[segment].business === group).length,
  );
  return {
    consumerSurplus: totals.consumerSurplus / segments.length,
    profit: totals.profit / segments.length,
    platformRevenue: totals.platformRevenue / segments.length,
    businessSurplus,
    leisureSurplus,
    searchCost: totals.searchCost / segments.length,
    quantity: totals.quantity / segments.length,
    markup: meanMarkup(lists, lists.price),
    provenance: totals.provenance,
  };
}

/** The mean markup of sellers who know demand, under random order; null if none is certified. */
export async function solveEquilibrium(
  market: Market,
): Promise<{ markup: number | null } & Citable> {
  const offers = typicalOffers(market.hotels);
  const demand = market.demand.marketDemand(offers, { product: "offer" });
  const { prices, converged, provenance } = await solvePrices(demand, {
    ranker: lotteryRanker(demand.lists),
    start: offers.price,
    costs: offers.cost,
    commission: COMMISSION,
    seed: market.seed,
  });
  return { markup: converged ? meanMarkup(offers, prices) : null, provenance };
}
