// The mean change in price is P = Σ q_j (p′_j − p_j) / Σ q_j p_j, at today's quantities q. For a ranker,
//   total = P(ranker),   audience = P(its lists, with today's weight on price),   weight = total − audience,
// each less that of the ranker before.
// Symbols: docs/notation.md#prices-and-welfare.
import { isScenario, solverDoubts, type StudyRow } from "../evaluate/rows";
import { solveChanges } from "../evaluate/solve";
import { fewMarkets } from "../markets/few";
import type { Change, Model } from "../markets/markets";
import type { Ranking } from "../ranking/ranking";
import type { Runner } from "../run";
import { need, verdict, type Verdict } from "../step";
import { weakest } from "./surplus";
import { weightOnPrice, withTodaysWeight } from "./weight";

/** What a ranker adds to the one before it. Changes are fractions of the mean price, weighted by today's sales. */
export interface PriceStep extends Verdict {
  ranker: string;
  /** The weights on price, as {@link weightOnPrice} measures them. */
  weightBefore: number;
  weightAfter: number;
  /** The change if the new lists had kept today's weight on price: each seller is shown to other consumers. */
  audience: number;
  /** The rest of `total`: a cut in price buys more rank, or less. */
  weight: number;
  total: number;
}

/**
 * Splits the table's changes in price. The further equilibria are solved in a few markets.
 * @param rows the rankers' repriced rows, and before them the baseline's
 */
export async function splitPrices(
  model: Model,
  changes: Map<string, Change>,
  [baseline, ...rows]: StudyRow[],
  runner: Runner,
): Promise<PriceStep[]> {
  const { log } = model.sample;
  const today = need(model.ranking);
  const rankings = rows.map(({ ranker }) => changes.get(ranker)?.ranking as Ranking);
  const reweighted = new Map(
    rows.map(({ ranker }, step) => [
      ranker,
      { ranking: withTodaysWeight(log, rankings[step], today) },
    ]),
  );
  const table = await solveChanges(model, reweighted, [baseline.pricing], runner, {
    checkBaseline: false,
    markets: fewMarkets(model).build(reweighted),
  });
  const solved = [baseline, ...rows].map((row) => table.rows.filter(isScenario(row))[0]);
  const audiences = solved.map(({ billChange }) => billChange / solved[0].revenue);
  const totals = [baseline, ...rows].map(
    (row) => Number(row.billChange) / Number(baseline.revenue),
  );
  const weights = [today, ...rankings].map((ranking) => weightOnPrice(log, ranking));
  return rows.map((row, step) => {
    const audience = audiences[step + 1] - audiences[step];
    const total = totals[step + 1] - totals[step];
    const doubts = verdict(solverDoubts(solved[step]), solverDoubts(solved[step + 1]));
    return {
      ranker: row.ranker,
      ...weakest([row, rows[step - 1], doubts]),
      weightBefore: weights[step],
      weightAfter: weights[step + 1],
      audience,
      weight: total - audience,
      total,
    };
  });
}
