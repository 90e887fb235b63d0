import {
  rowCount,
  toTable,
  type PortableModel,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import { provenanceSchema, readSaved, type SavedFormat } from "@twosided/core-math/internal";
import { z } from "zod";
import { labelSchema } from "../data/labels";
import { writeLightGbm } from "../exchange/write-lightgbm";
import type { Labels } from "../measure/exposure";
import { isEmpty, readInputs, type Inputs } from "./inputs";
import { Scorer } from "./scorer";
import { featuresOf, type Tree } from "./tree";

/** What training found besides the trees. */
export interface Training {
  /** For each model, the rounds that were kept. */
  rounds: number[];
  /** With early stopping: the held-out metric after each round of each model. */
  history: { model: number; round: number; value: number }[];
  /** With early stopping: how the held-out labels were read. */
  labels?: Labels;
  /** With `slot`: what being shown there adds to the score, against the first slot. */
  positionBias: { slot: number; bias: number }[];
}

export interface RankerState extends Inputs {
  /** The score is the sum of these. */
  trees: Tree[];
  /** For each feature, the range that the training data covered. */
  supports: [number, number][];
  /** For each feature, 1 or −1 if the score can only rise or fall with it, and otherwise 0. */
  monotone: number[];
  /** Null for an imported model. */
  training: Training | null;
  provenance: Provenance;
}

const FORMAT = { format: "twosided/tree-ranker", formatVersion: 1 };

/** A sum of trees that scores rows: a single boosted model, an ensemble or an imported model. */
export class TreeRanker {
  #scorer?: Scorer;

  constructor(readonly state: RankerState) {}

  /** The columns that it reads. */
  get features(): string[] {
    return [...this.state.features];
  }

  get training(): Training | null {
    return this.state.training;
  }

  get provenance(): Provenance {
    return this.state.provenance;
  }

  /** Raw scores, one for each row. Higher ranks first. */
  predict(data: TableInput): Float64Array {
    const table = toTable(data);
    const scores = new Float64Array(rowCount(table));
    if (isEmpty(table)) return scores;
    (this.#scorer ??= new Scorer(this.state.trees)).addScores(
      readInputs(this.state, table),
      scores,
    );
    return scores;
  }

  /**
   * Text that LightGBM loads, and whose raw scores are ours. Spaces in feature names become
   * underscores, and LightGBM reads any input within 10⁻³⁵ of zero as zero. Unless all categories
   * are whole numbers from 0 to about a million, pass those columns with pandas' type `category`.
   */
  toLightGbm(): string {
    return writeLightGbm(this.state);
  }

  toPortable(): PortableModel {
    return { kind: FORMAT.format, state: this.toJSON() };
  }

  toJSON(): SavedFormat & RankerState {
    return { ...FORMAT, ...this.state };
  }
}

const linearSchema = z
  .strictObject({
    constant: z.number(),
    features: z.array(z.int().min(0)),
    weights: z.array(z.number()),
  })
  .refine(({ features, weights }) => features.length === weights.length);

const treeSchema: z.ZodType<Tree> = z.union(
  [
    z.strictObject({
      value: z.number(),
      cover: z.number(),
      linear: linearSchema.optional(),
      gain: z.number().optional(),
    }),
    z.strictObject({
      feature: z.int().min(0),
      // JSON writes Infinity, which parts the missing values from all others, as null.
      threshold: z.preprocess(
        (value) => (value === null ? Infinity : value),
        z.union([z.number(), z.literal(Infinity)]),
      ),
      categories: z.array(z.int32().min(0)).optional(),
      missingLeft: z.boolean(),
      gain: z.number(),
      cover: z.number(),
      left: z.lazy(() => treeSchema),
      right: z.lazy(() => treeSchema),
    }),
  ],
  "each node needs a value, or else a feature, a threshold and two children",
);

export const rankerSchema = z
  .strictObject({
    features: z.array(z.string()),
    labels: z.array(z.array(labelSchema).nullable()),
    absentIsMissing: z.boolean().optional(),
    strayLabels: z.array(z.array(labelSchema)).optional(),
    missingValues: z.array(z.tuple([z.number(), z.number()]).nullable()),
    trees: z.array(treeSchema),
    supports: z.array(z.tuple([z.number(), z.number()])),
    monotone: z.array(z.number()),
    training: z.custom<Training | null>((value) => typeof value === "object"),
    provenance: provenanceSchema,
  })
  .refine(
    ({ features, labels, missingValues, supports, monotone, trees, strayLabels = labels }) =>
      [labels, missingValues, supports, monotone, strayLabels].every(
        ({ length }) => length === features.length,
      ) && trees.every((tree) => featuresOf(tree).every((feature) => feature < features.length)),
    { path: ["features"], error: "the list is not as long as the rest of the model needs" },
  );

/** Loads what `ranker.toJSON()` gave, as text or parsed. */
export function loadRanker(saved: unknown): TreeRanker {
  return new TreeRanker(readSaved(saved, FORMAT, rankerSchema));
}
