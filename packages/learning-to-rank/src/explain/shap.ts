import {
  rowCount,
  toTable,
  TwosidedError,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { isEmpty, readInputs } from "../model/inputs";
import type { TreeRanker } from "../model/ranker";
import { isLeaf, isLinear, type Tree } from "../model/tree";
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

/** Rows are explained this many at a time. More would share more patterns, but leave the cache. */
const TILE = 4096;

/** Each feature's share of each row's score, as LightGBM's `pred_contrib` and XGBoost's give it. */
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
  const explainers: Explainer[] = [];
  for (const tree of trees) {
    if (isLeaf(tree)) continue;
    const depth = depthOf(tree);
    const explainer = (explainers[depth] ??= new Explainer(
      depth,
      Math.min(rows, TILE),
      columns,
      features.map((name) => contributions[name]),
    ));
    for (let first = 0; first < rows; first += TILE)
      explainer.explain(tree, first, Math.min(TILE, rows - first));
  }
  return {
    baseline: trees.reduce((total, tree) => total + meanValue(tree), 0),
    contributions,
    provenance: provenanceOf("TreeSHAP", {}, [ranker]),
  };
}
