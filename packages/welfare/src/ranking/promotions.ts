import type { Demand, Lists, Ranker } from "@twosided/core-math";
import { byProduct, type Rule } from "../by-product";
import { buildPinnedDemand } from "../demand/pinned";
import { productError, type Names } from "../inputs";
import type { Market } from "../market";
import { buildAdjustedRanker } from "./policies";

const SLOT: Rule = [(value) => Number.isInteger(value) && value >= 0, "a slot from 1, or 0"];

function requireOwnSlots(names: Names, { start, product }: Lists, slots: Float64Array): void {
  for (let list = 0; list + 1 < start.length; list++) {
    const holders = new Map<number, number>();
    for (const j of product.subarray(start[list], start[list + 1])) {
      const holder = holders.get(slots[j]);
      if (holder !== undefined) {
        const other = JSON.stringify(names.products[holder]);
        const problem = `it is pinned to slot ${slots[j]}, as is product ${other} of the same list`;
        throw productError(names, j, problem);
      }
      if (slots[j] > 0) holders.set(slots[j], j);
    }
  }
}

/** A market's demand and ranker, with its `boosts` and `pinnedSlots` built in. */
export function promote(names: Names, market: Market): { demand: Demand; ranker?: Ranker } {
  let { demand, ranker } = market;
  const boosts = byProduct(names, "boosts", market.boosts ?? 0);
  const slots = byProduct(names, "pinnedSlots", market.pinnedSlots ?? 0, SLOT);
  if (ranker && boosts.some((boost) => boost !== 0)) {
    const offsets = Float64Array.from(demand.lists.product, (j) => boosts[j]);
    ranker = buildAdjustedRanker({ ranker, factor: 1, offsets });
  }
  if (demand.usesRank && slots.some((slot) => slot > 0)) {
    requireOwnSlots(names, demand.lists, slots);
    demand = buildPinnedDemand({ demand, slots });
  }
  return { demand, ranker };
}
