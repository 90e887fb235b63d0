import { seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { replicatesOption, runnerOptions, smoothingOption } from "../options";
import type { Policies } from "../policies/schema";

/** Beyond this many, a few hundred trials cannot map the family. */
export const MOST_FREE = 10;

export const INGREDIENTS = ["utility", "match", "price", "commission"] as const;
export type Ingredient = (typeof INGREDIENTS)[number];

/** What a ranking can change. */
export const OUTCOMES = [
  "consumerSurplus",
  "profit",
  "platformRevenue",
  "revenue",
  "quantity",
] as const;
export type Outcome = (typeof OUTCOMES)[number];

export const REPRICINGS = ["constant-cost", "cost-curve"] as const;

const RANGE = "expected a range, such as [0, 1], whose first end is the lower";
const range = z.tuple([z.number(), z.number()], RANGE).refine(([low, high]) => low < high, RANGE);
export type Range = z.output<typeof range>;

const weight = z.union([z.number(), range], { error: `${RANGE}, or one number` });
const share = z.number().min(-1, "expected a fraction, such as -0.05 for a fall of 5%").max(10);

function byName<Key extends string, Value extends z.ZodType>(
  keys: readonly Key[],
  value: Value,
): z.ZodObject<Record<Key, z.ZodOptional<Value>>, z.core.$strict> {
  const shape = Object.fromEntries(keys.map((key) => [key, value.optional()]));
  return z.strictObject(shape as Record<Key, z.ZodOptional<Value>>);
}

/** What is searched, and for what. A file for `twosided design` holds these. */
const problemShape = {
  /**
   * One outcome, or a weight for each of several; "consumerSurplus" by default. Money counts the same
   * whoever gets it, as a share of today's revenue. `quantity` enters as a share of today's quantity.
   */
  maximise: z
    .union([z.enum(OUTCOMES), byName(OUTCOMES, z.number())], {
      error: `expected one of ${OUTCOMES.join(", ")}, or a weight for each of some`,
    })
    .transform((given): Partial<Record<Outcome, number>> =>
      typeof given === "string" ? { [given]: 1 } : given,
    )
    .refine((weights) => Object.values(weights).some(Boolean), "some outcome needs a weight")
    .prefault("consumerSurplus"),
  /**
   * The lowest change that each may have, as a fraction of today's, or of revenue for consumer
   * surplus. `classProfit` binds every class of sellers.
   */
  atLeast: byName([...OUTCOMES, "classProfit"], share).default({}),
  /**
   * The column or formula that gives a product's class, of at most 30. By default the config's cost
   * class, or else one class.
   */
  classes: z.string().max(2000).optional(),
  /**
   * A range to search, or one number, for each part of the built-in score and for its noise. Only
   * their ratio to the noise matters. `utility` holds the product's terms, its own effect, and its
   * price at the mean sensitivity. `match` holds the terms that read the search, and the price shifters.
   * Both need the study's own fit of demand, and leave out hidden fees. `commission` ignores a policy's tax.
   */
  weights: byName([...INGREDIENTS, "noise"], weight).optional(),
  /**
   * A policy in which names from `free` stand for numbers. It combines with `weights` if it has no
   * ranking of its own.
   */
  policy: z.record(z.string(), z.unknown()).optional(),
  /** The range of each name in `policy`. A design may have 10 free numbers in all. */
  free: z
    .record(z.string().regex(/^[A-Za-z]\w*$/, "expected a name of letters and digits"), range)
    .default({}),
  /** Policies to show beside the design. By default, the trained rankers. */
  compare: z.custom<Policies>().optional(),
};

export const problemSchema = z.strictObject(problemShape);

export const designSchema = z.strictObject({
  ...problemShape,
  /** By default the cost curve, unless it is in doubt. */
  pricing: z.enum(REPRICINGS).optional(),
  /**
   * Each round solves up to six more rankers; 8 by default. Before them come 4 for each free number,
   * and 4 more.
   */
  rounds: z.int().min(0).max(50).default(8),
  /**
   * The most markets on which rankers are tried; 12 by default. The others measure the one that is
   * chosen.
   */
  searchMarkets: z.int().min(2).max(10_000).default(12),
  /** By how many standard errors a ranker must clear each constraint where it is tried; 1.5 by default. */
  caution: z.number().min(0).max(10).default(1.5),
  /** As for `evaluate`. */
  smoothing: smoothingOption,
  /** Whether the rows get 90% intervals; "linear" by default. */
  intervals: z.enum(["linear", "none"]).default("linear"),
  /** The replicates behind the intervals; 24 by default. */
  replicates: replicatesOption.optional(),
  /** The seed of the search; 1 by default. */
  seed: seedOption,
  ...runnerOptions,
});

export type DesignOptions = z.input<typeof designSchema>;
export type DesignChoices = z.output<typeof designSchema>;
export type Goal = Pick<DesignChoices, "maximise" | "atLeast" | "caution">;
