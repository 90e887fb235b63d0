import type { Id } from "@twosided/core-math";
import { groupChanges, SURPLUS_CHANGES } from "../breakdowns";
import { marketWelfareRows, ROW_NUMBERS, type Case, type Scenario } from "../rows";
import type { Outcome } from "../study";

/** One market's part, before its weight, in each total of a table. */
export type Numbers = Record<string, number>;

export function nameOf({ ranker, pricing, group }: Scenario & { group?: Id }, key: string): string {
  return JSON.stringify([ranker, pricing, group ?? null, key]);
}

export function numbersOf(cases: Case[], index: number): Numbers {
  const alone = (outcome: Outcome): Outcome => ({
    ...outcome,
    markets: [{ ...outcome.markets[index], weight: 1 }],
    reports: [outcome.reports[index]],
  });
  const numbers: Numbers = {};
  for (const [scenario, outcome, baseline] of cases) {
    const own: Case = [scenario, alone(outcome), alone(baseline)];
    const [row] = marketWelfareRows(...own);
    for (const key of ROW_NUMBERS) numbers[nameOf(row, key)] = row[key];
    for (const group of groupChanges(...own))
      for (const key of SURPLUS_CHANGES) numbers[nameOf(group, key)] = group[key];
  }
  return numbers;
}
