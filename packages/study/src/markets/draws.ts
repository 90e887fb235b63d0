import { mean, sum } from "@twosided/core-math";
import type { MarketSample } from "./sample";

/** However many markets there are, each gets this many draws. */
const MIN_DRAWS = 200;
/** And enough for its average product to be in this many, where lists show only a few of them. */
const MIN_PRODUCT_DRAWS = 150;

export interface DrawPlan {
  /** The mean over the markets. */
  draws: number;
  /** By market: its own draws, as a multiple of that. */
  factors: Map<string, number>;
}

/** Shares `total` draws among a sample's markets, by the searches that each stands for. */
export function planDraws({ markets }: MarketSample, total: number): DrawPlan {
  const all = [...markets.values()];
  const searches = sum(all.map((market) => market.weight * market.searches));
  const wanted = all.map((market) =>
    Math.max(
      (total * market.weight * market.searches) / searches,
      MIN_DRAWS,
      MIN_PRODUCT_DRAWS * market.productsPerSlot,
    ),
  );
  const draws = Math.ceil(mean(wanted));
  return { draws, factors: new Map([...markets.keys()].map((id, m) => [id, wanted[m] / draws])) };
}
