import { z } from "zod";
import { boundsShape, featuresOption, type Model, type ModelOptions } from "./model";
import type { PriceCurve } from "./price-curve";
import { deltaOption, epsilonOption, type Budget } from "./privacy/accounting";
import type { Noise } from "./privacy/noise";
import type { algorithmVersions } from "./provenance";
import { logOption, type DecisionLog } from "./serving/decision";
import type { Lottery } from "./serving/lottery";

/** What a learner wants back with a visit's outcome. */
export type Kept = number | Float64Array;

export interface Arrival {
  /** At her price. All zero for a visit that teaches nothing. */
  features: Float64Array;
  /** The features' sizes over the price range. */
  magnitudes(): Float64Array;
  /** The number of quotes so far. */
  quotes: number;
}

export interface Sale {
  features: Float64Array;
  demand: number;
}

/** The part of a policy that chooses prices and learns. Checks and bookkeeping are done around it. */
export interface Learner {
  /** All that changes, as numbers, plain arrays and objects, and Float64Arrays. */
  state: object;
  /** What is promised to each customer; null if nothing is. */
  readonly budget: Budget | null;
  /** How many visits of one customer may be learned from. */
  readonly visitLimit: number;
  /** Where prices change by epochs: the current one. A customer's coins are then fixed within it. */
  readonly epoch?: number;
  checkContext?(context: unknown): void;
  /** A lottery, or a price already drawn with the coins of `seed`. Must not change the state. */
  offer(curve: PriceCurve, context: unknown, seed: number): Lottery | number;
  /** Takes note of a visit that may be learned from. Returns what `learn` needs, or null. */
  arrive(arrival: Arrival): Kept | null;
  /** Called once for a visit. After a reload, the sale's features may not be those she `arrivedWith`. */
  learn(kept: Kept, sale: Sale, arrivedWith: Float64Array): void;
  /** Brings an earlier state within today's options. Returns whether its prices are no longer allowed. */
  conform?(isNewRange: boolean): boolean;
  estimate(): Float64Array;
  spent(): Budget;
  /** The latest noisy values of each kind, always as many. */
  released?(): number[];
}

export interface Surroundings {
  model: Model;
  noise: Noise;
}

/** A kind of policy: its public name, its options and its learner. */
export interface PolicyKind<Schema extends z.ZodType = z.ZodType, L extends Learner = Learner> {
  name: keyof typeof algorithmVersions;
  schema: Schema;
  create(options: z.output<Schema>, surroundings: Surroundings): L;
}

/** Taken by every policy. */
export interface PolicyOptions<Context> extends ModelOptions<Context> {
  /**
   * A quote with no outcome after this many more quotes is a refusal: 20,000 by default. It also
   * limits how many outcomes may wait for their servers' decisions.
   */
  expiresAfter?: number;
  /** Is given each decision, with what is needed to evaluate another policy on it. */
  log?: DecisionLog<Context, number>;
}

export interface PrivateOptions<Context> extends PolicyOptions<Context>, Budget {
  /** The number of quotes expected. The guarantee holds past it. */
  horizon: number;
  /** Makes the noise repeatable, and so removes the privacy. For simulations only. */
  insecureSeed?: number;
}

export const horizonOption = z.int().min(1).max(1e9);
export const expiryOption = z.int().min(1).max(5e6).default(20_000);
export const modelShape = { ...boundsShape, features: featuresOption };
export const policyShape = { ...modelShape, expiresAfter: expiryOption, log: logOption.optional() };
export const privateShape = {
  ...policyShape,
  horizon: horizonOption,
  epsilon: epsilonOption,
  delta: deltaOption,
  insecureSeed: z.int().optional(),
};

export const NOTHING_SPENT: Budget = { epsilon: 0, delta: 0 };
