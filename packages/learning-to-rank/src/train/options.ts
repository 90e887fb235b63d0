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
  trees: z.int().min(1).max(100_000).default(400),
  /** With neither this nor `maxDepth`, the depth is 3 up to 100,000 rows, and grows with their log. */
  leaves: z.int().min(2).max(4096).optional(),
  learningRate: z.number().gt(0).max(2).default(0.025),
  maxDepth: z.int().min(1).max(MAX_DEPTH).optional(),
  /** Estimated from hessians while a split is chosen, as in LightGBM. */
  minLeafRows: z.int().min(1).max(1e9).default(20),
  minLeafHessian: z.number().min(0).default(1e-3),
  /** The penalty on squared leaf values. */
  l2: z.number().min(0).default(1),
  /** The shares of rows, queries and features that each tree sees. */
  rowSample: share.default(1),
  querySample: share.default(1),
  columnSample: share.default(1),
  /**
   * Rows with small gradients are sampled, and weighted up to match, so far as adds at most this
   * share to the variance of a sum of gradients. 0 keeps them all. By default it rises from 0.5 to
   * 1.5 with the number of rows, and is 0 for squared error.
   */
  samplingNoise: z.number().min(0).max(10).optional(),
  /**
   * A split tries one threshold of each feature for this many sampled rows in its leaf, and at least
   * two, evenly spaced from a random start. 0 tries them all. It is 2000, or 0 for squared error.
   */
  rowsPerThreshold: z.int().min(0).optional(),
};

/** What every kind of fit takes. */
export const fitOptions = {
  query: z.string(),
  features: featuresOption,
  /** By feature: 1 if the score may only rise with it, −1 if it may only fall. */
  monotone: z.record(z.string(), z.literal([-1, 0, 1])).default({}),
  /** The features whose values are names, as text or numbers, and have no order. */
  categorical: z.array(z.string()).default([]),
  /**
   * The features that rise with the row's own log price. The score is linear in each, with a slope
   * that may depend on the other features and is never above 0.
   */
  logPriceFeatures: z.array(z.string()).max(100).default([]),
  bins: z.int().min(2).max(255).default(255),
  /** How many models to average. They share the binned data and differ in their samples. */
  models: z.int().min(1).max(1000).default(1),
  seed: seedOption,
  threads: threadsOption,
  /** Runs each fold and each model as a job, in place of `threads`. It must serve `rankerTasks`. */
  executor: executorOption.unwrap().optional(),
  ...treeOptions,
  ...runOptions,
};

export const lambdaMartSchema = z.strictObject({
  ...fitOptions,
  label: z.string(),
  /** A column of weights, none negative. */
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
  /** Keeps the trees up to the best round on held-out data, and stops `patience` rounds after it. */
  earlyStopping: z
    .strictObject({
      data: z.custom<TableInput>((value) => typeof value === "object", "expected a table"),
      patience: z.int().min(1).default(50),
      /** By default the objective's own, or concordance if it has none. */
      metric: z.enum([...METRICS, "logLoss", "squaredError"]).optional(),
      cutoff: z.int().min(1).default(10),
      /** With `slot`: weighs the held-out clicks, in place of adding the positions' terms to the scores. */
      propensities: propensitiesOption.optional(),
    })
    .optional(),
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
  gain: gainOption,
  /** The share of a pair's weight that ignores the current ranks. 0 is LambdaRank as published. */
  rankBlur: z.number().min(0).max(1).default(0.7),
  /** A pair of rows counts only if one of them is ranked this high. */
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
