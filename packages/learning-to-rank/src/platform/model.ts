import {
  toTable,
  type PortableModel,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { clamp, provenanceSchema, readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import type { QualityRow } from "../measure/compare";
import { loadFoldRankers, type FoldRankers } from "../model/fold-rankers";
import { treeSlopes, type Rates } from "../model/price-slopes";
import type { SlotRow } from "./slots";

/** A feature's linear part. Its value is held within bounds, and a missing one is set to `fill`. */
export interface LinearTerm {
  term: string;
  /** Stands for whether the feature is missing, not for its value. */
  marksMissing: boolean;
  weight: number;
  /** The weight from which the trees were boosted. */
  startWeight: number;
  lowest: number;
  highest: number;
  fill: number;
}

export function termValues(
  table: Table,
  { term, marksMissing, lowest, highest, fill }: LinearTerm,
): Float64Array {
  const values = new Float64Array(featureColumn(table, term));
  if (marksMissing) return values.map((value) => Number(Number.isNaN(value)));
  for (let row = 0; row < values.length; row++) {
    values[row] = Number.isNaN(values[row]) ? fill : clamp(values[row], lowest, highest);
  }
  return values;
}

const FORMAT = { format: "twosided/platform-model", formatVersion: 1 };
const number = z.number();
const savedSchema = z.strictObject({
  trees: z.unknown(),
  treeWeight: number,
  linear: z.array(
    z.strictObject({
      term: z.string(),
      marksMissing: z.boolean(),
      weight: number,
      startWeight: number,
      lowest: number,
      highest: number,
      fill: number,
    }),
  ),
  slots: z.array(
    z.strictObject({
      slot: number,
      estimate: number,
      stdError: number.nullable().transform((value) => value ?? Infinity),
      choices: number,
      pooled: z.boolean(),
    }),
  ),
  provenance: provenanceSchema,
});

/** How a platform scores rows: `treeWeight` times the trees' score, plus the linear terms. */
export class PlatformModel {
  constructor(
    readonly trees: FoldRankers,
    readonly treeWeight: number,
    readonly linear: LinearTerm[],
    readonly slots: SlotRow[],
    readonly provenance: Provenance,
  ) {}

  get features(): string[] {
    return this.trees.features;
  }

  /** From the top slot down. The last one serves all lower slots. */
  get slotCoefficients(): Float64Array {
    return Float64Array.from(this.slots, (row) => row.estimate);
  }

  /** Normalised scores, from trees that never saw the row's query. */
  predict(data: TableInput): Float64Array {
    const table = toTable(data);
    return combine(table, this.trees.predict(table), this.treeWeight, this.linear);
  }

  toPortable(): PortableModel {
    return { kind: FORMAT.format, state: this.toJSON() };
  }

  toJSON(): SavedFormat & z.output<typeof savedSchema> {
    const { trees, treeWeight, linear, slots, provenance } = this;
    return { ...FORMAT, trees: trees.toJSON(), treeWeight, linear, slots, provenance };
  }
}

/** Reads what `JSON.stringify(model)` wrote, as text or parsed. */
export function loadPlatformModel(saved: unknown): PlatformModel {
  const { trees, treeWeight, linear, slots, provenance } = readSaved(saved, FORMAT, savedSchema);
  return new PlatformModel(loadFoldRankers(trees), treeWeight, linear, slots, provenance);
}

export function combine(
  table: Table,
  treeScores: Float64Array,
  treeWeight: number,
  linear: LinearTerm[],
): Float64Array {
  const scores = treeScores.map((score) => treeWeight * score);
  for (const term of linear) {
    const values = termValues(table, term);
    for (let row = 0; row < values.length; row++)
      scores[row] += term.weight * (values[row] - term.fill);
  }
  return scores;
}

/** Each row's ∂score/∂log price, less what the steps of any trees add. */
export function platformSlopes(
  { trees, treeWeight, linear }: Pick<PlatformModel, "trees" | "treeWeight" | "linear">,
  table: Table,
  rates: Rates,
): Float64Array {
  const slopes = treeSlopes(trees, table, rates).map((slope) => treeWeight * slope);
  for (const { term, marksMissing, weight } of linear) {
    const rate = rates.get(term);
    if (!rate || marksMissing) continue;
    const values = featureColumn(table, term);
    for (let row = 0; row < slopes.length; row++)
      if (Number.isFinite(values[row] * rate[row])) slopes[row] += weight * rate[row];
  }
  return slopes;
}

/** The score that boosting reached: its linear start, and what the trees added. */
export function withStart(
  table: Table,
  treeScores: Float64Array,
  linear: LinearTerm[],
): Float64Array {
  return combine(
    table,
    treeScores,
    1,
    linear.map((term) => ({ ...term, weight: term.startWeight })),
  );
}

export interface PlatformFit extends PlatformModel {
  /** The normalised, out-of-fold score of each row of the log. */
  scores: Float64Array;
  /** Out of fold, with a gain that falls linearly from the top slot to the last. */
  quality: QualityRow[];
  logLikelihood: number;
  converged: boolean;
}
