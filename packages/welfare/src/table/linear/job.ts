import { inlineExecutor, type Evidence, type Id, type Task } from "@twosided/core-math";
import { clamp, dot } from "@twosided/core-math/internal";
import { checkMarket } from "../../checked-market";
import { Solver } from "../../equilibrium/equilibrium";
import type { StudyMarket } from "../../market";
import { clampPrice, markupScale } from "../../profit";
import { BASELINE, marketUnder } from "../alternatives";
import { holding, observeBaselines } from "../baseline";
import type { Job, Start } from "../jobs";
import type { Case, Scenario } from "../rows";
import { believing, holdPrices, type Outcome, type Study } from "../study";
import type { Tabulated } from "../tabulate";
import { numbersOf, type Numbers } from "./numbers";

/** What a table found in one market, from which a slightly different market is solved. */
interface Solution extends Pick<Start, "prices" | "drawnAt"> {
  /** Whether the baseline's prices were solved from its costs, and so move with the estimates too. */
  isSolved: boolean;
  drawFactor?: number;
  held?: ArrayLike<boolean | number>;
  heldOnCurve?: ArrayLike<boolean | number>;
  /** `start` is absent at fixed prices. */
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
      const { prices, curvature, drawnAt } = equilibria[index].root;
      return { scenario, evidence, start: { prices, curvature, drawnAt } };
    }),
  };
}

/** A step moves no price by more than this share: where profit is flat, the line leads far astray. */
const LONGEST_STEP = 0.25;
const MOST_ECHO = 0.7;

/**
 * The prices near a solution at which the first-order conditions F equal `target`. Each seller first
 * answers alone, by d₁ = (F(p) − target) / curvature, and then to the others' answers, by d₂. Further
 * echoes shrink by about ρ = d₁·d₂ / d₁·d₁ each, so the whole move is d₁ + d₂ / (1 − ρ).
 */
function follow(
  { market, settings }: Job,
  { prices, curvature, drawnAt }: Start,
  target?: Float64Array,
): Float64Array {
  const solver = new Solver(market, settings);
  solver.simulator.drawAt(drawnAt);
  const stepFrom = (from: Float64Array): Float64Array => {
    const { conditions, responses } = solver.evaluate(from);
    return conditions.map((condition, j) => {
      const reach = curvature ? 1 / curvature[j] : markupScale(responses.own, j, from[j]);
      const step = ((condition - (target?.[j] ?? 0)) * reach) / prices[j];
      return clamp(step, -LONGEST_STEP, LONGEST_STEP);
    });
  };
  const movedBy = (shares: Float64Array): Float64Array =>
    prices.map((price, j) => clampPrice(market, j, price * Math.max(1 + shares[j], 0.25)));
  const first = stepFrom(prices);
  if (dot(first, first) < 1e-20) return prices;
  const second = stepFrom(movedBy(first));
  const echo = clamp(dot(first, second) / dot(first, first), -1, MOST_ECHO);
  return movedBy(first.map((step, j) => step + second[j] / (1 - echo)));
}

function conditionsAt({ market, settings }: Job, { prices, drawnAt }: Start): Float64Array {
  const solver = new Solver(market, settings);
  solver.simulator.drawAt(drawnAt);
  return solver.evaluate(prices).conditions;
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
    const pricesNear = (priced: Job, start: Start): Float64Array => {
      if (targets !== "measure") return follow(priced, start, targets?.[followed++]);
      conditions.push(conditionsAt(priced, start));
      return start.prices;
    };

    const { drawnAt, drawFactor, held = [], heldOnCurve } = solution;
    const unmoved = { ...changed, prices: solution.prices, drawnAt, drawFactor };
    const prices = solution.isSolved
      ? pricesNear({ market: checkMarket(unmoved, ["costs"]), settings: job.settings }, unmoved)
      : solution.prices;
    const [observed] = await observeBaselines(study, [{ ...unmoved, prices }]);
    const constant = held.length > 0 ? holding(observed, held) : observed;
    const baseline = { ...constant, onCurve: heldOnCurve && holding(constant, heldOnCurve) };

    const cases: Case[] = [];
    let today: Outcome | undefined;
    for (const { scenario, evidence, start } of solution.scenarios) {
      const market = marketUnder(scenario, baseline);
      const priced = { market, settings: believing(study, evidence).settings };
      const moved = start && pricesNear(priced, start);
      const outcome = await holdPrices(study, [market], evidence, moved && [moved]);
      if (scenario.ranker === BASELINE || !today) today = outcome;
      cases.push([scenario, outcome, today]);
    }
    return { numbers: numbersOf(cases, 0), conditions };
  },
};
