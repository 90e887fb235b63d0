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

export const diagnosticsSchema = z.object({
  searches: z.number(),
  /** Searches left out for being out of range. */
  setAside: z.number(),
  /** What the likelihood was conditioned on. */
  sampling: samplingSchema,
  /** Whether the log leaves λ, and so the scale of every coefficient, barely identified. */
  ridge: z.boolean(),
  /** The share of all searches with a click, as a log of clicks implies it; NaN for a complete log. */
  impliedClickRate: numberOrNaN,
  standardErrors: z.string(),
  iterations: z.number(),
  /** The log-likelihood that each start reached, from the best down. */
  starts: z.array(z.number()),
  /** The rule over random coefficients, and its number of points. */
  integration: integrationSchema,
  draws: z.number(),
  warnings: z.array(z.string()),
});

export type Diagnostics = z.output<typeof diagnosticsSchema>;
