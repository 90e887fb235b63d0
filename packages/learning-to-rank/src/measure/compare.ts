// The difference is the mean of a gap for each query. Its interval is the percentiles of that mean over
// resamples of the queries, plus a normal error if the propensities came from another log.
// Symbols: docs/notation.md#rankings.
import {
  groupRows,
  mean,
  quantiles,
  Random,
  standardDeviation,
  sum,
  toTable,
  TwosidedError,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  dot,
  drawWithReplacement,
  levelOption,
  parseOptions,
  seedOption,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { provenanceOf } from "../provenance";
import { createEvaluator, evaluationSchema, METRICS } from "./evaluate";
import { AS_UNBIASED, isCorrected, readExposure, type Reading } from "./exposure";
import { WeightedClicks } from "./weighted-clicks";

const comparisonSchema = evaluationSchema.extend({
  /** `ndcg` by default. */
  metric: z.enum(METRICS).default("ndcg"),
  /** The interval's coverage. 0.95 by default. */
  level: levelOption,
  /** Resamples of the queries. 2,000 by default. */
  replicates: z.int().min(100).max(1e6).default(2000),
  seed: seedOption,
});
export type ComparisonOptions = z.input<typeof comparisonSchema>;
type Settings = z.output<typeof comparisonSchema>;

export interface Comparison extends Reading {
  first: number;
  second: number;
  /** First minus second. */
  difference: number;
  lower: number;
  upper: number;
  stdError: number;
  /** How many queries the metric is defined on. */
  queries: number;
  provenance: Provenance;
}

interface Contrast extends Pick<Comparison, "first" | "second" | "difference" | "queries"> {
  /** Independent values, one for each query, whose mean varies as the difference does. */
  gaps: Float64Array;
  /** What propensities from another log add to its variance. */
  variance?: number;
  reading: Reading;
}

function plainContrast(table: Table, pair: ArrayLike<number>[], settings: Settings): Contrast {
  const evaluate = createEvaluator(table, settings, [settings.metric]);
  const [first, second] = pair.map((scores) =>
    evaluate(scores).byQuery[settings.metric].filter((value) => !Number.isNaN(value)),
  );
  const gaps = first.map((value, query) => value - second[query]);
  return {
    first: mean(first),
    second: mean(second),
    difference: mean(gaps),
    queries: gaps.length,
    gaps,
    reading: AS_UNBIASED,
  };
}

/**
 * The difference is a ratio of sums, D = Σ w·δ / Σ w, where δ is a row's gap in credit. To first order a
 * row adds w·(δ − D) / Σ w to its error, and minus that is D's slope in the log of the row's propensity.
 */
function weightedContrast(table: Table, pair: ArrayLike<number>[], settings: Settings): Contrast {
  const queries = groupRows(table, settings.query);
  const exposure = readExposure(table, queries, settings);
  const clicks = new WeightedClicks(table, queries, exposure, settings);
  const credits = pair.map((scores) => clicks.credits(scores, [settings.metric])[0]);
  const weights = clicks.weights.map((weight, row) => (Number.isNaN(credits[0][row]) ? 0 : weight));
  const total = sum(weights);
  const [own, other] = credits.map((byRow) => byRow.map((credit) => credit || 0));
  const first = dot(weights, own) / total;
  const second = dot(weights, other) / total;
  const difference = first - second;
  const errors = weights.map(
    (weight, row) => (weight * (own[row] - other[row] - difference)) / total,
  );
  const { byQuery, variance } = exposure.errorOf(errors.map((error) => -error));
  const gaps = clicks
    .sumByQuery(errors)
    .map((error, query) => queries.ids.length * (error + (byQuery?.[query] ?? 0)));
  const shift = difference - mean(gaps);
  return {
    first,
    second,
    difference,
    queries: clicks.sumByQuery(weights).filter((weight) => weight > 0).length,
    gaps: gaps.map((gap) => gap + shift),
    variance,
    reading: exposure.reading,
  };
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
  const contrast = isCorrected(settings) ? weightedContrast : plainContrast;
  const { first, second, difference, queries, gaps, variance, reading } = contrast(
    toTable(data),
    [firstScores, secondScores],
    settings,
  );
  if (queries < 2) {
    throw new TwosidedError(
      "not-identified",
      `An interval needs two queries on which ${metric} is defined, and there are ${queries}.`,
    );
  }
  const random = Random.fromSeed(seed, "bootstrap");
  const drawn = new Int32Array(gaps.length);
  const means = Float64Array.from({ length: replicates }, () => {
    let total = 0;
    drawWithReplacement(gaps.length, random, drawn);
    for (let draw = 0; draw < gaps.length; draw++) total += gaps[drawn[draw]];
    return total / gaps.length + (variance ? Math.sqrt(variance) * random.normal() : 0);
  });
  const [lower, upper] = quantiles(means, [(1 - level) / 2, (1 + level) / 2]);
  return {
    first,
    second,
    difference,
    lower,
    upper,
    stdError: standardDeviation(means),
    queries,
    ...reading,
    provenance: provenanceOf("bootstrap comparison of rankers", settings),
  };
}
