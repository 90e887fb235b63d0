import { rowCount, toTable, type Table, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import {
  createEvaluator,
  evaluationSchema,
  type EvaluationOptions,
  type EvaluationSettings,
} from "./evaluate";
import type { Reading } from "./exposure";

/** Each loss is one minus its metric, as in Kaye's tables. */
export interface QualityRow {
  model: string;
  ndcgLoss: number;
  concordanceLoss: number;
  mapLoss: number;
  mrrLoss: number;
}

export function measureQuality(
  table: Table,
  scores: Record<string, ArrayLike<number>>,
  settings: EvaluationSettings,
): { rows: QualityRow[]; reading: Reading } {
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
  const rows = [{ model: "random", ...random }, ...evaluations].map((row) => ({
    model: row.model,
    ndcgLoss: 1 - row.ndcg,
    concordanceLoss: 1 - row.concordance,
    mapLoss: 1 - row.map,
    mrrLoss: 1 - row.mrr,
  }));
  const { labels, propensitiesFrom, assumption } = random;
  return { rows, reading: { labels, ...(assumption && { propensitiesFrom, assumption }) } };
}

/** The losses of each named set of scores, after those expected of a "random" order. */
export function rankerQuality(
  data: TableInput,
  scores: Record<string, ArrayLike<number>>,
  options: EvaluationOptions,
): (QualityRow & Reading)[] {
  const settings = parseOptions("rankerQuality", evaluationSchema, options);
  const { rows, reading } = measureQuality(toTable(data), scores, settings);
  return rows.map((row) => ({ ...row, ...reading }));
}
