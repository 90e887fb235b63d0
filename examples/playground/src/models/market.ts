// The town's price equilibrium under one setting of the sliders, beside that of a reference setting.
import { mean } from "@twosided/core-math";
import {
  sampleRankings,
  scoreRanker,
  solvePrices,
  solveWelfare,
  type Market,
  type EquilibriumStatus,
  type WelfareTable,
} from "@twosided/welfare";
import { REFERENCE, type MarketSettings } from "./settings";
import { COEFFICIENTS, HOTELS, LISTINGS, searchModel, VISITORS } from "./town";

/** Changes from the reference, in dollars for one search. */
export interface Gains {
  visitors: number;
  hotels: number;
  platform: number;
}

export interface MarketState {
  status: EquilibriumStatus;
  /** With prices held at the reference's. */
  held: Gains;
  /** Null without a certified equilibrium, as is each hotel's `price`. */
  repriced: Gains | null;
  hotels: { name: string; stars: number; referencePrice: number; price: number | null }[];
  /** How often each hotel tops each visitor's list, at the new prices if there are any. */
  topSlots: { visitor: string; hotel: string; chance: number }[];
}

/** Every solve of one effort meets the same visitors. The limits bound the time of one that fails. */
const EFFORTS = {
  quick: { draws: 2000, maxDraws: 2000, maxIterations: 16, maxRepairs: 1 },
  thorough: { draws: 16_000, maxDraws: 16_000, maxIterations: 40, maxRepairs: 3 },
};
/** The ranker's scores are in units of λ, and it tells them apart twice as sharply as visitors do. */
const SLOT_COEFFICIENTS = [2];
const TOP_SLOT_DRAWS = 1000;

const costs = HOTELS.map(({ cost }) => cost);
const averageMatch = HOTELS.map((hotel) => mean(VISITORS.map(({ likes }) => hotel[likes])));

type Rules = Required<Pick<Market, "demand" | "ranker" | "commission">>;

function marketRules(settings: MarketSettings): Rules {
  const { personalisation, priceWeight, searchCost, commission } = settings;
  const { stars, match, price, lambda } = COEFFICIENTS;
  const demand = searchModel(searchCost).marketDemand(LISTINGS, { product: "hotel" });
  const offsets = Array.from(demand.rows, (row) => {
    const listing = LISTINGS[row];
    const seen =
      personalisation * listing.match + (1 - personalisation) * averageMatch[listing.hotel];
    return (stars * listing.stars + match * seen) / lambda;
  });
  const ranker = scoreRanker(demand.lists, {
    offsets,
    priceCoefficient: (priceWeight * price) / lambda,
    price: "linear",
    slotCoefficients: SLOT_COEFFICIENTS,
  });
  return { demand, ranker, commission };
}

async function solveReference(): Promise<Rules & { prices: Float64Array }> {
  const { demand, ...rules } = marketRules(REFERENCE);
  const start = costs.map((cost) => cost - COEFFICIENTS.lambda / COEFFICIENTS.price);
  const { prices, status } = await solvePrices(demand, {
    ...rules,
    ...EFFORTS.quick,
    costs,
    start,
  });
  if (status !== "solved") throw new Error(`The reference market is ${status}.`);
  return { demand, ...rules, prices };
}

function gainsAt({ rows }: WelfareTable, pricing: string): Gains {
  const [before, after] = rows.filter((row) => row.pricing === pricing);
  return {
    visitors: after.consumerSurplusChange / VISITORS.length,
    hotels: (after.profit - before.profit) / VISITORS.length,
    platform: (after.platformRevenue - before.platformRevenue) / VISITORS.length,
  };
}

function topSlots({ demand, ranker }: Rules, prices: ArrayLike<number>): MarketState["topSlots"] {
  const lists = sampleRankings(demand.lists, ranker, { prices, draws: TOP_SLOT_DRAWS });
  return lists.flatMap((rankings, list) => {
    const tops = rankings.filter((_, at) => at % HOTELS.length === 0);
    return HOTELS.map(({ name }, row) => ({
      visitor: VISITORS[list].name,
      hotel: name,
      chance: tops.filter((top) => top === row).length / TOP_SLOT_DRAWS,
    }));
  });
}

let reference: ReturnType<typeof solveReference> | undefined;

/**
 * Each solve starts warm, from the reference's equilibrium. Starting from the last setting's
 * would make the numbers depend on the path that the sliders took.
 */
export async function solveTown(
  settings: MarketSettings,
  effort: keyof typeof EFFORTS = "quick",
): Promise<MarketState> {
  const solver = EFFORTS[effort];
  const baseline = await (reference ??= solveReference());
  const chosen = marketRules(settings);
  const table = await solveWelfare([{ ...baseline, costs, alternatives: { chosen } }], {
    ...solver,
    pricing: ["fixed", "constant-cost"],
    outcomeDraws: 8 * solver.draws,
    checkBaseline: false,
  });
  const status = table.markets.find(({ converged }) => !converged)?.status ?? "solved";
  const pricesUnder = (ranker: string): number[] =>
    table.products
      .filter((row) => row.ranker === ranker && row.pricing === "constant-cost")
      .map(({ price }) => price);
  const before = pricesUnder("baseline");
  const after = status === "solved" ? pricesUnder("chosen") : null;
  return {
    status,
    held: gainsAt(table, "fixed"),
    repriced: after && gainsAt(table, "constant-cost"),
    hotels: HOTELS.map(({ name, stars }, j) => {
      return { name, stars, referencePrice: before[j], price: after?.[j] ?? null };
    }),
    topSlots: topSlots(chosen, after ?? before),
  };
}
