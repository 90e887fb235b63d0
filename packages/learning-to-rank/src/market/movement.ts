import {
  groupRows,
  toTable,
  TwosidedError,
  type Groups,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { groupMeans, spreadWithin } from "@twosided/core-math/internal";
import { z } from "zod";
import type { FoldRankers } from "../model/fold-rankers";
import { rankersOf, ratesOption, readRates, treeSlopes, type Rates } from "../model/price-slopes";
import type { TreeRanker } from "../model/ranker";
import { platformSlopes, type PlatformModel } from "../platform/model";
import { evaluateCurve, readLogPrices, type ScoreCurves } from "./curves";

export type ScoringModel = TreeRanker | FoldRankers | PlatformModel;

/** How the features follow a row's own price. */
export const movementSchema = z.strictObject({
  query: z.string(),
  /** The column of current prices. */
  price: z.string(),
  /** The features that move with the log of the row's own price: one for one, unless `rates` names them. */
  logPriceFeatures: z.array(z.string()),
  /**
   * For any of `logPriceFeatures` that does not move one for one with log price, such as a z-score:
   * a column of each row's rate. None may be negative.
   */
  rates: ratesOption,
  /** Divides the scores. By default 1 for a platform model, and else their spread within queries. */
  scale: z.number().gt(0).optional(),
});

/** Multiplies each curve's departure from its value at the query's mean log price. */
export const sensitivityOption = z.number().min(0).default(1);

/** A model's scores for some rows, and the part of their response to price that is a straight line. */
export interface Movement {
  table: Table;
  queries: Groups;
  rates: Rates;
  scale: number;
  /** Whether no score can rise with price. */
  isFalling: boolean;
  line: ScoreCurves;
}

export function treesOf(model: ScoringModel): TreeRanker | FoldRankers {
  return "linear" in model ? model.trees : model;
}

/** Where each of the price features is among the model's. */
export function placesOf(caller: string, model: ScoringModel, names: string[]): number[] {
  return names.map((name) => {
    const place = model.features.indexOf(name);
    if (place >= 0) return place;
    throw new TwosidedError(
      "invalid-option",
      `${caller}: "${name}" in "logPriceFeatures" is not one of the model's features.`,
    );
  });
}

export function readMovement(
  caller: string,
  model: ScoringModel,
  data: TableInput,
  settings: z.output<typeof movementSchema>,
): Movement {
  const table = toTable(data);
  const rates = readRates(caller, table, settings);
  const moving = placesOf(caller, model, settings.logPriceFeatures);
  const queries = groupRows(table, settings.query);
  const logPrice = readLogPrices(table, settings.price);
  const raw = model.predict(table);
  const scale = settings.scale ?? ("linear" in model ? 1 : spreadWithin(raw, queries));
  const slopes =
    "linear" in model ? platformSlopes(model, table, rates) : treeSlopes(model, table, rates);
  const [{ state }] = rankersOf(treesOf(model));
  return {
    table,
    queries,
    rates,
    scale,
    isFalling: moving.every((feature) => state.monotone[feature] < 0),
    line: {
      logPrice,
      score: raw.map((score) => score / scale),
      reach: 0,
      spacing: 1,
      slopes: slopes.map((slope) => slope / scale),
    },
  };
}

/** The curves as a market is to see them, at a sensitivity to price of 1 or any other. */
export function finishCurves(
  { queries, isFalling }: Movement,
  curves: ScoreCurves,
  sensitivity: number,
): ScoreCurves {
  // Rounding in the sums can leave a flat stretch with a slope just above zero.
  const slopes = curves.slopes.map((slope) => (isFalling && slope > 0 ? 0 : sensitivity * slope));
  if (sensitivity === 1) return { ...curves, slopes };
  const pivots = groupMeans(curves.logPrice, queries);
  const atPivot = { score: pivots.slice(), slope: pivots.slice() };
  pivots.forEach((pivot, row) => evaluateCurve(curves, row, pivot, atPivot));
  const score = curves.score.map(
    (own, row) => own + (sensitivity - 1) * (own - atPivot.score[row]),
  );
  return { ...curves, score, slopes };
}
