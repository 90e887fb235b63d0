export interface Leaf {
  value: number;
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

export function scaleTree(tree: Tree, factor: number): Tree {
  if (isLeaf(tree)) return { value: tree.value * factor, cover: tree.cover };
  return { ...tree, left: scaleTree(tree.left, factor), right: scaleTree(tree.right, factor) };
}

/** Every branch of a tree, parents first. */
export function branchesOf(tree: Tree, found: Branch[] = []): Branch[] {
  if (isLeaf(tree)) return found;
  found.push(tree);
  return branchesOf(tree.right, branchesOf(tree.left, found));
}
