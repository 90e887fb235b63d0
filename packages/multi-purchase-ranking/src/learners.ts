import { TwosidedError } from "@twosided/core-math";
import { parseOptions, readSaved } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  algorithms,
  MAX_FEATURES,
  type adaptiveSchema,
  type AlgorithmName,
  type baselineSchema,
  type exploreSchema,
  type mpbUcbSchema,
  type ShopOptions,
} from "./algorithms";
import { checkNumbers, invalidData, REVENUE } from "./checks";
import { RankingLearner, SAVED_LEARNER, type Blueprint } from "./learner";
import { provenanceOf } from "./provenance";

export type AdaptiveRankingOptions = z.input<typeof adaptiveSchema>;
export type MpbUcbOptions = z.input<typeof mpbUcbSchema>;
export type BaselineOptions = z.input<typeof baselineSchema>;
export type ExploreThenExploitOptions = z.input<typeof exploreSchema>;

function blueprint(
  algorithm: AlgorithmName,
  options: ShopOptions,
  featureCount: number,
): Blueprint {
  const { contextSize = 0, slots } = options;
  const settings = { ...options, revenues: undefined, productFeatures: undefined };
  return {
    provenance: provenanceOf(algorithm, settings),
    featureCount,
    contextSize,
    slots,
    makePolicy: (shop) => algorithms[algorithm].makePolicy(shop, options),
  };
}

function create(algorithm: AlgorithmName, input: unknown): RankingLearner {
  const options = parseOptions(algorithm, algorithms[algorithm].schema, input);
  const { revenues, productFeatures, contextSize } = options;
  const featureCount = productFeatures?.[0]?.length ?? 0;
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-option", `${algorithm}: ${cause}.`);
  if (revenues.length === 0) throw refuse('option "revenues" needs at least one product');
  if (productFeatures && !contextSize) throw refuse('"productFeatures" needs "contextSize" too');
  if (contextSize && featureCount === 0 && algorithm !== "adaptiveRanking") {
    throw refuse('"contextSize" needs "productFeatures" too, with a row for each product');
  }
  if (featureCount > MAX_FEATURES) {
    throw refuse(`"productFeatures" has ${featureCount} columns, and the limit is ${MAX_FEATURES}`);
  }
  const learner = new RankingLearner(blueprint(algorithm, options, featureCount));
  learner.addProducts({ revenues, productFeatures });
  return learner;
}

/**
 * The default learner, with nothing to tune. It learns how purchase probabilities are spread across
 * products, and credits each view with the value of what it would teach.
 */
export function adaptiveRanking(options: AdaptiveRankingOptions): RankingLearner {
  return create("adaptiveRanking", options);
}

/** MPB-UCB (Xu et al., 2022): Algorithm 1, or Algorithm 2 if contextual. Defaults are the authors'. */
export function mpbUcb(options: MpbUcbOptions): RankingLearner {
  return create("mpbUcb", options);
}

/** The paper's baseline that assumes that a consumer leaves after her first purchase. */
export function singlePurchase(options: BaselineOptions): RankingLearner {
  return create("singlePurchase", options);
}

/** The paper's baseline that assumes that a purchase never ends a visit. */
export function keepViewing(options: BaselineOptions): RankingLearner {
  return create("keepViewing", options);
}

/** The paper's two baselines that give each product a quota of views, then trust their estimates. */
export function exploreThenExploit(options: ExploreThenExploitOptions): RankingLearner {
  return create("exploreThenExploit", options);
}

const savedSchema = z.object({
  provenance: z.object({
    algorithm: z.enum(Object.keys(algorithms) as AlgorithmName[]),
    options: z.record(z.string(), z.unknown()),
    seed: z.int(),
  }),
  featureCount: z.int().min(0).max(MAX_FEATURES),
  size: z.int().min(1),
  removed: z.array(z.int().min(0)),
  memory: z.record(z.string(), z.array(z.number())),
});

/** Resumes any learner from its `toJSON()`, given as text or parsed. */
export function loadRankingLearner(saved: unknown): RankingLearner {
  const { provenance, featureCount, ...state } = readSaved(saved, SAVED_LEARNER, savedSchema);
  const { algorithm, seed } = provenance;
  const settings = { ...provenance.options, seed, revenues: [] };
  const options = parseOptions("loadRankingLearner", algorithms[algorithm].schema, settings);
  const { revenues } = state.memory;
  checkNumbers("The saved revenues", revenues, REVENUE);
  if (state.size > revenues.length || state.removed.some((product) => product >= state.size)) {
    throw invalidData("The saved learner is damaged: it names products that it does not hold.");
  }
  return new RankingLearner(blueprint(algorithm, options, featureCount), state);
}
