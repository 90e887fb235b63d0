/** constant + Σ weight · feature. */
export interface LinearPart {
  constant: number;
  features: number[];
  weights: number[];
}

export interface Leaf {
  value: number;
  /** Stands in for `value`, unless one of its features is missing. */
  linear?: LinearPart;
  /** What fitting the linear part gained, on the scale of a branch's gain. */
  gain?: number;
  /** How much training data reached it: rows, or for XGBoost their hessians. */
  cover: number;
}

/** A value goes left if it is at or under the threshold, or else among the categories. */
export interface Branch {
  feature: number;
  threshold: number;
  /** Codes, ascending. With these the threshold is not used. */
  categories?: number[];
  missingLeft: boolean;
  gain: number;
  cover: number;
  left: Tree;
  right: Tree;
}

export type Tree = Leaf | Branch;

export function isLeaf(tree: Tree): tree is Leaf {
  return "value" in tree;
}

export function goesLeft({ threshold, categories, missingLeft }: Branch, value: number): boolean {
  if (Number.isNaN(value)) return missingLeft;
  return categories ? categories.includes(Math.trunc(value)) : value <= threshold;
}

/** `goesLeft` for a threshold, as 1 or 0. It does not branch on the value, so loops run far faster. */
export function passesThreshold(value: number, threshold: number, missingLeft: boolean): number {
  return missingLeft ? 1 - +(value > threshold) : +(value <= threshold);
}

export function mapLeaves(tree: Tree, change: (leaf: Leaf) => Tree): Tree {
  if (isLeaf(tree)) return change(tree);
  return { ...tree, left: mapLeaves(tree.left, change), right: mapLeaves(tree.right, change) };
}

export function scaleTree(tree: Tree, factor: number): Tree {
  return mapLeaves(tree, (leaf) => {
    const scaled = { ...leaf, value: leaf.value * factor };
    if (!leaf.linear) return scaled;
    const { constant, features, weights } = leaf.linear;
    const linear = {
      constant: constant * factor,
      features,
      weights: weights.map((weight) => weight * factor),
    };
    return { ...scaled, linear };
  });
}

export function leavesOf(tree: Tree, found: Leaf[] = []): Leaf[] {
  if (!isLeaf(tree)) return leavesOf(tree.right, leavesOf(tree.left, found));
  found.push(tree);
  return found;
}

export function isLinear(tree: Tree): boolean {
  return isLeaf(tree) ? tree.linear !== undefined : isLinear(tree.left) || isLinear(tree.right);
}

/** The features that a tree reads, once for each use. */
export function featuresOf(tree: Tree): number[] {
  return [
    ...branchesOf(tree).map(({ feature }) => feature),
    ...leavesOf(tree).flatMap(({ linear }) => linear?.features ?? []),
  ];
}

/** Whether a tree's value can jump as one of these features moves. Asking if it is missing is no jump. */
export function stepsIn(tree: Tree, features: number[]): boolean {
  return branchesOf(tree).some(
    ({ feature, threshold }) => threshold < Infinity && features.includes(feature),
  );
}

/** Every branch of a tree, parents first. */
export function branchesOf(tree: Tree, found: Branch[] = []): Branch[] {
  if (isLeaf(tree)) return found;
  found.push(tree);
  return branchesOf(tree.right, branchesOf(tree.left, found));
}
