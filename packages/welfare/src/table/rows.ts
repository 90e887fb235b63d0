import { sum, type Id, type Interval } from "@twosided/core-math";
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
  /** The sum of the next two. */
  consumerSurplusChange: number;
  /** The gain in the utility of what is chosen, net of its price, in money. */
  choiceUtilityChange: number;
  /** The saving in search cost, in money. */
  searchCostChange: number;
}

/** What a scenario changes for sellers and the platform, against the baseline at the same pricing. */
export interface Changes {
  quantityChange: number;
  revenueChange: number;
  profitChange: number;
  platformRevenueChange: number;
  /** What the baseline's purchases would cost more at the scenario's prices. Over revenue, it is the mean change in price. */
  billChange: number;
  /** What sellers pay for rank. It is part of `platformRevenue`, and `profit` is net of it. */
  rankPayments: number;
}

/** A scenario, what it led to, and the baseline at the same pricing. */
export type Case = [scenario: Scenario, outcome: Outcome, baseline: Outcome];

/** An interval, and the standard error behind it. */
export type SamplingError = Omit<Interval, "estimate">;

export interface WithIntervals<Key extends string> {
  /** Present if asked for. Null for a number that too few replicates had. */
  intervals?: Record<Key, SamplingError | null>;
}

export interface WelfareRow
  extends Scenario, Welfare, Changes, WithIntervals<keyof (Welfare & Changes)> {
  /** "weak" if a check on this row or on its baseline failed. */
  status: "ok" | "weak";
  reason: string | null;
  taxRevenue: number;
  /** The mean extra rate of commission: `rankPayments` over revenue before tax. */
  meanBid: number;
  /** How many firms earn more than in the baseline, and how many less. Each market counts once, whatever its `weight`. */
  winners: number;
  losers: number;
  /** Standard errors from the finite number of draws. They take the solved prices as given. */
  simulationError: Welfare;
  /** Under `linearIntervals`, for each alternative after the first: the interval of its surplus less the first one's. */
  surplusOverFirst?: SamplingError | null;
}

/** A welfare row's numbers in one market, before its `weight`. */
export interface MarketWelfareRow
  extends Scenario, Welfare, Changes, WithIntervals<keyof (Welfare & Changes)> {
  market: Id;
  weight: number;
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

/** The names of a row's further changes. */
export const CHANGES = [
  "quantityChange",
  "revenueChange",
  "profitChange",
  "platformRevenueChange",
  "billChange",
  "rankPayments",
] as const satisfies (keyof Changes)[];

export const ROW_NUMBERS = [...MEASURES, ...CHANGES];

export function byKey<Key extends string, Value>(
  keys: readonly Key[],
  value: (key: Key) => Value,
): Record<Key, Value> {
  return Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;
}

function changesIn(index: number, outcome: Outcome, baseline: Outcome): Changes {
  const now = outcome.reports[index];
  const before = baseline.reports[index];
  const prices = new Map(
    Array.from(outcome.markets[index].products, (name, j) => [name, now.prices[j]]),
  );
  const bills = Array.from(
    baseline.markets[index].products,
    (name, j) => ((prices.get(name) ?? before.prices[j]) - before.prices[j]) * before.quantities[j],
  );
  return {
    quantityChange: now.totals.quantity - before.totals.quantity,
    revenueChange: now.totals.revenue - before.totals.revenue,
    profitChange: now.totals.profit - before.totals.profit,
    platformRevenueChange: now.totals.platformRevenue - before.totals.platformRevenue,
    billChange: sum(bills),
    rankPayments: sum(now.rankPayments),
  };
}

function pairContrasts(report: Report, baseline: Report): Welfare[] {
  const length = Math.max(report.contrasts.length, baseline.contrasts.length);
  return Array.from({ length }, (_, r) => compare(report.contrasts[r], baseline.contrasts[r]));
}

/** Among hundreds of markets a check on fresh draws fails a few by chance, and those move a total little. */
const TOLERATED_FAILURES = 0.01;
/** The most that such markets may hold of the baseline's revenue, and of each of the row's changes. */
const TOLERATED_STAKES = { revenue: 0.02, change: 0.05 };

/** How many markets failed a check; 0 if they hold too small a share of the row to matter. */
export function countFailures(one: Case, hasFailed: boolean[]): number {
  const failed = hasFailed.filter(Boolean).length;
  if (failed === 0 || failed > TOLERATED_FAILURES * hasFailed.length) return failed;
  const parts = marketWelfareRows(...one);
  const holdLittle = (share: number, value: (part: MarketWelfareRow) => number): boolean => {
    const sizes = parts.map((part) => part.weight * Math.abs(value(part)));
    return sum(sizes.filter((_, index) => hasFailed[index])) <= share * sum(sizes);
  };
  const isHarmless =
    holdLittle(TOLERATED_STAKES.revenue, ({ revenue, revenueChange }) => revenue - revenueChange) &&
    (["consumerSurplusChange", ...CHANGES] as const).every((key) =>
      holdLittle(TOLERATED_STAKES.change, (part) => part[key]),
    );
  return isHarmless ? 0 : failed;
}

function describeFailures(one: Case, outcome: Outcome, where: string): string[] {
  const { equilibria = [], beliefsSettled } = outcome;
  const failed = countFailures(
    one,
    equilibria.map(({ diagnostics }) => !diagnostics.converged),
  );
  const isCycling = equilibria.some(
    ({ root, diagnostics }) => root.isCycling && !diagnostics.converged,
  );
  const cause = isCycling ? ", and some sellers keep switching between a high and a low bid" : "";
  return [
    ...(failed > 0
      ? [`${failed} of ${equilibria.length} markets have no certified equilibrium${where}${cause}`]
      : []),
    ...(beliefsSettled ? [] : [`beliefs did not settle${where}`]),
  ];
}

export function marketWelfareRows(...[scenario, outcome, baseline]: Case): MarketWelfareRow[] {
  return outcome.markets.map(({ id, weight }, index) => ({
    ...scenario,
    market: id,
    weight,
    ...compare(outcome.reports[index].totals, baseline.reports[index].totals),
    ...changesIn(index, outcome, baseline),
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
  const contrasts = reports.map((report, index) => pairContrasts(report, baseline.reports[index]));
  const total = (value: (index: number) => number): number =>
    sum(parts.map(({ weight }, index) => weight * value(index)));
  const sums = byKey(ROW_NUMBERS, (key) => total((index) => parts[index][key]));
  const taxRevenue = total((index) => reports[index].taxRevenue);
  const one: Case = [scenario, outcome, baseline];
  const failures = [...describeFailures(one, outcome, ""), ...doubts];
  if (baseline !== outcome) failures.push(...describeFailures(one, baseline, " in the baseline"));
  return {
    ...scenario,
    status: failures.length > 0 ? "weak" : "ok",
    reason: failures.join("; ") || null,
    ...sums,
    consumerSurplusChange: sums.choiceUtilityChange + sums.searchCostChange,
    taxRevenue,
    meanBid: sums.rankPayments && sums.rankPayments / (sums.revenue - taxRevenue),
    winners: sellers.filter(({ profitChange }) => profitChange > 0).length,
    losers: sellers.filter(({ profitChange }) => profitChange < 0).length,
    simulationError: byKey(MEASURES, (key) =>
      Math.sqrt(
        total((index) => parts[index].weight * sum(contrasts[index].map((part) => part[key] ** 2))),
      ),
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
