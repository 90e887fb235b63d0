import type { Random } from "@twosided/core-math";
import { z } from "zod";
import { boundsShape, featuresOption, type Model, type ModelOptions } from "./model";
import type { PriceCurve } from "./price-curve";
import { deltaOption, epsilonOption, type Budget } from "./privacy/accounting";
import type { SecretStreams } from "./privacy/secret-stream";
import type { algorithmVersions } from "./provenance";

/** The part of a policy that chooses prices and learns. Checks and bookkeeping are done around it. */
export interface Learner {
  /** All that changes, as numbers, plain arrays and objects, and Float64Arrays. */
  state: object;
  /** What is promised to each customer; null if nothing is. */
  readonly budget: Budget | null;
  /** How many visits of one customer may be learned from. */
  readonly visitLimit: number;
  checkContext?(context: unknown): void;
  /** Must not change the state. */
  price(curve: PriceCurve, random: Random, context: unknown): number;
  /** Takes note of a visit that may be learned from. Returns what `learn` needs, or null. */
  arrive(features: Float64Array, curve: PriceCurve, quotes: number): Float64Array | null;
  learn(kept: Float64Array, demand: number): void;
  estimate(): Float64Array;
  spent(): Budget;
}

export interface Surroundings {
  model: Model;
  streams: SecretStreams;
}

/** A kind of policy: its public name, its options and its learner. */
export interface PolicyKind<Schema extends z.ZodType = z.ZodType, L extends Learner = Learner> {
  name: keyof typeof algorithmVersions;
  schema: Schema;
  create(options: z.output<Schema>, surroundings: Surroundings): L;
}

export interface PrivateOptions<Context> extends ModelOptions<Context>, Budget {
  /** The number of quotes expected. The guarantee holds past it. */
  horizon: number;
  /** Makes the noise repeatable, and so removes the privacy. For simulations only. */
  insecureSeed?: number;
}

export const horizonOption = z.int().min(1).max(1e9);
export const modelShape = { ...boundsShape, features: featuresOption };
export const privateShape = {
  ...modelShape,
  horizon: horizonOption,
  epsilon: epsilonOption,
  delta: deltaOption,
  insecureSeed: z.int().optional(),
};

export const NOTHING_SPENT: Budget = { epsilon: 0, delta: 0 };
