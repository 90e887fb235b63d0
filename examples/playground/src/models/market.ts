// The town's price equilibrium under other settings or a policy, beside the reference's.
import { sampleRankings, solveWelfare, type EquilibriumStatus } from "@twosided/welfare";
import { causesOf, type Causes } from "./causes";
import { gainsOf, tableOptions, type Gains } from "./gains";
import { HOTELS } from "./hotels";
import { policyRules } from "./policies";
import { marketRules, referenceMarket, type Effort, type Rules } from "./rules";
import type { MarketSettings, Policy } from "./settings";
import { VISITORS } from "./town";

export interface HotelState {
  name: string;
  stars: number;
  referencePrice: number;
  isRemoved: boolean;
  /** These are null for a hotel that is removed, and for all without a certified equilibrium. */
  price: number | null;
  causes: Causes | null;
}

export interface MarketState {
  status: EquilibriumStatus;
  /** With prices held at the reference's, or at a cap below them. */
  held: Gains;
  /** Null without a certified equilibrium. */
  repriced: Gains | null;
  hotels: HotelState[];
  /** What, beside the error of simulation, is in the `rest` of the causes. */
  restraint: "merger" | "cap" | null;
  /** How often each hotel tops each visitor's list, at the new prices if there are any. */
  topSlots: { visitor: string; hotel: string; chance: number }[];
}

const TOP_SLOT_DRAWS = 5000;

function topSlots(rules: Rules, prices: number[]): MarketState["topSlots"] {
  const { demand, ranker, products, pinnedSlots } = rules;
  const lists = sampleRankings(demand.lists, ranker, { prices, draws: TOP_SLOT_DRAWS });
  const pinned = pinnedSlots?.indexOf(1);
  return lists.flatMap((rankings, list) => {
    const tops = rankings.filter((_, at) => at % products.length === 0).map((top) => pinned ?? top);
    return products.map((hotel, row) => ({
      visitor: VISITORS[list].name,
      hotel,
      chance: tops.filter((top) => top === row).length / TOP_SLOT_DRAWS,
    }));
  });
}

export async function solveTown(
  change: MarketSettings | Policy,
  effort: Effort = "quick",
): Promise<MarketState> {
  const baseline = await referenceMarket();
  const chosen = "policy" in change ? policyRules(change) : marketRules(change);
  const options = tableOptions(effort);
  const table = await solveWelfare([{ ...baseline, alternatives: { chosen } }], {
    ...options,
    pricing: ["fixed", "constant-cost"],
  });
  const status = table.markets.find(({ converged }) => !converged)?.status ?? "solved";
  const pricesUnder = (ranker: string, pricing: string): number[] =>
    table.products
      .filter((row) => row.ranker === ranker && row.pricing === pricing)
      .map(({ price }) => price);
  const before = { ...baseline, prices: pricesUnder("baseline", "constant-cost") };
  const after = status === "solved" ? pricesUnder("chosen", "constant-cost") : null;
  const causes = after && causesOf(before, { ...chosen, prices: after }, options.outcomeDraws);
  const [held, repriced] = table.rows.filter(({ ranker }) => ranker === "chosen").map(gainsOf);
  return {
    status,
    held,
    repriced: after && repriced,
    hotels: HOTELS.map(({ name, stars }, j) => ({
      name,
      stars,
      referencePrice: before.prices[j],
      isRemoved: !chosen.products.includes(name),
      price: after?.[chosen.products.indexOf(name)] ?? null,
      causes: causes?.get(name) ?? null,
    })),
    restraint: chosen.owners ? "merger" : chosen.maxPrices ? "cap" : null,
    topSlots: topSlots(chosen, after ?? pricesUnder("chosen", "fixed")),
  };
}
