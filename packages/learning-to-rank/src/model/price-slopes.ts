import {
  indicesWhere,
  numberColumn,
  rowCount,
  sum,
  TwosidedError,
  type Table,
} from "@twosided/core-math";
import { cellError, gather } from "@twosided/core-math/internal";
import { z } from "zod";
import { assignRows, type Assignment, type FoldRankers } from "./fold-rankers";
import { readInputs } from "./inputs";
import { linearSlopes } from "./linear-trees";
import type { TreeRanker } from "./ranker";
import { isLinear, leavesOf, stepsIn, type Tree } from "./tree";

/**
 * For the features that move with log price at another rate than 1, such as a z-score: a column of
 * each row's rate. None may be negative, and a row with 0 or a missing rate keeps its value.
 */
export const ratesOption = z.record(z.string(), z.string()).default({});

/** By the name of each feature that moves with log price: each row's rate, or NaN to hold it still. */
export type Rates = Map<string, Float64Array>;

function rateColumn(table: Table, name: string): Float64Array {
  return numberColumn(table, name, { allowMissing: true }).map((rate, row) => {
    if (rate < 0) throw cellError(name, row, `the rate ${rate} is negative; negate the feature`);
    return rate || NaN;
  });
}

export function readRates(
  caller: string,
  table: Table,
  { logPriceFeatures, rates }: { logPriceFeatures: string[]; rates: Record<string, string> },
): Rates {
  const stranger = Object.keys(rates).find((name) => !logPriceFeatures.includes(name));
  if (stranger !== undefined) {
    throw new TwosidedError(
      "invalid-option",
      `${caller}: "${stranger}" in "rates" is not among "logPriceFeatures".`,
    );
  }
  const ones = new Float64Array(rowCount(table)).fill(1);
  return new Map(
    logPriceFeatures.map((name) => [
      name,
      Object.hasOwn(rates, name) ? rateColumn(table, rates[name]) : ones,
    ]),
  );
}

export function rankersOf(model: TreeRanker | FoldRankers): TreeRanker[] {
  return "rankers" in model ? model.rankers : [model];
}

export function assignments(model: TreeRanker | FoldRankers, table: Table): Iterable<Assignment> {
  if ("rankers" in model) return assignRows(model, table);
  return [{ ranker: model, weight: 1, rows: indicesWhere(rowCount(table), () => true), table }];
}

/** Each row's ∂score/∂log price from the linear trees that have no steps in price. */
export function treeSlopes(
  model: TreeRanker | FoldRankers,
  table: Table,
  rates: Rates,
): Float64Array {
  const slopes = new Float64Array(rowCount(table));
  if (!rankersOf(model).some(({ state }) => state.trees.some(isLinear))) return slopes;
  const { features } = model;
  const moving = [...rates.keys()].map((name) => features.indexOf(name));
  for (const { ranker, weight, rows, table: part } of assignments(model, table)) {
    linearSlopes(
      ranker.state.trees.filter((tree) => isLinear(tree) && !stepsIn(tree, moving)),
      readInputs(ranker.state, part),
      features.map((name) => rates.get(name)).map((rate) => rate && gather(rate, rows)),
    ).forEach((slope, i) => (slopes[rows[i]] += weight * slope));
  }
  return slopes;
}

/** No fold's slope in this feature is anywhere above this, for trees whose leaves read one feature each. */
export function slopeCeiling({ rankers, features }: FoldRankers, name: string): number {
  const feature = features.indexOf(name);
  const highest = (tree: Tree): number =>
    Math.max(
      ...leavesOf(tree).map(({ linear }) =>
        linear?.features[0] === feature ? linear.weights[0] : 0,
      ),
    );
  return Math.max(...rankers.map(({ state }) => sum(state.trees.map(highest))));
}
