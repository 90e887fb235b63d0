import { power } from "@twosided/core-math/internal";
import type { CheckedMarket } from "../checked-market";
import { clampPrice, margin, markupScale } from "../profit";
import type { MarketResponses } from "../simulation/responses";
import { isExact } from "../simulation/simulator";

export function hasFallingCosts({ linear, quadratic }: CheckedMarket): boolean {
  return linear.some((value, j) => value < 0 || quadratic[j] < 0);
}

/** Profit jumps where a sorted list changes order, and falling costs can give it distant peaks. */
function usualGridPoints(market: CheckedMarket): number {
  const exact = isExact(market);
  if (market.demand.usesRank && !market.ranker?.slotCoefficients) return exact ? 64 : 12;
  return hasFallingCosts(market) ? (exact ? 32 : 6) : 5;
}

/**
 * Rows of prices to try. With costs that do not fall, nothing is gained below cost, so the grid stops
 * there; or at a fifth of the price, or a hundredth for exact demand. Upwards it runs to 10 markups.
 */
export function priceGrid(
  market: CheckedMarket,
  prices: Float64Array,
  { own }: MarketResponses,
  gridPoints?: number,
): Float64Array[] {
  const exact = isExact(market);
  const falling = hasFallingCosts(market);
  const count = gridPoints ?? usualGridPoints(market);
  const below = Math.floor(count / 2);
  const deepest = exact ? 0.01 : 0.2;
  const nearest = Math.min(0.8, 4 / count);
  return Array.from({ length: count }, (_, index) =>
    prices.map((price, j) => {
      const markup = margin(market, j, price, own.quantity[j]) / market.sellerShare[j];
      const scale = markupScale(own, j, price);
      if (index < below) {
        const reach = falling ? price : Math.max(markup, scale);
        const lowest = clampPrice(market, j, Math.max(price - reach, deepest * price));
        return price - (price - lowest) * power((index + 1) / below, 1.5);
      }
      const share = (index - below) / (count - below - 1);
      const first = nearest * Math.min(scale, price / 2);
      const last = 10 * Math.min(scale, price);
      return clampPrice(market, j, price + first * power(last / first, share));
    }),
  );
}
