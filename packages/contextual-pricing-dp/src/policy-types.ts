import type { Provenance } from "@twosided/core-math";
import type { SavedFormat } from "@twosided/core-math/internal";
import type { PublicBounds, Range } from "./model";
import type { Budget } from "./privacy/accounting";
import type { SealedState } from "./sealed-state";
import type { CustomerId } from "./serving/visits";

export interface Quote {
  /** For `observe`. Ids are not consecutive. */
  id: number;
  price: number;
}

export interface Outcome {
  /** The quote's id: a number from a policy, or text from a `pricingServer`. */
  id: number | string;
  demand: number;
}

/** The guarantee to each customer, and how much of it the releases so far have used. */
export interface PrivacyReport extends Budget {
  spent: Budget;
  /** False when `insecureSeed` was given: then there is no guarantee. */
  secure: boolean;
}

/** What a policy may publish. For a private policy, all of it is covered by the guarantee. */
export interface PublishedPolicy extends SavedFormat {
  estimate: number[];
  privacy: PrivacyReport | null;
  provenance: Provenance;
}

/** The interface of every pricing policy. */
export interface PricingPolicy<Context> {
  /**
   * Prices one visit. `customer` is her id, or null for one who never returns. Until her visit has
   * an outcome, asking again with the same context gives the same price under a new id; her
   * purchase counts once, whichever id it names. Features that are out of bounds, NaN or of the
   * wrong length throw. A private policy still counts that as her visit.
   */
  quote(context: Context, visit: { customer: CustomerId | null }): Quote;
  /**
   * Reports what was bought, in any order. Returns whether it counts: false for a repeated report,
   * for an expired quote, and for a visit that the budget does not cover. A visit with reloads is a
   * refusal only when all its quotes are refused, or the first expires. An outcome that comes
   * before its server's decision waits for it; if `expiresAfter` already wait, this throws.
   */
  observe(outcome: Outcome): boolean;
  /**
   * Keeps what was learned, and applies from the next quote and snapshot. Give `featureBound` too
   * if the new prices take features past the old one. Choose both without looking at private data.
   * Open quotes still count, and a reload keeps its price if the new range allows it.
   */
  setPriceRange(priceRange: Range, bounds?: Pick<PublicBounds, "featureBound">): void;
  /** The current estimate of θ, in the units of the features. */
  readonly estimate: number[];
  /** Null for a policy that is not private. */
  readonly privacy: PrivacyReport | null;
  /** The latest noisy values that a private policy has learned from. The guarantee covers them, and the audit reads them. */
  readonly released: number[];
  readonly provenance: Provenance;
  /** The estimate, the budget and the provenance. It cannot resume the policy: see `secretState`. */
  toJSON(): PublishedPolicy;
  /** For `loadPricing`. Store it as you would the customers' data. */
  secretState(): SealedState;
}

/** A policy that is not private need not know who the customer is. */
export interface NonPrivatePolicy<Context> extends PricingPolicy<Context> {
  quote(context: Context, visit?: { customer: CustomerId | null }): Quote;
}
