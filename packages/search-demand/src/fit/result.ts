import type { CoefficientWithStatus } from "@twosided/core-math";
import { provenanceSchema } from "@twosided/core-math/internal";
import { z } from "zod";
import { integrationSchema } from "../likelihood/draws";
import { samplingSchema } from "../likelihood/sample";

/** JSON has no NaN, and writes null in its place. */
const numberOrNaN = z.union([z.number(), z.nan(), z.null().transform(() => NaN)]);

const coefficientSchema = z.object({
  term: z.string(),
  estimate: z.number(),
  /** NaN unless the status is `estimated`. */
  stdError: numberOrNaN,
  status: z.enum(["estimated", "fixed", "boundary", "unidentified"]),
}) satisfies z.ZodType<CoefficientWithStatus>;

/** What every fitted model saves. */
export const estimatesShape = {
  coefficients: z.array(coefficientSchema),
  covariance: z.array(z.array(numberOrNaN)),
  logLikelihood: numberOrNaN,
  converged: z.boolean(),
  provenance: provenanceSchema,
};

/** What a draw of the product effects needs. All are in the units of the model's own effects. */
export const effectErrorsSchema = z.object({
  /** Three numbers for each product: the variances of its effects given the coefficients, around their covariance. */
  posterior: z.array(z.number()),
  /** By effect and coefficient: how far the effect moves for one standard error of the coefficient. Empty without errors. */
  slopes: z.array(z.number()),
  /** Errors in the coefficients of fixed features, which the effects undo. The slopes' standard errors leave them out. */
  shifts: z.array(z.object({ coefficients: z.array(z.number()), effects: z.array(z.number()) })),
});

export type EffectErrors = z.output<typeof effectErrorsSchema>;

const productsSchema = z.object({
  count: z.number(),
  /** How many free parameters the shrunk effects are worth. */
  effectiveCount: z.number(),
  /** The standard deviations of the effects around their prior mean, in utility. */
  seenSpread: z.number(),
  revealedSpread: z.number(),
  /** As the option `productVariances` takes them: that of the effect that is seen is over λ². */
  variances: z.object({ seen: z.number(), revealed: z.number() }),
  /** The fit maximises the log-likelihood less this. */
  penalty: z.number(),
  /** The share of the variance of price that lies within products. */
  priceWithinShare: z.number(),
  priceIdentifiedBy: z.enum(["changes within products", "instruments", "nothing"]),
});

const firstStageSchema = z.object({
  /** For all instruments together, clustered by product or by price. */
  fStatistic: z.number(),
  isWeak: z.boolean(),
  /** Which of the instruments' variation is used. */
  variation: z.enum(["within products", "all"]),
  /** The slope of price in each instrument. */
  coefficients: z.array(z.object({ term: z.string(), estimate: z.number(), stdError: z.number() })),
});

export const diagnosticsSchema = z.object({
  searches: z.number(),
  /** Searches left out for being out of range. */
  setAside: z.number(),
  /** What the likelihood was conditioned on. Under "booking-weights" that is "clicks". */
  sampling: samplingSchema,
  /** Whether the log leaves λ, and so the scale of every coefficient, barely identified. */
  ridge: z.boolean(),
  /** The share of all searches with a click, as a log of clicks implies it; NaN for a complete log. */
  impliedClickRate: numberOrNaN,
  /**
   * How the standard errors were found: "hessian", "outer-product", "sandwich", "clustered",
   * "clustered by product", "bootstrap" or "none".
   */
  standardErrors: z.string(),
  /** The optimiser's steps, summed over all stages and starts, without a bootstrap's. It can exceed `maxIterations`. */
  iterations: z.number(),
  /** The log-likelihood that each start reached, from the best down. */
  starts: z.array(z.number()),
  /** The rule over random coefficients, and its number of points. */
  integration: integrationSchema,
  draws: z.number(),
  products: productsSchema.optional(),
  firstStage: firstStageSchema.optional(),
  /** Sentences on what to know before using the estimates, such as a failure to converge. Empty if there is nothing. */
  warnings: z.array(z.string()),
});

export type Diagnostics = z.output<typeof diagnosticsSchema>;
