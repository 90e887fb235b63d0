import {
  mean,
  rowCount,
  toTable,
  TwosidedError,
  type Id,
  type TableInput,
} from "@twosided/core-math";
import { idOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { spell } from "../data/labels";
import type { TreeRanker } from "../model/ranker";
import { branchesOf } from "../model/tree";

const schema = z.strictObject({
  feature: z.string(),
  /** By default, 50 values across the training range, or the categories that the trees name. */
  values: z
    .array(z.union([idOption, z.nan()]))
    .min(1)
    .optional(),
});
export type ScoreCurveOptions = z.input<typeof schema>;

const POINTS = 50;

function defaultValues({ state }: TreeRanker, index: number): Id[] {
  const named = state.trees
    .flatMap((tree) => branchesOf(tree))
    .flatMap(({ feature, categories = [] }) => (feature === index ? categories : []));
  const labels = state.labels[index]?.map((label) =>
    typeof label === "number" ? label : spell(label),
  );
  if (named.length > 0)
    return [...new Set(named)].sort((a, b) => a - b).map((code) => labels?.[code] ?? code);
  const [low, high] = state.supports[index];
  return (
    labels ??
    Array.from({ length: POINTS }, (_, point) => low + ((high - low) * point) / (POINTS - 1))
  );
}

/** The rows' mean score with one feature set to each value in turn. Give one row for its own curve. */
export function scoreCurve(
  ranker: TreeRanker,
  data: TableInput,
  options: ScoreCurveOptions,
): { value: Id; score: number }[] {
  const { feature, values } = parseOptions("scoreCurve", schema, options);
  const index = ranker.features.indexOf(feature);
  if (index < 0)
    throw new TwosidedError(
      "invalid-option",
      `scoreCurve: "${feature}" is not one of the model's features.`,
    );
  const table = toTable(data);
  if (rowCount(table) === 0) throw new TwosidedError("invalid-data", "There are no rows to score.");
  return (values ?? defaultValues(ranker, index)).map((value) => ({
    value,
    score: mean(ranker.predict({ ...table, [feature]: new Array(rowCount(table)).fill(value) })),
  }));
}
