import { Random, TwosidedError, type Id } from "@twosided/core-math";
import { sampleBySize } from "@twosided/core-math/internal";
import { spellingIn } from "../config/comparisons";
import type { Log } from "../log/log";
import { rowsOf, type Search } from "../log/searches";
import type { FitChoices } from "../options";
import {
  byMarket,
  firstMarkets,
  groupBy,
  productsPerSlot,
  sampleMarkets,
  type MarketSample,
  type WantedMarket,
} from "./sample";

/** A solved market keeps at least this many searches, and more where there are few markets to share `total`. */
const SOLVED = { lists: 25, mostLists: 400, total: 1600 };
/** It also keeps enough to show its average product this often. */
const SHOWINGS = 20;
/** The cost curve needs many markets. Where few are solved, the largest others join them, up to `total` searches. */
const FOR_COSTS = { lists: 25, total: 6000 };
/** A market with fewer searches says little of its sellers' sales, so it adds nothing to the curve. */
const FEWEST_SEARCHES = 30;

/** The markets that the totals are for. */
export interface Base {
  markets: number;
  /** Absent from results that were saved without it. */
  searches?: number;
}

export interface Samples {
  /** The markets in which costs are recovered. The first of them are the solved ones. */
  costed: MarketSample;
  solved: MarketSample;
  base: Base;
}

type Market = Pick<WantedMarket, "id" | "searches">;

/** @param subject what named them, for the error */
export function namedSegments(
  log: Log,
  searches: Search[],
  named: Id[],
  subject: string,
): Search[] {
  const segments = groupBy(searches, ([row]) => String(log.market[row]));
  return [...new Set(named.map((id) => spellingIn(segments, id) ?? String(id)))].flatMap((id) => {
    const found = segments.get(id);
    if (found) return found;
    throw new TwosidedError(
      "invalid-option",
      `${subject}: the log has no usable search in ${log.design.config.words.market[0]} ${id}.`,
    );
  });
}

function furtherMarkets(all: Market[], solved: WantedMarket[]): WantedMarket[] {
  const taken = new Set(solved.map(({ id }) => id));
  const room = FOR_COSTS.total / FOR_COSTS.lists - solved.length;
  return all
    .filter(({ id, searches }) => searches.length >= FEWEST_SEARCHES && !taken.has(id))
    .sort((a, b) => b.searches.length - a.searches.length)
    .slice(0, Math.max(room, 0))
    .map((market) => ({ ...market, limit: FOR_COSTS.lists }));
}

/**
 * The markets that are solved, and the further ones in which costs are recovered. Beyond `marketLimit`,
 * the solved ones are a sample with chances in proportion to their searches.
 */
export function chooseSamples(
  log: Log,
  usable: Search[],
  { markets: named, marketLimit, seed }: Pick<FitChoices, "markets" | "marketLimit" | "seed">,
): Samples {
  const searches = Array.isArray(named)
    ? namedSegments(log, usable, named, "The markets to solve")
    : usable;
  const all = Array.from(byMarket(log, searches), ([id, some]) => ({ id, searches: some }));
  const sizes = all.map((market) => market.searches.length);
  const drawn =
    named || all.length <= marketLimit
      ? all
      : sampleBySize(sizes, marketLimit, Random.fromSeed(seed, "solved markets")).map(
          ({ index, weight }) => ({ ...all[index], weight }),
        );
  const share = Math.min(Math.floor(SOLVED.total / drawn.length), SOLVED.mostLists);
  const solved = drawn.map((market) => {
    const perSlot = productsPerSlot(log, rowsOf(market.searches));
    return { ...market, limit: Math.max(SOLVED.lists, share, Math.ceil(SHOWINGS * perSlot)) };
  });
  const wanted = [...solved, ...furtherMarkets(all, solved)];
  const costed = sampleMarkets(log, wanted, Random.fromSeed(seed, "markets"));
  const base = { markets: all.length, searches: searches.length };
  return { costed, solved: firstMarkets(costed, solved.length), base };
}
