import { resolve } from "node:path";
import { TwosidedError, type Id, type Table } from "@twosided/core-math";
import { idOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { LEVELS, type Level } from "../config/schema";

/** Anything that scores rows, as the rankers of `@twosided/learning-to-rank` do. */
export interface ScoringModel {
  /** The columns of the log, or features of the config, that it reads. */
  features: readonly string[];
  predict(table: Table): ArrayLike<number>;
}

/** A ranking: lists are sorted by one of `score`, `model` and `level`, plus Gumbel noise. */
export interface RankingRule {
  /** A formula over the log's columns and the config's features. */
  score?: string | number;
  /**
   * The file of a LightGBM, XGBoost or Twosided model, or a model in memory. In a file of policies,
   * the path is relative to that file. Its inputs are looked up among the log's columns and the
   * config's features, where `binding=paper` is the indicator of one category. A designed ranker
   * brings its noise, but not its paid rank.
   */
  model?: string | ScoringModel;
  /** The model's inputs in order, for a file that does not name them as the log does. */
  features?: string[];
  /** One of the rankers that were trained with the marketplace. */
  level?: Level;
  /**
   * The scale of the noise, in the score's units. With 0, lists are sorted by score and ties keep the
   * log's order. A list gives it by slot, from the top. By default the ranking is as noisy, for the
   * spread of its scores, as today's is.
   */
  noise?: number | number[];
}

/** Some products: those that meet every condition given. */
export interface Selection {
  /** Ids, as the log spells them. */
  products?: Id[];
  /** Values of the config's `seller` column. Without one, each product is its own seller. */
  sellers?: Id[];
  /**
   * A formula, such as `brand == "own"`, in which the price is today's mean in the market. Except in a
   * boost, it must hold for a product in all of a market's searches or in none.
   */
  where?: string;
}

/** One value for all products, a value for some, or a list of those in which the later ones win. */
export type Rules = number | (Selection & { value: number }) | (Selection & { value: number })[];

/** Changes to a marketplace. Every key is optional, and they combine. */
export interface Policy extends RankingRule {
  /** Is added to the policy's score, or else to today's. Boosts that overlap add up. */
  boost?: Rules;
  /**
   * Gives each selected product its own slot from `slot` down, in the order of `products` or else of
   * the ids. It keeps that slot in a list that lacks the others, and is last in one that is too short.
   * A pin by `sellers` or `where` is refused if lists hold only some of those products: use a boost of
   * 100.
   */
  pin?: (Selection & { slot: number }) | (Selection & { slot: number })[];
  /**
   * Each seller bids, with each price, an extra rate of commission from 0 to `maximum` (0.2 by default).
   * The product's score rises by `strength` times its bid.
   */
  paidRank?: { strength: number; maximum?: number };
  /** The platform's share of the price before tax. */
  commission?: Rules;
  /** A rate on the price before tax. */
  tax?: Rules;
  /** Money on each unit sold. No commission is charged on it. */
  unitTax?: Rules;
  /** The highest price that consumers may be shown. It binds at fixed prices too. */
  priceCap?: Rules;
  /** Sellers who become one firm, under the first one's name, or a list of such lists. */
  merge?: Id[] | Id[][];
  /** Takes products off every list. The rest move up. */
  remove?: Selection;
  /** Shows hidden fees on the list. It needs the config's column `paid`. */
  showFees?: boolean;
}

/** Up to 200 policies, by name. None may be named "baseline". */
export type Policies = Record<string, Policy>;

const MAX_POLICIES = 200;
const formula = z.string().max(2000);
const ids = z.array(idOption).min(1);
const selection = { products: ids.optional(), sellers: ids.optional(), where: formula.optional() };

function selects({ products, sellers, where }: Selection): boolean {
  return [products, sellers, where].some((part) => part !== undefined);
}

const SELECT = 'say which products, with "products", "sellers" or "where"';

function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (given) => (Array.isArray(given) ? given : [given]),
    z.array(item).min(1).max(1000),
  );
}

function rules(value: z.ZodNumber): z.ZodType<(Selection & { value: number })[]> {
  const rule = z.strictObject({ value, ...selection });
  return listOf(
    z.preprocess((given) => (typeof given === "object" ? given : { value: given }), rule),
  );
}

const share = z.number().min(0).lt(1, "expected a share below 1, such as 0.2 for 20%");
const noiseScale = z.number().min(1e-9).max(1e9);

/** A design writes its ranker into the policy, so that the two cannot part. */
export function isSaved(model: unknown): boolean {
  return isSection(model) && typeof model.format === "string" && !("predict" in model);
}

const rankingShape = {
  score: z.preprocess((given) => (typeof given === "number" ? String(given) : given), formula),
  model: z.custom<string | ScoringModel>(
    (value) =>
      typeof value === "string" ||
      isSaved(value) ||
      (typeof (value as ScoringModel)?.predict === "function" &&
        Array.isArray((value as ScoringModel).features)),
    'expected a path, or a model with "features" and "predict"',
  ),
  features: z.array(z.string()),
  level: z.enum(LEVELS),
  noise: z.union([z.literal(0), noiseScale, z.array(noiseScale).min(1)], {
    error: "expected 0, a number from 1e-9 to 1e9, or a list of those numbers",
  }),
};

const policySchema = z
  .strictObject({
    ...rankingShape,
    boost: rules(z.number()).refine((all) => all.every(selects), SELECT),
    pin: listOf(z.strictObject({ slot: z.int().min(1), ...selection }).refine(selects, SELECT)),
    paidRank: z.strictObject({ strength: z.number().min(0).max(1e6), maximum: share.optional() }),
    commission: rules(share),
    tax: rules(z.number().gt(-1).max(3, "expected a rate, such as 0.2 for 20%")),
    unitTax: rules(z.number()),
    priceCap: rules(z.number().positive()),
    merge: z.preprocess(
      (given) => (Array.isArray(given) && !Array.isArray(given[0]) ? [given] : given),
      z.array(z.array(idOption).min(2, "a merger needs two sellers or more")),
    ),
    remove: z.strictObject(selection).refine(selects, SELECT),
    showFees: z.boolean(),
  })
  .partial();

export type CheckedPolicy = z.output<typeof policySchema>;

/** Says in which policy, and under which of its keys, a mistake lies. */
export function policyError(subject: string, key: string, problem: string): TwosidedError {
  return new TwosidedError(
    "invalid-option",
    `${subject}, key "${key}": ${problem.replace(/\.$/, "")}.`,
  );
}

export function subjectOf(name: string): string {
  return `Policy "${name}"`;
}

export const NEEDS_NOISE =
  'it needs "noise" above 0. Where lists are sorted exactly, a seller can always outbid a rival by less, so no bid is best';

function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function checkPolicy(subject: string, given: unknown, keys: string[]): CheckedPolicy {
  if (!isSection(given))
    throw new TwosidedError("invalid-option", `${subject} must hold some of: ${keys.join(", ")}.`);
  const unknown = Object.keys(given).find((key) => !keys.includes(key));
  if (unknown) throw policyError(subject, unknown, `it is none of ${keys.join(", ")}`);
  const policy = parseOptions(subject, policySchema, given);
  const [first, second] = ["score", "model", "level"].filter((key) => given[key] !== undefined);
  if (second) throw policyError(subject, second, `"${first}" already gives the ranking`);
  if (policy.features && typeof policy.model !== "string")
    throw policyError(
      subject,
      "features",
      `it names the inputs of a "model" file, and there is none`,
    );
  if (policy.paidRank?.strength && policy.noise === 0)
    throw policyError(subject, "paidRank", NEEDS_NOISE);
  return policy;
}

/** Checks the form of each policy. What they name in a log is checked when they are planned. */
export function checkPolicies(policies: unknown): Record<string, CheckedPolicy> {
  const refuse = (problem: string): TwosidedError => new TwosidedError("invalid-option", problem);
  if (!isSection(policies))
    throw refuse("Policies must be given by name, as in { dearer: { commission: 0.2 } }.");
  const entries = Object.entries(policies);
  if (entries.length > MAX_POLICIES)
    throw new TwosidedError("too-large", `There are over ${MAX_POLICIES} policies.`);
  return Object.fromEntries(
    entries.map(([name, policy]) => {
      if (["", "baseline", "__proto__"].includes(name))
        throw refuse(`No policy may be named "${name}".`);
      return [name, checkPolicy(subjectOf(name), policy, Object.keys(policySchema.shape))];
    }),
  );
}

export const OWN_RANKING = 'Option "ranking"';

/** Today's ranking has nothing to take a default from, so it must state its score and its noise. */
export function checkOwnRanking(given: unknown): CheckedPolicy {
  const rule = checkPolicy(OWN_RANKING, given, ["score", "model", "features", "noise"]);
  if (rule.score === undefined && !rule.model)
    throw policyError(OWN_RANKING, "score", 'it, or "model", must be given');
  if (rule.noise === undefined) throw policyError(OWN_RANKING, "noise", "it must be given");
  return rule;
}

/** A file's policies name their models from that file's folder. */
export function withModelsIn(folder: string, policies: unknown): Policies {
  return Object.fromEntries(
    Object.entries(checkPolicies(policies)).map(([name, { model }]) => {
      const given = (policies as Policies)[name];
      return [
        name,
        typeof model === "string" ? { ...given, model: resolve(folder, model) } : given,
      ];
    }),
  );
}
