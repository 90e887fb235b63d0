import {
  mean,
  quantiles,
  Random,
  rowCount,
  standardDeviation,
  toTable,
  TwosidedError,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  drawWithReplacement,
  levelOption,
  listOption,
  parseOptions,
  seedOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../provenance";
import { createEvaluator, evaluationSchema, METRICS, type EvaluationOptions } from "./evaluate";
import { createWeightedNdcg } from "./propensities";

/** Each loss is one minus its metric, as in Kaye's tables. */
export interface QualityRow {
  model: string;
  ndcgLoss: number;
  concordanceLoss: number;
  mapLoss: number;
  mrrLoss: number;
}

/** The losses of each named set of scores, after those expected of a "random" order. */
export function rankerQuality(
  data: TableInput,
  scores: Record<string, ArrayLike<number>>,
  options: EvaluationOptions,
): QualityRow[] {
  const table = toTable(data);
  const settings = parseOptions("rankerQuality", evaluationSchema, options);
  const evaluate = createEvaluator(table, settings);
  const averaging =
    settings.ties === "average"
      ? evaluate
      : createEvaluator(table, { ...settings, ties: "average" });
  const random = averaging(new Float64Array(rowCount(table)));
  const evaluations = Object.entries(scores).map(([model, values]) => ({
    model,
    ...evaluate(values),
  }));
  return [{ model: "random", ...random }, ...evaluations].map((row) => ({
    model: row.model,
    ndcgLoss: 1 - row.ndcg,
    concordanceLoss: 1 - row.concordance,
    mapLoss: 1 - row.map,
    mrrLoss: 1 - row.mrr,
  }));
}

const comparisonSchema = evaluationSchema.extend({
  metric: z.enum(METRICS).default("ndcg"),
  /** A column of the slots in which rows were shown, from 1. With `propensities`, it corrects clicks for position. */
  slot: z.string().optional(),
  /** By slot: the chance that a row there is looked at, or any multiple of it. */
  propensities: listOption()
    .transform((list) => Array.from(list))
    .pipe(z.array(z.number().gt(0)).min(1))
    .optional(),
  level: levelOption,
  replicates: z.int().min(100).max(1e6).default(2000),
  seed: seedOption,
});
export type ComparisonOptions = z.input<typeof comparisonSchema>;

export interface Comparison {
  first: number;
  second: number;
  /** First minus second. */
  difference: number;
  lower: number;
  upper: number;
  stdError: number;
  /** How many queries the metric is defined on. */
  queries: number;
  /** Clicks that are taken as unbiased favour the order in which the rows were shown. */
  labels: "taken as unbiased" | "corrected for position";
  provenance: Provenance;
}

/** Gives the metric for each query, or NaN where it is not defined. */
function createMeasure(
  table: Table,
  settings: z.output<typeof comparisonSchema>,
): (scores: ArrayLike<number>) => Float64Array {
  const { metric, slot, propensities } = settings;
  if (slot === undefined && propensities === undefined) {
    const evaluate = createEvaluator(table, settings, [metric]);
    return (scores) => evaluate(scores).byQuery[metric];
  }
  if (slot !== undefined && propensities !== undefined && metric === "ndcg")
    return createWeightedNdcg(table, { ...settings, slot, propensities });
  throw new TwosidedError(
    "invalid-option",
    `compareRankers: to correct for position, give both "slot" and "propensities", with the metric "ndcg". The click rates by slot in searches of random order can serve as propensities.`,
  );
}

/** The difference in a metric between two sets of scores, with a percentile bootstrap over queries. */
export function compareRankers(
  data: TableInput,
  firstScores: ArrayLike<number>,
  secondScores: ArrayLike<number>,
  options: ComparisonOptions,
): Comparison {
  const settings = parseOptions("compareRankers", comparisonSchema, options);
  const { metric, level, replicates, seed } = settings;
  const measure = createMeasure(toTable(data), settings);
  const [first, second] = [firstScores, secondScores].map((scores) =>
    measure(scores).filter((value) => !Number.isNaN(value)),
  );
  const gaps = first.map((value, query) => value - second[query]);
  if (gaps.length < 2) {
    throw new TwosidedError(
      "not-identified",
      `An interval needs two queries on which ${metric} is defined, and there are ${gaps.length}.`,
    );
  }
  const random = Random.fromSeed(seed, "bootstrap");
  const drawn = new Int32Array(gaps.length);
  const means = Float64Array.from({ length: replicates }, () => {
    let total = 0;
    drawWithReplacement(gaps.length, random, drawn);
    for (let draw = 0; draw < gaps.length; draw++) total += gaps[drawn[draw]];
    return total / gaps.length;
  });
  const [lower, upper] = quantiles(means, [(1 - level) / 2, (1 + level) / 2]);
  return {
    first: mean(first),
    second: mean(second),
    difference: mean(gaps),
    lower,
    upper,
    stdError: standardDeviation(means),
    queries: gaps.length,
    labels: settings.slot === undefined ? "taken as unbiased" : "corrected for position",
    provenance: provenanceOf("bootstrap comparison of rankers", settings),
  };
}
