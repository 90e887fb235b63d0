// A variation is solved in a few markets. With each change Δ as a share of its own table's revenue,
//   Δ(varied) = Δ_all(policy) + Δ_few(varied) − Δ_few(policy).
// Symbols: docs/notation.md#the-study.
import type { Pricing, Scenario, WelfareRow, WelfareTable } from "@twosided/welfare";
import { fewMarkets } from "../markets/few";
import type { Change, Model } from "../markets/markets";
import type { Plan } from "../policies/plan";
import type { Runner } from "../run";
import { attemptValue, doubtsFrom, type Step } from "../step";
import { isScenario } from "./rows";
import type { Settled, SettledPolicy } from "./settle";
import { solveChanges } from "./solve";

const FACTORS = [0.5, 1, 2];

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

type Effect = "consumerSurplusChange" | "profitChange" | "platformRevenueChange";

/** A policy with one of its settings at half, at its own value, or at twice that. */
interface Variation {
  ranker: string;
  setting: "noise" | "smoothing";
  value: number;
  factor: number;
  change: Change;
}

function vary(
  policy: SettledPolicy,
  setting: Variation["setting"],
  changeAt: (factor: number) => Change,
): Variation[] {
  const value = policy[setting];
  if (!value) return [];
  const { ranker } = policy;
  return FACTORS.map((factor) => ({
    ranker,
    setting,
    value: factor * value,
    factor,
    change: changeAt(factor),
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
      if (factor === 1) return change;
      const trace = plans.get(policy.ranker)?.tracer?.(factor * (policy.smoothing ?? 0));
      return { ...change, ranking: { ...ranking, ...(trace && { curves: trace.curves }) } };
    };
    return [
      ...(policy.ranker === headline ? vary(policy, "noise", noisier) : []),
      ...vary(policy, "smoothing", smoother),
    ];
  });
}

/**
 * Solves the variations on the same consumers as the main table. Each is named by its index.
 * If they are solved in all of its markets, a policy as it stands is left to that table.
 */
export function solveVariations(
  model: Model,
  all: Variation[],
  wanted: Pricing[],
  runner: Runner,
): Promise<Step<WelfareTable | undefined>> {
  const few = fewMarkets(model);
  const changes = new Map(
    all.flatMap(({ change, factor }, i) =>
      factor !== 1 || !few.isAll ? [[String(i), change] as const] : [],
    ),
  );
  const moving = wanted.filter((pricing) => pricing !== "fixed").slice(0, 1);
  const pricings = [...wanted.filter((pricing) => pricing === "fixed"), ...moving];
  return attemptValue(async () => {
    if (changes.size === 0) return undefined;
    const markets = few.build(changes);
    return solveChanges(model, changes, pricings, runner, { checkBaseline: false, markets });
  });
}

/** Each variation's result is the main table's, plus what the variation changed where it was solved. */
export function variedResults(
  all: Variation[],
  main: WelfareTable | null,
  varied: WelfareTable | null | undefined,
): { sensitivity: NoiseCheck[]; smoothing: SmoothingCheck[] } {
  const [sensitivity, smoothing]: [NoiseCheck[], SmoothingCheck[]] = [[], []];
  if (!main || !varied) return { sensitivity, smoothing };
  for (const { pricing } of varied.rows.filter(({ ranker }) => ranker === "baseline")) {
    const rowOf = ({ rows }: WelfareTable, ranker: string | number): WelfareRow | undefined =>
      rows.find(isScenario({ ranker: String(ranker), pricing }));
    const shareOf = (table: WelfareTable, ranker: string | number, key: Effect): number =>
      (rowOf(table, ranker)?.[key] ?? NaN) / (rowOf(table, "baseline")?.revenue ?? NaN);
    for (const [i, { ranker, setting, value, factor }] of all.entries()) {
      const own = i - FACTORS.indexOf(factor) + FACTORS.indexOf(1);
      const effect = (key: Effect): number => {
        if (factor === 1) return shareOf(main, ranker, key);
        const gap = rowOf(varied, own) ? shareOf(main, ranker, key) - shareOf(varied, own, key) : 0;
        return shareOf(varied, i, key) + gap;
      };
      const [table, name] = factor === 1 ? [main, ranker] : [varied, String(i)];
      const equilibria = table.markets.filter(isScenario({ ranker: name, pricing }));
      const isCertified =
        rowOf(table, name)?.status === "ok" || equilibria.every(({ converged }) => converged);
      const surplusChange = effect("consumerSurplusChange");
      if (setting === "noise") {
        sensitivity.push({
          ranker,
          pricing,
          noise: value,
          surplusChange,
          profitChange: effect("profitChange"),
          platformRevenueChange: effect("platformRevenueChange"),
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
