import {
  groupRows,
  indicesWhere,
  median,
  numberColumn,
  rowCount,
  takeRows,
  toTable,
  TwosidedError,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  cellError,
  gather,
  groupMeans,
  parseOptions,
  spreadWithin,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import { distinctRows } from "../data/distinct-rows";
import { assignRows, type Assignment, type FoldRankers } from "../model/fold-rankers";
import { readInputs } from "../model/inputs";
import type { TreeRanker } from "../model/ranker";
import type { PlatformModel } from "../platform/model";
import { provenanceOf } from "../provenance";
import { evaluateCurve, readLogPrices, type ScoreCurves } from "./curves";
import { addJumps, GRID } from "./jumps";
import { addSmoothedSlopes } from "./smooth";

const responseSchema = z.strictObject({
  query: z.string(),
  /** The column of current prices. */
  price: z.string(),
  /** The features that move one for one with the log of the row's own price. */
  logPriceFeatures: z.array(z.string()),
  /**
   * For those of them that move at another rate, such as a z-score of log price: a column of each
   * row's rate. None may be negative, and a row with 0 or a missing rate keeps its value.
   */
  rates: z.record(z.string(), z.string()).default({}),
  /** Divides the scores. By default 1 for a platform model, and else their spread within queries. */
  scale: z.number().gt(0).optional(),
});
export type PriceResponseOptions = z.input<typeof responseSchema>;

const smoothingSchema = z.strictObject({
  /** The standard deviation of the Gaussian weights, in log price. */
  width: z.number().min(0.01).max(100).default(0.4),
  /** Multiplies each curve's departure from its value at the query's mean log price. */
  priceSensitivity: z.number().min(0).default(1),
});
export type SmoothingOptions = z.input<typeof smoothingSchema>;

/** How each row's score steps with its own price. */
export interface PriceResponses {
  /** What the model's scores were divided by. */
  readonly scale: number;
  readonly provenance: Provenance;
  smooth(options?: SmoothingOptions): ScoreCurves;
}

const [REACH, MAX_SPACING] = [4, 0.5];
const KNOTS = 2 * REACH + 1;

/** Each row's fold, if the model has folds. */
function foldColumn(model: TreeRanker | FoldRankers, table: Table): Float64Array[] {
  if (!("rankers" in model)) return [];
  const { ids, groupOf } = groupRows(table, model.query);
  return [
    gather(
      Float64Array.from(ids, (id) => model.foldOf(id)),
      groupOf,
    ),
  ];
}

/** Gives each row the slopes of its like. */
function spreadSlopes(
  distinct: Float64Array,
  placeOf: Int32Array,
  isFalling: boolean,
): Float64Array {
  const slopes = new Float64Array(placeOf.length * KNOTS);
  for (let row = 0; row < placeOf.length; row++) {
    for (let knot = 0; knot < KNOTS; knot++) {
      const slope = distinct[placeOf[row] * KNOTS + knot];
      // Rounding in the sums of jumps can leave a flat stretch with a slope just above zero.
      slopes[row * KNOTS + knot] = isFalling && slope > 0 ? 0 : slope;
    }
  }
  return slopes;
}

function assignments(model: TreeRanker | FoldRankers, table: Table): Iterable<Assignment> {
  if ("rankers" in model) return assignRows(model, table);
  return [{ ranker: model, weight: 1, rows: indicesWhere(rowCount(table), () => true), table }];
}

function readRates(table: Table, name: string | null): Float64Array {
  if (name === null) return new Float64Array(rowCount(table)).fill(1);
  return numberColumn(table, name, { allowMissing: true }).map((rate, row) => {
    if (rate < 0) throw cellError(name, row, `the rate ${rate} is negative; negate the feature`);
    return rate || NaN;
  });
}

function tilt(curves: ScoreCurves, pivots: Float64Array, sensitivity: number): ScoreCurves {
  const atPivot = { score: pivots.slice(), slope: pivots.slice() };
  pivots.forEach((pivot, row) => evaluateCurve(curves, row, pivot, atPivot));
  return {
    ...curves,
    score: curves.score.map(
      (score, row) => score + (sensitivity - 1) * (score - atPivot.score[row]),
    ),
    slopes: curves.slopes.map((slope) => sensitivity * slope),
  };
}

/**
 * Traces each row's score as its own price moves and all else stays. This is the costly step;
 * smoothing the result, at any width, is cheap.
 */
export function priceResponses(
  model: TreeRanker | FoldRankers | PlatformModel,
  data: TableInput,
  options: PriceResponseOptions,
): PriceResponses {
  const settings = parseOptions("priceResponses", responseSchema, options);
  const stranger = Object.keys(settings.rates).find(
    (name) => !settings.logPriceFeatures.includes(name),
  );
  if (stranger !== undefined) {
    throw new TwosidedError(
      "invalid-option",
      `priceResponses: "${stranger}" in "rates" is not among "logPriceFeatures".`,
    );
  }
  const table = toTable(data);
  const groups = groupRows(table, settings.query);
  const logPrice = readLogPrices(table, settings.price);
  const { trees, treeWeight, linear } =
    "linear" in model ? model : { trees: model, treeWeight: 1, linear: [] };
  const { state } = "rankers" in trees ? trees.rankers[0] : trees;
  const raw = model.predict(table);
  const scale = settings.scale ?? ("linear" in model ? 1 : spreadWithin(raw, groups));
  const names = [...new Set(settings.logPriceFeatures)];
  const absent = names.find((name) => !state.features.includes(name));
  if (absent !== undefined) {
    throw new TwosidedError(
      "invalid-option",
      `priceResponses: "${absent}" in "logPriceFeatures" is not one of the model's features.`,
    );
  }
  const rates = names.map((name) =>
    readRates(table, Object.hasOwn(settings.rates, name) ? settings.rates[name] : null),
  );
  // A market shows the same products again and again, and like rows respond alike.
  const { rows, placeOf } = distinctRows([
    ...readInputs(state, table),
    ...rates,
    ...foldColumn(trees, table),
  ]);
  const read = [...state.features, ...("rankers" in trees ? [trees.query] : [])];
  const traced = takeRows(Object.fromEntries(read.map((name) => [name, table[name]])), rows);
  const moving = names.map((name, k) => {
    const feature = state.features.indexOf(name);
    return {
      feature,
      support: state.supports[feature],
      jumps: new Float32Array(rows.length * GRID),
      rates: gather(rates[k], rows),
      usualRate: median(rates[k].filter((rate) => rate > 0)) || 1,
      values: featureColumn(traced, name),
      linearWeight:
        (linear.find(({ term, marksMissing }) => term === name && !marksMissing)?.weight ?? 0) /
        scale,
    };
  });
  for (const { ranker, weight, rows: places, table: part } of assignments(trees, traced)) {
    const columns = readInputs(ranker.state, part);
    addJumps(ranker.state.trees, (weight * treeWeight) / scale, columns, places, moving);
  }
  const isFalling = moving.every(({ feature }) => state.monotone[feature] < 0);

  const smooth = (smoothing?: SmoothingOptions): ScoreCurves => {
    const { width, priceSensitivity } = parseOptions("smooth", smoothingSchema, smoothing);
    const spacing = Math.min(width, MAX_SPACING);
    const distinct = new Float64Array(rows.length * KNOTS);
    for (const feature of moving)
      addSmoothedSlopes({ reach: REACH, spacing, slopes: distinct }, feature, width);
    const slopes = spreadSlopes(distinct, placeOf, isFalling);
    const score = raw.map((value) => value / scale);
    const curves = { logPrice, score, reach: REACH, spacing, slopes };
    return priceSensitivity === 1
      ? curves
      : tilt(curves, groupMeans(logPrice, groups), priceSensitivity);
  };
  return { scale, smooth, provenance: provenanceOf("smoothed price responses", settings, [model]) };
}
