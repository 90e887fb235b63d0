import { TwosidedError } from "@twosided/core-math";
import { labelsToJson } from "../data/labels";
import type { RankerState } from "../model/ranker";
import { branchesOf, isLeaf, type Branch, type Leaf, type Tree } from "../model/tree";

/** The bits of LightGBM's `decision_type`. */
export const DECISION = { categorical: 1, defaultLeft: 2, zeroIsMissing: 4, nanIsMissing: 8 };

/** A line of the header that LightGBM passes over. It spares our reader working the columns out. */
export const PANDAS_COLUMNS = "pandas_columns";

function refuse(cause: string): TwosidedError {
  return new TwosidedError("unsupported", `This model cannot be written for LightGBM: ${cause}.`);
}

function decisionType({ feature, categories, missingLeft }: Branch, state: RankerState): number {
  const missing = state.missingValues[feature];
  if (missing && (missing[0] > 0 || missing[1] < 0 || categories)) {
    throw refuse(
      `"${state.features[feature]}" writes a missing value as ${Math.fround((missing[0] + missing[1]) / 2)}`,
    );
  }
  if (categories) return DECISION.categorical;
  return (
    (missingLeft ? DECISION.defaultLeft : 0) |
    (missing ? DECISION.zeroIsMissing : DECISION.nanIsMissing)
  );
}

/** LightGBM sends missing categories right, so a split that does not first parts them from the rest. */
function sendMissingCategoriesRight(tree: Tree): Tree {
  if (isLeaf(tree)) return tree;
  const branch = {
    ...tree,
    left: sendMissingCategoriesRight(tree.left),
    right: sendMissingCategoriesRight(tree.right),
  };
  if (!tree.categories || !tree.missingLeft) return branch;
  return {
    feature: tree.feature,
    threshold: Infinity,
    missingLeft: false,
    gain: 0,
    cover: tree.cover,
    left: { ...branch, missingLeft: false },
    right: structuredClone(branch.left),
  };
}

function bitset(codes: number[]): number[] {
  const words = new Uint32Array(((codes.at(-1) ?? 0) >> 5) + 1);
  for (const code of codes) words[code >> 5] |= 1 << (code & 31);
  return [...words];
}

/** A leaf with no linear part is one whose constant is its value. */
function linearFields(
  leaves: Leaf[],
  { features, missingValues }: RankerState,
): Record<string, number[]> {
  if (!leaves.some(({ linear }) => linear)) return { is_linear: [0] };
  const odd = leaves
    .flatMap(({ linear }) => linear?.features ?? [])
    .find((feature) => missingValues[feature]);
  if (odd !== undefined)
    throw refuse(`"${features[odd]}" has a slope, and a number for a missing value`);
  return {
    is_linear: [1],
    leaf_const: leaves.map(({ value, linear }) => linear?.constant ?? value),
    num_features: leaves.map(({ linear }) => linear?.features.length ?? 0),
    leaf_features: leaves.flatMap(({ linear }) => linear?.features ?? []),
    leaf_coeff: leaves.flatMap(({ linear }) => linear?.weights ?? []),
  };
}

function writeTree(root: Tree, index: number, state: RankerState): string {
  const branches = branchesOf(root);
  const placeOf = new Map<Tree, number>(branches.map((branch, place) => [branch, place]));
  const leaves: Leaf[] = isLeaf(root) ? [root] : [];
  const link = (child: Tree): number =>
    isLeaf(child) ? -leaves.push(child) : (placeOf.get(child) as number);
  const bitsets: number[][] = [];
  const thresholds = branches.map(({ threshold, categories }) =>
    categories ? bitsets.push(bitset(categories)) - 1 : threshold === Infinity ? "inf" : threshold,
  );
  const left = branches.map((branch) => link(branch.left));
  const right = branches.map((branch) => link(branch.right));
  const count = ({ cover }: Tree): number => Math.max(1, Math.round(cover));
  let words = 0;
  const fields = {
    Tree: [index],
    num_leaves: [leaves.length],
    num_cat: [bitsets.length],
    split_feature: branches.map(({ feature }) => feature),
    split_gain: branches.map(({ gain }) => gain),
    threshold: thresholds,
    decision_type: branches.map((branch) => decisionType(branch, state)),
    left_child: left,
    right_child: right,
    leaf_value: leaves.map(({ value }) => value),
    leaf_weight: leaves.map(({ cover }) => cover),
    leaf_count: leaves.map(count),
    internal_value: branches.map(() => 0),
    internal_weight: branches.map(({ cover }) => cover),
    internal_count: branches.map(count),
    ...(bitsets.length > 0 && {
      cat_boundaries: [0, ...bitsets.map(({ length }) => (words += length))],
      cat_threshold: bitsets.flat(),
    }),
    ...linearFields(leaves, state),
    shrinkage: [1],
  };
  return (
    Object.entries(fields)
      .map(([key, values]) => `${key}=${values.join(" ")}\n`)
      .join("") + "\n\n"
  );
}

export function writeLightGbm(state: RankerState): string {
  // The format parts names by spaces, and LightGBM too turns those within a name into underscores.
  const names = state.features.map((name) => name.replace(/[\s=]/g, "_") || "_");
  if (new Set(names).size < names.length) throw refuse("two features differ only in their spaces");
  const trees = state.trees.map((tree, index) =>
    writeTree(sendMissingCategoriesRight(tree), index, state),
  );
  const labels = state.labels.filter((known) => known !== null);
  const ranges = state.supports.map(([low, high], feature) =>
    state.labels[feature] ? "-1:0" : `[${low}:${high}]`,
  );
  return [
    "tree",
    "version=v4",
    "num_class=1",
    "num_tree_per_iteration=1",
    "label_index=0",
    `max_feature_idx=${names.length - 1}`,
    `objective=${state.provenance.options.objective === "binary" ? "binary sigmoid:1" : "lambdarank"}`,
    `feature_names=${names.join(" ")}`,
    `feature_infos=${ranges.join(" ")}`,
    ...(labels.length > 0
      ? [`${PANDAS_COLUMNS}=${names.filter((_, feature) => state.labels[feature]).join(" ")}`]
      : []),
    `tree_sizes=${trees.map(({ length }) => length).join(" ")}`,
    "",
    `${trees.join("")}end of trees`,
    "",
    `pandas_categorical:${labels.length > 0 ? `[${labels.map(labelsToJson)}]` : null}\n`,
  ].join("\n");
}
