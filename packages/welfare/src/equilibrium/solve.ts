import { sum, type Demand, type Id, type Provenance, type Task } from "@twosided/core-math";
import { dot, listOption, parseOptions, runOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { atBids } from "../bidding/paid-rank";
import { drawOptions, jobOptions } from "../inputs";
import { checkMarket, type CheckedMarket } from "../checked-market";
import { marketSchema, parseMarkets, studyMarketSchema, type Market } from "../market";
import { marginalCost, platformRevenue, profit, rankPayments, taxRevenue } from "../profit";
import { provenanceOf } from "../provenance";
import type { Sampling } from "../simulation/simulator";
import { surplusByGroup } from "../table/breakdowns";

import {
  Solver,
  solverOptions,
  type EquilibriumDiagnostics,
  type SolverRules,
} from "./equilibrium";
import { searchEquilibria } from "./search";

/** One market's prices and what follows from them. Arrays are by product. */
export interface Solution extends EquilibriumDiagnostics {
  market: Id;
  prices: Float64Array;
  /** The extra rates of commission that are paid for rank; 0 without `paidRank`. */
  bids: Float64Array;
  quantities: Float64Array;
  profits: Float64Array;
  marginalCosts: Float64Array;
  revenue: number;
  platformRevenue: number;
  /** The part of `platformRevenue` that the bids bring. Profits are net of it. */
  rankPayments: number;
  taxRevenue: number;
  /** Choice utility less search cost, in money; NaN if the demand gives none. */
  consumerSurplus: number;
  choiceUtility: number;
  searchCost: number;
  /** Empty unless the market has `groups`. */
  groups: { group: Id; consumerSurplus: number }[];
  /** The prices of other certified equilibria that further starts led to. */
  otherEquilibria: Float64Array[];
}

export interface Solutions {
  markets: Solution[];
  /** Whether every market was solved. */
  converged: boolean;
  /** The markets that were not solved, and those with more than one equilibrium. */
  failed: Id[];
  multiple: Id[];
  provenance: Provenance;
}

const searchOptions = {
  ...solverOptions,
  /** Starting points to try: by default 1, or 4 if some marginal cost falls or exact demand is unsolved. */
  starts: z.int().min(1).max(1000).optional(),
};

const ALGORITHM = "certified Bertrand equilibrium";

interface SolveJob {
  market: CheckedMarket;
  settings: Sampling & SolverRules & { starts?: number };
}

function solveMarket({ market: unbid, settings }: SolveJob): Solution {
  const solver = new Solver(unbid, settings);
  const { simulator } = solver;
  const [{ root, diagnostics }, ...others] = searchEquilibria(unbid, solver, settings);
  const { prices, bids } = root;
  const market = atBids(unbid, bids);
  simulator.bids = bids;
  const quantities = root.responses.own.quantity.slice();
  const outcomes = simulator.outcomes(prices);
  const choiceUtility = sum(outcomes.choiceUtility);
  const searchCost = sum(outcomes.searchCost);
  return {
    market: market.id,
    prices,
    bids: bids ?? new Float64Array(prices.length),
    quantities,
    profits: prices.map((price, j) => profit(market, j, price, quantities[j])),
    marginalCosts: quantities.map((quantity, j) => marginalCost(market, j, quantity)),
    revenue: dot(prices, quantities),
    platformRevenue: platformRevenue(market, prices, quantities),
    rankPayments: sum(rankPayments(market, prices, quantities)),
    taxRevenue: taxRevenue(market, prices, quantities),
    groups: surplusByGroup(market, outcomes),
    consumerSurplus: choiceUtility - searchCost,
    choiceUtility,
    searchCost,
    ...diagnostics,
    evaluations: solver.evaluations,
    otherEquilibria: others.map((other) => other.root.prices),
  };
}

export const solveTask: Task<SolveJob, Solution> = { name: "welfare/solve", run: solveMarket };

const marketsSchema = z.strictObject({ ...searchOptions, ...jobOptions });
export type SolveMarketsOptions = z.input<typeof marketsSchema>;

/** Bertrand prices in many markets, each a job of the executor. A failure is reported by market. */
export async function solveMarkets(
  markets: readonly Market[],
  options?: SolveMarketsOptions,
): Promise<Solutions> {
  const { executor, signal, onProgress, ...settings } = parseOptions(
    "solveMarkets",
    marketsSchema,
    options,
  );
  const jobs = parseMarkets("solveMarkets", studyMarketSchema, markets).map((market) => ({
    market: checkMarket(market, ["costs"]),
    settings,
  }));
  const solutions = await executor.map(solveTask, jobs, { signal, onProgress });
  const idsWhere = (test: (solution: Solution) => boolean): Id[] =>
    solutions.filter(test).map(({ market }) => market);
  const failed = idsWhere(({ converged }) => !converged);
  return {
    markets: solutions,
    converged: failed.length === 0,
    failed,
    multiple: idsWhere(({ otherEquilibria }) => otherEquilibria.length > 0),
    provenance: provenanceOf(ALGORITHM, settings),
  };
}

const settingsSchema = z.object({ ...searchOptions, ...drawOptions });
const pricesSchema = marketSchema.omit({ prices: true }).extend({
  ...settingsSchema.shape,
  ...runOptions,
  executor: jobOptions.executor,
  /** Where the search starts, and the prices that `fixed` products keep. */
  start: listOption().optional(),
});

export type SolvePricesOptions = Omit<Market, "demand" | "prices" | "costs"> &
  Required<Pick<Market, "costs">> &
  SolveMarketsOptions & { start?: ArrayLike<number> };

/**
 * Bertrand prices in one market, with their residual and a check that no firm gains by moving its
 * prices. The options are the fields of a {@link Market}, with `start` in place of `prices`. Demand
 * that rises with price at the start is an error, as is a NaN from demand or the ranker.
 */
export async function solvePrices(
  demand: Demand,
  options: SolvePricesOptions,
): Promise<Solution & { provenance: Provenance }> {
  const parsed = parseOptions("solvePrices", pricesSchema, { ...options, demand });
  const { executor, signal, onProgress, id = 0, start } = parsed;
  const market = checkMarket({ ...parsed, id, prices: start }, ["costs"]);
  const settings = settingsSchema.parse(parsed);
  const [solution] = await executor.map(solveTask, [{ market, settings }], { signal, onProgress });
  return { ...solution, provenance: provenanceOf(ALGORITHM, settings) };
}
