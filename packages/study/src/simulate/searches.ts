import { Random, TwosidedError, type Table } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import { curveRanker } from "@twosided/learning-to-rank";
import type { SearchDemand } from "@twosided/search-demand";
import { sampleRankings, solveMarkets, type Solutions } from "@twosided/welfare";
import { demandColumns } from "../demand/model";
import { ownRanking, ownSteps } from "../fit/own-models";
import { takeLog, type Log } from "../log/log";
import { listSearches, rowsOf, type Search } from "../log/searches";
import { marketsOf, type Model } from "../markets/markets";
import { byMarket, sampleMarkets, type MarketSample } from "../markets/sample";
import type { OwnModels } from "../options";
import type { Runner } from "../run";
import { given } from "../step";

/** The truth of a simulated marketplace, but for its demand. */
export interface World
  extends Required<Pick<OwnModels, "ranking" | "costs">>, Pick<OwnModels, "costCurve"> {
  commission: number;
  /** The true model, with the beliefs that these ranked lists teach. */
  demandFor(lists: Log, columns: Table): SearchDemand;
}

export interface Simulated {
  /** Each market's searches. */
  markets: Map<string, Search[]>;
  /** Its prices and slots are filled in. */
  log: Log;
  outcomes: ReturnType<SearchDemand["simulate"]>;
  demand: SearchDemand;
  /** By row: the product's marginal cost in equilibrium. */
  marginalCost: Float64Array;
}

/** Prices and beliefs answer each other in turn, with this many draws a market. */
const ROUND_DRAWS = [32, 128];
const DRAWS_PER_LIST = 4;
/** With so few draws, only a gain of this share of profit shows that a price is not the best. */
const PRICE_SETTERS_SLACK = 0.05;
const SEARCHES_FOR_BELIEFS = 8000;

function someOfEach(
  log: Log,
  markets: Map<string, Search[]>,
  limit: number,
  seed: number,
): MarketSample {
  const sizes = [...markets].map(([id, searches]) => ({ id, searches, limit }));
  return sampleMarkets(log, sizes, Random.fromSeed(seed, "pricing"));
}

/** Gives every search its order: today's ranking's at the current prices, or a random one. */
function rankSearches(
  log: Log,
  markets: Map<string, Search[]>,
  { ranking }: World,
  seed: number,
): void {
  const random = Random.fromSeed(seed, "random order");
  const offers = someOfEach(log, markets, 1, seed);
  const { curves, slotCoefficients } = ownRanking(offers.log, ranking, {});
  for (const [id, { rows }] of offers.markets) {
    const searches = markets.get(id) ?? [];
    const product = Int32Array.from(rows.keys());
    const { length } = product;
    const [orders] = sampleRankings(
      { productCount: length, start: Int32Array.of(0, length), product },
      curveRanker(curves, { rows, product, slotCoefficients }),
      {
        prices: Float64Array.from(rows, (row) => offers.log.price[row]),
        draws: searches.length,
        seed,
        stream: `log ${id}`,
      },
    );
    searches.forEach((shown, draw) => {
      const order = orders.subarray(draw * length, (draw + 1) * length);
      if (log.randomOrder[shown[0]]) random.shuffle(order);
      order.forEach((offer, slot) => (log.slot[shown[offer]] = slot + 1));
    });
  }
}

/** A sample's markets under the truth. */
export function trueModel(
  sample: MarketSample,
  world: Omit<World, "demandFor">,
  demand: SearchDemand,
  { seed, draws }: Pick<Model, "seed" | "draws">,
): Model {
  return {
    sample,
    seed,
    draws,
    commission: world.commission,
    demand: given({ model: demand, perClick: false, isOwn: false }),
    curve: { value: null, doubts: ["Costs do not vary with quantity."] },
    rankers: given({}),
    ...ownSteps(sample, world, {}, false),
  } as Model;
}

/**
 * Puts prices in equilibrium under today's ranking, with beliefs about slots that are right. Then
 * consumers follow Weitzman's rules, click by click.
 * @param log it is changed. A market's searches all offer the same products, with ids that rise down
 * the rows, and its prices and slots are Float64Arrays.
 */
export async function simulateSearches(
  log: Log,
  world: World,
  seed: number,
  { executor, signal, step }: Runner,
): Promise<Simulated> {
  const searches = listSearches(log);
  const markets = byMarket(log, searches);
  const marginalCost = new Float64Array(log.price.length);
  const someRows = rowsOf(
    subsample(searches, SEARCHES_FOR_BELIEFS, Random.fromSeed(seed, "beliefs")),
  );

  const solvePrices = (draws: number): Promise<Solutions> => {
    rankSearches(log, markets, world, seed);
    const lists = takeLog(log, someRows);
    const demand = world.demandFor(lists, demandColumns(lists));
    const sample = someOfEach(log, markets, draws / DRAWS_PER_LIST, seed);
    // Under other names, the true markets meet other consumers than the study's.
    const priced = marketsOf(trueModel(sample, world, demand, { seed, draws })).map((market) => ({
      ...market,
      id: `true ${market.id}`,
    }));
    return solveMarkets(priced, {
      seed,
      executor,
      signal,
      draws,
      tolerance: 0.5 / draws,
      starts: 1,
      gridPoints: 4,
      gainTolerance: PRICE_SETTERS_SLACK,
    });
  };
  for (const [round, draws] of ROUND_DRAWS.entries()) {
    const solved = await step(`simulated prices ${round}`, () => solvePrices(draws));
    if (round === ROUND_DRAWS.length - 1 && !solved.converged) {
      throw new TwosidedError(
        "not-converged",
        `No equilibrium was found in the simulated markets ${solved.failed.join(", ")}.`,
      );
    }
    [...markets.values()].forEach((shown, market) => {
      for (const [first] of shown) {
        log.price.set(solved.markets[market].prices, first);
        marginalCost.set(solved.markets[market].marginalCosts, first);
      }
    });
  }

  rankSearches(log, markets, world, seed);
  const columns = demandColumns(log);
  const demand = world.demandFor(log, columns);
  return { markets, log, outcomes: demand.simulate(columns, { seed }), demand, marginalCost };
}

export function marginalCostLookup({
  markets,
  log,
  marginalCost,
}: Simulated): (market: string, product: string) => number {
  return (market, product) => {
    const row = markets.get(market)?.[0].find((shown) => String(log.product[shown]) === product);
    return row === undefined ? NaN : marginalCost[row];
  };
}
