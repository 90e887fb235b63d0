import type { Pricing, Scenario, WelfareTable } from "@twosided/welfare";
import type { Change, Model } from "../markets/markets";
import type { Plan } from "../policies/plan";
import type { Runner } from "../run";
import { attemptValue, doubtsFrom, type Step } from "../step";
import { isScenario } from "./rows";
import type { Settled, SettledPolicy } from "./settle";
import { solveChanges } from "./solve";

const FACTORS = [0.5, 2];

/** The changes are fractions of the baseline's revenue. */
export interface NoiseCheck extends Scenario {
  noise: number;
  surplusChange: number;
  profitChange: number;
  platformRevenueChange: number;
  isCertified: boolean;
}

export interface SmoothingCheck extends Pick<
  NoiseCheck,
  "ranker" | "surplusChange" | "isCertified"
> {
  /** In log price. */
  width: number;
}

/** A policy with one of its settings at half, at its own value, or at twice that. */
interface Variation {
  ranker: string;
  setting: "noise" | "smoothing";
  value: number;
  /** Absent for the policy as it stands. */
  change?: Change;
}

function vary(
  policy: SettledPolicy,
  setting: Variation["setting"],
  changeAt: (factor: number) => Change,
): Variation[] {
  const value = policy[setting];
  if (!value) return [];
  const [half, twice] = FACTORS.map((factor) => ({
    value: factor * value,
    change: changeAt(factor),
  }));
  return [half, { value }, twice].map((variation) => ({
    ranker: policy.ranker,
    setting,
    ...variation,
  }));
}

/** The headline's noise, if it is asked for, and the smoothing of every ranker that has steps. */
export function variations(
  { changes, policies }: Settled,
  plans: Map<string, Plan>,
  headline: string | null,
): Variation[] {
  return policies.flatMap((policy) => {
    const change = changes.get(policy.ranker);
    const ranking = change?.ranking;
    if (!ranking) return [];
    const noisier = (factor: number): Change => ({
      ...change,
      slotCoefficients: ranking.slotCoefficients?.map((value) => value / factor),
    });
    const smoother = (factor: number): Change => {
      const trace = plans.get(policy.ranker)?.tracer?.(factor * (policy.smoothing ?? 0));
      return { ...change, ranking: { ...ranking, ...(trace && { curves: trace.curves }) } };
    };
    return [
      ...(policy.ranker === headline ? vary(policy, "noise", noisier) : []),
      ...vary(policy, "smoothing", smoother),
    ];
  });
}

/** Solves the variations on the same consumers as the main table. Each is named by its index. */
export function solveVariations(
  model: Model,
  all: Variation[],
  wanted: Pricing[],
  runner: Runner,
): Promise<Step<WelfareTable | undefined>> {
  const changes = new Map(
    all.flatMap(({ change }, i) => (change ? [[String(i), change] as const] : [])),
  );
  const moving = wanted.filter((pricing) => pricing !== "fixed").slice(0, 1);
  const pricings = [...wanted.filter((pricing) => pricing === "fixed"), ...moving];
  return attemptValue(async () =>
    changes.size > 0
      ? solveChanges(model, changes, pricings, runner, { checkBaseline: false })
      : undefined,
  );
}

export function variedResults(
  all: Variation[],
  main: WelfareTable | null,
  varied: WelfareTable | null | undefined,
): { sensitivity: NoiseCheck[]; smoothing: SmoothingCheck[] } {
  const [sensitivity, smoothing]: [NoiseCheck[], SmoothingCheck[]] = [[], []];
  for (const baseline of varied?.rows.filter(({ ranker }) => ranker === "baseline") ?? []) {
    const { pricing, revenue } = baseline;
    for (const [i, { ranker, setting, value, change }] of all.entries()) {
      const table = change ? varied : main;
      const isIt = isScenario({ ranker: change ? String(i) : ranker, pricing });
      const row = table?.rows.find(isIt);
      if (!table || !row) continue;
      const surplusChange = row.consumerSurplusChange / revenue;
      const isCertified = table.markets.filter(isIt).every(({ converged }) => converged);
      if (setting === "noise") {
        sensitivity.push({
          ranker,
          pricing,
          noise: value,
          surplusChange,
          profitChange: (row.profit - baseline.profit) / revenue,
          platformRevenueChange: (row.platformRevenue - baseline.platformRevenue) / revenue,
          isCertified,
        });
      } else if (pricing !== "fixed") {
        smoothing.push({ ranker, width: value, surplusChange, isCertified });
      }
    }
  }
  return { sensitivity, smoothing };
}

/** A width is no part of a policy, so a result must not turn on it. */
export function smoothingDoubts(checks: SmoothingCheck[], ranker: string): Step<true> {
  const changes = checks
    .filter((check) => check.ranker === ranker)
    .map(({ surplusChange }) => surplusChange);
  const allowed = Math.max(Math.abs(changes[1]) / 4, 0.01);
  const turns = changes.some(
    (change) => change * changes[1] < 0 || Math.abs(change - changes[1]) > allowed,
  );
  return {
    value: true,
    doubts: doubtsFrom(
      turns &&
        "The change in surplus depends on how widely this score's steps in price are smoothed. A ranker that is linear in log price needs no smoothing.",
    ),
  };
}
