// Each learner's options, and the policy that they make.
import { listOption, seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import { ContextualBeliefs } from "./adaptive/contextual-beliefs";
import { AdaptivePolicy } from "./adaptive/policy";
import { PooledBeliefs } from "./adaptive/pooled-beliefs";
import { slotsOption } from "./checks";
import { CountEstimator, type Estimator } from "./paper/estimators";
import {
  assumptions,
  ExploreThenExploitPolicy,
  OptimisticPolicy,
  type Assumption,
} from "./paper/policy";
import { RidgeEstimator } from "./paper/ridge-estimator";
import type { Policy, Shop } from "./policy";
import { provenanceOf } from "./provenance";
import type { Blueprint } from "./storefront";

/** The paper's regression for w has a term for each pair of context features. */
export const MAX_FEATURES = 64;

const horizon = z.int().min(1);
const share = z.number().min(0).max(1e6);

const shopOptions = {
  /** What a sale of each product earns. Products, up to 10 million, go by their index here. */
  revenues: listOption(),
  /** How many products a list can show. By default, all. */
  slots: slotsOption,
  /**
   * How many consumers are expected in all, those of a warm start included. `adaptiveRanking`
   * explores less as it nears, and carries on after it. `exploreThenExploit` requires it, and the
   * others ignore it.
   */
  horizon: horizon.optional(),
  /** The length of a consumer's context, up to 64. Giving it makes the learner contextual. */
  contextSize: z.int().min(1).max(MAX_FEATURES).optional(),
  /**
   * For a contextual learner, a row of up to 64 features for each product. The paper's learners
   * require it; `adaptiveRanking` takes any scale, and adds its own intercepts.
   */
  productFeatures: listOption<ArrayLike<number>>().optional(),
  /**
   * The share of lists that are drawn uniformly at random, so that a log can evaluate other
   * policies. By default 0, and then every propensity is 1.
   */
  randomShare: z.number().min(0).max(1).default(0),
  /** Draws those lists, and breaks ties in `adaptiveRanking`. */
  seed: seedOption,
};

const paperOptions = {
  ...shopOptions,
  /** The cap 1 − ε_Q on estimates of q: 0.95 by default. */
  maxContinueViewing: z.number().min(0).max(1).default(0.95),
  /** The penalty α of the contextual regressions: 1 by default. */
  ridge: z.number().min(1e-12).max(1e12).default(1),
  /** Follow the authors' code where this package corrects it, to reproduce their numbers. */
  asAuthors: z.boolean().default(false),
};

export const adaptiveSchema = z.strictObject(shopOptions);

export const baselineSchema = z.strictObject({
  ...paperOptions,
  /** ξ_λ, the weight of the confidence radius of λ: 0.1 by default. */
  purchaseOptimism: share.default(0.1),
  /** ξ_q, the weight of the confidence radius of q: 0.2 by default. */
  viewingOptimism: share.default(0.2),
});

export const mpbUcbSchema = baselineSchema.extend({
  /** ξ_w, the weight of the confidence radius of q·s: by default 0.1, or 0.05 if contextual. */
  buyingOptimism: share.optional(),
});

export const exploreSchema = z.strictObject({
  ...paperOptions,
  horizon,
  /**
   * While exploring, the products that have their views follow by index in "A", the default, and in
   * the best order in "B".
   */
  variant: z.enum(["A", "B"]).default("A"),
  /** δ: each product gets ⌊δ ln horizon⌋ views. By default 2, or 1 if contextual. */
  exploration: share.optional(),
});

type ShopOptions = z.output<typeof adaptiveSchema>;

export interface Algorithm<Options extends ShopOptions = ShopOptions> {
  schema: z.ZodType<Options>;
  makePolicy(shop: Shop, options: Options): Policy;
}

function algorithm<Options extends ShopOptions>(
  schema: z.ZodType<Options>,
  makePolicy: (shop: Shop, options: Options) => Policy,
): Algorithm {
  return { schema, makePolicy };
}

function estimator(shop: Shop, options: { ridge: number; asAuthors: boolean }): Estimator {
  if (shop.contextSize > 0) return new RidgeEstimator(shop, options.ridge, options.asAuthors);
  return new CountEstimator(shop, options.asAuthors ? "continues" : "ignored");
}

function optimistic(
  shop: Shop,
  options: z.output<typeof mpbUcbSchema>,
  assume: Assumption,
): Policy {
  const isContextual = shop.contextSize > 0;
  // The authors halve the radius for λ in MPB-UCB alone.
  const isUnhalved = options.asAuthors && !isContextual && assume !== assumptions.learned;
  const optimism = {
    purchase: options.purchaseOptimism * (isUnhalved ? 2 : 1),
    viewing: options.viewingOptimism,
    buying: options.buyingOptimism ?? (isContextual ? 0.05 : 0.1),
    maxContinueViewing: options.maxContinueViewing,
  };
  return new OptimisticPolicy(shop, estimator(shop, options), optimism, assume);
}

export const algorithms = {
  adaptiveRanking: algorithm(adaptiveSchema, (shop, { horizon, seed }) => {
    const Beliefs = shop.contextSize > 0 ? ContextualBeliefs : PooledBeliefs;
    return new AdaptivePolicy(shop, { horizon, seed, makeBeliefs: () => new Beliefs(shop) });
  }),
  mpbUcb: algorithm(mpbUcbSchema, (shop, options) =>
    optimistic(shop, options, assumptions.learned),
  ),
  singlePurchase: algorithm(baselineSchema, (shop, options) =>
    optimistic(shop, options, assumptions.leaves),
  ),
  keepViewing: algorithm(baselineSchema, (shop, options) =>
    optimistic(
      shop,
      options,
      options.asAuthors ? assumptions.alwaysGoesOn : assumptions.hasNoBudget,
    ),
  ),
  exploreThenExploit: algorithm(exploreSchema, (shop, options) => {
    const { exploration = shop.contextSize > 0 ? 1 : 2, maxContinueViewing } = options;
    return new ExploreThenExploitPolicy(shop, estimator(shop, options), {
      viewsNeeded: Math.floor(exploration * Math.log(options.horizon)),
      ordersTheRest: options.variant === "B",
      maxContinueViewing,
    });
  }),
};

export type AlgorithmName = keyof typeof algorithms;

export function blueprintOf(
  name: AlgorithmName,
  options: ShopOptions,
  featureCount: number,
): Blueprint {
  const { contextSize = 0, slots, randomShare } = options;
  const settings = { ...options, revenues: undefined, productFeatures: undefined };
  return {
    provenance: provenanceOf(name, settings),
    featureCount,
    contextSize,
    slots,
    randomShare,
    makePolicy: (shop) => algorithms[name].makePolicy(shop, options),
  };
}
