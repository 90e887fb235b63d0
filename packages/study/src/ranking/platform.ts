import { Random, type Table, type Task } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import {
  fitPlatformModel,
  loadPlatformModel,
  type PlatformFit,
  type PlatformModel,
  type PlatformOptions,
} from "@twosided/learning-to-rank";
import type { Design } from "../config/design";
import { namesOf } from "../demand/model";
import { takeLog, type Log } from "../log/log";
import type { FitChoices, Settings } from "../options";
import type { Runner } from "../run";
import { plainFeatures, priceMovement, rankerColumns } from "./features";
import { testRanking, type RankingTest } from "./held-out";
import { rowsOf, type Search } from "../log/searches";
import { doubtsFrom, unidentified, type Step } from "../step";

const FOLDS = 8;
/** A whole order says so much that more searches than this add little. */
const SEARCH_LIMIT = 5000;
const ENOUGH_SEARCHES = 500;

/** The slope's standard error may be this share of it, or of 1 where the slope is flatter. */
const LARGEST_SLOPE_ERROR = 0.15;

type Learned = Pick<PlatformFit, "quality" | "converged"> & { model: PlatformModel };

export interface FittedPlatform extends Learned {
  searches: number;
  /** The fit on the searches that the config holds out, if any. */
  test?: RankingTest;
}

/** The searches from which the default ranking is learned, and what is in doubt before the fit. */
export function platformSample(
  log: Log,
  usable: Search[],
  settings: Pick<FitChoices, "seed">,
): { searches: Search[]; heldOut: Search[]; doubts: string[] } {
  const ranked = usable.filter((rows) => !log.randomOrder[rows[0]] && rows.length > 1);
  if (ranked.length < 2 * FOLDS) {
    throw unidentified(
      `The default ranking needs at least ${2 * FOLDS} searches in its order, and the log has ${ranked.length}.`,
    );
  }
  const { rankingTestSearches = 0 } = log.design.config.method;
  const tested = Math.min(rankingTestSearches, Math.floor(ranked.length / 5));
  const heldOut = new Set(subsample(ranked, tested, Random.fromSeed(settings.seed, "held out")));
  const rest = ranked.filter((rows) => !heldOut.has(rows));
  const searches = subsample(rest, SEARCH_LIMIT, Random.fromSeed(settings.seed, "platform"));
  const doubts = doubtsFrom(
    searches.length < ENOUGH_SEARCHES &&
      `The default ranking is learned from only ${searches.length} searches.`,
  );
  return { searches, heldOut: [...heldOut], doubts };
}

export function platformTable(log: Log, searches: Search[]): Table {
  return rankerColumns(takeLog(log, rowsOf(searches)), plainFeatures(log.design));
}

/** A model leaves a worker, and enters a checkpoint, in its saved form. */
export const platformTask: Task<
  { table: Table; options: PlatformOptions },
  Omit<Learned, "model"> & { saved: string }
> = {
  name: "study/platform",
  isLong: () => true,
  async run({ table, options }) {
    const model = await fitPlatformModel(table, { ...options, threads: 1 });
    return { saved: JSON.stringify(model), quality: model.quality, converged: model.converged };
  },
};

export async function fitPlatformTo(
  table: Table,
  design: Design,
  { executor, signal, seed, step }: Runner & { seed: number },
): Promise<Learned> {
  const features = plainFeatures(design);
  const { logPriceFeatures, rates } = priceMovement(features);
  const { productEffects = true, rankingObjective } = design.config.method;
  const options: PlatformOptions = {
    query: "search",
    slot: "slot",
    ...(productEffects && { product: "product" }),
    ...(rankingObjective === "ndcg" && { objective: "ndcg", recalibrate: false }),
    features: namesOf(features),
    logPriceFeatures,
    rates,
    folds: FOLDS,
    seed,
  };
  const [{ saved, ...found }] = await step("platform", () =>
    executor.map(platformTask, [{ table, options }], { signal }),
  );
  return { ...found, model: loadPlatformModel(saved) };
}

/** Learns the default ranking from the orders that it showed. */
export async function fitPlatform(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<FittedPlatform>> {
  const { searches, heldOut, ...sample } = platformSample(log, usable, settings);
  const fitted = await fitPlatformTo(platformTable(log, searches), log.design, settings);
  const slope = fitted.model.priceSlope;
  const [product] = log.design.config.words.product;
  const doubts = doubtsFrom(
    !fitted.converged && "The sequential logit of the default ranking did not converge.",
    slope &&
      !slope.withinProducts &&
      `The default ranking's slope in price rests on comparing one ${product} with another, so quality that the log does not show can bias it.`,
    slope &&
      !(slope.stdError < LARGEST_SLOPE_ERROR * Math.max(-slope.estimate, 1)) &&
      "The standard error of the default ranking's slope in price is over 15% of it.",
    ...sample.doubts,
  );
  const test =
    heldOut.length > 0 &&
    (await testRanking(
      fitted.model,
      (some) => platformTable(log, some),
      { training: searches, heldOut },
      settings.signal,
    ));
  return { value: { ...fitted, searches: searches.length, ...(test && { test }) }, doubts };
}
