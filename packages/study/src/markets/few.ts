import { Random } from "@twosided/core-math";
import { sampleBySize } from "@twosided/core-math/internal";
import type { StudyMarket } from "@twosided/welfare";
import { marketsOf, type Change, type Model } from "./markets";

/** Side questions are solved in at most this many markets: a difference varies far less among them than a level. */
const FEW_MARKETS = 16;

/** A sample of a model's markets, weighted to stand for all that those do. */
export function fewMarkets(model: Model): {
  isAll: boolean;
  build(changes: Map<string, Change>): StudyMarket[];
} {
  const solved = [...model.sample.markets];
  const sizes = solved.map(([, { weight, searches }]) => weight * searches);
  const drawn = sampleBySize(sizes, FEW_MARKETS, Random.fromSeed(model.seed, "variations"));
  const weights = new Map(drawn.map(({ index, weight }) => [solved[index][0], weight]));
  return {
    isAll: drawn.length === solved.length,
    build: (changes) =>
      marketsOf(model, changes, [...weights.keys()]).map((market) => ({
        ...market,
        weight: (market.weight ?? 1) * (weights.get(String(market.id)) ?? 1),
      })),
  };
}
