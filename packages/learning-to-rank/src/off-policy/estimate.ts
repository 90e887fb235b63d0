import {
  toTable,
  TwosidedError,
  type Interval,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { isList, parseOptions, studentReach } from "@twosided/core-math/internal";
import { provenanceOf } from "../provenance";
import {
  changeOverQueries,
  doublyRobust,
  inversePropensity,
  meanOverQueries,
  queryTotals,
  selfNormalised,
} from "./estimators";
import { readLog } from "./log";
import {
  ESTIMATORS,
  offPolicySchema,
  type Estimator,
  type OffPolicyOptions,
  type RankingPolicy,
} from "./options";
import { describeOverlap, overlapDoubts, requireSupport, type Overlap } from "./overlap";
import { readPolicy, type Policy } from "./policy";
import { crossFitRewards } from "./reward-model";
import { weigh } from "./weights";

/** What a ranking would earn in a query, on average. */
export interface OffPolicyRow extends Interval {
  ranking: string;
  reward: string;
  estimator: Estimator;
  /** From the baseline, or else from what the log itself earned. */
  change: Interval;
  /** The same, as a fraction. It is NaN where that earned nothing. */
  relativeChange: Interval;
  /**
   * `weak` is computed, but the log does not support it, or does not support the baseline's. That
   * is so if any of these holds:
   * - Over 0.01% of the ranking's placements are ones that the logging policy never makes.
   * - Slots with under 30 effective queries hold over 2% of the logged reward.
   * - As much is in slots whose mean weight misses 1 by over 0.05 and by over four standard errors.
   * - It rests on under 20 effective queries with a reward.
   */
  status: "ok" | "weak";
  reason: string | null;
}

export interface OffPolicyEstimates {
  rows: OffPolicyRow[];
  /** By ranking: how well the log covers it. */
  overlap: Record<string, Overlap>;
  /** What the log itself earned in a query. */
  logged: (Interval & { reward: string })[];
  provenance: Provenance;
}

function refuse(problem: string): TwosidedError {
  return new TwosidedError("invalid-option", `estimateRankings: ${problem}.`);
}

function chooseEstimators(names: string[], policies: Policy[], asked?: Estimator[]): Estimator[] {
  const unscored = names.find((_, index) => !policies[index].scores);
  if (unscored === undefined) return asked ?? [...ESTIMATORS];
  if (!asked?.includes("doubly-robust"))
    return asked ?? ESTIMATORS.filter((one) => one !== "doubly-robust");
  throw refuse(`the doubly robust estimate needs the scores of "${unscored}"`);
}

/** A policy without its arrays of a value for each row, which are data. */
function outline(policy: RankingPolicy): unknown {
  if (policy === "random") return policy;
  return Object.fromEntries(
    Object.entries(policy).map(([key, value]) => [
      key,
      key !== "noise" && isList(value) ? "(by row)" : value,
    ]),
  );
}

/**
 * Estimates what other rankings would have earned, from a log whose own order was partly random.
 *
 * ```js
 * estimateRankings(log, { new: { scores } }, { query, slot, rewards: ["clicked"], logging: "random" });
 * ```
 * @param data a row for each candidate of each query
 * @param rankings by name
 */
export function estimateRankings(
  data: TableInput,
  rankings: Record<string, RankingPolicy>,
  options: OffPolicyOptions,
): OffPolicyEstimates {
  const settings = parseOptions("estimateRankings", offPolicySchema, options);
  const names = isList(rankings) ? [] : Object.keys(rankings ?? {});
  if (names.length === 0) throw refuse("give the rankings by name, as in { new: { scores } }");
  const base = settings.baseline === undefined ? undefined : names.indexOf(settings.baseline);
  if (base === -1) throw refuse(`the baseline "${settings.baseline}" is not among the rankings`);

  const log = readLog(toTable(data), settings);
  const read = (policy: RankingPolicy, subject: string, isLogging = false): Policy =>
    readPolicy(policy, { log, settings, subject: `estimateRankings, ${subject}`, isLogging });
  const logging = read(settings.logging, 'option "logging"', true);
  const policies = names.map((name) => read(rankings[name], `ranking "${name}"`));
  const estimators = chooseEstimators(names, policies, settings.estimators);
  const scores = [logging, ...policies].flatMap((policy) => policy.scores ?? []);
  const models = estimators.includes("doubly-robust") ? crossFitRewards(log, scores, settings) : [];
  const weighted = weigh(log, logging, policies, models, settings);
  weighted.forEach((one, index) => requireSupport(names[index], one));
  const overlaps = weighted.map((one) => describeOverlap(log, one));

  const reach = studentReach(settings.level, log.lists.length - 1);
  const earned = log.rewards.map((reward) => queryTotals(log, (row) => reward[row]));
  const rows = log.rewards.flatMap((reward, r) => {
    const doubts = weighted.map((one, index) => overlapDoubts(log, one, overlaps[index], reward));
    const ofBaseline = (doubts[base ?? -1] ?? []).map((doubt) => `For the baseline: ${doubt}`);
    return estimators.flatMap((estimator) => {
      const values = weighted.map(({ weights, modelled }) => {
        if (estimator === "inverse-propensity") return inversePropensity(log, weights, reward);
        if (estimator === "self-normalised") return selfNormalised(log, weights, reward);
        return doublyRobust(log, weights, reward, models[r], modelled[r]);
      });
      return names.map((ranking, index): OffPolicyRow => {
        const reason = (doubts[index].length > 0 ? doubts[index] : ofBaseline).join(" ") || null;
        return {
          ranking,
          reward: settings.rewards[r],
          estimator,
          ...meanOverQueries(log, values[index], reach),
          ...changeOverQueries(log, values[index], values[base ?? -1] ?? earned[r], reach),
          status: reason ? "weak" : "ok",
          reason,
        };
      });
    });
  });
  return {
    rows,
    overlap: Object.fromEntries(names.map((name, index) => [name, overlaps[index]])),
    logged: settings.rewards.map((reward, r) => ({
      reward,
      ...meanOverQueries(log, earned[r], reach),
    })),
    provenance: provenanceOf("off-policy estimates of rankings", {
      ...settings,
      logging: outline(settings.logging),
      rankings: Object.fromEntries(names.map((name) => [name, outline(rankings[name])])),
    }),
  };
}
