import { sum, type Evidence, type Outcomes, type Task } from "@twosided/core-math";

import { Solver, type EquilibriumDiagnostics, type SolverRules } from "../equilibrium/equilibrium";
import { newtonStep, type Root } from "../equilibrium/iterate";
import type { CheckedMarket } from "../checked-market";
import { margin, platformRevenue, profit, rankPayments, taxRevenue } from "../profit";
import { Simulator, type Sampling } from "../simulation/simulator";

export interface Job {
  market: CheckedMarket;
  settings: Sampling & SolverRules;
}

export interface Solved {
  root: Root;

  evaluations: number;
  /** A mean move in prices that is too small to matter for beliefs. */
  negligible: number;
}

/** What the rankings at a market's own prices teach, for all the markets that it stands for. */
export const evidenceTask: Task<Job, Evidence | null> = {
  name: "welfare/evidence",
  run: ({ market, settings }) =>
    new Simulator(market, settings, "solve")
      .evidence(market.prices)
      ?.map((value) => value * market.weight) ?? null,
};

/** Where a search starts, and the evaluations already spent on getting there. */
export type Start = Pick<Root, "prices" | "bids" | "curvature" | "jumpCounts" | "drawnAt"> & {
  evaluations?: number;
};

/** While beliefs are moving, a round need only cut its first residual to this share, in a few steps. */
const ROUGH_SHARE = 0.3;
const ROUGH_ITERATIONS = 6;

export const rootTask: Task<Job & { start: Start; mayBeRough: boolean }, Solved> = {
  name: "welfare/root",
  run({ market, settings, start, mayBeRough }) {
    const solver = new Solver(market, settings);
    solver.simulator.drawAt(start.drawnAt);
    const point = solver.evaluate(start.prices, start.bids);
    const stopping = { ...solver.stopping };
    const { tolerance, noiseFloor } = stopping;
    if (mayBeRough && point.residual > noiseFloor) {
      stopping.tolerance = Math.max(tolerance, ROUGH_SHARE * Math.min(point.residual, 1));
      stopping.maxIterations = Math.min(stopping.maxIterations, ROUGH_ITERATIONS);
    }
    const root = solver.search(
      { ...point, curvature: start.curvature, jumpCounts: start.jumpCounts },
      stopping,
    );
    const isRough =
      mayBeRough &&
      !root.bids &&
      root.residual > noiseFloor &&
      (root.isMarching || root.residual < 0.7 * point.residual);
    return {
      // The next round evaluates its start anyway, so one more step is free.
      root: isRough ? { ...root, prices: newtonStep(market, root) } : root,
      evaluations: (start.evaluations ?? 0) + solver.evaluations,
      negligible: Math.max(1.5 * tolerance, noiseFloor / 6),
    };
  },
};

export const certifyTask: Task<
  Job & { solved: Solved; isFinished: boolean },
  Solved & { diagnostics: EquilibriumDiagnostics }
> = {
  name: "welfare/certify",
  run({ market, settings, solved, isFinished }) {
    const solver = new Solver(market, settings);
    solver.simulator.drawAt(solved.root.drawnAt);
    const { prices, bids, curvature, jumpCounts, residual } = solved.root;
    const isDone = isFinished || residual <= solver.stopping.noiseFloor;
    const { root, diagnostics } = solver.certify(
      isDone ? solved.root : solver.root(prices, { bids, curvature, jumpCounts }),
    );
    const evaluations = solved.evaluations + diagnostics.evaluations;
    return { ...solved, root, evaluations, diagnostics: { ...diagnostics, evaluations } };
  },
};

export const TOTALS = [
  "quantity",
  "revenue",
  "profit",
  "platformRevenue",
  "choiceUtility",
  "searchCost",
] as const;
export type Totals = Record<(typeof TOTALS)[number], number>;

export interface Report {
  prices: Float64Array;
  quantities: Float64Array;
  profits: Float64Array;
  rankPayments: Float64Array;
  /** By list. */
  choiceUtility: Float64Array;
  searchCost: Float64Array;
  taxRevenue: number;
  totals: Totals;
  /** Independent parts of the totals' simulation error, which match from one scenario to another. */
  contrasts: Totals[];
}

/** @param profitOf a product's profit, or its contribution to a contrast */
export function addUp(
  market: CheckedMarket,
  prices: Float64Array,
  { quantity, choiceUtility, searchCost }: Outcomes,
  profitOf: (quantity: number, j: number) => number,
): Totals {
  return {
    quantity: sum(quantity),
    revenue: sum(quantity.map((sold, j) => sold * prices[j])),
    profit: sum(quantity.map(profitOf)),
    platformRevenue: platformRevenue(market, prices, quantity),
    choiceUtility: sum(choiceUtility),
    searchCost: sum(searchCost),
  };
}

export const reportTask: Task<Job & { prices: Float64Array; outcomeDraws: number }, Report> = {
  name: "welfare/report",
  run({ market, settings, prices, outcomeDraws }) {
    const outcomes = new Simulator(market, { ...settings, draws: outcomeDraws }, "report").outcomes(
      prices,
    );
    const quantities = outcomes.quantity;
    const profits = quantities.map((sold, j) => profit(market, j, prices[j], sold));
    const margins = quantities.map((sold, j) => margin(market, j, prices[j], sold));
    return {
      prices,
      quantities,
      profits,
      rankPayments: rankPayments(market, prices, quantities),
      choiceUtility: outcomes.choiceUtility,
      searchCost: outcomes.searchCost,
      taxRevenue: taxRevenue(market, prices, quantities),
      totals: addUp(market, prices, outcomes, (_, j) => profits[j]),
      contrasts: outcomes.contrasts.map((contrast) =>
        addUp(market, prices, contrast, (change, j) => margins[j] * change),
      ),
    };
  },
};
