import { placementOptions } from "@twosided/cluster";
import type { Executor } from "@twosided/core-math";
import { functionOption, idOption, runOptions, seedOption } from "@twosided/core-math/internal";
import type { StepFormat } from "@twosided/core-math/node";
import { z } from "zod";
import type { Config, StudyConfig } from "./config/schema";
import type { StudyResults } from "./results";

export const simulationSchema = z.strictObject({
  searches: z.int().min(200).max(1e6).default(45_000),
  destinations: z.int().min(1).max(2000).default(40),
  /** Hotels in each destination. */
  hotels: z.int().min(8).max(40).default(15),
  /** Multiplies the default ranking's weight on price. */
  priceWeight: z.number().min(0).default(1),
  /** Multiplies the spread of consumers' tastes, seen and unseen. */
  heterogeneity: z.number().min(0).default(1),
});

export const STUDIES = ["price-tuning", "transparency", "co-ranking", "paradox-map"] as const;

export const studySchema = z
  .strictObject({
    /** Describes the log: a YAML or JSON file, or its contents. By default, Expedia's format. */
    config: z.custom<string | StudyConfig>().optional(),
    /** Where costs and counterfactuals are computed. By default, the largest destinations. */
    destinations: z.array(idOption).min(1).optional(),
    /** A search that shows a price outside this range is set aside. By default, the config's. */
    minPrice: z.number().positive().optional(),
    maxPrice: z.number().positive().optional(),
    commission: z.number().min(0).lt(1).default(0.1),
    /** The share of all searches that have a click, for a log that keeps only those. */
    clickRate: z.number().gt(0).lt(1).optional(),
    /** Holds the visible share of match quality at this value. */
    lambda: z.number().gt(0).lt(1).optional(),
    /** The width, in log price, over which a tree ranker's steps are smoothed. */
    smoothing: z.number().positive().default(0.4),
    /** Simulated consumers, over all the markets that are repriced. */
    draws: z.int().min(100).default(3200),
    /** Adds 90% intervals to the welfare table. */
    intervals: z.enum(["bootstrap", "covariance"]).optional(),
    replicates: z.int().min(19).max(10_000).default(39),
    /** Further studies to run. */
    studies: z.array(z.enum(STUDIES)).default([]),
    /** For a file whose dates could be read either way. */
    dateOrder: z.enum(["day-first", "month-first"]).optional(),
    decimal: z.enum([".", ","]).optional(),
    /** Shapes the market that is simulated when there is no log. */
    simulation: simulationSchema.optional(),
    seed: seedOption,
    ...placementOptions,
    /** Is given the results before the checkpoints are removed, so that it can write them safely. */
    onResults: functionOption<(results: StudyResults) => unknown>().optional(),
    ...runOptions,
  })
  .refine(
    ({ minPrice = 0, maxPrice = Infinity }) => minPrice < maxPrice,
    "minPrice must be below maxPrice",
  );

export type StudyOptions = z.input<typeof studySchema>;
export type SimulationSettings = z.output<typeof simulationSchema>;

/** What every step is given. */
export interface Settings extends z.output<typeof studySchema> {
  config?: Config;
  executor: Executor;
  /** The same workers, with each finished job kept in a checkpoint. */
  keepingExecutor: Executor;
  /** Runs a step, or takes its result from a checkpoint. The name must be the run's only one. */
  keep<Value, Saved = Value>(
    name: string,
    compute: () => Value | Promise<Value>,
    format?: StepFormat<Value, Saved>,
  ): Promise<Value>;
}

/** The options with which to run a package's fit as part of the study. */
export function fitOptions({ threads, signal }: Settings): Pick<Settings, "threads" | "signal"> {
  return { threads, signal };
}

/** The options with which to solve markets as part of the study. */
export function solveOptions({
  seed,
  executor,
  signal,
}: Settings): Pick<Settings, "seed" | "executor" | "signal"> {
  return { seed, executor, signal };
}
