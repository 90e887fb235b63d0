import { sum } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import type { TreeRanker } from "../model/ranker";
import type { LinearPart, Tree } from "../model/tree";
import {
  importedRanker,
  linkTree,
  malformed,
  nextDown,
  renameOption,
  unsupported,
} from "./imported";
import { readPandasCategories } from "./pandas-categories";
import { DECISION, PANDAS_COLUMNS } from "./write-lightgbm";

const LIBRARY = "LightGBM";
/** LightGBM reads anything this small as zero. */
const NEAR_ZERO = Math.fround(1e-35);
const schema = z.strictObject({
  /**
   * The columns to read: all of them in the model's order, or new names for some of the model's.
   */
  features: renameOption,
  /** The columns that had pandas' type `category`, under the model's names. Needed only if its file leaves that unclear. */
  pandasCategories: z.array(z.string()).optional(),
});
export type LightGbmOptions = z.input<typeof schema>;

type Fields = Map<string, string>;

function readFields(section: string): Fields {
  const lines = section.split(/\r?\n/).filter((line) => line.includes("="));
  return new Map(
    lines.map((line) => [
      line.slice(0, line.indexOf("=")),
      line.slice(line.indexOf("=") + 1).trim(),
    ]),
  );
}

function codesIn(words: number[]): number[] {
  const codes: number[] = [];
  words.forEach((word, index) => {
    for (let bit = 0; bit < 32 && word !== 0; bit++)
      if ((word >>> bit) & 1) codes.push(32 * index + bit);
  });
  return codes;
}

/** LightGBM rounds inputs near zero to zero, which is the same as moving thresholds clear of them. */
function clearOfZero(threshold: number): number {
  if (Math.abs(threshold) > NEAR_ZERO || Number.isNaN(threshold)) return threshold;
  return threshold < 0 ? nextDown(-NEAR_ZERO) : NEAR_ZERO;
}

function readLinearParts(list: (key: string) => number[], leafCount: number): LinearPart[] {
  const [constants, sizes, features, weights] = [
    "leaf_const",
    "num_features",
    "leaf_features",
    "leaf_coeff",
  ].map(list);
  const isWhole =
    [constants, sizes].every(({ length }) => length === leafCount) &&
    [features, weights].every(({ length }) => length === sum(sizes)) &&
    [...constants, ...weights].every(Number.isFinite) &&
    [...sizes, ...features].every((value) => Number.isInteger(value) && value >= 0);
  if (!isWhole) throw malformed(LIBRARY, "the linear leaves of a tree are incomplete");
  let end = 0;
  return constants.map((constant, leaf) => {
    const first = end;
    end += sizes[leaf];
    return { constant, features: features.slice(first, end), weights: weights.slice(first, end) };
  });
}

/** @param zeroIsMissing by feature, filled in as splits are read */
function readTree(fields: Fields, zeroIsMissing: boolean[]): Tree {
  const list = (key: string): number[] =>
    (fields.get(key) ?? "")
      .split(" ")
      .filter(Boolean)
      .map((text) => Number(text.replace("inf", "Infinity")));
  const [features, thresholds, types, gains] = [
    "split_feature",
    "threshold",
    "decision_type",
    "split_gain",
  ].map(list);
  const [lefts, rights, covers] = ["left_child", "right_child", "internal_count"].map(list);
  const [values, counts, bounds, words] = [
    "leaf_value",
    "leaf_count",
    "cat_boundaries",
    "cat_threshold",
  ].map(list);
  const lines = fields.get("is_linear") === "1" ? readLinearParts(list, values.length) : [];
  return linkTree(LIBRARY, fields.get("num_leaves") === "1" ? -1 : 0, (node) => {
    if (node < 0) {
      const linear = lines[~node];
      const cover = counts[~node] ?? 1;
      if (linear?.features.length) return { value: values[~node], cover, linear };
      return { value: linear?.constant ?? values[~node], cover };
    }
    const feature = features[node];
    const threshold = thresholds[node];
    const type = types[node];
    const common = {
      feature,
      gain: gains[node] ?? 0,
      cover: covers[node] ?? 1,
      left: lefts[node],
      right: rights[node],
    };
    if (type === undefined) throw malformed(LIBRARY, `node ${node} of a tree has no decision_type`);
    if (type & DECISION.categorical) {
      if (!(bounds[threshold + 1] <= words.length))
        throw malformed(LIBRARY, "a list of categories is cut short");
      const categories = codesIn(words.slice(bounds[threshold], bounds[threshold + 1]));
      return { ...common, threshold: 0, categories, missingLeft: false };
    }
    const isZero = (type & DECISION.zeroIsMissing) > 0;
    if ((zeroIsMissing[feature] ??= isZero) !== isZero) {
      throw unsupported(LIBRARY, "zero as missing in only some splits of a feature");
    }
    // A split that knows no missing values reads NaN as 0.
    const knowsMissing = isZero || type & DECISION.nanIsMissing;
    const missingLeft = knowsMissing ? (type & DECISION.defaultLeft) > 0 : threshold >= 0;
    return { ...common, threshold: clearOfZero(threshold ?? NaN), missingLeft };
  });
}

/** Reads the text of `Booster.save_model`. `predict` then gives LightGBM's raw scores. */
export function parseLightGbmModel(text: string, options?: LightGbmOptions): TreeRanker {
  const settings = parseOptions("parseLightGbmModel", schema, options);
  if (typeof text !== "string" || !/^\s*tree\s/.test(text))
    throw malformed(LIBRARY, `it is not text that starts with "tree"`);
  const [body, footer] = text.split(/^end of trees/m);
  if (footer === undefined) throw malformed(LIBRARY, `it stops before "end of trees"`);
  const [header, ...sections] = body.split(/^Tree=/m).map(readFields);
  const objective = header.get("objective")?.split(" ")[0] ?? "custom";
  if (Number(header.get("num_tree_per_iteration")) > 1)
    throw unsupported(LIBRARY, `several classes (${objective})`);
  const features = header.get("feature_names")?.split(" ") ?? [];
  const ranges = header.get("feature_infos")?.split(" ") ?? [];
  if (features.length === 0 || ranges.length !== features.length) {
    throw malformed(LIBRARY, "feature_names and feature_infos do not match");
  }
  const zeroIsMissing: boolean[] = [];
  const trees = sections.map((fields) => readTree(fields, zeroIsMissing));
  const missingValues = features.map((_, feature): [number, number] | null =>
    zeroIsMissing[feature] ? [-NEAR_ZERO, NEAR_ZERO] : null,
  );
  const named = settings.pandasCategories ?? header.get(PANDAS_COLUMNS)?.split(" ");
  return importedRanker(
    LIBRARY,
    { features, ...readPandasCategories(features, ranges, footer, named), missingValues },
    trees,
    { ...settings, objective },
  );
}
