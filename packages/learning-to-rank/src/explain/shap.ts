import {
  rowCount,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { isEmpty, readInputs } from "../model/inputs";
import type { TreeRanker } from "../model/ranker";
import { isLeaf, isLinear, type Branch, type Tree } from "../model/tree";
import { provenanceOf } from "../provenance";
import { Explainer, shareOf } from "./explainer";

export interface ShapValues {
  /** The mean score of the training data. */
  baseline: number;
  /** A column for each feature. A row's values and the baseline add up to its score. */
  contributions: Record<string, Float64Array>;
  provenance: Provenance;
}

function meanValue(tree: Tree): number {
  if (isLeaf(tree)) return tree.value;
  return (
    shareOf(tree.left, tree) * meanValue(tree.left) +
    shareOf(tree.right, tree) * meanValue(tree.right)
  );
}

function depthOf(tree: Tree): number {
  return isLeaf(tree) ? 0 : 1 + Math.max(depthOf(tree.left), depthOf(tree.right));
}

/** Rows are explained at most this many at a time. More would share more patterns, but leave the cache. */
const TILE = 8192;
/** A row may hold a credit for each depth and feature on a path, so very deep trees get smaller tiles. */
const MOST_CREDITS = 2 ** 23;

/**
 * Each feature's share of each row's score, as LightGBM's `pred_contrib` and XGBoost's give it.
 * These are TreeSHAP's values, with paths weighted by the training data.
 */
export function shapValues(ranker: TreeRanker, data: TableInput): ShapValues {
  const { trees, features } = ranker.state;
  if (trees.some(isLinear)) {
    throw new TwosidedError(
      "unsupported",
      "shapValues cannot explain linear trees, such as those that logPriceFeatures gives. Use featureImportance or scoreCurve.",
    );
  }
  const table = toTable(data);
  const rows = rowCount(table);
  const columns = isEmpty(table) ? [] : readInputs(ranker.state, table);
  const contributions: Record<string, Float64Array> = Object.fromEntries(
    features.map((name) => [name, new Float64Array(rows)]),
  );
  const branches = trees.filter((tree): tree is Branch => !isLeaf(tree));
  const depth = branches.reduce((most, tree) => Math.max(most, depthOf(tree)), 0);
  const most = clamp(
    Math.floor(MOST_CREDITS / (depth * Math.min(depth, features.length))),
    1,
    TILE,
  );
  const tile = Math.ceil(rows / Math.ceil(rows / most)) || 1;
  const explainer = new Explainer(depth, tile, features.length);
  for (let first = 0; first < rows; first += tile) {
    const values = columns.map((column) => column.subarray(first, first + tile));
    const sums = features.map((name) => contributions[name].subarray(first, first + tile));
    for (const tree of branches) explainer.explain(tree, values, sums);
  }
  return {
    baseline: trees.reduce((total, tree) => total + meanValue(tree), 0),
    contributions,
    provenance: provenanceOf("TreeSHAP", {}, [ranker]),
  };
}
