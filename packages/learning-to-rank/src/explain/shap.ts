// TreeSHAP's values, as an integral. Along the path to a leaf, let z be the share of the training
// data that passes a feature's splits, and o be 1 if the row passes them and 0 if not. The leaf gives
// feature i its value times ∫ (oᵢ − zᵢ) Π_{j≠i} (zⱼ + t (oⱼ − zⱼ)) dt over [0, 1]. The integrand is a
// polynomial, so Gauss–Legendre nodes are exact, and one pass down and up a tree serves every leaf.
import {
  gaussLegendre,
  rowCount,
  toTable,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import type { FeatureColumn } from "../data/columns";
import { readInputs } from "../model/inputs";
import type { TreeRanker } from "../model/ranker";
import { goesLeft, isLeaf, type Branch, type Tree } from "../model/tree";
import { provenanceOf } from "../provenance";

export interface ShapValues {
  /** The mean score of the training data. */
  baseline: number;
  /** A column for each feature. A row's values and the baseline add up to its score. */
  contributions: Record<string, Float64Array>;
  provenance: Provenance;
}

function shareOf(child: Tree, { left, right }: Branch): number {
  return left.cover + right.cover > 0 ? child.cover / (left.cover + right.cover) : 0.5;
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

/** Explains trees whose paths are at most `depth` long. */
class Explainer {
  row = 0;
  private readonly nodes: Float64Array;
  private readonly weights: Float64Array;
  /** By depth and node: the product along the path, and the sum over the leaves below. */
  private readonly products: Float64Array;
  private readonly sums: Float64Array;
  /** By feature: z and o so far on the path. */
  private readonly shares: Float64Array;
  private readonly passes: Uint8Array;

  constructor(
    depth: number,
    private readonly columns: FeatureColumn[],
    private readonly contributions: Float64Array[],
  ) {
    const rule = gaussLegendre(Math.ceil(Math.max(1, Math.min(depth, columns.length)) / 2));
    this.nodes = rule.nodes;
    this.weights = rule.weights;
    this.products = new Float64Array((depth + 1) * this.nodes.length).fill(1);
    this.sums = this.products.slice();
    this.shares = new Float64Array(columns.length).fill(1);
    this.passes = new Uint8Array(columns.length).fill(1);
  }

  /** @param at where the branch's depth starts in `products` and `sums` */
  visit(branch: Branch, at: number): void {
    const { nodes, weights, products, sums, shares, passes } = this;
    const { feature } = branch;
    const size = nodes.length;
    const below = at + size;
    const share = shares[feature];
    const pass = passes[feature];
    const isLeft = goesLeft(branch, this.columns[feature][this.row]);
    let total = 0;
    for (let k = 0; k < size; k++) sums[at + k] = 0;
    for (let side = 0; side < 2; side++) {
      const child = side === 0 ? branch.left : branch.right;
      const nextShare = (shares[feature] = share * shareOf(child, branch));
      const nextPass = (passes[feature] = pass & +(isLeft === (side === 0)));
      if (nextShare === 0 && nextPass === 0) continue;
      const scale = isLeaf(child) ? child.value : 1;
      const into = isLeaf(child) ? sums : products;
      for (let k = 0; k < size; k++) {
        into[below + k] =
          (scale * products[at + k] * (nextShare + nodes[k] * (nextPass - nextShare))) /
          (share + nodes[k] * (pass - share));
      }
      if (!isLeaf(child)) this.visit(child, below);
      // A feature met before was credited then for these leaves, and that credit is now replaced.
      for (let k = 0; k < size; k++) {
        const now = (nextPass - nextShare) / (nextShare + nodes[k] * (nextPass - nextShare));
        total +=
          weights[k] *
          sums[below + k] *
          (now - (pass - share) / (share + nodes[k] * (pass - share)));
        sums[at + k] += sums[below + k];
      }
    }
    this.contributions[feature][this.row] += total;
    shares[feature] = share;
    passes[feature] = pass;
  }
}

/** Each feature's share of each row's score, as LightGBM's `pred_contrib` and XGBoost's give it. */
export function shapValues(ranker: TreeRanker, data: TableInput): ShapValues {
  const { trees, features } = ranker.state;
  const table = toTable(data);
  const rows = rowCount(table);
  const columns = readInputs(ranker.state, table);
  const contributions: Record<string, Float64Array> = Object.fromEntries(
    features.map((name) => [name, new Float64Array(rows)]),
  );
  const explainers: Explainer[] = [];
  for (const tree of trees) {
    if (isLeaf(tree)) continue;
    const depth = depthOf(tree);
    const explainer = (explainers[depth] ??= new Explainer(
      depth,
      columns,
      features.map((name) => contributions[name]),
    ));
    for (explainer.row = 0; explainer.row < rows; explainer.row++) explainer.visit(tree, 0);
  }
  return {
    baseline: trees.reduce((total, tree) => total + meanValue(tree), 0),
    contributions,
    provenance: provenanceOf("TreeSHAP", {}, [ranker]),
  };
}
