import {
  groupRows,
  toTable,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import {
  createEvaluator,
  evaluationSchema,
  meansOver,
  type Evaluation,
  type Metric,
} from "../measure/evaluate";
import type { FoldRankers } from "../model/fold-rankers";
import type { Training } from "../model/ranker";
import { fitFolds, outOfFoldSchema } from "./out-of-fold";
import { placesAmong } from "./position-bias";

const schema = outOfFoldSchema.extend(evaluationSchema.shape);
export type CrossValidationOptions = z.input<typeof schema>;

export interface CrossValidation extends Evaluation {
  /** The means within each fold, counted from 0. */
  folds: ({ fold: number } & Record<Metric, number>)[];
  /** Out of fold. */
  scores: Float64Array;
  provenance: Provenance;
}

/** The scores plus each row's term for its position, from the fold that did not see it. */
function asShown(
  model: FoldRankers,
  table: Table,
  slot: string,
  scores: Float64Array,
): Float64Array {
  const terms = model.rankers.map(({ training }) => (training as Training).positionBias);
  const places = placesAmong(
    terms[0].map((term) => term.slot),
    table,
    slot,
  );
  const { ids, groupOf } = groupRows(table, model.query);
  const folds = ids.map((id) => model.foldOf(id));
  return scores.map((score, row) => score + terms[folds[groupOf[row]]][places[row]].bias);
}

/**
 * Measures a choice of options on queries that each model never saw.
 * It takes the options of {@link fitOutOfFold} and {@link evaluateRanking}.
 */
export async function crossValidate(
  data: TableInput,
  options: CrossValidationOptions,
): Promise<CrossValidation> {
  const { cutoff, emptyQueries, ties, propensities, ...settings } = parseOptions(
    "crossValidate",
    schema,
    options,
  );
  const { slot } = settings;
  const table = toTable(data);
  const isAsShown = slot !== undefined && propensities === undefined;
  const evaluate = createEvaluator(table, {
    ...settings,
    cutoff,
    emptyQueries,
    ties,
    propensities,
    slot: isAsShown ? undefined : slot,
  });
  const model = await fitFolds(table, settings);
  const scores = model.predict(table);
  const evaluation = evaluate(isAsShown ? asShown(model, table, slot, scores) : scores);
  const { byQuery } = evaluation;
  const folds = model.rankers.map((_, fold) => ({
    fold,
    ...meansOver(byQuery, (query) => model.foldOf(byQuery.query[query]) === fold),
  }));
  const labels = isAsShown ? "predicted where shown" : evaluation.labels;
  return { ...evaluation, labels, folds, scores, provenance: model.provenance };
}
