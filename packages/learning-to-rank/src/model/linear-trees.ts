import type { FeatureColumn } from "../data/columns";
import { isLeaf, type Leaf, type LinearPart, type Tree } from "./tree";
import { splitRows, TILE } from "./tile";

/** Takes a leaf's rows: `first` plus each of `rows`. */
type Visit = (leaf: Leaf, first: number, rows: Int32Array) => void;

function visitLeaves(trees: Tree[], columns: FeatureColumn[], size: number, visit: Visit): void {
  const rows = new Int32Array(TILE);
  const descend = (tree: Tree, first: number, from: number, to: number): void => {
    if (from === to) return;
    if (isLeaf(tree)) return visit(tree, first, rows.subarray(from, to));
    const middle = splitRows(tree, columns[tree.feature], first, rows, from, to);
    descend(tree.left, first, from, middle);
    descend(tree.right, first, middle, to);
  };
  for (let first = 0; first < size; first += TILE) {
    const count = Math.min(TILE, size - first);
    for (let row = 0; row < count; row++) rows[row] = row;
    for (const tree of trees) descend(tree, first, 0, count);
  }
}

/** constant + Σ weight · feature, which is NaN if a feature is missing. */
export function linearValue(
  { constant, features, weights }: LinearPart,
  columns: FeatureColumn[],
  row: number,
): number {
  let value = constant;
  for (let k = 0; k < features.length; k++) value += weights[k] * columns[features[k]][row];
  return value;
}

export function addLinearScores(
  trees: Tree[],
  columns: FeatureColumn[],
  scores: Float64Array,
): void {
  visitLeaves(trees, columns, scores.length, ({ value, linear }, first, rows) => {
    for (let at = 0; at < rows.length; at++) {
      const row = first + rows[at];
      const own = linear ? linearValue(linear, columns, row) : NaN;
      scores[row] += own === own ? own : value;
    }
  });
}

/**
 * Each row's Σ weight · rate over the linear leaves that it reaches.
 * @param rates by feature, if it moves, and then by row; NaN holds a row's feature still
 */
export function linearSlopes(
  trees: Tree[],
  columns: FeatureColumn[],
  rates: (Float64Array | undefined)[],
): Float64Array {
  const slopes = new Float64Array(columns[0].length);
  visitLeaves(trees, columns, slopes.length, ({ linear }, first, rows) => {
    linear?.features.forEach((feature, k) => {
      const rate = rates[feature];
      if (!rate) return;
      for (let at = 0; at < rows.length; at++) {
        const row = first + rows[at];
        if (!Number.isNaN(linearValue(linear, columns, row) + rate[row]))
          slopes[row] += linear.weights[k] * rate[row];
      }
    });
  });
  return slopes;
}

/** The tree of one leaf, or a leaf of a larger one, that adds slope · (feature − centre). */
export function slopeLeaf(feature: number, centre: number, slope: number, cover: number): Leaf {
  return {
    value: 0,
    cover,
    linear: { constant: -slope * centre, features: [feature], weights: [slope] },
  };
}
