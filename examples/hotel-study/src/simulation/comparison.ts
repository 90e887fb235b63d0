import { median } from "@twosided/core-math";
import type { WelfareTable } from "@twosided/welfare";
import type { Chain } from "../chain";
import {
  compareRankings,
  newRankings,
  priceChanges,
  tableOptions,
  welfareRows,
  type PriceChange,
  type WelfareRow,
} from "../counterfactuals";
import type { Settings } from "../options";
import { attemptValue } from "../step";
import { costsByClass, type ClassCosts } from "../supply";
import { STAR_CLASSES } from "./parameters";
import { trueCostCurve, trueMarkets, type Truth } from "./truth";

/** The truth of a simulated market, in the shape of the study's estimates. */
export interface TrueResults {
  coefficients: { term: string; value: number }[];
  costs: ClassCosts[];
  /** The median, over hotels, of the recovered cost's distance from the true one, as a fraction of price. */
  medianCostError: number | null;
  costCurve: { costClass: string; linear: number; quadratic: number }[];
  /** The study's own trained rankers, under the true demand, costs and default ranker. */
  welfare: WelfareRow[];
  priceChanges: PriceChange[];
}

/**
 * Fixed prices are the log's own. The repriced searches are a sample of their markets', for which
 * those prices are not quite an equilibrium, so the other rows solve the baseline again.
 */
export async function solveTruth(
  truth: Truth,
  chain: Chain,
  settings: Settings,
): Promise<WelfareTable> {
  const markets = trueMarkets(chain.repricedSample, truth);
  const rankings = newRankings(chain);
  const options = { ...tableOptions(chain.repricedSample, settings), checkBaseline: false };
  const [fixed, repriced] = await Promise.all([
    compareRankings(markets, rankings, { ...options, pricing: ["fixed"] }),
    compareRankings(markets, rankings, {
      ...options,
      pricing: ["constant-cost", "cost-curve"],
      solveBaseline: true,
    }),
  ]);
  return {
    ...repriced,
    rows: [...fixed.rows, ...repriced.rows],
    products: [...fixed.products, ...repriced.products],
  };
}

export async function compareWithTruth(
  truth: Truth,
  chain: Chain,
  settings: Settings,
): Promise<TrueResults> {
  const table = await attemptValue(async () => solveTruth(truth, chain, settings));
  const cells = chain.cells.value ?? [];
  const trueCells = cells.map((cell) => {
    const row = chain.supplySample.logRows[cell.row];
    return { ...cell, cost: truth.marginalCost[row] };
  });
  // A cost that could not be recovered counts as missed altogether.
  const errors = cells.map(({ cost, price }, i) =>
    Number.isNaN(cost) ? Number.MAX_VALUE : Math.abs(cost - trueCells[i].cost) / price,
  );
  return {
    coefficients: truth.demand.coefficients.map(({ term, estimate }) => ({
      term,
      value: estimate,
    })),
    costs: costsByClass(trueCells, chain.supplySample.classes),
    medianCostError: cells.length > 0 ? median(errors) : null,
    costCurve: STAR_CLASSES.map((costClass) => ({ costClass, ...trueCostCurve(costClass, truth) })),
    welfare: welfareRows(table, (ranker) =>
      ranker === "baseline"
        ? []
        : [{ value: chain.rankers.value, doubts: chain.rankers.value ? [] : chain.rankers.doubts }],
    ),
    priceChanges: table.value ? priceChanges(table.value) : [],
  };
}
