import type { Id, Interval } from "@twosided/core-math";
import type { EquilibriumDiagnostics } from "../equilibrium/equilibrium";
import { TOTALS, type Report, type Totals } from "./jobs";
import type { Outcome } from "./study";

/** The ways in which a scenario is priced, in the order of a table's rows. */
export const PRICINGS = ["fixed", "constant-cost", "cost-curve"] as const;
export type Pricing = (typeof PRICINGS)[number];

export interface Scenario {
  /** The alternative's name, or "baseline". */
  ranker: string;
  pricing: Pricing;
}

/** Sums over markets. The changes are gains to consumers over the baseline at the same pricing. */
export interface Welfare {
  quantity: number;
  revenue: number;
  profit: number;
  platformRevenue: number;
  consumerSurplusChange: number;
  choiceUtilityChange: number;
  searchCostChange: number;
}

/** Sampling error: a percentile interval, and the replicates' standard deviation. */
export type SamplingError = Omit<Interval, "estimate">;

export interface WithIntervals<Key extends string> {
  /** Present if asked for. Null for a number that too few replicates had. */
  intervals?: Record<Key, SamplingError | null>;
}

export interface WelfareRow extends Scenario, Welfare, WithIntervals<keyof Welfare> {
  /** "weak" if a check on this row or on its baseline failed. */
  status: "ok" | "weak";
  reason: string | null;
  taxRevenue: number;
  /** How many firms earn more than in the baseline, and how many less. */
  winners: number;
  losers: number;
  /** Standard errors from the finite number of draws. */
  simulationError: Welfare;
}

/** A welfare row's numbers in one market. */
export interface MarketWelfareRow extends Scenario, Welfare, WithIntervals<keyof Welfare> {
  market: Id;
}

export interface MarketRow extends Scenario, Omit<EquilibriumDiagnostics, "certificate"> {
  market: Id;
  gain: number;
  netGain: number;
}

const NOTHING = Object.fromEntries(TOTALS.map((key) => [key, 0])) as Totals;

function compare(totals = NOTHING, baseline = NOTHING): Welfare {
  const { quantity, revenue, profit, platformRevenue } = totals;
  const choiceUtilityChange = totals.choiceUtility - baseline.choiceUtility;
  const searchCostChange = baseline.searchCost - totals.searchCost;
  const consumerSurplusChange = choiceUtilityChange + searchCostChange;
  return {
    quantity,
    revenue,
    profit,
    platformRevenue,
    consumerSurplusChange,
    choiceUtilityChange,
    searchCostChange,
  };
}

/** The names of the numbers in a welfare row. */
export const MEASURES = Object.keys(compare()) as (keyof Welfare)[];

function byMeasure<Value>(value: (key: keyof Welfare) => Value): Record<keyof Welfare, Value> {
  return Object.fromEntries(MEASURES.map((key) => [key, value(key)])) as Record<
    keyof Welfare,
    Value
  >;
}

function pairContrasts(report: Report, baseline: Report): Welfare[] {
  const length = Math.max(report.contrasts.length, baseline.contrasts.length);
  return Array.from({ length }, (_, r) => compare(report.contrasts[r], baseline.contrasts[r]));
}

function describeFailures({ equilibria = [], beliefsSettled }: Outcome, where: string): string[] {
  const failed = equilibria.filter(({ diagnostics }) => !diagnostics.converged).length;
  return [
    ...(failed > 0
      ? [`${failed} of ${equilibria.length} markets have no certified equilibrium${where}`]
      : []),
    ...(beliefsSettled ? [] : [`beliefs did not settle${where}`]),
  ];
}

export function marketWelfareRows(
  scenario: Scenario,
  { markets, reports }: Outcome,
  baseline: Outcome,
): MarketWelfareRow[] {
  return markets.map(({ id }, index) => ({
    ...scenario,
    market: id,
    ...compare(reports[index].totals, baseline.reports[index].totals),
  }));
}

export function welfareRow(
  scenario: Scenario,
  outcome: Outcome,
  baseline: Outcome,
  sellers: { profitChange: number }[],
  doubts: string[],
): WelfareRow {
  const { reports } = outcome;
  const parts = marketWelfareRows(scenario, outcome, baseline);
  const contrasts = reports.flatMap((report, index) =>
    pairContrasts(report, baseline.reports[index]),
  );
  const sums = byMeasure((key) => parts.reduce((total, part) => total + part[key], 0));
  const failures = [...describeFailures(outcome, ""), ...doubts];
  if (baseline !== outcome) failures.push(...describeFailures(baseline, " in the baseline"));
  return {
    ...scenario,
    status: failures.length > 0 ? "weak" : "ok",
    reason: failures.join("; ") || null,
    ...sums,
    consumerSurplusChange: sums.choiceUtilityChange + sums.searchCostChange,
    taxRevenue: reports.reduce((total, { taxRevenue }) => total + taxRevenue, 0),
    winners: sellers.filter(({ profitChange }) => profitChange > 0).length,
    losers: sellers.filter(({ profitChange }) => profitChange < 0).length,
    simulationError: byMeasure((key) =>
      Math.sqrt(contrasts.reduce((total, part) => total + part[key] ** 2, 0)),
    ),
  };
}

export function marketRows(scenario: Scenario, { markets, equilibria = [] }: Outcome): MarketRow[] {
  return equilibria.map(({ diagnostics: { certificate, ...rest } }, index) => ({
    ...scenario,
    market: markets[index].id,
    ...rest,
    gain: certificate.gain,
    netGain: certificate.netGain,
  }));
}
