import type { Citable } from "@twosided/core-math";
import {
  priceResponses,
  type FoldRankers,
  type PlatformModel,
  type PriceResponses,
} from "@twosided/learning-to-rank";
import { costCurveOf } from "@twosided/welfare";
import type { Feature } from "./config/features";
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
import { priceMovement, rankerColumns } from "./ranker-features";
import { trainRankers, type TrainedRankers } from "./rankers";
import { chooseSamples } from "./samples";
import type { Search } from "./searches";
import { attempt, need, type Step } from "./step";
import { fitCurve, recoverCells, type Cell, type FittedCurve } from "./supply";

/** Where there are limits, a price may rise or fall by this factor. */
export const PRICE_LIMIT = 2;

/** Everything that the study estimates from a log. */
export interface Chain {
  demand: Step<FittedDemand>;
  platform: Step<FittedPlatform>;
  supplySample: MarketSample;
  cells: Step<Cell[]>;
  curve: Step<FittedCurve>;
  rankers: Step<TrainedRankers>;
  repricedSample: MarketSample;
  /** For the repriced sample: how each ranker's scores answer to price, the default's as `baseline`. */
  responses: Record<string, PriceResponses>;
}

/** The packages' results on which the chain rests. A step that failed has none. */
export function resultsOf(chain: Chain): (Citable | null | undefined)[] {
  return [
    chain.demand.value?.fit,
    chain.platform.value?.model,
    chain.cells.source,
    chain.curve.value,
    ...(chain.rankers.value?.levels ?? []).map(({ model }) => model),
    ...Object.values(chain.responses),
  ];
}

export function respond(
  sample: MarketSample,
  rankers: Record<string, { model: PlatformModel | FoldRankers; features: Feature[] }>,
): Chain["responses"] {
  const table = rankerColumns(sample.log);
  return Object.fromEntries(
    Object.entries(rankers).map(([name, { model, features }]) => [
      name,
      priceResponses(model, table, priceMovement(features)),
    ]),
  );
}

function estimatedMarkets(
  sample: MarketSample,
  demand: FittedDemand,
  ranking: Ranking,
  settings: Settings,
  showFees = false,
): HotelMarket[] {
  const options = { commission: settings.commission, perClick: demand.perClick, showFees };
  return buildMarkets(sample, demand.fit, options).map((market) => ({
    ...market,
    ranker: rankerOf(market, ranking),
  }));
}

export function announce({ onProgress }: Settings, stage: string): void {
  onProgress?.({ stage, done: 0 });
}

/** Recovers the costs of a sample's hotels, given demand and the default ranking. */
export function estimateCosts(
  sample: MarketSample,
  { demand, platform }: Pick<Chain, "demand" | "platform">,
  settings: Settings,
): Promise<Step<Cell[]>> {
  return attempt(() => {
    const baseline = need(platform);
    const curves = respond(sample, { baseline }).baseline.smooth({ width: settings.smoothing });
    const ranking = { sample, curves, slotCoefficients: baseline.model.slotCoefficients };
    return recoverCells(
      sample,
      estimatedMarkets(sample, need(demand), ranking, settings),
      settings,
    );
  });
}

/** Steps 1 to 4 of the study. A step that the log cannot identify does not stop the others. */
export async function estimateChain(
  log: Log,
  searches: Search[],
  settings: Settings,
): Promise<Chain> {
  const { supplySample, repricedSample } = chooseSamples(log, searches, settings);

  announce(settings, "Fitting search demand");
  const demand = await attempt(() => fitDemand(log, searches, settings));

  announce(settings, "Learning the default ranking");
  const platform = await attempt(() => fitPlatform(log, searches, settings));

  announce(settings, "Recovering marginal costs and the cost curve");
  const cells = await estimateCosts(supplySample, { demand, platform }, settings);
  const curve = await attempt(() => fitCurve(supplySample, need(cells), settings));

  announce(settings, "Training rankers at four levels of personalisation");
  const rankers = await attempt(() => trainRankers(log, searches, settings));

  const responses = respond(repricedSample, {
    ...(platform.value && { baseline: platform.value }),
    ...Object.fromEntries((rankers.value?.levels ?? []).map((trained) => [trained.level, trained])),
  });
  return { demand, platform, supplySample, cells, curve, rankers, repricedSample, responses };
}

/** A ranker of the chain. New rankers fill the slots as closely as the default one does. */
export function rankingOf(
  chain: Chain,
  name: string,
  width: number,
  priceSensitivity = 1,
): Ranking {
  const { slotCoefficients } = need(chain.platform).model;
  return {
    sample: chain.repricedSample,
    curves: chain.responses[name].smooth({ width, priceSensitivity }),
    slotCoefficients,
  };
}

/** With doubtful estimates, some hotels' profits are all but flat far beyond any price that the log shows. */
export function hasPriceLimits(chain: Chain): boolean {
  return chain.cells.doubts.length + chain.demand.doubts.length > 0;
}

/** The repriced markets, as estimated, under the default ranking. */
export function repricedMarkets(chain: Chain, settings: Settings, showFees = false): HotelMarket[] {
  const sample = chain.repricedSample;
  const curve = chain.curve.value;
  const markets = estimatedMarkets(
    sample,
    need(chain.demand),
    rankingOf(chain, "baseline", settings.smoothing),
    settings,
    showFees,
  );
  return markets.map((market) => ({
    ...market,
    ...(curve && { costCurve: costCurveOf(curve, costClasses(sample, market)) }),
    ...(hasPriceLimits(chain) && {
      minPrices: market.prices.map((price) => price / PRICE_LIMIT),
      maxPrices: market.prices.map((price) => price * PRICE_LIMIT),
    }),
  }));
}
