import {
  groupRows,
  mean,
  numberColumn,
  toTable,
  TwosidedError,
  type Id,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { scoreColumn } from "../data/columns";
import { provenanceOf } from "../provenance";
import { gainOption, requireRelevance } from "./gain";
import { averagePrecision, concordance, ndcg, reciprocalRank } from "./list-metrics";
import { ListRanker } from "./list-ranker";

export const METRICS = ["ndcg", "map", "mrr", "concordance"] as const;
export type Metric = (typeof METRICS)[number];

export const evaluationSchema = z.strictObject({
  query: z.string(),
  /** A row is relevant if its label is above 0. */
  label: z.string(),
  /** Only this many top rows count, except in concordance. */
  cutoff: z.int().min(1).optional(),
  gain: gainOption,
  /** What a query with nothing relevant earns. LightGBM and XGBoost give it one. */
  emptyQueries: z.enum(["skip", "one", "zero"]).default("skip"),
  /** Tied rows earn the average over their orders, or stay in the order in which they came. */
  ties: z.enum(["average", "input-order"]).default("average"),
});
export type EvaluationOptions = z.input<typeof evaluationSchema>;
export type EvaluationSettings = z.output<typeof evaluationSchema>;

/** Means over queries, each of which counts once. */
export interface Evaluation extends Record<Metric, number> {
  queries: number;
  /** How many of them have nothing relevant. */
  emptyQueries: number;
  /** Columns with a row for each query; NaN where it was left out of the mean. */
  byQuery: { query: Id[] } & Record<Metric, Float64Array>;
  provenance: Provenance;
}

const EMPTY_VALUE = { skip: NaN, one: 1, zero: 0 };

/** Reads the labels once, to evaluate any number of scores. Metrics not `wanted` are NaN. */
export function createEvaluator(
  table: Table,
  settings: EvaluationSettings,
  wanted: readonly Metric[] = METRICS,
): (scores: ArrayLike<number>) => Evaluation {
  const groups = groupRows(table, settings.query);
  const label = numberColumn(table, settings.label);
  requireRelevance(label, settings.label, settings.gain);
  if (label.length === 0) throw new TwosidedError("invalid-data", "There are no rows to evaluate.");
  const lists = new ListRanker(groups, label, settings);
  const measures = { ndcg, map: averagePrecision, mrr: reciprocalRank, concordance };
  const provenance = provenanceOf("ranking metrics", settings);
  return (given) => {
    const scores = scoreColumn(given, label.length, { allowInfinite: true });
    const column = (): Float64Array => new Float64Array(groups.ids.length).fill(NaN);
    const byQuery = {
      query: groups.ids,
      ndcg: column(),
      map: column(),
      mrr: column(),
      concordance: column(),
    };
    let emptyQueries = 0;
    for (let query = 0; query < groups.ids.length; query++) {
      const list = lists.rank(query, scores, settings.ties === "average");
      const isEmpty = list.ideal === 0;
      emptyQueries += +isEmpty;
      for (const metric of wanted) {
        byQuery[metric][query] =
          isEmpty && metric !== "concordance"
            ? EMPTY_VALUE[settings.emptyQueries]
            : measures[metric](list);
      }
    }
    const means = METRICS.map((metric) => [
      metric,
      mean(byQuery[metric].filter((value) => !Number.isNaN(value))),
    ]);
    return {
      ...Object.fromEntries(means),
      queries: groups.ids.length,
      emptyQueries,
      byQuery,
      provenance,
    };
  };
}

/** NDCG, MAP, MRR and concordance of the order that `scores`, one for each row, give each query. */
export function evaluateRanking(
  data: TableInput,
  scores: ArrayLike<number>,
  options: EvaluationOptions,
): Evaluation {
  return createEvaluator(
    toTable(data),
    parseOptions("evaluateRanking", evaluationSchema, options),
  )(scores);
}
