import { toTable, type Table, type TableInput } from "@twosided/core-math";
import { gather, parseOptions, spreadWithin } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import { foldsOption } from "../data/folds";
import { sortedNumbers } from "../data/sort";
import { provenanceOf } from "../provenance";
import { fitOptions, lambdaMartSchema } from "../train/options";
import { fitFolds } from "../train/out-of-fold";
import {
  combine,
  PlatformModel,
  termValues,
  withStart,
  type LinearTerm,
  type PlatformFit,
} from "./model";
import { orderQuality } from "./quality";
import { linearStart, recalibrate } from "./recalibrate";
import { heightOnPage, readShownLists } from "./shown-lists";
import { fitBands, minChoicesOption, poolSlots } from "./slots";

const schema = z.strictObject({
  ...fitOptions,
  /** Lower is higher on the page. Only the order matters. */
  slot: z.string(),
  folds: foldsOption.default(8),
  objective: z.enum(["sequential-logit", "ndcg", "pairwise"]).default("sequential-logit"),
  trees: fitOptions.trees.unwrap().default(80),
  leaves: fitOptions.leaves.unwrap().default(15),
  learningRate: fitOptions.learningRate.unwrap().default(0.2),
  querySample: fitOptions.querySample.unwrap().default(0.5),
  /** Whether the trees start from, and are refitted with, a linear term for each feature. */
  recalibrate: z.boolean().default(true),
  minChoices: minChoicesOption,
});
export type PlatformOptions = z.input<typeof schema>;

/** This share of a feature's values at each end is held at the bound, so that errors cannot lead. */
const TAIL = 0.001;

function linearTerms(table: Table, term: string): LinearTerm[] {
  const column = featureColumn(table, term);
  const finite = new Float64Array(column.length);
  let [count, hasMissing] = [0, false];
  for (let row = 0; row < column.length; row++) {
    if (Number.isFinite(column[row])) finite[count++] = column[row];
    else hasMissing ||= Number.isNaN(column[row]);
  }
  const sorted = sortedNumbers(finite.subarray(0, count));
  const [lowest, fill, highest] = [TAIL, 0.5, 1 - TAIL].map(
    (share) => sorted[Math.round(share * (count - 1))] ?? 0,
  );
  const slope = { term, marksMissing: false, weight: 0, startWeight: 0, lowest, highest, fill };
  return hasMissing ? [slope, { ...slope, marksMissing: true, fill: 0 }] : [slope];
}

/**
 * Kaye's two-step model of a platform's ranking: boosted trees fitted to the order shown and scored
 * out of fold, then a sequential logit with a coefficient for each slot. Scores are divided by one
 * number, their standard deviation within queries, so that no row's score depends on another's.
 */
export async function fitPlatformModel(
  log: TableInput,
  options: PlatformOptions,
): Promise<PlatformFit> {
  const settings = parseOptions("fitPlatformModel", schema, options);
  const { slot, folds, recalibrate: isRecalibrated, minChoices, ...boosting } = settings;
  const { features, categorical, monotone } = settings;
  const table = toTable(log);
  const lists = readShownLists(table, settings);
  const label = `height of ${slot}`;
  const labelled = { ...table, [label]: heightOnPage(lists) };
  const linear = features
    .filter((feature) => isRecalibrated && !categorical.includes(feature))
    .flatMap((feature) => linearTerms(table, feature));
  const linearValues = linear.map((term) => termValues(table, term));
  const signs = linear.map(({ term, marksMissing }) => (marksMissing ? 0 : (monotone[term] ?? 0)));
  const start = linear.length > 0 ? linearStart(lists, linearValues, signs) : [];
  linear.forEach((term, k) => (term.startWeight = start[k]));
  const trees = await fitFolds(labelled, {
    ...lambdaMartSchema.parse({ ...boosting, label, gain: "linear", truncation: lists.longest }),
    folds,
    offset: withStart(table, new Float64Array(lists.rows.length), linear),
  });
  const treeScores = trees.predict(table);

  const bands = poolSlots(lists, minChoices);
  const { weights, converged } = recalibrate(
    lists,
    [treeScores, ...linearValues],
    [1, ...signs],
    bands,
    [1, ...start],
  );
  linear.forEach((term, k) => (term.weight = weights[k + 1]));
  const scale = spreadWithin(
    gather(combine(table, treeScores, weights[0], linear), lists.rows),
    lists,
  );
  for (const term of linear) term.weight /= scale;
  const scores = combine(table, treeScores, weights[0] / scale, linear);
  bands.coefficients = bands.coefficients.map((coefficient) => coefficient * scale);
  const slotFit = fitBands(lists, gather(scores, lists.rows), bands);

  const provenance = provenanceOf("platform model", settings, [trees]);
  return Object.assign(
    new PlatformModel(trees, weights[0] / scale, linear, slotFit.slots, provenance),
    {
      scores,
      quality: orderQuality(lists, {
        trees: withStart(table, treeScores, linear),
        platform: scores,
      }),
      logLikelihood: slotFit.logLikelihood,
      converged: converged && slotFit.converged,
    },
  );
}
