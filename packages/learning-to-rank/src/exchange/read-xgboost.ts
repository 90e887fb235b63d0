import { TwosidedError } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { keepDigits, labelSchema, type Label } from "../data/labels";
import type { TreeRanker } from "../model/ranker";
import type { Tree } from "../model/tree";
import {
  importedRanker,
  linkTree,
  malformed,
  nextDown,
  renameOption,
  unsupported,
} from "./imported";

const LIBRARY = "XGBoost";
const schema = z.strictObject({
  /**
   * The columns to read: all of them in the model's order, or new names for some of the model's.
   */
  features: renameOption,
  /** What the `DMatrix` was told stands for a missing value. The model's file does not say. */
  missing: z.union([z.number(), z.nan(), z.null()]).optional(),
  /**
   * What the entries that `readSvmlight` found absent are: by default missing, as in a sparse
   * `DMatrix`, or else the zeros of a dense one. Columns remember them through `filterRows` and
   * `takeRows`.
   */
  absent: z.enum(["missing", "zero"]).default("missing"),
  /** After early stopping. By default as the saved object's `predict`: the best for an `XGBRanker`, and all for a `Booster`. */
  rounds: z.enum(["best", "all"]).optional(),
});
export type XgboostOptions = z.input<typeof schema>;

const numbers = z.array(z.number());
const treeSchema = z.object({
  left_children: numbers,
  right_children: numbers,
  split_indices: numbers,
  split_conditions: z.array(z.number().nullable()),
  default_left: z.array(z.union([z.number(), z.boolean()])),
  loss_changes: numbers,
  sum_hessian: numbers,
  categories: z.array(z.int32().min(0)).default([]),
  categories_nodes: numbers.default([]),
  categories_segments: numbers.default([]),
  categories_sizes: numbers.default([]),
});
const labelsSchema = z.object({ offsets: numbers.optional(), values: z.array(labelSchema) });
const forestSchema = z.object({
  trees: z.array(treeSchema),
  gbtree_model_param: z.object({ num_parallel_tree: z.coerce.number().optional() }).optional(),
  weight_drop: numbers.optional(),
  cats: z.object({ enc: z.array(labelsSchema) }).optional(),
});
const learnerSchema = z.object({
  attributes: z
    .object({
      best_iteration: z.coerce.number().int().min(0).optional(),
      scikit_learn: z.string().optional(),
    })
    .default({}),
  feature_names: z.array(z.string()).default([]),
  objective: z.object({ name: z.string() }),
  learner_model_param: z.object({
    base_score: z.string(),
    num_class: z.coerce.number(),
    num_target: z.coerce.number().default(1),
    num_feature: z.coerce.number().int().min(1).max(1e6),
  }),
  gradient_booster: z.object({
    name: z.string(),
    model: z.unknown().optional(),
    gbtree: z.object({ model: z.unknown() }).optional(),
    weight_drop: numbers.optional(),
  }),
});

function read<Schema extends z.ZodType>(
  part: Schema,
  value: unknown,
  where: string,
): z.output<Schema> {
  const parsed = part.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw malformed(LIBRARY, `"${[where, ...path].join(".")}": ${message}`);
}

/** XGBoost stores its base score as a prediction, which the objective's link turns into a margin. */
function baseMargin(objective: string, base: number): number {
  if (/^(binary|reg):logistic$/.test(objective)) return Math.log(base / (1 - base));
  if (/^(count:poisson|reg:(gamma|tweedie)|survival:(cox|aft))$/.test(objective))
    return Math.log(base);
  if (/^(rank:\w+|binary:(logitraw|hinge)|reg:(\w+error|linear))$/.test(objective)) return base;
  throw unsupported(LIBRARY, `the objective ${objective}`);
}

/** XGBoost tests float32(x) < limit. This is the largest double x that passes. */
function thresholdUnder(limit: number): number {
  if (Number.isNaN(limit)) return NaN;
  const cell = Float32Array.of(limit === 0 ? -0 : limit);
  const single = cell[0];
  new Int32Array(cell.buffer)[0] += single > 0 ? -1 : 1;
  const middle = (cell[0] + single) / 2;
  return Math.fround(middle) < single ? middle : nextDown(middle);
}

/** The doubles that round to the same float as `value`. */
function rangeRoundingTo(value: number): [number, number] | null {
  return Number.isNaN(value)
    ? null
    : [-nextDown(-thresholdUnder(value)), nextDown(-thresholdUnder(-value))];
}

function readTree(stored: z.output<typeof treeSchema>, weight: number): Tree {
  const setOfNode = new Map(stored.categories_nodes.map((node, set) => [node, set]));
  return linkTree(LIBRARY, 0, (node) => {
    const left = stored.left_children[node];
    const right = stored.right_children[node];
    const cover = stored.sum_hessian[node];
    const condition = stored.split_conditions[node] ?? NaN;
    if (left === -1) return { value: weight * Math.fround(condition), cover };
    const common = { feature: stored.split_indices[node], gain: stored.loss_changes[node], cover };
    const missingLeft = Boolean(stored.default_left[node]);
    const set = setOfNode.get(node);
    if (set === undefined)
      return { ...common, threshold: thresholdUnder(condition), missingLeft, left, right };
    const first = stored.categories_segments[set];
    const categories = stored.categories
      .slice(first, first + stored.categories_sizes[set])
      .sort((a, b) => a - b);
    // Its listed categories go right, and ours go left.
    return {
      ...common,
      threshold: 0,
      categories,
      missingLeft: !missingLeft,
      left: right,
      right: left,
    };
  });
}

/** Numbers as they are, or text as UTF-8 bytes with the offset of each label. */
function readLabels(stored?: z.output<typeof labelsSchema>): Label[] | null {
  const { offsets, values = [] } = stored ?? {};
  if (!offsets || offsets.length < 2) return values.length > 0 ? values : null;
  const bytes = Uint8Array.from(values as number[]);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return offsets.slice(1).map((end, index) => decoder.decode(bytes.subarray(offsets[index], end)));
}

function countKept(
  { best_iteration: best, scikit_learn: wrapper }: z.output<typeof learnerSchema>["attributes"],
  forest: z.output<typeof forestSchema>,
  rounds: XgboostOptions["rounds"],
): number {
  if (rounds === "best" && best === undefined) {
    throw new TwosidedError(
      "invalid-option",
      `Option "rounds" is "best", but this XGBoost model was trained without early stopping.`,
    );
  }
  if (best === undefined || (rounds ? rounds === "all" : wrapper === undefined))
    return forest.trees.length;
  return (best + 1) * (forest.gbtree_model_param?.num_parallel_tree ?? 1);
}

/** Reads the JSON of `save_model`. `predict` then gives XGBoost's margins. */
export function parseXgboostModel(text: string, options?: XgboostOptions): TreeRanker {
  const settings = parseOptions("parseXgboostModel", schema, options);
  let file;
  try {
    // Some versions write a bare NaN, which JSON lacks, as the threshold of a categorical split.
    const json = text.replace(/NaN(?<=[[,]\s*NaN)(?=\s*[,\]])/g, "null");
    file = JSON.parse(json.replace(/"values":\s*\[[-\d,\s]*\]/g, keepDigits));
  } catch {
    throw malformed(LIBRARY, `it is not JSON text; save it under a name that ends in ".json"`);
  }
  const learner = read(learnerSchema, file?.learner, "learner");
  const { gradient_booster: booster, learner_model_param: shape, objective } = learner;
  if (booster.name !== "gbtree" && booster.name !== "dart")
    throw unsupported(LIBRARY, `the booster ${booster.name}`);
  if (shape.num_class > 1) throw unsupported(LIBRARY, `several classes (${objective.name})`);
  if (shape.num_target > 1) throw unsupported(LIBRARY, "several targets");
  const forest = read(forestSchema, (booster.gbtree ?? booster).model, "model");
  const base = baseMargin(objective.name, Number(shape.base_score.replace(/[[\]]/g, "")));
  if (!Number.isFinite(base)) throw malformed(LIBRARY, `its base_score is ${shape.base_score}`);
  const weights = forest.weight_drop ?? booster.weight_drop;
  const trees = forest.trees
    .slice(0, countKept(learner.attributes, forest, settings.rounds))
    .map((tree, index) => readTree(tree, weights?.[index] ?? 1));
  const features = Array.from(
    { length: shape.num_feature },
    (_, index) => learner.feature_names[index] ?? `f${index}`,
  );
  const inputs = {
    features,
    labels: features.map((_, feature) => readLabels(forest.cats?.enc[feature])),
    missingValues: features.map(() => rangeRoundingTo(settings.missing ?? NaN)),
    absentIsMissing: settings.absent === "missing",
  };
  return importedRanker(LIBRARY, inputs, [{ value: base, cover: 1 }, ...trees], {
    ...settings,
    objective: objective.name,
  });
}
