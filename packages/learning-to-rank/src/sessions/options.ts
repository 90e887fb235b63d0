import type { TableInput } from "@twosided/core-math";
import { runOptions, seedOption, threadsOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { layoutOptions } from "./log/layout";
import { factorsOption } from "./memory/factors";
import { cnnOptions } from "./models/cnn";
import { MEMBERS } from "./models/ensemble";
import { logisticOptions } from "./models/logistic";
import { treeSettings } from "./models/trees";

/** What the features depend on. */
export const featureSchema = z.strictObject({
  ...layoutOptions,
  /** A table with a row for each item, and its properties as a list. */
  properties: z.custom<TableInput>((value) => typeof value === "object").optional(),
  /** The names of that table's two columns. By default `item_id` and `properties`. */
  propertyColumns: z.strictObject({ item: z.string(), properties: z.string() }).optional(),
  /** How many factors of the properties' truncated SVD to keep. 8 by default. */
  factors: factorsOption,
});

export const fitSchema = featureSchema.extend({
  /** The models of stage two. Two or more make an ensemble. By default `lambdaMart` and `cnn`. */
  models: z
    .array(z.enum(MEMBERS))
    .min(1)
    .refine((names) => new Set(names).size === names.length, "a model is named twice")
    .default(["lambdaMart", "cnn"]),
  /** Whether to train on all clickouts, as by default, or on each session's last. */
  clickouts: z.enum(["all", "last"]).default("all"),
  /**
   * The most clickouts to train stage two on: 100,000 by default. Beyond it, they are spread evenly
   * over the later half of the log. Stage one counts every event.
   */
  maxClickouts: z.int().min(10).default(100_000),
  /** Logistic regression, conditional on one clickout in each list. */
  logistic: logisticOptions.prefault({}),
  /** One tree of click rates. Its leaves are set from the size of the data. */
  decisionTree: treeSettings.prefault({}),
  /**
   * Trees that classify each row. By default 300, whose leaves are set from the size of the data.
   */
  boostedTrees: treeSettings.prefault({}),
  /** By default 300 trees, whose leaves are set from the size of the data. */
  lambdaMart: treeSettings.prefault({}),
  /**
   * A dense layer on each item's features, and a residual convolution over it and its two
   * neighbours.
   */
  cnn: cnnOptions.prefault({}),
  seed: seedOption,
  threads: threadsOption,
  ...runOptions,
});

export type SessionFeatureOptions = z.input<typeof featureSchema>;
export type SessionRecommenderOptions = z.input<typeof fitSchema>;
export type FitSettings = z.output<typeof fitSchema>;
