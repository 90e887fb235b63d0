import type { Tallies } from "../change/tallies";
import type { Visit } from "../feedback";
import type { Posterior } from "./posterior";

/** Arrays by product. */
export interface Appraisals {
  means: Float64Array;
  strengths: Float64Array;
  credits: Float64Array;
}

/** The credit of the posterior at hand, for a product with this revenue. */
export type Valuation = (revenue: number) => number;

/** How the default learner pools evidence across products. Between fits, what is pooled stays fixed. */
export interface Beliefs {
  readonly memory: Record<string, Float64Array>;
  /** The share by which the visits grow from one fit to the next. */
  readonly growthBetweenFits: number;
  /** Fits are also a visit apart for each this many products, which bounds their cost a round. */
  readonly productsPerWait: number;
  learn(visit: Visit): void;
  revise(product: number): void;
  /** @param visits how many visits the shop's counts are worth */
  fit(viewed: Int32Array, visits: number): void;
  /** Called after a change of demand, just before the shop's counts are replaced by these. */
  relearn(all: Tallies): void;
  /** Sets `posterior` to that of a product, for the average consumer. */
  update(posterior: Posterior, product: number): void;
  /** Writes the means of products without views and, given a valuation, their other appraisals. */
  appraiseUnviewed(
    products: Int32Array,
    posterior: Posterior,
    appraisals: Appraisals,
    valueOf?: Valuation,
  ): void;
  /** q and w, for the average consumer if no context is given. */
  continuation(context?: ArrayLike<number>): [number, number];
  /** How much likelier than the average consumer this one is to buy. */
  purchaseShift(context: ArrayLike<number>): number;
}
