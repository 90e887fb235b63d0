import type { Id } from "@twosided/core-math";
import { BASELINE } from "../alternatives";
import { groupChanges, SURPLUS_CHANGES } from "../breakdowns";
import { marketWelfareRows, ROW_NUMBERS, type Case, type Scenario } from "../rows";
import type { Outcome } from "../study";

/** One market's part, before its weight, in each total of a table. */
export type Numbers = Record<string, number>;

export function nameOf({ ranker, pricing, group }: Scenario & { group?: Id }, key: string): string {
  return JSON.stringify([ranker, pricing, group ?? null, key]);
}

/** The first alternative at a row's pricing, if the row is a later one. */
export function firstBefore<Row extends Scenario>(rows: Row[], row: Row): Row | undefined {
  const first = rows.find(({ ranker, pricing }) => ranker !== BASELINE && pricing === row.pricing);
  return first === row || row.ranker === BASELINE ? undefined : first;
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
  const scenarios = cases.map(([scenario]) => scenario);
  for (const scenario of scenarios) {
    const first = firstBefore(scenarios, scenario);
    if (!first) continue;
    const [own, rival] = [scenario, first].map((one) => nameOf(one, "consumerSurplusChange"));
    numbers[nameOf(scenario, "surplusOverFirst")] = numbers[own] - numbers[rival];
  }
  return numbers;
}
