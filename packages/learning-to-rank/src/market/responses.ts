import {
  groupRows,
  median,
  takeRows,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { gather, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import { distinctRows } from "../data/distinct-rows";
import type { FoldRankers } from "../model/fold-rankers";
import { readInputs } from "../model/inputs";
import { assignments, rankersOf } from "../model/price-slopes";
import type { TreeRanker } from "../model/ranker";
import { provenanceOf } from "../provenance";
import type { ScoreCurves } from "./curves";
import { addJumps, GRID } from "./jumps";
import {
  finishCurves,
  movementSchema,
  readMovement,
  sensitivityOption,
  treesOf,
  type ScoringModel,
} from "./movement";
import { addSmoothedSlopes } from "./smooth";

export type PriceResponseOptions = z.input<typeof movementSchema>;

const smoothingSchema = z.strictObject({
  /**
   * The standard deviation of the Gaussian weights, in log price: 0.4 by default. `priceSpread`
   * finds one in a log.
   */
  width: z.number().min(0.01).max(100).default(0.4),
  /**
   * At α, a curve becomes curve(r) + α (curve(p) − curve(r)), where r is the query's mean log
   * price. 0 is blind to price, and 1 is the default.
   */
  priceSensitivity: sensitivityOption,
});
export type SmoothingOptions = z.input<typeof smoothingSchema>;

/** How each row's score steps with its own price. */
export interface PriceResponses {
  /** What the model's scores were divided by. */
  readonly scale: number;
  readonly provenance: Provenance;
  /**
   * Fits a local line to the steps, which are kept at 65 points between the 1st and 99th
   * percentiles of the training data. Beyond them the slope at the end holds. The curve passes
   * through the model's score at the current price, has a continuous slope, and never rises if the
   * price features are monotone.
   */
  smooth(options?: SmoothingOptions): ScoreCurves;
}

const REACH = 4;
const MAX_SPACING = 0.5;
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

/** Gives each row the smoothed slopes of its like, and its own exact slope. */
function spreadSlopes(
  distinct: Float64Array,
  placeOf: Int32Array,
  exact: Float64Array,
): Float64Array {
  const slopes = new Float64Array(placeOf.length * KNOTS);
  for (let row = 0; row < placeOf.length; row++) {
    for (let knot = 0; knot < KNOTS; knot++)
      slopes[row * KNOTS + knot] = exact[row] + distinct[placeOf[row] * KNOTS + knot];
  }
  return slopes;
}

/**
 * Traces each row's score as its own price moves and all else stays, for trees that split on price.
 * This is the costly step; smoothing the result, at any width, is cheap.
 */
export function priceResponses(
  model: ScoringModel,
  data: TableInput,
  options: PriceResponseOptions,
): PriceResponses {
  const settings = parseOptions("priceResponses", movementSchema, options);
  const movement = readMovement("priceResponses", model, data, settings);
  const { table, rates, scale, line } = movement;
  const trees = treesOf(model);
  const treeWeight = "linear" in model ? model.treeWeight : 1;
  const [{ state }] = rankersOf(trees);
  // A market shows the same products again and again, and like rows respond alike.
  const { rows, placeOf } = distinctRows([
    ...readInputs(state, table),
    ...rates.values(),
    ...foldColumn(trees, table),
  ]);
  const read = [...state.features, ...("rankers" in trees ? [trees.query] : [])];
  const traced = takeRows(Object.fromEntries(read.map((name) => [name, table[name]])), rows);
  const moving = Array.from(rates, ([name, rate]) => {
    const feature = state.features.indexOf(name);
    return {
      feature,
      support: state.supports[feature],
      jumps: new Float32Array(rows.length * GRID),
      rates: gather(rate, rows),
      usualRate: median(rate.filter((value) => value > 0)) || 1,
      values: featureColumn(traced, name),
    };
  });
  for (const { ranker, weight, rows: places, table: part } of assignments(trees, traced)) {
    const columns = readInputs(ranker.state, part);
    addJumps(ranker.state.trees, (weight * treeWeight) / scale, columns, places, moving);
  }

  const smooth = (smoothing?: SmoothingOptions): ScoreCurves => {
    const { width, priceSensitivity } = parseOptions("smooth", smoothingSchema, smoothing);
    const spacing = Math.min(width, MAX_SPACING);
    const distinct = new Float64Array(rows.length * KNOTS);
    for (const feature of moving)
      addSmoothedSlopes({ reach: REACH, spacing, slopes: distinct }, feature, width);
    const slopes = spreadSlopes(distinct, placeOf, line.slopes);
    const curves = { ...line, score: line.score.slice(), reach: REACH, spacing, slopes };
    return finishCurves(movement, curves, priceSensitivity);
  };
  return { scale, smooth, provenance: provenanceOf("smoothed price responses", settings, [model]) };
}
