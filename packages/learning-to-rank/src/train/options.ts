import type { TableInput } from "@twosided/core-math";
import {
  executorOption,
  runOptions,
  seedOption,
  threadsOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { METRICS } from "../measure/evaluate";
import { gainOption } from "../measure/gain";
import type { TreeRanker } from "../model/ranker";
import { propensitiesOption } from "../propensities/option";

const MAX_DEPTH = 256;
const share = z.number().gt(0).max(1);

export const featuresOption = z
  .array(z.string())
  .min(1)
  .refine((names) => new Set(names).size === names.length, "a feature is named twice");

/** How each model's trees are grown. */
export const treeOptions = {
  /** Rounds of boosting: 400 by default, and at most 100,000. */
  trees: z.int().min(1).max(100_000).default(400),
  /** At most 4,096. The leaf that gains most is split first. Alone, it sets no limit on depth. */
  leaves: z.int().min(2).max(4096).optional(),
  /** The length of each round's step. 0.025 by default. */
  learningRate: z.number().gt(0).max(2).default(0.025),
  /**
   * With neither this nor `leaves`, it is 3 up to 100,000 rows, and one more for each factor of
   * four beyond, up to 8.
   */
  maxDepth: z.int().min(1).max(MAX_DEPTH).optional(),
  /** The fewest sampled rows in a leaf, estimated from hessians as in LightGBM. 20 by default. */
  minLeafRows: z.int().min(1).max(1e9).default(20),
  /** The least sum of hessians in a leaf. 0.001 by default. */
  minLeafHessian: z.number().min(0).default(1e-3),
  /** The penalty on squared leaf values. 1 by default. */
  l2: z.number().min(0).default(1),
  /** The share of rows that each tree sees. 1 by default. */
  rowSample: share.default(1),
  /** The share of queries that each tree sees. 1 by default. */
  querySample: share.default(1),
  /** The share of features that each tree sees. 1 by default. */
  columnSample: share.default(1),
  /**
   * Rows with small gradients are sampled, and weighted up to match, so far as adds at most this
   * share to the variance of a sum of gradients. 0 keeps them all. By default it rises from 0.5 to
   * 1.5 with the number of rows, and is 0 for a single model of squared error.
   */
  samplingNoise: z.number().min(0).max(10).optional(),
  /**
   * A split tries one threshold of each feature for this many sampled rows in its leaf, and at
   * least two, evenly spaced from a random start. 0 tries them all. By default it is 2,000, or 0
   * for a single model of squared error.
   */
  rowsPerThreshold: z.int().min(0).optional(),
};

/** What every kind of fit takes. */
export const fitOptions = {
  /** The column of query ids. Ids keep their spelling, so `1.1` and `1.10` are two queries. */
  query: z.string(),
  /**
   * The columns to learn from. NaN, null and empty text are missing, and each split learns which
   * way they go. An infinite value is ordered above or below all others. A `Float32Array` or
   * `Float64Array` is read in place.
   */
  features: featuresOption,
  /** By feature: 1 if the score may only rise with it, −1 if it may only fall. */
  monotone: z.record(z.string(), z.literal([-1, 0, 1])).default({}),
  /**
   * The features whose values are names, as text, numbers or flags, and have no order. The
   * commonest 255 are learned; rare, missing and unseen ones all go one way. `true` matches 1, and
   * 7 matches "7". A value that may have lost its spelling, such as 7 for "007", is refused.
   */
  categorical: z.array(z.string()).default([]),
  /**
   * The features that rise with the row's own log price. The score is linear in each, with a slope
   * that is never above 0. The slope may depend on the other features, except `monotone` ones,
   * whose direction would be lost.
   */
  logPriceFeatures: z.array(z.string()).max(100).default([]),
  /** For each feature, besides one for missing values. 255 by default. */
  bins: z.int().min(2).max(255).default(255),
  /**
   * How many models to average: 1 by default, and at most 1,000. They share the binned data and
   * differ in their samples.
   */
  models: z.int().min(1).max(1000).default(1),
  seed: seedOption,
  /** Every core by default. Small fits stay on one thread, which is faster for them. */
  threads: threadsOption,
  /**
   * Runs each fold and each model as a job, in place of `threads`, and gives the same trees. Its
   * worker module must call `serveTasks(rankerTasks)`. With `earlyStopping`, training stays in the
   * calling process.
   */
  executor: executorOption.unwrap().optional(),
  ...treeOptions,
  ...runOptions,
};

export const lambdaMartSchema = z.strictObject({
  ...fitOptions,
  /**
   * The column of relevance. It may be fractional, but above 900 it needs `gain: "linear"`. A
   * ranking objective is refused if no query has two different labels.
   */
  label: z.string(),
  /**
   * A column of weights, none negative. A pair takes its more relevant row's weight, so equal
   * weights in a query weigh the query.
   */
  weight: z.string().optional(),
  /** A column of the slots in which rows were shown, to correct clicks for their bias. */
  slot: z.string().optional(),
  /** A ranker on the same features, to which the new trees are added. */
  initialModel: z
    .custom<TreeRanker>(
      (value) => Array.isArray((value as TreeRanker)?.state?.trees),
      "expected a ranker",
    )
    .optional(),
  /**
   * Keeps the trees up to the best round on held-out data, and stops `patience` rounds after it.
   * Held-out rows ignore `weight`. `ranker.training` holds the rounds and the history.
   */
  earlyStopping: z
    .strictObject({
      data: z.custom<TableInput>((value) => typeof value === "object", "expected a table"),
      /** 50 by default. */
      patience: z.int().min(1).default(50),
      /**
       * By default the objective's own metric or loss. `softmax` takes NDCG, and `pairwise` and
       * `sequential-logit` take concordance.
       */
      metric: z.enum([...METRICS, "logLoss", "squaredError"]).optional(),
      /** 10 by default. */
      cutoff: z.int().min(1).default(10),
      /** With `slot`: weighs the held-out clicks, in place of adding the positions' terms to the scores. */
      propensities: propensitiesOption.optional(),
    })
    .optional(),
  /**
   * The loss: `ndcg` by default. `ndcg`, `map`, `mrr` and `softmax` need labels of 0 or more, and
   * `binary` labels from 0 to 1.
   */
  objective: z
    .enum([
      "ndcg",
      "map",
      "mrr",
      "pairwise",
      "softmax",
      "sequential-logit",
      "binary",
      "squared-error",
    ])
    .default("ndcg"),
  /** What a label is worth: 2^label − 1 by default, or with `linear` the label itself. */
  gain: gainOption,
  /**
   * The share of a pair's weight that ignores the current ranks: 0.7 by default. At 0, a pair is
   * weighed by the exact change in the metric.
   */
  rankBlur: z.number().min(0).max(1).default(0.7),
  /**
   * A pair of rows counts only if one of them is ranked this high: 30 by default. Keep it above the
   * cutoff at which you measure.
   */
  truncation: z.int().min(1).default(30),
});

export type LambdaMartOptions = z.input<typeof lambdaMartSchema>;
export type FitSettings = z.output<typeof lambdaMartSchema> & {
  /** Scores to boost from, by row. The trees do not include them. */
  offset?: Float64Array;
} & SlopeSettings;

interface SlopeSettings {
  /** By feature: the slope that `offset` holds already. */
  startSlopes?: number[];
  /** A split of a slope's tree must gain more than this. */
  minSlopeGain?: number;
}

/** What one model's boosting needs, as plain data. */
export type BoostSettings = Pick<
  Required<FitSettings>,
  keyof typeof treeOptions | "objective" | "gain" | "rankBlur" | "truncation" | "seed"
> & {
  /** By the caller's feature. */
  monotone: number[];
  positionCount: number;
} & SlopeSettings;

/** Fills in the defaults that depend on the data or on the objective. */
export function adaptDefaults(
  settings: FitSettings,
  rowCount: number,
): Pick<BoostSettings, "leaves" | "maxDepth" | "samplingNoise" | "rowsPerThreshold"> {
  const affordableDepth = Math.min(
    8,
    3 + Math.max(0, Math.ceil(Math.log2(rowCount / 100_000) / 2)),
  );
  const isExact = settings.objective === "squared-error" && settings.models === 1;
  const {
    maxDepth = settings.leaves === undefined ? affordableDepth : MAX_DEPTH,
    leaves = 2 ** Math.min(maxDepth, 8),
    samplingNoise = isExact ? 0 : Math.min(1.5, 0.5 * Math.sqrt(Math.max(1, rowCount / 100_000))),
    rowsPerThreshold = isExact ? 0 : 2000,
  } = settings;
  return { leaves, maxDepth, samplingNoise, rowsPerThreshold };
}

/** 1 if the score may only rise with the feature, −1 if it may only fall, and otherwise 0. */
export function signOf(
  feature: string,
  { monotone, logPriceFeatures }: Pick<FitSettings, "monotone" | "logPriceFeatures">,
): number {
  if (logPriceFeatures.includes(feature)) return -1;
  return Object.hasOwn(monotone, feature) ? monotone[feature] : 0;
}
