import { TwosidedError } from "@twosided/core-math";
import { clamp, power } from "@twosided/core-math/internal";
import { DEFAULT_MAXIMUM_BID } from "@twosided/welfare";
import { isSameName } from "../config/features";
import { configError } from "../config/formula";
import { PRICE_FEATURES } from "../config/price-features";
import { planFor } from "../evaluate/evaluate";
import { settlePolicies } from "../evaluate/settle";
import type { Fitted } from "../marketplace";
import type { Model } from "../markets/markets";
import type { Plan } from "../policies/plan";
import { checkPolicies, type CheckedPolicy, type Policy } from "../policies/schema";
import type { Part } from "./ingredients";
import { DesignedRanker, featuresBehind } from "./ranker";
import { MOST_FREE, type DesignChoices, type Range } from "./schema";
import { fillTemplate } from "./template";
import { weightedScore, type Values, type WeightedScore } from "./weights";

export const NAME = "design";
const RANKING_KEYS = ["score", "model", "level", "noise"];
/** A positive range this wide is searched evenly in its logarithm. */
const WIDE_RATIO = 8;

/** The policies among which a design chooses. */
export interface Family {
  /** The free numbers, in the order of a point's coordinates. */
  ranges: [name: string, Range][];
  valuesAt(point: number[]): Values;
  /** It holds for the markets of this model. */
  planAt(values: Values, model: Model): Promise<Plan>;
  /** As `evaluate` takes it, and as it can be served. */
  writeOut(values: Values): Promise<{ policy: Policy; ranker: DesignedRanker | null }>;
}

/** To a thousandth of the range or finer, so that the numbers which are written out are those that were solved. */
function valueAt([low, high]: Range, share: number): number {
  const isWide = low > 0 && high >= WIDE_RATIO * low;
  const value = isWide ? low * power(high / low, share) : low + share * (high - low);
  const decimals = 3 - Math.floor(Math.log10(isWide ? value : high - low));
  return clamp(+value.toFixed(clamp(decimals, 0, 100)), low, high) + 0;
}

/** Checks the free names, and gives the policy at the low ends of their ranges and at the high ends. */
function checkFree(
  { model }: Fitted,
  template: object,
  free: DesignChoices["free"],
): CheckedPolicy[] {
  const { design, source } = model.sample.log;
  const used = new Set<string>();
  const ends = [0, 1].map((end) => {
    const values = Object.entries(free).map(([name, range]) => [name, range[end]]);
    const policy = fillTemplate(template, Object.fromEntries(values), (name) => used.add(name));
    return checkPolicies({ [NAME]: policy })[NAME];
  });
  const features = Object.keys({ ...PRICE_FEATURES, ...design.config.features });
  for (const name of Object.keys(free)) {
    if (features.includes(name) || Object.keys(source).some((other) => isSameName(name, other)))
      throw configError(`Option "free": "${name}" is already a column or a feature. Rename it.`);
    if (!used.has(name)) throw configError(`Option "free": "policy" does not use "${name}".`);
  }
  return ends;
}

function builtInScore(
  { model }: Fitted,
  { weights, policy = {}, free }: DesignChoices,
  [low, high]: CheckedPolicy[],
): WeightedScore {
  const key = RANKING_KEYS.find((key) => policy[key] !== undefined);
  if (key)
    throw configError(`Option "weights" gives the ranking, so "policy" may not have a "${key}".`);
  if (weights?.commission && JSON.stringify(low.commission) !== JSON.stringify(high.commission))
    throw configError('Option "weights.commission" needs rates of commission that are not free.');
  const score = weightedScore(model, weights, low);
  const shared = Object.keys(free).find((name) => name in score.weights);
  if (shared) throw configError(`Option "free": "${shared}" is one of the weights. Rename it.`);
  const [least] = [score.weights.noise].flat();
  if (least < 0 || (least === 0 && Array.isArray(score.weights.noise)))
    throw configError('Option "weights.noise": expected a number from 0, or a range above 0.');
  return score;
}

export function familyOf(fitted: Fitted, choices: DesignChoices): Family {
  const { policy: template = {}, free, smoothing } = choices;
  const { config } = fitted.model.sample.log.design;
  const ends = checkFree(fitted, template, free);
  const weighted =
    choices.weights || !choices.policy ? builtInScore(fitted, choices, ends) : undefined;
  const numbers = Object.entries({ ...weighted?.weights, ...free });
  const ranges = numbers.filter((entry): entry is [string, Range] => Array.isArray(entry[1]));
  if (ranges.length === 0)
    throw configError('Nothing is free. Give a range under "weights" or "free".');
  if (ranges.length > MOST_FREE)
    throw new TwosidedError("too-large", `A design may have ${MOST_FREE} free numbers at most.`);

  const policyAt = (values: Values): Policy => ({
    ...fillTemplate(template, Object.fromEntries(Object.keys(free).map((n) => [n, values[n]]))),
    ...(weighted && { noise: values.noise }),
  });
  const planOf = async (policy: Policy): Promise<Plan> =>
    (await planFor(fitted, { [NAME]: policy })).plans.get(NAME) as Plan;
  const rankerOf = ({ formula, productScores = {} }: Part, policy: Policy): DesignedRanker =>
    new DesignedRanker({
      score: formula,
      productScores,
      noise: [policy.noise ?? 0].flat().filter(Boolean),
      paidRankStrength: policy.paidRank?.strength ?? 0,
      paidRankMaximum: policy.paidRank && (policy.paidRank.maximum ?? DEFAULT_MAXIMUM_BID),
      columns: config.columns,
      features: featuresBehind(config, formula),
      categories: config.categories,
    });
  return {
    ranges,
    valuesAt: (point) => ({
      ...(Object.fromEntries(numbers) as Values),
      ...Object.fromEntries(ranges.map(([name, range], k) => [name, valueAt(range, point[k])])),
    }),
    async planAt(values, model) {
      const plan = await planOf(policyAt(values));
      if (!weighted) return plan;
      const curves = weighted.curvesAt(values, model);
      return { ...plan, tracer: () => ({ curves, smoothing: null }) };
    },
    async writeOut(values) {
      const policy = policyAt(values);
      const isWhole = !policy.boost && !policy.pin;
      if (weighted) {
        const model = rankerOf(weighted.partAt(values), policy);
        return { policy: { model, ...policy }, ranker: isWhole ? model : null };
      }
      if (policy.score === undefined) return { policy, ranker: null };
      if (policy.noise === undefined) {
        const plans = new Map([[NAME, await planOf(policy)]]);
        policy.noise = settlePolicies(fitted.model, plans, smoothing).policies[0].noise;
      }
      return { policy, ranker: isWhole ? rankerOf({ formula: `${policy.score}` }, policy) : null };
    },
  };
}
