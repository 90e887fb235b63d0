import { Random, TwosidedError } from "@twosided/core-math";
import type { Log } from "./log";
import { byMarket, groupBy, sampleMarkets, type MarketSample } from "./markets";
import type { Settings } from "./options";
import type { Search } from "./searches";

/** Costs need many markets, to trace a curve. */
const SUPPLY = { destinations: 40, listsPerMarket: 32, mostLists: 8000 };
/** Equilibria are dear, so destinations are added only until there are enough markets or lists. */
const REPRICED = { markets: 16, listsPerMarket: 50, mostLists: 400 };
/** A log without a market column has few markets, and keeps up to this many times the lists of each. */
const FEW_MARKETS_FACTOR = 4;

export interface Samples {
  supplySample: MarketSample;
  repricedSample: MarketSample;
}

function namedDestinations(
  log: Log,
  destinations: Map<string, Search[]>,
  named: (string | number)[],
): Search[][] {
  return [...new Set(named.map(String))].map((id) => {
    const found = destinations.get(id);
    if (found) return found;
    throw new TwosidedError(
      "invalid-option",
      `Option "destinations": the log has no usable search in ${log.design.config.words.market[0]} ${id}.`,
    );
  });
}

/** The searches of the largest markets, as far as it takes for their samples to hold `mostLists`. */
function ofLargestMarkets(
  log: Log,
  searches: Search[],
  listLimit: number,
  mostLists: number,
): Search[] {
  const kept = new Set<Search>();
  let lists = 0;
  for (const market of [...byMarket(log, searches).values()].sort((a, b) => b.length - a.length)) {
    if (lists >= mostLists) break;
    lists += Math.min(market.length, listLimit);
    for (const search of market) kept.add(search);
  }
  return searches.filter((search) => kept.has(search));
}

/** The markets in which costs are recovered, and those that are repriced. */
export function chooseSamples(log: Log, searches: Search[], settings: Settings): Samples {
  const destinations = groupBy(searches, ([row]) => String(log.market[row]));
  const largest = [...destinations.values()].sort((a, b) => b.length - a.length);
  const named =
    settings.destinations && namedDestinations(log, destinations, settings.destinations);
  let [count, markets, lists] = [0, 0, 0];
  while (markets < REPRICED.markets && lists < REPRICED.mostLists && count < largest.length) {
    for (const shown of byMarket(log, largest[count++]).values()) {
      markets++;
      lists += Math.min(shown.length, REPRICED.listsPerMarket);
    }
  }
  const factor = log.design.config.columns.market
    ? 1
    : Math.min(Math.ceil(REPRICED.markets / markets), FEW_MARKETS_FACTOR);

  const sample = (covered: number, sizes: typeof SUPPLY | typeof REPRICED): MarketSample => {
    const listLimit = factor * sizes.listsPerMarket;
    const chosen =
      named?.flat() ??
      ofLargestMarkets(log, largest.slice(0, covered).flat(), listLimit, sizes.mostLists);
    return sampleMarkets(log, chosen, listLimit, Random.fromSeed(settings.seed, "markets"));
  };
  const supplySample = sample(SUPPLY.destinations, SUPPLY);
  const repricedSample = sample(count, REPRICED);
  // The cost curve must cover every class that is repriced.
  const classes = [...new Set([...supplySample.classes, ...repricedSample.classes])];
  return { supplySample: { ...supplySample, classes }, repricedSample };
}
