// The town as a market of @twosided/welfare: under given settings, and in its reference equilibrium.
import { mean } from "@twosided/core-math";
import { scoreRanker, solvePrices, type Market } from "@twosided/welfare";
import { HOTELS } from "./hotels";
import { REFERENCE, type MarketSettings } from "./settings";
import { COEFFICIENTS, LISTINGS, searchModel, VISITORS } from "./town";

/** Every solve of one effort meets the same visitors. The limits bound the time of one that fails. */
export const EFFORTS = {
  quick: { draws: 2000, maxDraws: 2000, maxIterations: 16, maxRepairs: 1 },
  thorough: { draws: 16_000, maxDraws: 16_000, maxIterations: 40, maxRepairs: 3 },
};
export type Effort = keyof typeof EFFORTS;

/** The ranker's scores are in units of λ, and it tells them apart twice as sharply as visitors do. */
const SLOT_COEFFICIENTS = [2];

const averageMatch = HOTELS.map((hotel) => mean(VISITORS.map(({ likes }) => hotel[likes])));

/** Arrays have a value for each of `products`, the names of the hotels that are listed. */
export interface Rules extends Required<Pick<Market, "demand" | "ranker">> {
  products: string[];
  costs: number[];
  commission: number;
  tax?: number;
  unitTax?: number;
  maxPrices?: number;
  owners?: string[];
  pinnedSlots?: number[];
}

interface Treatment {
  /** The name of a hotel that no list shows. */
  removed?: string;
  /** By name, what is added to a hotel's score. */
  boosts?: Record<string, number>;
}

export function marketRules(settings: MarketSettings, { removed, boosts }: Treatment = {}): Rules {
  const { personalisation, priceWeight, searchCost, commission } = settings;
  const { stars, match, price, lambda } = COEFFICIENTS;
  const hotels = HOTELS.filter(({ name }) => name !== removed);
  const listings = LISTINGS.filter(({ hotel }) => HOTELS[hotel].name !== removed).map(
    (listing, row) => ({ ...listing, slot: 1 + (row % hotels.length) }),
  );
  const demand = searchModel(searchCost).marketDemand(listings, { product: "hotel" });
  const offsets = Array.from(demand.rows, (row) => {
    const listing = listings[row];
    const seen =
      personalisation * listing.match + (1 - personalisation) * averageMatch[listing.hotel];
    const boost = boosts?.[HOTELS[listing.hotel].name] ?? 0;
    return (stars * listing.stars + match * seen) / lambda + boost;
  });
  const ranker = scoreRanker(demand.lists, {
    offsets,
    priceCoefficient: (priceWeight * price) / lambda,
    price: "linear",
    slotCoefficients: SLOT_COEFFICIENTS,
  });
  const products = hotels.map(({ name }) => name);
  return { demand, ranker, commission, products, costs: hotels.map(({ cost }) => cost) };
}

export type PricedMarket = Rules & { prices: number[] };

async function solveReference(): Promise<PricedMarket> {
  const rules = marketRules(REFERENCE);
  const { demand, ...rest } = rules;
  const start = rules.costs.map((cost) => cost - COEFFICIENTS.lambda / COEFFICIENTS.price);
  const { prices, status } = await solvePrices(demand, { ...rest, ...EFFORTS.quick, start });
  if (status !== "solved") throw new Error(`The reference market is ${status}.`);
  return { ...rules, prices: Array.from(prices) };
}

let reference: Promise<PricedMarket> | undefined;

/**
 * Each solve starts warm, from this equilibrium. Starting from the last setting's would make the
 * numbers depend on the path that the sliders took.
 */
export function referenceMarket(): Promise<PricedMarket> {
  return (reference ??= solveReference());
}
