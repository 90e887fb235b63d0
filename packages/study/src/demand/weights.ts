// Kaye's correction for a log that over-samples purchases among the searches in default order.
//   weight = odds of a purchase in random order / odds of a purchase in default order.
// Symbols: docs/notation.md#the-study.
import { loadSearchDemand, type SearchDemand } from "@twosided/search-demand";
import type { Log } from "../log/log";
import { having, type Search } from "../log/searches";

export interface PurchaseWeights {
  /** Of a search in default order that ends in a purchase. Every other has a weight of 1. */
  weight: number;
  /** The sum of all weights. */
  weightedSearches: number;
}

/** Null unless the config asks for them, and the log holds only searches with a click, with and without a purchase in both orders. */
export function purchaseWeights(log: Log, searches: Search[]): PurchaseWeights | null {
  if (!log.design.config.method.purchaseWeights) return null;
  const shuffled = having(log.randomOrder, searches);
  const ranked = searches.filter(([row]) => !log.randomOrder[row]);
  const isComplete = having(log.clicked, searches).length < searches.length;
  if (isComplete || shuffled.length === 0 || ranked.length === 0) return null;
  const [inRandom, inDefault] = [shuffled, ranked].map(
    (some) => having(log.purchased, some).length,
  );
  const weight =
    inRandom / (shuffled.length - inRandom) / (inDefault / (ranked.length - inDefault));
  if (!(weight > 0 && weight < Infinity)) return null;
  return { weight, weightedSearches: searches.length - (1 - weight) * inDefault };
}

/** The study's own predictions read the log without weights, so they must condition on its purchases instead. */
export function forUnweightedChecks(fit: SearchDemand): SearchDemand {
  const diagnostics = { ...fit.diagnostics, sampling: "clicks-and-bookings" };
  return loadSearchDemand({ ...fit.toJSON(), diagnostics });
}
