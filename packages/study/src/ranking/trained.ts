import { Random, type Table, type Task } from "@twosided/core-math";
import { subsample } from "@twosided/core-math/internal";
import {
  compareRankers,
  fitOutOfFold,
  loadFoldRankers,
  rankerQuality,
  type FoldRankers,
  type OutOfFoldOptions,
} from "@twosided/learning-to-rank";

import { LEVELS, type Level } from "../config/schema";
import { namesOf } from "../demand/model";
import { takeLog, type Log } from "../log/log";
import type { FitChoices, Settings } from "../options";
import { featuresAt, logPriceFeatures, rankerColumns } from "./features";
import { correctForPosition, RELEVANCE } from "./position";
import { having, rowsOf, type Search } from "../log/searches";
import { doubtsFrom, unidentified, type Step } from "../step";

const FOLDS = 3;
const SEARCH_LIMIT = 20_000;
/** Small logs get larger ensembles: they need them more, and can afford them. */
const SMALL_LOG = 2500;
const ENOUGH_PURCHASES = 500;

export const NO_RANKERS = "None were asked for.";

export interface TrainedRankers {
  models: Partial<Record<Level, FoldRankers>>;
  searches: number;
  bookings: number;
  /** Out-of-fold losses, after a random order's. */
  quality: ReturnType<typeof rankerQuality>;
  /** Each level's gain in NDCG over the one before, with a 95% interval. */
  gains: { ranker: Level; difference: number; lower: number; upper: number }[];
}

/** The settings of the study's rankers, for a training set of this many searches. */
export function rankerSettings(searches: number): {
  trees: number;
  learningRate: number;
  models: number;
} {
  return searches < SMALL_LOG
    ? { trees: 400, learningRate: 0.025, models: 3 }
    : { trees: 150, learningRate: 0.06, models: 1 };
}

/**
 * The searches on which rankers are trained, and what is in doubt before they are. They are those
 * in random order, unless the config names no column that marks them.
 */
export function rankerSample(
  log: Log,
  usable: Search[],
  { seed }: Pick<FitChoices, "seed">,
): { searches: Search[]; bookings: number; isRandom: boolean; doubts: string[] } {
  const { columns, words } = log.design.config;
  const isRandom = columns.randomOrder !== undefined;
  const shown = isRandom ? having(log.randomOrder, usable) : usable;
  if (shown.length === 0)
    throw unidentified(
      "The log has no searches in random order, so new rankers cannot be trained. With a config that names no randomOrder column, they learn from the default order.",
    );
  const clicked = having(log.clicked, shown);
  const searches = subsample(clicked, SEARCH_LIMIT, Random.fromSeed(seed, "rankers"));
  if (searches.length < 5 * FOLDS) {
    throw unidentified(
      `New rankers need at least ${5 * FOLDS} searches ${isRandom ? "in random order " : ""}with a click, and the log has ${searches.length}.`,
    );
  }
  const bookings = having(log.purchased, searches).length;
  const doubts = doubtsFrom(
    bookings < ENOUGH_PURCHASES &&
      `The new rankers have only ${bookings} ${words.purchase[1]} to learn from, which is too few.`,
    !isRandom &&
      "The new rankers learn from the default order, so they may inherit some of its effect on clicks.",
  );
  return { searches, bookings, isRandom, doubts };
}

export const rankerTask: Task<
  { table: Table; options: OutOfFoldOptions },
  { saved: string; scores: Float64Array }
> = {
  name: "study/ranker",
  isLong: () => true,
  async run({ table, options }) {
    const model = await fitOutOfFold(table, { ...options, threads: 1 });
    return { saved: JSON.stringify(model), scores: model.scores };
  },
};

/**
 * Trains a ranker at each level. They are trained in folds, so that no search is ever ranked by a
 * model that saw its clicks.
 */
export async function trainRankers(
  log: Log,
  usable: Search[],
  settings: Settings,
): Promise<Step<TrainedRankers>> {
  const { seed, executor, signal } = settings;
  const wanted = LEVELS.filter((level) => settings.levels.includes(level));
  const sample = rankerSample(log, usable, settings);
  const { searches, bookings } = sample;
  const table = rankerColumns(takeLog(log, rowsOf(searches)));
  const sizes = wanted.map((level) => featuresAt(log.design, level).length);
  // A level that adds no feature shares the model before it. The longest jobs go first.
  const distinct = [...new Set(sizes)].reverse();
  const jobs = distinct.map((size) => {
    const features = featuresAt(log.design, wanted[sizes.indexOf(size)]);
    const options = {
      ...RELEVANCE,
      ...rankerSettings(searches.length),
      ...log.design.config.method.rankers,
      features: namesOf(features),
      logPriceFeatures: logPriceFeatures(features),
      folds: FOLDS,
      seed,
      ...(!sample.isRandom && { slot: "slot" }),
    };
    return { table, options };
  });
  const trained = await settings.step("rankers", () => executor.map(rankerTask, jobs, { signal }));
  const byLevel = sizes.map((size) => trained[distinct.indexOf(size)]);
  const models = Object.fromEntries(
    wanted.map((level, i) => [level, loadFoldRankers(byLevel[i].saved)]),
  );

  const scores = byLevel.map((one) => one.scores);
  const judging = sample.isRandom
    ? { table, options: RELEVANCE, doubts: [] }
    : await correctForPosition(table, scores[scores.length - 1]);
  // Tied scores earn what a random order does.
  const before = [new Float64Array(scores[0].length), ...scores];
  const gains = wanted.map((ranker, i) => {
    const { difference, lower, upper } = compareRankers(judging.table, scores[i], before[i], {
      ...judging.options,
      metric: "ndcg",
      replicates: 500,
      seed,
    });
    return { ranker, difference, lower, upper };
  });
  const quality = rankerQuality(
    judging.table,
    Object.fromEntries(wanted.map((level, i) => [level, scores[i]])),
    judging.options,
  );
  const doubts = doubtsFrom(
    ...sample.doubts,
    ...judging.doubts,
    gains[0].lower <= 0 && "The new rankers do not clearly beat a random order.",
  );
  return { value: { models, searches: searches.length, bookings, quality, gains }, doubts };
}
