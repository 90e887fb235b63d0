import type { Estimate, EstimateStatus, Id, CoefficientWithStatus } from "@twosided/core-math";

/**
 * A `boundary` estimate is 0 or 1, has no standard error, and may be far from the truth. An
 * `unidentified` one is null, as no one is known to have viewed the product.
 */
export interface ProductEstimate extends Estimate<null> {
  product: Id;
  status: EstimateStatus;
}

/** What the optimiser moves: q, s, and then the terms of λ that all products share. */
export interface SharedFit {
  point: Float64Array;
  /** Flat, with zeros for the terms that were held. */
  covariance: Float64Array;
  /** For each term, two points on either side of the estimate; null if it was held. */
  probes: ([Float64Array, Float64Array] | null)[];
}

/** A way of giving each row its λ. */
export interface PurchaseTerms {
  readonly names: string[];
  readonly start: number[];
  /** Whether the last evaluation solved for all that it had to. */
  readonly isSolved: boolean;
  /** The log-likelihood at a point, and its slopes. */
  evaluate(point: Float64Array): { logLikelihood: number; slopes: number[] };
  describe(fit: SharedFit): {
    coefficients: CoefficientWithStatus<null>[];
    products: ProductEstimate[];
    hasExactErrors: boolean;
  };
}
