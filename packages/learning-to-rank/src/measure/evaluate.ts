import {
  groupRows,
  mean,
  numberColumn,
  sum,
  toTable,
  TwosidedError,
  type Groups,
  type Id,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { dot, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { scoreColumn } from "../data/columns";
import { propensitiesOption } from "../propensities/option";
import { provenanceOf } from "../provenance";
import { AS_UNBIASED, isCorrected, readExposure, type Reading } from "./exposure";
import { gainOption, requireRelevance } from "./gain";
import { averagePrecision, concordance, ndcg, reciprocalRank } from "./list-metrics";
import { ListRanker } from "./list-ranker";
import { WeightedClicks } from "./weighted-clicks";

export const METRICS = ["ndcg", "map", "mrr", "concordance"] as const;
export type Metric = (typeof METRICS)[number];

export const evaluationSchema = z.strictObject({
  query: z.string(),
  /** A row is relevant if its label is above 0. */
  label: z.string(),
  /**
   * Only this many top rows count, except in concordance: all by default. MAP divides by the number
   * of relevant rows or by this, whichever is less.
   */
  cutoff: z.int().min(1).optional(),
  /** What a label is worth in NDCG: 2^label − 1 by default, or with `linear` the label itself. */
  gain: gainOption,
  /**
   * What a query with nothing relevant earns. By default it is left out of the means; LightGBM and
   * XGBoost give it one.
   */
  emptyQueries: z.enum(["skip", "one", "zero"]).default("skip"),
  /**
   * By default tied rows earn the exact mean over their orders. `input-order` keeps them as they
   * came, which rewards ties if the best rows come first.
   */
  ties: z.enum(["average", "input-order"]).default("average"),
  /**
   * A column of the slots in which rows were shown, from 1, to correct the labels for position.
   * Without `propensities`, those are estimated from the searches that a column named `randomOrder`
   * flags, and the call is refused if there is no such column.
   */
  slot: z.string().optional(),
  /**
   * The chance that each slot is seen. Only the ratios matter. It takes four forms:
   * - The options with which {@link estimatePropensities} finds them in this log. Their error
   * enters a comparison's interval.
   * - Its result on another log, whose error enters as if the logs were independent.
   * - A list by slot, taken as exact, with an entry above 0 for every slot in the log. A list by
   * row is refused, and so is one that rises from 1 as inverse weights do.
   * - The name of a column of each row's chance, above 0 and at most 1. It is taken as exact, and
   * needs no `slot`.
   */
  propensities: propensitiesOption.optional(),
});
export type EvaluationOptions = z.input<typeof evaluationSchema>;
export type EvaluationSettings = z.output<typeof evaluationSchema>;

/** Columns with a row for each query; NaN where it was left out of the mean. */
interface ByQuery extends Record<Metric, Float64Array> {
  query: Id[];
  /** What the query counts for, if the labels were corrected for position. Otherwise each counts once. */
  weight?: Float64Array;
}

/** Means over queries. */
export interface Evaluation extends Record<Metric, number>, Reading {
  queries: number;
  /** How many of them have nothing relevant. */
  emptyQueries: number;
  byQuery: ByQuery;
  provenance: Provenance;
}

const EMPTY_VALUE = { skip: NaN, one: 1, zero: 0 };

/** Fills in the wanted columns of `byQuery`, and returns the number of queries with nothing relevant. */
type Measure = (scores: ArrayLike<number>, wanted: readonly Metric[], byQuery: ByQuery) => number;

function plainMeasure(table: Table, groups: Groups, settings: EvaluationSettings): Measure {
  const label = numberColumn(table, settings.label);
  requireRelevance(label, settings.label, settings.gain);
  if (label.length === 0) throw new TwosidedError("invalid-data", "There are no rows to evaluate.");
  const lists = new ListRanker(groups, label, settings);
  const measures = { ndcg, map: averagePrecision, mrr: reciprocalRank, concordance };
  return (given, wanted, byQuery) => {
    const scores = scoreColumn(given, label.length, { allowInfinite: true });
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
    return emptyQueries;
  };
}

function weightedMeasure(clicks: WeightedClicks): Measure {
  return (scores, wanted, byQuery) => {
    clicks.credits(scores, wanted).forEach((credits, at) => {
      byQuery[wanted[at]] = clicks.meanByQuery(credits);
    });
    byQuery.weight = clicks.totals;
    return clicks.totals.filter((total) => total === 0).length;
  };
}

/** Each metric's mean over the queries that are counted and on which it is defined. */
export function meansOver(
  byQuery: ByQuery,
  isCounted: (query: number) => boolean = () => true,
): Record<Metric, number> {
  const means = METRICS.map((metric) => {
    const isKept = (_: number, query: number): boolean =>
      !Number.isNaN(byQuery[metric][query]) && isCounted(query);
    const values = byQuery[metric].filter(isKept);
    const weights = byQuery.weight?.filter(isKept);
    return [metric, weights ? dot(weights, values) / sum(weights) : mean(values)];
  });
  return Object.fromEntries(means);
}

/** Reads the labels once, to evaluate any number of scores. Metrics not `wanted` are NaN. */
export function createEvaluator(
  table: Table,
  settings: EvaluationSettings,
  wanted: readonly Metric[] = METRICS,
): (scores: ArrayLike<number>) => Evaluation {
  const groups = groupRows(table, settings.query);
  const exposure = isCorrected(settings) ? readExposure(table, groups, settings) : undefined;
  const measure = exposure
    ? weightedMeasure(new WeightedClicks(table, groups, exposure, settings))
    : plainMeasure(table, groups, settings);
  const provenance = provenanceOf("ranking metrics", settings);
  return (scores) => {
    const column = (): Float64Array => new Float64Array(groups.ids.length).fill(NaN);
    const byQuery = {
      query: groups.ids,
      ndcg: column(),
      map: column(),
      mrr: column(),
      concordance: column(),
    };
    const emptyQueries = measure(scores, wanted, byQuery);
    return {
      ...meansOver(byQuery),
      queries: groups.ids.length,
      emptyQueries,
      ...(exposure?.reading ?? AS_UNBIASED),
      byQuery,
      provenance,
    };
  };
}

/**
 * NDCG, MAP, MRR and concordance of the order that `scores`, one for each row, give each query.
 * Concordance leaves out a query whose labels are all alike.
 *
 * Corrected for position, each is a weighted mean over relevant rows of a credit: the discount at
 * the row's new rank for NDCG, one over that rank for MRR and MAP, and the share of the other rows
 * that it beats for concordance.
 */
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
