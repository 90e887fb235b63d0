import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import {
  algorithms,
  blueprintOf,
  MAX_FEATURES,
  type adaptiveSchema,
  type AlgorithmName,
  type baselineSchema,
  type exploreSchema,
  type mpbUcbSchema,
} from "./algorithms";
import { RankingLearner } from "./learner";
import { readLearner } from "./saved";

export type AdaptiveRankingOptions = z.input<typeof adaptiveSchema>;
export type MpbUcbOptions = z.input<typeof mpbUcbSchema>;
export type BaselineOptions = z.input<typeof baselineSchema>;
export type ExploreThenExploitOptions = z.input<typeof exploreSchema>;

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
  const learner = new RankingLearner(blueprintOf(algorithm, options, featureCount));
  learner.addProducts({ revenues, productFeatures });
  return learner;
}

/**
 * The default learner, with nothing to tune. It learns how purchase probabilities are spread across
 * products, and credits each view with the value of what it would teach. It notices when demand
 * changes, and lists those times in `changes`. Lists that await feedback lower that credit, so two
 * calls of `rank` in a row can differ. It refits in one slow round each time the visits have grown
 * by a fifth, or by 1.5% with a context.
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

/** Resumes any learner from its `toJSON()`, given as text or parsed. */
export function loadRankingLearner(saved: unknown): RankingLearner {
  const { blueprint, state } = readLearner(saved);
  return new RankingLearner(blueprint, state);
}
