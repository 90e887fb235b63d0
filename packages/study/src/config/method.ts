import { idOption } from "@twosided/core-math/internal";
import { z } from "zod";

/** How the steps are estimated. Each key departs from the study's own choice, mostly to follow a paper. */
export const methodSchema = z.strictObject({
  /** Demand is fitted to a sample of at most this many searches; 60,000 by default. */
  demandSearches: z.int().min(100).max(1e6).optional(),
  /** Demand is fitted to the searches with these values of the market column alone. */
  demandMarkets: z.array(idOption).min(1).optional(),
  /**
   * Up to four kinds of visitor, each with its own outside option and search cost. They replace the
   * random search cost, unless `demand.random` is given. By default 1, or 2 for an unknown click rate.
   */
  visitorKinds: z.int().min(1).max(4).optional(),
  /**
   * Whether visitors pay to scroll, in place of a search cost that depends on the slot. It is much
   * slower, and off by default.
   */
  discovery: z.boolean().optional(),
  /**
   * Fits one and two kinds, with and without discovery and all without random coefficients, to two
   * thirds of up to 6,000 searches, and scores them on the rest. It is off by default.
   */
  compareModels: z.boolean().optional(),
  /** Halton draws over the random coefficients, in place of a rule that is chosen from the data. */
  tasteDraws: z.int().min(10).max(20_000).optional(),
  /** The slots at which search cost changes its slope in log slot; 4 and 10 by default. */
  slotKnots: z
    .array(z.number().gt(1))
    .max(50)
    .refine((knots) => knots.every((x, i) => !(x <= knots[i - 1])), "knots must rise")
    .optional(),
  /** Whether the first slot has a term of its own in search cost, as it does by default. */
  firstSlotCost: z.boolean().optional(),
  /**
   * False leaves out the products' own effects, in demand and in today's ranking. Results are then
   * weak, unless price has an instrument.
   */
  productEffects: z.boolean().optional(),
  /**
   * For a log of clicks: true weights down the purchases in default order, in place of conditioning on
   * them.
   */
  purchaseWeights: z.boolean().optional(),
  /**
   * By default "sequential-logit". "ndcg" learns today's ranking by plain LambdaMART, with no linear
   * term but for price.
   */
  rankingObjective: z.enum(["sequential-logit", "ndcg"]).optional(),
  /**
   * Searches in default order that test today's ranking and do not train it. None by default, and at
   * most a fifth.
   */
  rankingTestSearches: z.int().min(1).max(20_000).optional(),
  /** Each new ranker averages `models` models. By default, these are chosen from the data. */
  rankers: z
    .strictObject({
      models: z.int().min(1).max(1000).optional(),
      trees: z.int().min(1).max(3000).optional(),
      learningRate: z.number().gt(0).max(2).optional(),
    })
    .optional(),
  /**
   * By default "2sls". "three-step" regresses cost on fitted values, which shrinks the curvature, so
   * the curve is weak.
   */
  costCurve: z.enum(["2sls", "three-step"]).optional(),
  /** False gives each class its own cost curve, and not one that is shrunk towards the pooled curve. */
  shrinkCurves: z.boolean().optional(),
});
