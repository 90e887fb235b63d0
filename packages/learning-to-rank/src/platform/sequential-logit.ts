import {
  numberColumn,
  toTable,
  type Coefficient,
  type Provenance,
  type TableInput,
} from "@twosided/core-math";
import {
  crossProducts,
  gather,
  interleave,
  invertPositive,
  maximise,
  parseOptions,
  requireIndependent,
  runOptions,
} from "@twosided/core-math/internal";
import { z } from "zod";
import { scoreColumn } from "../data/columns";
import { provenanceOf } from "../provenance";
import { featuresOption } from "../train/options";
import { standardise } from "./design";
import { linearScores, weightCurvature } from "./likelihood";
import { readShownLists } from "./shown-lists";
import { fitBands, minChoicesOption, poolSlots, type SlotLogitFit } from "./slots";

const roles = { query: z.string(), slot: z.string(), ...runOptions };
const logitSchema = z.strictObject({ ...roles, features: featuresOption });
export type SequentialLogitOptions = z.input<typeof logitSchema>;

export interface SequentialLogitFit {
  coefficients: Coefficient[];
  logLikelihood: number;
  converged: boolean;
  provenance: Provenance;
}

/** The rank-ordered logit: one linear utility explains every slot. Ties follow Breslow's rule. */
export async function fitSequentialLogit(
  data: TableInput,
  options: SequentialLogitOptions,
): Promise<SequentialLogitFit> {
  const settings = parseOptions("fitSequentialLogit", logitSchema, options);
  const { features, signal, onProgress } = settings;
  const table = toTable(data);
  const lists = readShownLists(table, settings);
  const terms = features.map((feature) => standardise(numberColumn(table, feature), lists));
  const columns = terms.map(({ column }) => column);
  requireIndependent(
    crossProducts(columns),
    features.map((feature) => `${feature} less its query's mean`),
  );
  const design = interleave(columns);
  const bands = poolSlots(lists, Infinity);
  const size = features.length;
  let done = 0;
  const { point, information, logLikelihood, converged } = maximise(
    (weights) => {
      signal?.throwIfAborted();
      onProgress?.({ stage: "likelihood", done: done++ });
      return weightCurvature(lists, design, linearScores(design, weights), bands);
    },
    new Float64Array(size),
    { steps: 30, tolerance: 1e-9 },
  );
  const covariance = invertPositive(information, size);
  return {
    coefficients: features.map((term, k) => ({
      term,
      estimate: point[k] / terms[k].scale,
      stdError: Math.sqrt(covariance?.[k * size + k] ?? Infinity) / terms[k].scale,
    })),
    logLikelihood,
    converged,
    provenance: provenanceOf("sequential logit", settings),
  };
}

const slotSchema = z.strictObject({ ...roles, minChoices: minChoicesOption });
export type SlotLogitOptions = z.input<typeof slotSchema>;

/**
 * The sequential logit on given scores, with a coefficient for each slot. Thin slots are pooled
 * until they hold `minChoices` choices, 200 by default.
 */
export async function fitSlotCoefficients(
  data: TableInput,
  scores: ArrayLike<number>,
  options: SlotLogitOptions,
): Promise<SlotLogitFit & { provenance: Provenance }> {
  const settings = parseOptions("fitSlotCoefficients", slotSchema, options);
  settings.signal?.throwIfAborted();
  const lists = readShownLists(toTable(data), settings);
  const bands = poolSlots(lists, settings.minChoices);
  bands.coefficients.fill(0);
  return {
    ...fitBands(lists, gather(scoreColumn(scores, lists.rows.length), lists.rows), bands),
    provenance: provenanceOf("sequential logit by slot", settings),
  };
}
