import {
  CHANGES,
  MEASURES,
  type Pricing,
  type SamplingError,
  type Scenario,
  type WelfareTable,
} from "@twosided/welfare";
import type { Estimates } from "../fit/estimates";
import type { Model } from "../markets/markets";
import { doubtsFrom, verdict, type Step, type Verdict } from "../step";

export type Measure = (typeof MEASURES)[number];
export type RowNumber = Measure | (typeof CHANGES)[number];

/**
 * One policy at one pricing, summed over the markets of `base`, in the log's own units. Changes are
 * from the baseline at the same pricing. `rankPayments` is part of `platformRevenue`, and `profit` is
 * net of it. `billChange` is what the baseline's purchases would cost more at the new prices.
 */
export interface StudyRow extends Scenario, Verdict, Record<RowNumber, number | null> {
  /** What a policy's taxes raise. */
  taxRevenue: number | null;
  /** Under `paidRank`, the mean extra rate of commission: `rankPayments` over revenue before tax. */
  meanBid: number | null;
  /** The standard error that the finite number of draws adds. */
  simulationError: Record<Measure, number> | null;
  /** 90% intervals. Absent for the truth, under `intervals: "none"`, and if their replicates failed. */
  intervals?: Record<RowNumber, SamplingError | null>;
  /** Under linear intervals, for each policy after the first: the interval of its surplus less the first one's. */
  surplusOverFirst?: SamplingError;
}

/** Why the welfare package doubts a row that it solved. */
export function solverDoubts(row: { reason: string | null } | undefined): Step<true> {
  return { value: true, doubts: doubtsFrom(row?.reason && `In the solution, ${row.reason}.`) };
}

/** The estimates under a row. Even at fixed prices, profit rests on the costs. */
export function stepsBehind(model: Model, isTrained: boolean, pricing: Pricing): Step<unknown>[] {
  return [
    model.demand,
    model.ranking,
    ...(isTrained ? [model.rankers] : []),
    model.costs,
    ...(pricing === "cost-curve" ? [model.curve] : []),
  ];
}

/** The pricing to use where only one is solved. A doubtful curve can be wild, and would then hide what a policy does. */
export function repricing({ estimates }: { estimates: Estimates }): "cost-curve" | "constant-cost" {
  const { costCurve, costs } = estimates;
  return costCurve.classes && costCurve.reason === costs.reason ? "cost-curve" : "constant-cost";
}

export function isScenario({ ranker, pricing }: Scenario): (row: Scenario) => boolean {
  return (row) => row.ranker === ranker && row.pricing === pricing;
}

/** A row for each scenario, with the status of the weakest step that it rests on. */
export function studyRows(
  scenarios: Scenario[],
  table: Step<WelfareTable>,
  restsOn: (scenario: Scenario) => Step<unknown>[],
): StudyRow[] {
  return scenarios.map((scenario) => {
    const solved = table.value?.rows.find(isScenario(scenario));
    const { status, reason } = verdict(...restsOn(scenario), table, solverDoubts(solved));
    const known = status === "unidentified" ? undefined : solved;
    const numbers = Object.fromEntries(
      [...MEASURES, ...CHANGES].map((measure) => [measure, known?.[measure] ?? null]),
    ) as Record<RowNumber, number | null>;
    return {
      ...scenario,
      status,
      reason,
      ...numbers,
      taxRevenue: known?.taxRevenue ?? null,
      meanBid: known?.meanBid ?? null,
      simulationError: known?.simulationError ?? null,
      ...(known?.intervals?.revenue && { intervals: known.intervals }),
      ...(known?.surplusOverFirst && { surplusOverFirst: known.surplusOverFirst }),
    };
  });
}
