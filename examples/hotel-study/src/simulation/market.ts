import { Random, TwosidedError, type Provenance } from "@twosided/core-math";
import { toExpediaLog, type ExpediaLog } from "@twosided/datasets";
import { curveRanker } from "@twosided/learning-to-rank";
import { defineSearchDemand, type SearchDemand } from "@twosided/search-demand";
import { sampleRankings, solveMarkets, type Solutions } from "@twosided/welfare";
import { DAY } from "../config/operations";
import { costKnots, demandColumns, demandSpec, redundantTerms } from "../demand-model";
import { takeLog, type Log } from "../log";
import { byMarket, sampleMarkets } from "../markets";
import { solveOptions, type Settings, type SimulationSettings } from "../options";
import { provenanceOf } from "../provenance";
import { listSearches, rowsOf, sampleSearches, type Search } from "../searches";
import { feeRate, SEARCHES_PER_QUANTITY_UNIT, trueCoefficients } from "./parameters";
import { drawPopulation } from "./population";
import { trueMarkets, trueRanking, type Truth } from "./truth";

export interface SimulatedMarket {
  /** In Expedia's format, clickless searches included. */
  log: ExpediaLog;
  truth: Truth;
  provenance: Provenance;
}

/** Prices and beliefs answer each other in turn, with this many draws a market. */
const ROUND_DRAWS = [32, 128];
const DRAWS_PER_LIST = 4;
/** With so few draws, only a gain of this share of profit shows that a price is not the best. */
const PRICE_SETTERS_SLACK = 0.05;

/** Gives every search its order: the default ranking's at the current prices, or a random one. */
function rankSearches(
  log: Log,
  markets: Map<string, Search[]>,
  priceWeight: number,
  seed: number,
): void {
  const random = Random.fromSeed(seed, "random order");
  for (const [id, searches] of markets) {
    // All of a market's searches offer the same hotels, and the default ranking is not personal.
    const offers = takeLog(log, searches[0]);
    const product = Int32Array.from(searches[0].keys());
    const { length } = product;
    const { curves, slotCoefficients } = trueRanking(offers, priceWeight);
    const [orders] = sampleRankings(
      { productCount: length, start: Int32Array.of(0, length), product },
      curveRanker(curves, { product, slotCoefficients }),
      { prices: offers.price, draws: searches.length, seed, stream: `log ${id}` },
    );
    searches.forEach((rows, draw) => {
      const order = orders.subarray(draw * length, (draw + 1) * length);
      if (log.randomOrder[rows[0]]) random.shuffle(order);
      order.forEach((offer, slot) => (log.slot[rows[offer]] = slot + 1));
    });
  }
}

/** The true model, with the beliefs that these ranked lists teach. */
function trueDemand(
  lists: Log,
  heterogeneity: number,
  columns = demandColumns(lists),
): SearchDemand {
  // The rate is an exact line, so a thousand rows teach it as well as all would.
  const stride = Math.ceil(lists.price.length / 1000);
  const fee = lists.price.map((price, row) =>
    row % stride ? NaN : price * feeRate(columns.location1[row] as number),
  );
  const omitted = [
    ...redundantTerms(lists.design, columns),
    ...(costKnots(columns).length < 2 ? ["searchCost:logSlot:3"] : []),
  ];
  const table = { ...columns, fee };
  const stated = Object.entries(trueCoefficients(heterogeneity));
  const coefficients = Object.fromEntries(
    stated.filter(([term]) => !omitted.includes(term.replace("price:", ""))),
  );
  return defineSearchDemand(table, { ...demandSpec(lists.design, table, omitted), coefficients });
}

/**
 * Simulates a market in which hotels' prices are in equilibrium under the default ranking, beliefs
 * about slots are right, and consumers follow Weitzman's rules click by click.
 */
export async function simulateLog(
  shape: SimulationSettings,
  settings: Settings,
): Promise<Omit<SimulatedMarket, "log"> & { log: Log }> {
  const { seed, commission } = settings;
  const { log, baseCost, searchesPerMarket } = drawPopulation(shape, seed);
  const searches = listSearches(log);
  const searchesByMarket = byMarket(log, searches);
  const marginalCost = baseCost.slice();
  const known = {
    baseCost,
    marginalCost,
    commission,
    priceWeight: shape.priceWeight,
    quantityUnit: searchesPerMarket / SEARCHES_PER_QUANTITY_UNIT,
  };
  const someRows = rowsOf(sampleSearches(searches, 8000, Random.fromSeed(seed, "beliefs")));

  const solvePrices = (draws: number): Promise<Solutions> => {
    rankSearches(log, searchesByMarket, shape.priceWeight, seed);
    const demand = trueDemand(takeLog(log, someRows), shape.heterogeneity);
    const lists = draws / DRAWS_PER_LIST;
    const sample = sampleMarkets(log, searches, lists, Random.fromSeed(seed, "pricing"));
    const markets = trueMarkets(sample, { ...known, demand }).map((market) => ({
      ...market,
      id: `true ${market.id}`,
    }));
    return solveMarkets(markets, {
      ...solveOptions(settings),
      draws,
      tolerance: 0.5 / draws,
      starts: 1,
      gridPoints: 4,
      gainTolerance: PRICE_SETTERS_SLACK,
    });
  };
  for (const [round, draws] of ROUND_DRAWS.entries()) {
    const solved = await settings.keep(`simulated prices ${round}`, () => solvePrices(draws));
    if (round === ROUND_DRAWS.length - 1 && !solved.converged) {
      throw new TwosidedError(
        "not-converged",
        `No equilibrium was found in the simulated markets ${solved.failed.join(", ")}.`,
      );
    }
    // Hotels' ids rise down each list, so a list's rows are in the order of the market's products.
    [...searchesByMarket.values()].forEach((shown, market) => {
      for (const [first] of shown) {
        log.price.set(solved.markets[market].prices, first);
        marginalCost.set(solved.markets[market].marginalCosts, first);
      }
    });
  }

  rankSearches(log, searchesByMarket, shape.priceWeight, seed);
  const columns = demandColumns(log);
  const demand = trueDemand(log, shape.heterogeneity, columns);
  const { clicked, purchased, hiddenPrice } = demand.simulate(columns, { seed });
  const paid = log.price.map((price, row) =>
    purchased[row] ? (price + hiddenPrice[row]) * log.nights[row] : NaN,
  );
  const outcomes = { click_bool: clicked, booking_bool: purchased, gross_bookings_usd: paid };
  return {
    log: { ...log, clicked, purchased, source: { ...log.source, ...outcomes } },
    truth: { ...known, demand },
    provenance: provenanceOf(
      "simulated hotel market",
      { ...shape, commission: settings.commission, seed },
      [demand],
    ),
  };
}

/** A simulated log as `readExpedia` would give it. */
export function inExpediaFormat({ source }: Log): ExpediaLog {
  const days = source.date_time as Float64Array;
  const dates = new Map([...new Set(days)].map((day) => [day, new Date(DAY * day).toISOString()]));
  return toExpediaLog({ ...source, date_time: Array.from(days, (day) => dates.get(day)) });
}
