// With W the best effective value and P_j the chance of a click on row j, a consumer expects
//   choice utility = E(W − u₀) + Σ P_j E(ν − d_j)⁺,   search cost = Σ P_j c_j.
// Each is turned into money by nights / −b, at her own price coefficient b.
// Symbols: docs/notation.md#sequential-search.
import type { Id, TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { PRICE } from "../design/layout";
import { observedPriceOption } from "../design/options";
import { positiveBySearch } from "../design/searches";
import { Chances } from "../model/chances";
import {
  encounter,
  forEachOffer,
  requireMoney,
  requireObservedPrice,
  requireFormula,
  type Parts,
} from "../model/parts";
import { searchCostAt } from "../shocks/option-value";

const surplusSchema = z.strictObject({
  /** The column of prices as sellers set them. A model with instruments needs it. */
  observedPrice: observedPriceOption,
});
export type SurplusOptions = z.input<typeof surplusSchema>;

/** Expectations by search, in money for the whole stay, converted consumer by consumer. */
export interface Surplus {
  search: Id[];
  /** The utility of the choice, less that of the outside option if there is one. */
  choiceUtility: Float64Array;
  searchCost: Float64Array;
  surplus: Float64Array;
}

export function surplus(parts: Parts, lists: TableInput, options?: SurplusOptions): Surplus {
  const { observedPrice } = parseOptions("surplus", surplusSchema, options);
  requireObservedPrice(parts, "surplus", observedPrice);
  requireMoney(parts);
  requireFormula(parts, "surplus");
  const met = encounter(parts, lists, { observedPrice });
  const { table, searches, consumer } = met;
  const { shocks, costIndex } = consumer;
  const nights = positiveBySearch(table, searches, parts.design.nights);
  const chances = new Chances(shocks, consumer.capacity);
  const [choiceUtility, searchCost] = [0, 1].map(() => new Float64Array(searches.ids.length));
  forEachOffer(parts, met, (offer, search, weight) => {
    chances.measure(offer);
    let utility = chances.gain(offer);
    let cost = 0;
    for (let row = offer.from; row < offer.to; row++) {
      // A click whose utility is above its reservation value ends the search, and the excess is hers.
      utility += chances.click[row] * shocks.excess(offer.gap[row]);
      cost += chances.click[row] * searchCostAt(parts.design.cost.link, costIndex[row]);
    }
    const money = (-weight * nights[search]) / (parts.structure[PRICE] * consumer.priceScale[0]);
    choiceUtility[search] += money * utility;
    searchCost[search] += money * cost;
  });
  const net = choiceUtility.map((utility, search) => utility - searchCost[search]);
  return { search: searches.ids, choiceUtility, searchCost, surplus: net };
}
