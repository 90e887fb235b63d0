import { idOption } from "@twosided/core-math/internal";
import { z } from "zod";

/** How the steps are estimated. Each key departs from the study's own choice, mostly to follow a paper. */
export const methodSchema = z.strictObject({
  /** Demand is fitted to a sample of at most this many searches. */
  demandSearches: z.int().min(100).max(1e6).optional(),
  /** Demand is fitted to the searches with these values of the market column alone. */
  demandMarkets: z.array(idOption).min(1).optional(),
  /** Kinds of visitor, each with its own outside option and search cost. */
  visitorKinds: z.int().min(1).max(4).optional(),
  /** Whether visitors pay to scroll, in place of a search cost that depends on the slot. */
  discovery: z.boolean().optional(),
  /** Compares models with and without those two, on held-out searches. */
  compareModels: z.boolean().optional(),
  /** Halton draws over the random coefficients, in place of a rule that is chosen from the data. */
  tasteDraws: z.int().min(10).max(20_000).optional(),
  /** The slots at which search cost changes its slope in log slot. */
  slotKnots: z
    .array(z.number().gt(1))
    .max(50)
    .refine((knots) => knots.every((x, i) => !(x <= knots[i - 1])), "knots must rise")
    .optional(),
  /** Whether the first slot has a term of its own in search cost. */
  firstSlotCost: z.boolean().optional(),
  /** False leaves out the products' own effects, in demand and in today's ranking. */
  productEffects: z.boolean().optional(),
  /** For a log of clicks: weights down the purchases in default order, in place of conditioning on them. */
  purchaseWeights: z.boolean().optional(),
  /** "ndcg" learns today's ranking by plain LambdaMART, with no linear term but for price. */
  rankingObjective: z.enum(["sequential-logit", "ndcg"]).optional(),
  /** Searches in default order that test today's ranking and do not train it. At most a fifth are taken. */
  rankingTestSearches: z.int().min(1).max(20_000).optional(),
  /** Each new ranker averages `models` models. */
  rankers: z
    .strictObject({
      models: z.int().min(1).max(1000).optional(),
      trees: z.int().min(1).max(3000).optional(),
      learningRate: z.number().gt(0).max(2).optional(),
    })
    .optional(),
  costCurve: z.enum(["2sls", "three-step"]).optional(),
  /** False gives each class its own cost curve, and not one that is shrunk towards the pooled curve. */
  shrinkCurves: z.boolean().optional(),
});
