import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  checkNumber,
  checkNumbers,
  invalidData,
  PROBABILITY,
  RankingChecker,
  REVENUE,
  slotsOption,
} from "./checks";
import { allProducts, ListBuilder } from "./list-builder";
import { emptyOffers, listValue, setContinuation, type Offers } from "./offers";

/** A consumer reads a list from the top, buys what she likes, and may leave after any product. */
export interface PurchaseModel {
  /** What the shop earns from a sale of each product: the paper's r. */
  revenues: ArrayLike<number>;
  /** The chance that each product is bought once it is viewed: λ. */
  purchaseProbabilities: ArrayLike<number>;
  /** The chance that her attention lasts for another product: q. */
  continueViewing: number;
  /** The chance that her budget lasts for another purchase: s. */
  continueBuying: number;
}

/** Checks a model and copies it into `offers`, which are made afresh unless they fit. */
export function toOffers(model: PurchaseModel, reused?: Offers): Offers {
  if (typeof model !== "object" || model === null) throw invalidData("The model is missing.");
  const { revenues, purchaseProbabilities, continueViewing, continueBuying } = model;
  checkNumbers("revenues", revenues, REVENUE);
  checkNumbers("purchaseProbabilities", purchaseProbabilities, PROBABILITY, revenues.length);
  checkNumber("continueViewing", continueViewing, PROBABILITY);
  checkNumber("continueBuying", continueBuying, PROBABILITY);
  const fits = reused?.revenues.length === revenues.length;
  const offers = fits ? reused : emptyOffers(new Float64Array(revenues.length));
  offers.revenues.set(revenues);
  offers.probabilities.set(purchaseProbabilities);
  setContinuation(offers, continueViewing, continueViewing * continueBuying);
  return offers;
}

/** The exact revenue expected from one consumer. `ranking` lists product indices, top first. */
export function expectedRevenue(model: PurchaseModel, ranking: ArrayLike<number>): number {
  const offers = toOffers(model);
  new RankingChecker(offers.revenues.length).check(ranking, offers.revenues.length);
  return listValue(offers, ranking);
}

const rankingSchema = z.strictObject({
  /** How many products the list can show. By default, all. */
  slots: slotsOption,
});

/**
 * The list with the highest expected revenue: descending λr / (1 − q + q(1 − s)λ), with ties to the
 * lower index (Xu et al., 2022, Theorem 4.1). With `slots`, it is the best list of that length,
 * which need not be the head of the full one. Costs O(N log N + N·slots) at worst.
 */
export function optimalRanking(
  model: PurchaseModel,
  options: z.input<typeof rankingSchema> = {},
): number[] {
  const { slots } = parseOptions("optimalRanking", rankingSchema, options);
  const offers = toOffers(model);
  const count = offers.revenues.length;
  return new ListBuilder(count, slots).best(offers, allProducts(count));
}
