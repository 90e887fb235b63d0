import { Random, TwosidedError, type Id } from "@twosided/core-math";
import { spellingIn } from "../config/comparisons";
import type { Log } from "../log/log";
import type { Search } from "../log/searches";
import type { FitChoices } from "../options";
import { byMarket, firstMarkets, groupBy, sampleMarkets, type MarketSample } from "./sample";

/** A solved market keeps at least this many searches, and more where there are few markets to share `total`. */
const SOLVED = { lists: 50, mostLists: 400, total: 1600 };
/** Further markets serve only the cost curve, which needs many. */
const FOR_COSTS = { lists: 32, segments: 40, total: 8000 };
/** A market with fewer searches says little of its sellers' sales, so it is solved only if no other is larger. */
const FEWEST_SEARCHES = 30;

export interface Samples {
  /** The markets in which costs are recovered. The first of them are the solved ones. */
  costed: MarketSample;
  solved: MarketSample;
}

type Market = [id: string, searches: Search[]];

function namedSegments(log: Log, segments: Map<string, Search[]>, named: Id[]): Search[] {
  return [...new Set(named.map((id) => spellingIn(segments, id) ?? String(id)))].flatMap((id) => {
    const found = segments.get(id);
    if (found) return found;
    throw new TwosidedError(
      "invalid-option",
      `The markets to solve: the log has no usable search in ${log.design.config.words.market[0]} ${id}.`,
    );
  });
}

/** The markets of the largest segments first, and a segment's own from the largest down. */
function bySize(log: Log, segments: Search[][]): Market[] {
  const largest = segments.toSorted((a, b) => b.length - a.length);
  const place = new Map(largest.map(([[row]], index) => [String(log.market[row]), index]));
  const placeOf = ([, [[row]]]: Market): number => place.get(String(log.market[row])) ?? 0;
  return [...byMarket(log, largest.flat())].sort(
    (a, b) => placeOf(a) - placeOf(b) || b[1].length - a[1].length,
  );
}

/** The markets that are solved, and the further ones in which costs are recovered. */
export function chooseSamples(
  log: Log,
  searches: Search[],
  { markets: named, marketLimit, seed }: Pick<FitChoices, "markets" | "marketLimit" | "seed">,
): Samples {
  const segments = groupBy(searches, ([row]) => String(log.market[row]));
  let solved: Market[];
  const further: Market[] = [];
  if (named) {
    solved = [...byMarket(log, named === "all" ? searches : namedSegments(log, segments, named))];
  } else {
    const all = bySize(log, [...segments.values()]);
    const large = all.filter(([, some]) => some.length >= FEWEST_SEARCHES);
    solved = (large.length > 0 ? large : all).slice(0, marketLimit);
    const taken = new Set(solved);
    const seen = new Set<unknown>();
    let lists = 0;
    for (const market of large.length > 0 ? large : all) {
      if (seen.add(log.market[market[1][0][0]]).size > FOR_COSTS.segments) break;
      if ((lists += Math.min(market[1].length, FOR_COSTS.lists)) > FOR_COSTS.total) break;
      if (!taken.has(market)) further.push(market);
    }
  }
  const share = Math.floor(SOLVED.total / solved.length);
  const limit = Math.max(SOLVED.lists, Math.min(share, SOLVED.mostLists));
  const costed = sampleMarkets(
    log,
    [
      ...solved.map(([id, searches]) => ({ id, searches, limit })),
      ...further.map(([id, searches]) => ({ id, searches, limit: FOR_COSTS.lists })),
    ],
    Random.fromSeed(seed, "markets"),
  );
  return { costed, solved: firstMarkets(costed, solved.length) };
}
