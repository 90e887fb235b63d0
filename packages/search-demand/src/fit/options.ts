import {
  executorOption,
  runOptions,
  seedOption,
  threadsOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { outcomeShape, qualityShape, specificationShape } from "../design/options";
import { drawsOption, nodesOption } from "../likelihood/draws";
import { samplingSchema } from "../likelihood/sample";
import { simulatorSchema } from "../simulators/options";

const byTerm = z.record(z.string(), z.number());
const variance = z.number().min(0).max(1e4);
const limit = z.union([z.number(), z.literal(Infinity), z.literal(-Infinity), z.null()]);

const earlierFit = z
  .custom<{ coefficients: readonly { term: string; estimate: number }[] }>((value) =>
    Array.isArray((value as { coefficients?: unknown })?.coefficients),
  )
  .transform(({ coefficients }) => coefficients.map(({ term, estimate }) => ({ term, estimate })));

export const fitSchema = z.strictObject({
  ...specificationShape,
  ...outcomeShape,
  ...qualityShape,
  /** Holds the variances of the product effects, as in `diagnostics.products.variances`. By default they are estimated. */
  productVariances: z.strictObject({ seen: variance, revealed: variance }).optional(),
  /**
   * How searches came to be in the log: see {@link Sampling}. The default, "auto", takes "complete"
   * if some search has no click or the model forces one. Otherwise it takes "clicks-and-bookings" if
   * `randomOrder` has both values and weights do not vary, or else "clicks". It refuses a log in
   * which under 2% of searches are clickless if the fitted model expects far more.
   *
   * "booking-weights" is Kaye's: it conditions on a click, and weights bookings in default order down
   * to their odds in random order. The model's `likelihood`, tests and checks of fit then read a log as
   * "clicks-and-bookings", which needs no weights.
   */
  sampling: z.union([z.enum(["auto", "booking-weights"]), samplingSchema]).default("auto"),
  /**
   * "all" by default. "randomOrder" fits only those searches. Slots, beliefs, products and the first
   * stage still come from the whole log.
   */
  subset: z.enum(["all", "randomOrder"]).default("all"),
  /**
   * The share of all searches that have a click, for a log that holds only those. The fit meets it to
   * 0.2%.
   */
  clickRate: z.number().gt(0).lt(1).optional(),
  /** Coefficients to hold, by term, as in `{ lambda: 0.28 }`. */
  fixed: byTerm.default({}),
  /** Limits by term, as in `{ stars: [0, null] }`. */
  bounds: z.record(z.string(), z.tuple([limit, limit])).default({}),
  /** Values by term, or an earlier fit, whose terms are used where they match. */
  start: z.union([earlierFit, byTerm]).default({}),
  /**
   * The rule over random coefficients, as in `{ nodes: [21, 5] }` or `{ draws: 500 }`. By default
   * four or more take 200 Halton draws. Fewer take Gauss–Hermite nodes, which are added until more
   * would move a search's log-likelihood by under 0.0025 to 0.013 (root mean square; less for larger
   * logs).
   */
  integration: z
    .union([z.strictObject({ nodes: nodesOption }), z.strictObject({ draws: drawsOption.min(10) })])
    .optional(),
  /**
   * "exact" by default. Simulated likelihoods are for replication, and are biased. They start from
   * the exact estimates where those exist, and conditioning on a click or a booking stays exact.
   */
  estimator: z.enum(["exact", "smoothed", "ghk"]).default("exact"),
  /** The settings of a simulated likelihood. */
  simulator: simulatorSchema,
  /** Searches with a value outside these limits, by column, are set aside and counted. */
  range: z.record(z.string(), z.tuple([limit, limit])).default({}),
  /**
   * "error", the default, refuses a term if most of its sum of squares comes from values that lie
   * more than six widths of its middle 95% beyond that middle.
   */
  extremeValues: z.enum(["error", "accept"]).default("error"),
  /**
   * The default, "auto", takes the Hessian where that is quick, and otherwise the outer product of
   * scores. It wraps either in a sandwich if there are weights or a `cluster`. With `product`,
   * "hessian" and "bootstrap" are refused. Every method takes beliefs and fee rates as known.
   */
  standardErrors: z
    .enum(["auto", "hessian", "outer-product", "sandwich", "bootstrap", "none"])
    .default("auto"),
  /** For the bootstrap; 200 by default. */
  replicates: z.int().min(10).max(10_000).default(200),
  /** The best of so many starts is kept; 1 by default. All but the first are random. */
  starts: z.int().min(1).max(1000).default(1),
  /**
   * A column whose searches' errors may be correlated; or the `product` column, to cluster by product
   * as well as by search. That is the default with `instruments` and at least 20 products.
   */
  cluster: z.string().optional(),
  /** For each stage of the fit; 200 by default. */
  maxIterations: z.int().min(0).max(100_000).default(200),
  /** For random starts, simulators and the bootstrap; 1 by default. */
  seed: seedOption,
  /** All cores by default, or one for a small log. Results do not depend on it. */
  threads: threadsOption,
  /** Runs the bootstrap's replicates. Its worker module lists `searchDemandTasks`. */
  executor: executorOption.unwrap().optional(),
  ...runOptions,
});

/** The options of `fitSearchDemand`: the log's columns, the model, and how it is estimated. */
export type FitOptions = z.input<typeof fitSchema>;
export type FitSettings = z.output<typeof fitSchema>;
