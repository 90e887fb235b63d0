// The best of many noisy trials looks better than it is, so the choice is measured again elsewhere.
import { studentReach } from "@twosided/core-math/internal";
import type { Pricing, SamplingError } from "@twosided/welfare";
import { planFor, solvePolicies } from "../evaluate/evaluate";
import { isScenario, type StudyRow } from "../evaluate/rows";
import { settlePolicies } from "../evaluate/settle";
import type { Fitted } from "../marketplace";
import { evaluateSchema } from "../options";
import type { Policies } from "../policies/schema";
import { constraintsOn, effectsOf, IN_ROWS, type Effect } from "./effects";
import { DESIGNED, type ConstraintRow, type DesignRow, type Ends } from "./results";
import { OUTCOMES, type DesignChoices, type Outcome } from "./schema";
import type { Split } from "./split";
import type { Bench } from "./trials";

const LEVEL = 0.9;

function byOutcome<Value>(value: (name: Outcome) => Value): Record<Outcome, Value> {
  return Object.fromEntries(OUTCOMES.map((name) => [name, value(name)])) as Record<Outcome, Value>;
}

/** A change from a base of 0 is no fraction. */
export function changesOf(outcomes?: Record<Outcome, Effect>): Record<Outcome, number | null> {
  return byOutcome((name) =>
    Number.isFinite(outcomes?.[name].estimate) ? (outcomes?.[name].estimate as number) : null,
  );
}

function asFraction(ends: SamplingError | null | undefined, base: number | null): Ends | null {
  return ends && base
    ? { lower: ends.lower / Math.abs(base), upper: ends.upper / Math.abs(base) }
    : null;
}

/** @param policies the design's comes first, if there is one */
export async function measureHeldOut(
  fitted: Fitted,
  { reporting, areApart }: Split,
  policies: Policies,
  { goal, classOf, smoothing, runner }: Bench,
  {
    pricing,
    intervals,
    replicates,
  }: Pick<DesignChoices, "intervals" | "replicates"> & { pricing: Pricing },
): Promise<{ rows: DesignRow[]; constraints: ConstraintRow[] }> {
  const options = { pricing: ["fixed", pricing], sensitivity: false, intervals, replicates };
  const { plans } = await planFor(fitted, policies);
  const { welfare, table } = await solvePolicies(
    { ...fitted, model: reporting, rateModels: [] },
    { policies, plans },
    settlePolicies(fitted.model, plans, smoothing),
    evaluateSchema.parse(options),
    runner,
  );
  const markets = reporting.sample.markets.size;
  const amongMarkets = ({ estimate, stdError }: Effect): Ends | null => {
    if (!areApart || intervals === "none") return null;
    const margin = studentReach(LEVEL, markets - 1) * stdError;
    return { lower: estimate - margin, upper: estimate + margin };
  };

  const constraints: ConstraintRow[] = [];
  const rows = welfare
    .filter(({ ranker }) => ranker !== "baseline")
    .map((row): DesignRow => {
      const { ranker, status, reason } = row;
      const today = welfare.find(isScenario({ ...row, ranker: "baseline" })) as StudyRow;
      const effects =
        table && status !== "unidentified" ? effectsOf(table, row, goal, classOf) : undefined;
      const ends = byOutcome((name) => {
        const [change, base] = IN_ROWS[name];
        return asFraction(row.intervals?.[change], today[base]);
      });
      const bounds = (effects ? constraintsOn(effects, goal) : []).map(
        ({ stdError, ...bound }) => ({
          ranker,
          ...bound,
          interval:
            bound.outcome === "classProfit"
              ? amongMarkets({ ...bound, stdError })
              : ends[bound.outcome],
          holds: bound.estimate >= bound.atLeast,
        }),
      );
      if (row.pricing === pricing) constraints.push(...bounds);
      const over =
        [...plans.keys()][0] === DESIGNED ? asFraction(row.surplusOverFirst, today.revenue) : null;
      return {
        ranker,
        pricing: row.pricing,
        status,
        reason,
        ...changesOf(effects?.outcomes),
        objective: effects?.objective ?? null,
        meetsConstraints: effects ? bounds.every(({ holds }) => holds) : null,
        meanBid: row.meanBid,
        intervals: ends,
        surplusBehindDesign: over && { lower: -over.upper, upper: -over.lower },
      };
    });
  return { rows, constraints };
}
