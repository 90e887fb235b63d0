import { groupRows, toTable, type Table, type TableInput } from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import type { z } from "zod";
import { dealFolds, foldsOption } from "../data/folds";
import { FoldRankers } from "../model/fold-rankers";
import { fitRankers } from "./fit";
import { lambdaMartSchema, type FitSettings } from "./options";

export const outOfFoldSchema = lambdaMartSchema.extend({ folds: foldsOption.default(5) });
export type OutOfFoldOptions = z.input<typeof outOfFoldSchema>;

export async function fitFolds(
  table: Table,
  settings: FitSettings & { folds: number },
): Promise<FoldRankers> {
  const groups = groupRows(table, settings.query);
  const foldOf = dealFolds(groups.ids.length, settings.folds, settings.seed);
  const querySets = Array.from({ length: settings.folds }, (_, fold) =>
    Uint8Array.from(foldOf, (own) => +(own !== fold)),
  );
  const rankers = await fitRankers(table, groups, querySets, settings);
  return new FoldRankers(
    settings.query,
    rankers,
    new Map(groups.ids.map((id, query) => [id, foldOf[query]])),
  );
}

/**
 * Trains a ranker without each fold of queries, and scores every row by the one that never saw it.
 * There are 5 `folds` by default.
 */
export async function fitOutOfFold(
  data: TableInput,
  options: OutOfFoldOptions,
): Promise<FoldRankers & { scores: Float64Array }> {
  const table = toTable(data);
  const rankers = await fitFolds(table, parseOptions("fitOutOfFold", outOfFoldSchema, options));
  return Object.assign(rankers, { scores: rankers.predict(table) });
}
