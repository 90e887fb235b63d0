import { setImmediate } from "node:timers/promises";
import type { Citable } from "@twosided/core-math";
import type { ScoreCurves } from "@twosided/learning-to-rank";
import { costCurveOf } from "@twosided/welfare";
import { HEADLINE_RANKER } from "./config/schema";
import { fitCurve, type FittedCurve } from "./cost-curve";
import { fitDemand, type FittedDemand } from "./demand";
import type { Log } from "./log";
import {
  buildMarkets,
  costClasses,
  rankerOf,
  type HotelMarket,
  type MarketSample,
  type Ranking,
} from "./markets";
import type { Settings } from "./options";
import { fitPlatform, type FittedPlatform } from "./platform";
import { trainRankers, type TrainedRankers } from "./rankers";
import { chooseSamples } from "./samples";
import { traceScores, type RankerName, type SavedRanker, type Traces } from "./score-curves";
import type { Search } from "./searches";
import { announce } from "./settings";
import { attempt, need, unidentified, type Step } from "./step";
import { recoverCells, type Cell } from "./supply";

/** Where there are limits, a price may rise or fall by this factor. */
export const PRICE_LIMIT = 2;

/** Everything that the study estimates from a log. All of it can travel to a worker. */
export interface Chain {
  demand: Step<FittedDemand>;
  platform: Step<FittedPlatform>;
  supplySample: MarketSample;
  cells: Step<Cell[]>;
  curve: Step<FittedCurve>;
  rankers: Step<TrainedRankers>;
  repricedSample: MarketSample;
  /** For the repriced sample: how each ranker's scores answer to price. */
  traces: Partial<Record<RankerName, Traces>>;
}

/** The packages' results on which the chain rests. A step that failed has none. */
export function resultsOf(chain: Chain): (Citable | null | undefined)[] {
  return [
    chain.demand.value?.fit,
    chain.platform.value,
    chain.cells.source,
    chain.curve.value,
    ...(chain.rankers.value?.levels ?? []),
    ...Object.values(chain.traces),
  ];
}

export async function traceByName(
  sample: MarketSample,
  rankers: SavedRanker[],
  settings: Settings,
): Promise<Chain["traces"]> {
  const traces = await traceScores(sample, rankers, settings);
  return Object.fromEntries(rankers.map(({ name }, index) => [name, traces[index]]));
}

function estimatedMarkets(
  demand: FittedDemand,
  ranking: Ranking,
  settings: Settings,
  showFees = false,
): HotelMarket[] {
  const options = { commission: settings.commission, perClick: demand.perClick, showFees };
  return buildMarkets(ranking.sample, demand.fit, options).map((market) => ({
    ...market,
    ranker: rankerOf(market, ranking),
  }));
}

/** Recovers the costs of a sample's hotels. The default ranking is traced while demand is awaited. */
export async function estimateCosts(
  sample: MarketSample,
  platform: FittedPlatform,
  demand: Step<FittedDemand> | Promise<Step<FittedDemand>>,
  settings: Settings,
): Promise<Step<Cell[]>> {
  const [traced] = await traceScores(sample, [platform], settings);
  const ranking = { sample, curves: traced.curves[0], slotCoefficients: platform.slotCoefficients };
  return recoverCells(sample, estimatedMarkets(need(await demand), ranking, settings), settings);
}

/** Steps 1 to 4 of the study, side by side. A step that the log cannot identify does not stop the others. */
export async function estimateChain(
  log: Log,
  searches: Search[],
  settings: Settings,
): Promise<Chain> {
  const { supplySample, repricedSample } = chooseSamples(log, searches, settings);
  const kept = <Value>(name: string, run: () => Promise<Step<Value>>): Promise<Step<Value>> =>
    settings.keep(name, () => attempt(run));
  const ending = async <Value>(stage: string, step: Promise<Step<Value>>): Promise<Step<Value>> => {
    if ((await step).value) announce(settings, stage);
    return step;
  };

  announce(settings, "Fitting the default ranking, four new rankers and search demand");
  // Demand keeps this thread busy, so the jobs for other threads go out first.
  const platform = ending(
    "Learned the default ranking",
    kept("platform", () => fitPlatform(log, searches, settings)),
  );
  const rankers = ending(
    "Trained the new rankers",
    kept("rankers", () => trainRankers(log, searches, settings)),
  );
  const demand = ending(
    "Fitted search demand",
    setImmediate().then(() => fitDemand(log, searches, settings)),
  );
  const cells = ending(
    "Recovered marginal costs",
    kept("costs", async () => estimateCosts(supplySample, need(await platform), demand, settings)),
  );
  const curve = kept("cost curve", async () => fitCurve(supplySample, need(await cells), settings));
  const traces = Promise.all([platform, rankers]).then(
    ([{ value: baseline }, { value: trained }]) =>
      traceByName(repricedSample, baseline ? [baseline, ...(trained?.levels ?? [])] : [], settings),
  );

  await Promise.all([platform, rankers, demand, cells, curve, traces]);
  return {
    ...{ demand: await demand, platform: await platform, rankers: await rankers },
    ...{ supplySample, cells: await cells, curve: await curve },
    ...{ repricedSample, traces: await traces },
  };
}

/** Scores of the repriced sample as a ranking. New rankers fill the slots as closely as the default one does. */
export function rankingFrom(chain: Chain, curves: ScoreCurves): Ranking {
  const { slotCoefficients } = need(chain.platform);
  return { sample: chain.repricedSample, curves, slotCoefficients };
}

export function rankingOf(chain: Chain, name: RankerName): Ranking {
  const traced = chain.traces[name];
  if (traced) return rankingFrom(chain, traced.curves[0]);
  throw unidentified([...chain.platform.doubts, ...chain.rankers.doubts].join(" "));
}

export function headlineRanker(chain: Chain): SavedRanker {
  return need(chain.rankers).levels.filter(({ name }) => name === HEADLINE_RANKER)[0];
}

/** With doubtful estimates, some hotels' profits are all but flat far beyond any price that the log shows. */
export function hasPriceLimits(chain: Chain): boolean {
  return chain.cells.doubts.length + chain.demand.doubts.length > 0;
}

/** The repriced markets, as estimated, under the default ranking. */
export function repricedMarkets(chain: Chain, settings: Settings, showFees = false): HotelMarket[] {
  const curve = chain.curve.value;
  const markets = estimatedMarkets(
    need(chain.demand),
    rankingOf(chain, "baseline"),
    settings,
    showFees,
  );
  return markets.map((market) => ({
    ...market,
    ...(curve && { costCurve: costCurveOf(curve, costClasses(chain.repricedSample, market)) }),
    ...(hasPriceLimits(chain) && {
      minPrices: market.prices.map((price) => price / PRICE_LIMIT),
      maxPrices: market.prices.map((price) => price * PRICE_LIMIT),
    }),
  }));
}
