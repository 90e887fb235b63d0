import { TwosidedError } from "@twosided/core-math";
import { functionOption } from "@twosided/core-math/internal";
import { z } from "zod";
import type { Range } from "../model";
import { groupFairPrices, type FairProblem, type FairSolution } from "./group-fair";
import { individuallyFairPrices, similarPairs, type PriceGapLimit } from "./individually-fair";

/** Give one of the two. */
export interface FairnessLimit {
  /**
   * Group fairness: the most that two groups' mean demands may differ, for up to 20 groups and
   * 100,000 profiles.
   */
  maxDemandGap?: number;
  /**
   * Individual fairness: the most that the prices of profiles a < b may differ, or `Infinity` if
   * they are not alike. It takes up to 5,000 profiles and 100,000 limited pairs.
   */
  maxPriceGap?: PriceGapLimit;
}

export const limitShape = {
  maxDemandGap: z.number().min(0).optional(),
  maxPriceGap: functionOption<PriceGapLimit>().optional(),
};

export type FairSolver = (problem: FairProblem, tolerance: number) => FairSolution;

export function solverFor(
  { maxDemandGap, maxPriceGap }: FairnessLimit,
  profiles: number,
  priceRange: Range,
): FairSolver {
  if (maxDemandGap !== undefined && !maxPriceGap)
    return (problem, tolerance) => groupFairPrices(problem, maxDemandGap, tolerance);
  if (maxDemandGap === undefined && maxPriceGap) {
    const pairs = similarPairs(profiles, maxPriceGap, priceRange);
    return (problem, tolerance) => individuallyFairPrices(problem, pairs, 10 * tolerance);
  }
  throw new TwosidedError(
    "invalid-option",
    `Give exactly one of the options "maxDemandGap" and "maxPriceGap".`,
  );
}
