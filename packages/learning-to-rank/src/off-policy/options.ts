import { levelOption, listOption, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { foldsOption } from "../data/folds";

export const ESTIMATORS = ["inverse-propensity", "self-normalised", "doubly-robust"] as const;
export type Estimator = (typeof ESTIMATORS)[number];

/** A column's name, or a number for each row of the log. */
const byRow = z.union([z.string(), listOption()], { error: "expected a column or an array" });
export type ByRow = z.output<typeof byRow>;

export const scoredSchema = z.strictObject({
  /** The highest comes first. Ties are broken at random. */
  scores: byRow,
  /**
   * The scale of the Gumbel noise on the scores: 0 by default. A list gives it from the top slot
   * down, and its last serves the rest. A logging policy may have a list only in a cascade.
   */
  noise: z.union([z.number().min(0), z.array(z.number().positive()).min(1)]).default(0),
  /**
   * The chance that a list in random order takes the place of this one: a number, or a column. 0 by
   * default.
   */
  randomShare: z.union([z.number().min(0).max(1), z.string()]).default(0),
  /**
   * For a new ranking: the rank, from 1, at which a row always stands, or 0. The other rows fill
   * the ranks that are left.
   */
  pinned: byRow.optional(),
});
export type ScoredPolicy = z.output<typeof scoredSchema>;

/** The chance that each shown row would stand in its slot. */
export const propensitySchema = z.strictObject({ propensity: byRow });
/** The chance that the list would begin as it does, down to each shown row. */
export const prefixSchema = z.strictObject({ prefixPropensity: byRow });

/**
 * How lists are ordered: at random, by scores, or with chances that you give. From given chances, a
 * placement is known to be impossible only where another has the chance 1. Other gaps in the log
 * show as a `meanWeight` under 1.
 */
export type RankingPolicy =
  | "random"
  | z.input<typeof scoredSchema>
  | z.input<typeof propensitySchema>
  | z.input<typeof prefixSchema>;

export const offPolicySchema = z.strictObject({
  query: z.string(),
  /** From 1, and missing for a candidate that was not shown. Only their order within a query matters. */
  slot: z.string(),
  /** The columns of what each row earned, such as clicks, purchases and revenue. */
  rewards: z.array(z.string()).min(1),
  /** How the log's own lists were ordered. */
  logging: z.custom<RankingPolicy>((value) => value !== undefined, "it must be given"),
  /** What a row's reward may depend on: its own slot, by default, or also the rows above it. */
  behaviour: z.enum(["item-position", "cascade"]).default("item-position"),
  /** The ranking that changes are measured from. By default, what the log itself earned. */
  baseline: z.string().optional(),
  /**
   * By default, all that the rankings allow: `doubly-robust` needs the scores of every one. In Open
   * Bandit Pipeline's terms, `inverse-propensity` is independent IPS, or in a cascade reward
   * interaction IPS, and `doubly-robust` in a cascade is cascade DR.
   */
  estimators: z.array(z.enum(ESTIMATORS)).min(1).optional(),
  /** A column: how many queries each one stands for. */
  weight: z.string().optional(),
  /** Columns that predict a reward, for the doubly robust estimate. They must not depend on the order shown. */
  features: z.array(z.string()).max(200).default([]),
  /** The column of product ids, for the same purpose. */
  product: z.string().optional(),
  /**
   * The reward model is fitted in this many folds, so that it predicts no query that it saw. 5 by
   * default.
   */
  folds: foldsOption.default(5),
  /**
   * Lists drawn for each query from a new ranking with noise: 32 by default. They add no bias, and
   * the intervals count their error. The logging policy's chances are integrated instead, to about
   * six digits.
   */
  draws: z.int().min(1).max(10_000).default(32),
  /** The intervals' coverage. 0.95 by default. */
  level: levelOption,
  seed: seedOption,
});
export type OffPolicyOptions = z.input<typeof offPolicySchema>;
export type Settings = z.output<typeof offPolicySchema>;
