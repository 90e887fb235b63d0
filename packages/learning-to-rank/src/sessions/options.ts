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
  /** The names of that table's two columns. */
  propertyColumns: z.strictObject({ item: z.string(), properties: z.string() }).optional(),
  /** How many factors of the properties to keep. */
  factors: factorsOption,
});

export const fitSchema = featureSchema.extend({
  /** The models of stage two. Two or more make an ensemble. */
  models: z
    .array(z.enum(MEMBERS))
    .min(1)
    .refine((names) => new Set(names).size === names.length, "a model is named twice")
    .default(["lambdaMart", "cnn"]),
  /** Whether to train on all clickouts, or on each session's last. */
  clickouts: z.enum(["all", "last"]).default("all"),
  /** The most clickouts to train stage two on. Stage one counts every event. */
  maxClickouts: z.int().min(10).default(100_000),
  logistic: logisticOptions.prefault({}),
  decisionTree: treeSettings.prefault({}),
  boostedTrees: treeSettings.prefault({}),
  lambdaMart: treeSettings.prefault({}),
  cnn: cnnOptions.prefault({}),
  seed: seedOption,
  threads: threadsOption,
  ...runOptions,
});

export type SessionFeatureOptions = z.input<typeof featureSchema>;
export type SessionRecommenderOptions = z.input<typeof fitSchema>;
export type FitSettings = z.output<typeof fitSchema>;
