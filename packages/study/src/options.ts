import { placementOptions, type Run } from "@twosided/cluster";
import { idOption, runOptions, seedOption } from "@twosided/core-math/internal";
import { PRICINGS } from "@twosided/welfare";
import { z } from "zod";
import { LEVELS, type Config, type MarketplaceConfig } from "./config/schema";
import type { DemandModel } from "./markets/build";
import type { RankingRule } from "./policies/schema";
import type { Runner } from "./run";

/** Where and how a call runs. None of these changes a result. */
export const runnerOptions = {
  ...placementOptions,
  /** Workers and checkpoints that several calls share, from `withStudyRun`. */
  run: z.custom<Run>((value) => typeof (value as Run)?.step === "function").optional(),
  ...runOptions,
};

/** What every call that reads a log takes. */
export const logOptions = {
  /** A search that shows a lower price is set aside. By default, the config's. */
  minPrice: z.number().positive().optional(),
  /** A search that shows a higher price is set aside. By default, the config's. */
  maxPrice: z.number().positive().optional(),
  /** For a file whose dates could be read two ways. */
  dateOrder: z.enum(["day-first", "month-first", "year-first"]).optional(),
  /** The decimal mark, for a file whose numbers could be read two ways. */
  decimal: z.enum([".", ","]).optional(),
  /** The platform's share of revenue today. By default the config's, or 0.1. */
  commission: z.number().min(0).lt(1).optional(),
  /** The share of all searches that have a click, for a log that keeps only those. */
  clickRate: z.number().gt(0).lt(1).optional(),
  /** Holds the visible share of match quality at this value. */
  lambda: z.number().gt(0).lt(1).optional(),
  /**
   * Simulated consumers, over all the markets that are solved; 3,200 by default. Each market gets at
   * least 200, and its average product 150. Totals use 8 times as many.
   */
  draws: z.int().min(100).max(1e6).default(3200),
  /** The seed of every random draw; 1 by default. */
  seed: seedOption,
};

export const marketsOption = z.union([z.literal("all"), z.array(idOption).min(1)], {
  error: 'expected "all", or a list of ids',
});
export const replicatesOption = z.int().min(19).max(10_000);

const curveTerms = z.strictObject({ linear: z.number(), quadratic: z.number().default(0) });

/** Each takes the place of a step's estimate. */
const ownModels = {
  /**
   * A search model, fitted or stated, or anything else with its method `marketDemand`. It reads the
   * log's columns by their own names.
   */
  demand: z
    .custom<DemandModel>(
      (value) => typeof (value as DemandModel)?.marketDemand === "function",
      "expected a model with the method marketDemand",
    )
    .optional(),
  /** Today's ranking, written as a policy's is: a `score` or a `model`, and its `noise`. */
  ranking: z.custom<RankingRule>().optional(),
  /** The column, or the formula, that gives each product's marginal cost. With `costCurve`, that of its first unit. */
  costs: z.string().optional(),
  /**
   * By cost class, or under "all": marginal cost rises by linear·q + quadratic·q², for q units in a
   * market.
   */
  costCurve: z.record(z.string(), curveTerms).optional(),
};

export const fitSchema = z
  .strictObject({
    /** Describes the log: a YAML or JSON file, or its contents. */
    config: z.custom<string | MarketplaceConfig>(
      (value) => value !== undefined,
      "it must be given. `twosided init LOG` drafts one",
    ),
    /** The values of the market column to solve, or "all". By default all of them, or a sample that stands for all. */
    markets: marketsOption.optional(),
    /**
     * The most markets that are solved, where `markets` is not given; 64 by default. A log with more
     * is sampled, with chances in proportion to searches. The time of `evaluate` grows with it.
     */
    marketLimit: z.int().min(1).max(100_000).default(64),
    /** The levels at which new rankers are trained; all four by default. An empty list saves that time. */
    levels: z.array(z.enum(LEVELS)).default([...LEVELS]),
    /**
     * The columns that later policies may use, beyond the config's. By default, all. Fewer are faster
     * to read.
     */
    keep: z.array(z.string()).optional(),
    /**
     * Estimates everything again this many times, for `evaluate`'s bootstrap intervals. Each uses a
     * random half of the data. That varies as a resample does, but never holds two copies of a search,
     * which would leak between a ranker's folds.
     */
    bootstrap: replicatesOption.optional(),
    ...logOptions,
    ...ownModels,
    ...runnerOptions,
  })
  .refine(
    ({ minPrice = 0, maxPrice = Infinity }) => minPrice < maxPrice,
    "minPrice must be below maxPrice",
  )
  .refine(
    ({ demand, lambda, clickRate }) => !demand || (lambda ?? clickRate) === undefined,
    "lambda and clickRate have no effect on a demand model of your own",
  );

/** The width, in log price, over which the steps of a policy's score are smoothed. */
export const smoothingOption = z.number().min(0.05).max(10).optional();

/** How the 90% intervals are made. "bootstrap" needs a marketplace that was fitted with that option. */
export const intervalsOption = z
  .enum(["linear", "covariance", "bootstrap", "none"])
  .default("linear");

export const evaluateSchema = z.strictObject({
  /** By default, all three. */
  pricing: z
    .array(z.enum(PRICINGS))
    .min(1)
    .default([...PRICINGS]),
  /** The policy that the report follows in detail. By default, the first. */
  headline: z.string().optional(),
  /** Whether to solve the headline's ranking again at half and at twice its noise, as is the default. */
  sensitivity: z.boolean().default(true),
  /**
   * The width, in log price, over which a score's steps are smoothed. By default, the spread of a
   * product's log price in the log.
   */
  smoothing: smoothingOption,
  /**
   * How the 90% intervals are made; "linear" by default. "covariance" and "bootstrap" solve the whole
   * table for each replicate, and "bootstrap" needs a fit with that option. Trained rankers are the
   * policies under study, so no method varies them.
   */
  intervals: intervalsOption,
  /** By default 24 for "linear", and 39 for "covariance". Those of "bootstrap" were settled by the fit. */
  replicates: replicatesOption.optional(),
  ...runnerOptions,
});

/** The options of {@link fitMarketplace}. No result depends on `threads`. */
export type MarketplaceOptions = z.input<typeof fitSchema>;
export type EvaluateOptions = z.input<typeof evaluateSchema>;
export type RunnerOptions = z.output<z.ZodObject<typeof runnerOptions>>;
export type OwnModels = z.output<z.ZodObject<typeof ownModels>>;

/** The options of a fit, with the config read and the commission settled. */
export type FitChoices = z.output<typeof fitSchema> & { config: Config; commission: number };
export type EvaluateChoices = z.output<typeof evaluateSchema>;

export type Reading = Pick<
  FitChoices,
  "config" | "keep" | "minPrice" | "maxPrice" | "dateOrder" | "decimal" | "threads" | "signal"
>;

/** What every step of a fit is given. */
export type Settings = FitChoices & Runner;
