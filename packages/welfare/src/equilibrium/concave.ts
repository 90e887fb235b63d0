// Symbols: docs/notation.md#prices-and-welfare.
import type { CheckedMarket } from "../checked-market";
import { sellsNothing } from "../profit";
import type { Point } from "./iterate";
import { hasFallingCosts } from "./price-grid";

/**
 * Whether theory certifies these prices. With concave revenue and costs that do not fall, a firm's
 * profit is concave in its quantities, so its first-order conditions give its best prices. What a
 * condition c leaves to gain is about c² / 2 of profit.
 */
export function isProvenBest(
  market: CheckedMarket,
  { conditions, responses }: Point,
  gainTolerance: number,
): boolean {
  if (!market.demand.hasConcaveRevenue || hasFallingCosts(market)) return false;
  for (let j = 0; j < conditions.length; j++) {
    const isMet = 1e4 * conditions[j] ** 2 < gainTolerance;
    if (!isMet || sellsNothing(responses.own.quantity[j])) return false;
  }
  return true;
}
