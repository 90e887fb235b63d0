import {
  toTable,
  type PortableModel,
  type Provenance,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import {
  addScaled,
  idOption,
  provenanceSchema,
  readSaved,
  type Migrations,
  type SavedFormat,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import type { QualityRow } from "../measure/quality";
import { loadFoldRankers, type FoldRankers } from "../model/fold-rankers";
import { isEmpty } from "../model/inputs";
import { treeSlopes, type Rates } from "../model/price-slopes";
import { effectsOf, type ProductEffects } from "./effects";
import { meanCoefficient, type SlotRow } from "./slots";
import { termValues, type LinearTerm } from "./terms";

/** How the score answers to a product's own price. */
export interface PriceSlope {
  /** The rows' mean ∂score/∂log price, in units of the ranking's noise. */
  estimate: number;
  /**
   * The likelihood's. With effects, the error that lets a product's rows err together, if that is
   * larger.
   */
  stdError: number;
  /**
   * Whether it rests on changes in each product's own price. If not, it compares dear products with
   * cheap ones, and quality that the features miss biases it towards 0.
   */
  withinProducts: boolean;
}

const FORMAT = { format: "twosided/platform-model", formatVersion: 2 };
const MIGRATIONS: Migrations = { 1: (fields) => ({ ...fields, effects: null, priceSlope: null }) };
const number = z.number();
const stdError = number.nullable().transform((value) => value ?? Infinity);
const termsSchema = z.array(
  z.strictObject({
    term: z.string(),
    marksMissing: z.boolean(),
    weight: number,
    startWeight: number,
    lowest: number,
    highest: number,
    fill: number,
  }),
);
const savedSchema = z.strictObject({
  trees: z.unknown(),
  treeWeight: number,
  linear: termsSchema,
  slots: z.array(
    z.strictObject({
      slot: number,
      estimate: number,
      stdError,
      choices: number,
      pooled: z.boolean(),
    }),
  ),
  provenance: provenanceSchema,
  effects: z
    .strictObject({
      product: z.string(),
      ids: z.array(idOption),
      values: z.array(number),
      usualPrices: termsSchema,
      spread: number,
    })
    .refine(({ ids, values }) => ids.length === values.length, "each product needs one value")
    .nullable(),
  priceSlope: z
    .strictObject({ estimate: number, stdError, withinProducts: z.boolean() })
    .nullable(),
});

/** How a platform scores rows: `treeWeight` times the trees' score, plus the linear terms and the product's effect. */
export class PlatformModel {
  constructor(
    readonly trees: FoldRankers,
    readonly treeWeight: number,
    readonly linear: LinearTerm[],
    readonly slots: SlotRow[],
    readonly provenance: Provenance,
    /** Null unless it was fitted with `product`. A new product gets what its mean price predicts. */
    readonly effects: ProductEffects | null = null,
    /** Null unless it was fitted with `logPriceFeatures`. */
    readonly priceSlope: PriceSlope | null = null,
  ) {}

  get features(): string[] {
    return this.trees.features;
  }

  /** From the top slot down. The last one serves all lower slots. */
  get slotCoefficients(): Float64Array {
    return Float64Array.from(this.slots, (row) => row.estimate);
  }

  /** Lists are about as if sorted by the score plus Gumbel noise of this scale: 1 over the slots' mean coefficient. */
  get noise(): number {
    return 1 / meanCoefficient(this.slots);
  }

  /** Normalised scores, from trees that never saw the row's query. */
  predict(data: TableInput): Float64Array {
    const table = toTable(data);
    if (isEmpty(table)) return new Float64Array(0);
    return this.combine(table, this.trees.predict(table));
  }

  /** The scores of rows whose trees' scores are known already. */
  combine(table: Table, treeScores: Float64Array): Float64Array {
    const scores = addTerms(table, treeScores, this.treeWeight, this.linear);
    if (this.effects) addScaled(scores, effectsOf(this.effects, table), 1);
    return scores;
  }

  toPortable(): PortableModel {
    return { kind: FORMAT.format, state: this.toJSON() };
  }

  toJSON(): SavedFormat & z.output<typeof savedSchema> {
    const { trees, treeWeight, linear, slots, provenance, effects, priceSlope } = this;
    return {
      ...FORMAT,
      trees: trees.toJSON(),
      treeWeight,
      linear,
      slots,
      provenance,
      effects,
      priceSlope,
    };
  }
}

/** Reads what `JSON.stringify(model)` wrote, as text or parsed. */
export function loadPlatformModel(saved: unknown): PlatformModel {
  const { trees, treeWeight, linear, slots, provenance, effects, priceSlope } = readSaved(
    saved,
    { ...FORMAT, migrations: MIGRATIONS },
    savedSchema,
  );
  return new PlatformModel(
    loadFoldRankers(trees),
    treeWeight,
    linear,
    slots,
    provenance,
    effects,
    priceSlope,
  );
}

function addTerms(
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
  { trees, treeWeight, linear }: PlatformModel,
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

/** The score that boosting reached: its linear start, the effects, and what the trees added. */
export function withStart(
  model: PlatformModel,
  table: Table,
  treeScores: Float64Array,
): Float64Array {
  const start = model.linear.map((term) => ({ ...term, weight: term.startWeight }));
  const scores = addTerms(table, treeScores, 1, start);
  if (model.effects) addScaled(scores, effectsOf(model.effects, table), 1 / model.noise);
  return scores;
}

export interface PlatformFit extends PlatformModel {
  /** What `predict` gives for each row of the log. */
  scores: Float64Array;
  /** Out of fold, with a gain that falls linearly from the top slot to the last. */
  quality: QualityRow[];
  logLikelihood: number;
  /** False too if the order is certain, since the coefficients then have no finite best value. */
  converged: boolean;
}
