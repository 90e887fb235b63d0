import type { ScoreCurves } from "@twosided/learning-to-rank";
import { DEFAULT_MAXIMUM_BID } from "@twosided/welfare";
import type { Change, Model } from "../markets/markets";
import type { Plan, Terms } from "../policies/plan";
import { NEEDS_NOISE, policyError, subjectOf } from "../policies/schema";
import { usualSmoothing } from "../policies/scores";
import { noiseOf, slotCoefficientsFor, usualNoise, withNoise } from "../ranking/ranking";
import { need } from "../step";

/** What was settled for a policy, whether or not it stated it. */
export interface SettledPolicy {
  ranker: string;
  /** Where its scores come from. */
  ranking: "today's" | "own" | "trained";
  /** The scale of the Gumbel noise in its top slot, in the units of its scores. */
  noise: number;
  /** The width in log price over which its steps were smoothed; null if it has none. */
  smoothing: number | null;
}

export interface Settled {
  /** A policy whose level could not be trained is absent. */
  changes: Map<string, Change>;
  policies: SettledPolicy[];
}

/** These checks need today's noise and commission, which a plan does not know. */
function checkPaidRank(name: string, terms: Terms, model: Model, isSorted: boolean): void {
  if (!terms.paidRank) return;
  const { strength, maximum = DEFAULT_MAXIMUM_BID } = terms.paidRank;
  if (strength > 0 && isSorted) throw policyError(subjectOf(name), "paidRank", NEEDS_NOISE);
  const highest = Array.from(terms.commission ?? [NaN]).reduce(
    (most, rate) => Math.max(most, Number.isNaN(rate) ? model.commission : rate),
    0,
  );
  if (highest + maximum < 1) return;
  const problem = `a commission of ${highest} and a "maximum" of ${maximum} would take the whole price`;
  throw policyError(subjectOf(name), "paidRank", problem);
}

/** Gives each plan its scores and its noise. */
export function settlePolicies(model: Model, plans: Map<string, Plan>, width?: number): Settled {
  const { log } = model.sample;
  const today = need(model.ranking);
  const settled: Settled = { changes: new Map(), policies: [] };
  for (const [name, { terms, tracer, level, noise }] of plans) {
    if (level && !model.rankers.value) continue;
    const trace = tracer?.((width ??= usualSmoothing(log)));
    const curves: ScoreCurves | undefined = level ? need(model.rankers)[level] : trace?.curves;
    const ranking = curves
      ? {
          curves,
          slotCoefficients: slotCoefficientsFor(
            noise ?? trace?.noise ?? usualNoise(log, today, curves),
          ),
        }
      : noise === undefined
        ? today
        : withNoise(today, noise);
    const { slotCoefficients } = ranking;
    checkPaidRank(name, terms, model, !slotCoefficients);
    settled.changes.set(name, {
      ...terms,
      ...(curves ? { ranking } : ranking !== today && { slotCoefficients }),
    });
    settled.policies.push({
      ranker: name,
      ranking: level ? "trained" : curves ? "own" : "today's",
      noise: Number(noiseOf(ranking).toPrecision(12)),
      smoothing: trace?.smoothing ?? null,
    });
  }
  return settled;
}
