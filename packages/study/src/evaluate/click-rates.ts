// Welfare at each click rate that a log allows, and whether its sign survives them all.
import type { Pricing, Scenario, WelfareTable } from "@twosided/welfare";
import { rateDoubt, type RateTrial } from "../demand/click-rates";
import type { Fitted } from "../marketplace";
import type { Change } from "../markets/markets";
import type { EvaluateChoices } from "../options";
import { direction } from "../report/finding";
import { ofRevenue } from "../report/labels";
import type { Runner } from "../run";
import { attemptValue, doubtsFrom, mapStep, type Step } from "../step";
import { linearIntervalsOf } from "./linear-intervals";
import { isScenario, studyRows, type StudyRow } from "./rows";
import { solveChanges } from "./solve";

/** Money is a fraction of the baseline's revenue at the same rate, and is null where it is unknown. */
export interface RatePoint {
  clickRate: number;
  surplusChange: number | null;
  /** The 90% interval of the change in surplus. */
  lower: number | null;
  upper: number | null;
  profitChange: number | null;
  platformRevenueChange: number | null;
}

export interface RateRange extends Scenario {
  /** From the lowest rate up. */
  points: RatePoint[];
  /** +1 or −1 if the change in surplus clearly has that sign at every rate, and otherwise 0. */
  sign: number;
  /**
   * Whether there is such a sign, and the unknown rate is all that is in doubt. It is false without
   * intervals, or if the fit failed just beyond the allowed rates.
   */
  isFinding: boolean;
}

export interface RateTable {
  clickRate: number;
  rows: StudyRow[];
}

/** The cost curve is left out, since it was estimated under the assumed rate. */
export async function solveAtRates(
  fitted: Fitted,
  changes: Map<string, Change>,
  wanted: Pricing[],
  { intervals, replicates }: EvaluateChoices,
  runner: Runner,
): Promise<RateTable[]> {
  const pricings = wanted.filter((pricing) => pricing !== "cost-curve");
  if (changes.size === 0 || pricings.length === 0) return [];
  const names = ["baseline", ...changes.keys()];
  const scenarios = pricings.flatMap((pricing) => names.map((ranker) => ({ ranker, pricing })));
  const solve = (model: Fitted["model"]): Promise<Step<WelfareTable>> =>
    attemptValue(() =>
      solveChanges(model, changes, pricings, runner, {
        checkBaseline: false,
        ...(intervals !== "none" && {
          linearIntervals: linearIntervalsOf({ ...fitted, model }, changes, replicates),
        }),
      }),
    );
  return Promise.all(
    fitted.rateModels.map(async ({ clickRate, model }) => {
      const demand = mapStep(fitted.model.demand, (assumed) => ({ ...assumed, model }));
      const table = await runner.step(`welfare at a click rate of ${clickRate}`, () =>
        solve({ ...fitted.model, demand }),
      );
      const doubts = doubtsFrom(!model.converged && "The demand fit did not converge.");
      return { clickRate, rows: studyRows(scenarios, table, () => [{ value: model, doubts }]) };
    }),
  );
}

function pointAt({ clickRate, rows }: RateTable, row: StudyRow): RatePoint {
  const share = (amount?: number | null): number | null => {
    const found = ofRevenue(rows, row.pricing, amount);
    return Number.isFinite(found) ? found : null;
  };
  const interval = row.intervals?.consumerSurplusChange;
  return {
    clickRate,
    surplusChange: share(row.consumerSurplusChange),
    lower: share(interval?.lower),
    upper: share(interval?.upper),
    profitChange: share(row.profitChange),
    platformRevenueChange: share(row.platformRevenueChange),
  };
}

/** Whether the fit failed next to an end of the allowed rates, so that the range may go further. */
function isCutShort(trials: RateTrial[]): boolean {
  const allowed = trials.map(({ isAllowed }) => isAllowed);
  const beyond = [allowed.indexOf(true) - 1, allowed.lastIndexOf(true) + 1];
  return beyond.some((index) => trials[index]?.logLikelihood === null);
}

/** @param main the study's own rows, at the assumed rate */
export function rangesOverRates(
  main: RateTable,
  others: RateTable[],
  trials: RateTrial[],
): RateRange[] {
  const tables = [main, ...others].sort((a, b) => a.clickRate - b.clickRate);
  const solved = others[0]?.rows.filter(({ ranker }) => ranker !== "baseline") ?? [];
  return solved.map(({ ranker, pricing }) => {
    const rows = tables.map((table) => table.rows.filter(isScenario({ ranker, pricing }))[0]);
    const [first, ...rest] = rows.map((row) => direction(row));
    const sign = rest.every((other) => other === first) ? first : 0;
    const isSound =
      !isCutShort(trials) &&
      rows.every(
        ({ reason, intervals }) => intervals && (!reason || reason === rateDoubt(main.clickRate)),
      );
    const points = rows.map((row, i) => pointAt(tables[i], row));
    return { ranker, pricing, points, sign, isFinding: sign !== 0 && isSound };
  });
}
