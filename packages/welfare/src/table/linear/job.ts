import { inlineExecutor, type Evidence, type Id, type Task } from "@twosided/core-math";
import { atBids } from "../../bidding/paid-rank";
import { checkMarket } from "../../checked-market";
import type { StudyMarket } from "../../market";
import type { Choices } from "../../vectors";
import { BASELINE, marketUnder, withPricesHeld } from "../alternatives";
import { holding, observeBaselines } from "../baseline";
import type { Job, Start } from "../jobs";
import type { Case, Scenario } from "../rows";
import { believing, holdPrices, type Outcome, type Study } from "../study";
import type { Tabulated } from "../tabulate";
import { conditionsAt, follow } from "./follow";
import { numbersOf, type Numbers } from "./numbers";

/** What a table found in one market, from which a slightly different market is solved. */
interface Solution extends Pick<Start, "prices" | "drawnAt"> {
  /** Whether the baseline's prices were solved from its costs, and so move with the estimates too. */
  isSolved: boolean;
  drawFactor?: number;
  held?: ArrayLike<boolean | number>;
  heldOnCurve?: ArrayLike<boolean | number>;
  /** `start` is absent if sellers choose nothing. */
  scenarios: { scenario: Scenario; evidence?: Evidence; start?: Start }[];
}

export function solutionOf(
  { baselines, cases, solveBaseline }: Tabulated,
  index: number,
): Solution {
  const { checked, market, onCurve } = baselines[index];
  return {
    prices: checked.prices,
    drawnAt: checked.drawnAt,
    isSolved: solveBaseline,
    drawFactor: market.drawFactor,
    held: market.fixed,
    heldOnCurve: onCurve?.market.fixed,
    scenarios: cases.map(([scenario, { evidence, equilibria }]) => {
      if (!equilibria) return { scenario, evidence };
      const { prices, bids, curvature, drawnAt } = equilibria[index].root;
      return { scenario, evidence, start: { prices, bids, curvature, drawnAt } };
    }),
  };
}

export interface LinearJob extends Pick<Study, "settings" | "outcomeDraws" | "before"> {
  market: StudyMarket & { id: Id };
  solution: Solution;
  /**
   * For each equilibrium in turn, what prices must bring the first-order conditions to; by default, 0. "measure" leaves
   * the prices, and gives the conditions that these draws have there, so that their noise can cancel.
   */
  targets?: Float64Array[] | "measure";
}

export interface Followed {
  numbers: Numbers;
  conditions: Float64Array[];
}

/** Recovers a changed market's costs, and follows each scenario's prices from their solution. Beliefs stay. */
export const linearTask: Task<LinearJob, Followed> = {
  name: "welfare/linear",
  async run({ market: changed, solution, targets, ...job }) {
    const study = { ...job, executor: inlineExecutor };
    const conditions: Float64Array[] = [];
    let followed = 0;
    const choicesNear = (priced: Job, start: Start): Choices => {
      if (targets !== "measure") return follow(priced, start, targets?.[followed++]);
      conditions.push(conditionsAt(priced, start));
      return start;
    };

    const { drawnAt, drawFactor, held = [], heldOnCurve } = solution;
    const unmoved = { ...changed, prices: solution.prices, drawnAt, drawFactor };
    const prices = solution.isSolved
      ? choicesNear({ market: checkMarket(unmoved, ["costs"]), settings: job.settings }, unmoved)
          .prices
      : solution.prices;
    const [observed] = await observeBaselines(study, [{ ...unmoved, prices }]);
    const constant = held.length > 0 ? holding(observed, held) : observed;
    const baseline = { ...constant, onCurve: heldOnCurve && holding(constant, heldOnCurve) };

    const cases: Case[] = [];
    let today: Outcome | undefined;
    for (const { scenario, evidence, start } of solution.scenarios) {
      const free = marketUnder(scenario, baseline);
      const market = scenario.pricing === "fixed" ? withPricesHeld(free) : free;
      const priced = { market, settings: believing(study, evidence).settings };
      const moved = start && choicesNear(priced, start);
      const reached = atBids(market, moved?.bids);
      const outcome = await holdPrices(study, [reached], evidence, moved && [moved.prices]);
      if (scenario.ranker === BASELINE || !today) today = outcome;
      cases.push([scenario, outcome, today]);
    }
    return { numbers: numbersOf(cases, 0), conditions };
  },
};
