import { TwosidedError } from "@twosided/core-math";
import { z } from "zod";
import type { Inputs } from "../model/inputs";
import { TreeRanker } from "../model/ranker";
import { branchesOf, featuresOf, type Branch, type Leaf, type Tree } from "../model/tree";
import { provenanceOf } from "../provenance";

/** The columns to read: all of them in the model's order, or new names for some of the model's. */
export const renameOption = z
  .union([z.array(z.string()), z.record(z.string(), z.string())])
  .optional();

const MAX_DEPTH = 1000;

export function malformed(library: string, cause: string): TwosidedError {
  return new TwosidedError("invalid-data", `This is not a readable ${library} model: ${cause}.`);
}

export function unsupported(library: string, kind: string): TwosidedError {
  return new TwosidedError("unsupported", `${library} models with ${kind} are not supported.`);
}

/** The double just under `value`. */
export function nextDown(value: number): number {
  if (value === 0) return -Number.MIN_VALUE;
  const cell = Float64Array.of(value);
  new BigInt64Array(cell.buffer)[0] += value > 0 ? -1n : 1n;
  return cell[0];
}

/** A node as a file stores it, with its children by number. */
export type StoredNode = Leaf | (Omit<Branch, "left" | "right"> & { left: number; right: number });

/** Links a file's nodes into a tree, from the one numbered `root`. */
export function linkTree(library: string, root: number, read: (node: number) => StoredNode): Tree {
  const seen = new Set<number>();
  const link = (node: number, depth: number): Tree => {
    if (depth > MAX_DEPTH) throw unsupported(library, `trees over ${MAX_DEPTH} deep`);
    if (seen.has(node)) throw malformed(library, `node ${node} of a tree has two parents`);
    seen.add(node);
    const stored = read(node);
    if (Object.values(stored).some((field) => field === undefined || Number.isNaN(field))) {
      throw malformed(library, `node ${node} of a tree is incomplete`);
    }
    if ("value" in stored) return stored;
    return { ...stored, left: link(stored.left, depth + 1), right: link(stored.right, depth + 1) };
  };
  return link(root, 0);
}

function rename(own: string[], given: z.output<typeof renameOption> = {}): string[] {
  const refuse = (cause: string): TwosidedError =>
    new TwosidedError("invalid-option", `Option "features" ${cause}.`);
  if (Array.isArray(given)) {
    if (given.length === own.length) return given;
    throw refuse(`lists ${given.length} columns, but the model reads ${own.length}`);
  }
  const stranger = Object.keys(given).find((key) => !own.includes(key));
  if (stranger !== undefined) throw refuse(`renames "${stranger}", which the model does not read`);
  return own.map((feature) => (Object.hasOwn(given, feature) ? given[feature] : feature));
}

export function importedRanker(
  library: "LightGBM" | "XGBoost",
  inputs: Inputs,
  trees: Tree[],
  options: { features?: z.output<typeof renameOption>; objective: string },
): TreeRanker {
  // The file does not say where the data lay, so the span of the thresholds stands in.
  const spans = inputs.features.map(() => [Infinity, -Infinity]);
  const stranger = trees.flatMap(featuresOf).find((feature) => !spans[feature]);
  if (stranger !== undefined)
    throw malformed(library, `a tree reads feature ${stranger}, but there are ${spans.length}`);
  for (const { feature, threshold } of trees.flatMap((tree) => branchesOf(tree))) {
    const span = spans[feature];
    if (Math.abs(threshold) < 1e38)
      spans[feature] = [Math.min(span[0], threshold), Math.max(span[1], threshold)];
  }
  return new TreeRanker({
    ...inputs,
    features: rename(inputs.features, options.features),
    trees,
    supports: spans.map(([low, high]) => {
      const margin = (high - low) / 20 || 0.5;
      return low <= high ? [low - margin, high + margin] : [0, 0];
    }),
    monotone: spans.map(() => 0),
    training: null,
    provenance: provenanceOf(`reader of ${library} models`, options),
  });
}
