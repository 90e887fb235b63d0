import {
  gaussianEpsilon,
  gaussianSigma,
  privatePricing,
  type PricingPolicy,
} from "@twosided/contextual-pricing-dp";
import { Random } from "@twosided/core-math";
import { HOTELS, type Market, type Profile } from "./market";

export const DELTA = 1e-6;
/** Stands for no privacy: the same learner, with noise too small to matter. */
const UNLIMITED_EPSILON = 1e6;

/**
 * The highest markup that a seller considers. Until she learns, she charges 37% of it: in one case
 * a little under the equilibrium's mean markup, and in the other over twice that.
 */
export const MARKUP_LIMITS = { low: 120, high: 300 };
export type Opening = keyof typeof MARKUP_LIMITS;
export const OPENINGS = Object.keys(MARKUP_LIMITS) as Opening[];

export interface Pricing {
  /** Null for no privacy. */
  epsilon: number | null;
  opening: Opening;
}

/** Each seller learns a logit in her own markup. Markup times demand is proportional to her profit. */
export function openSellers(
  market: Market,
  { epsilon, opening }: Pricing,
  horizon: number,
): PricingPolicy<Profile>[] {
  const limit = MARKUP_LIMITS[opening];
  const random = Random.fromSeed(market.seed, "sellers");
  return market.hotels.map(() =>
    privatePricing({
      features: ({ business, family }, markup) => [
        1,
        business,
        family,
        markup / 100,
        (business * markup) / 100,
      ],
      dimension: 5,
      featureBound: [
        [1, 1],
        [0, 1],
        [0, 1],
        [0, limit / 100],
        [0, limit / 100],
      ],
      parameterBound: 6,
      priceRange: [0, limit],
      horizon,
      epsilon: epsilon ?? UNLIMITED_EPSILON,
      delta: DELTA,
      insecureSeed: random.integer(2 ** 32),
    }),
  );
}

/**
 * Every seller learns from every visit, so all their prices together tell more than one seller's.
 * HOTELS Gaussian mechanisms with noise σ compose to one with noise σ / √HOTELS.
 * Symbols: docs/notation.md#private-and-fair-pricing.
 */
export function epsilonOfAllSellers(epsilon: number): number {
  const sigma = gaussianSigma({ epsilon, delta: DELTA });
  return gaussianEpsilon({ sigma, delta: DELTA, count: HOTELS });
}
