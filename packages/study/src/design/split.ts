import { Random, sum } from "@twosided/core-math";
import type { Model } from "../markets/markets";
import type { MarketSample } from "../markets/sample";

/** With fewer, each part would be too small to show how markets vary. */
const FEWEST_TO_SPLIT = 6;

export interface Split {
  /** Both keep all of the sample's rows, so one plan of a policy serves both. */
  choosing: Model;
  reporting: Model;
  /** If not, they differ only in their draws. */
  areApart: boolean;
}

type Markets = [string, NonNullable<ReturnType<MarketSample["markets"]["get"]>>][];

function sizeOf([, { weight, searches }]: Markets[number]): number {
  return weight * searches;
}

/**
 * Parts a model's markets into those that choose a ranker and those that measure it. Each part takes
 * markets of every size, meets its own consumers, and is weighted to stand for all.
 */
export function splitMarkets(model: Model, most: number, seed: number): Split {
  const random = Random.fromSeed(seed, "design", "markets");
  const all = random.shuffle([...model.sample.markets]).sort((a, b) => sizeOf(b) - sizeOf(a));
  const areApart = all.length >= FEWEST_TO_SPLIT;
  const count = Math.min(most, Math.floor(all.length / 2));
  const start = random.uniform();
  const chosen = Array.from(
    { length: count },
    (_, i) => all[Math.floor(((start + i) * all.length) / count)],
  );
  const part = (markets: Markets, name: string): Model => {
    const scale = sum(all.map(sizeOf)) / sum(markets.map(sizeOf));
    const weighted = markets.map(
      ([id, market]) => [id, { ...market, weight: market.weight * scale }] as const,
    );
    return {
      ...model,
      sample: { ...model.sample, markets: new Map(weighted) },
      draws: Math.ceil((model.draws * markets.length) / all.length),
      seed: Random.fromSeed(seed, "design", name, model.seed).integer(2 ** 31),
    };
  };
  return {
    choosing: part(areApart ? chosen : all, "choosing"),
    reporting: part(areApart ? all.filter((one) => !chosen.includes(one)) : all, "reporting"),
    areApart,
  };
}
