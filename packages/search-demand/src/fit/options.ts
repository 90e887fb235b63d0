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
  /** By default `complete` if any search has no click; see {@link Sampling}. */
  sampling: z.union([z.enum(["auto", "booking-weights"]), samplingSchema]).default("auto"),
  /** `randomOrder` fits only those searches. Slots, beliefs, products and the first stage still come from the whole log. */
  subset: z.enum(["all", "randomOrder"]).default("all"),
  /** The share of all searches that have a click, for a log that holds only those. */
  clickRate: z.number().gt(0).lt(1).optional(),
  fixed: byTerm.default({}),
  bounds: z.record(z.string(), z.tuple([limit, limit])).default({}),
  /** Values by term, or an earlier fit, whose terms are used where they match. */
  start: z.union([earlierFit, byTerm]).default({}),
  /** Chosen from the data by default: Gauss–Hermite nodes up to three random terms, then Halton draws. */
  integration: z
    .union([z.strictObject({ nodes: nodesOption }), z.strictObject({ draws: drawsOption.min(10) })])
    .optional(),
  /** Simulated likelihoods are for replication: they are slower, and biased. */
  estimator: z.enum(["exact", "smoothed", "ghk"]).default("exact"),
  simulator: simulatorSchema,
  /** Searches with a value outside these limits, by column, are set aside and counted. */
  range: z.record(z.string(), z.tuple([limit, limit])).default({}),
  /** What to do if a few extreme values would decide a coefficient. */
  extremeValues: z.enum(["error", "accept"]).default("error"),
  standardErrors: z
    .enum(["auto", "hessian", "outer-product", "sandwich", "bootstrap", "none"])
    .default("auto"),
  /** For the bootstrap. */
  replicates: z.int().min(10).max(10_000).default(200),
  /** The best of so many starts is kept. All but the first are random. */
  starts: z.int().min(1).max(1000).default(1),
  /** A column whose searches' errors may be correlated; or the `product` column. */
  cluster: z.string().optional(),
  maxIterations: z.int().min(0).max(100_000).default(200),
  seed: seedOption,
  threads: threadsOption,
  /** Runs the bootstrap's replicates. Its worker module lists `searchDemandTasks`. */
  executor: executorOption.unwrap().optional(),
  ...runOptions,
});

export type FitOptions = z.input<typeof fitSchema>;
export type FitSettings = z.output<typeof fitSchema>;
