import {
  mean,
  sum,
  toTable,
  TwosidedError,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { addScaled, dot, parseOptions, spreadWithin, Turns } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import { foldsOption } from "../data/folds";
import type { FoldRankers } from "../model/fold-rankers";
import {
  ratesOption,
  readRates,
  slopeCeiling,
  treeSlopes,
  type Rates,
} from "../model/price-slopes";
import { provenanceOf } from "../provenance";
import { fitOptions, lambdaMartSchema, type FitSettings } from "../train/options";
import { fitFolds } from "../train/out-of-fold";
import { checkFeatures, requirePrices } from "../train/read-training";
import { describeEffects, meanRate, readLinearPart, type LinearPart } from "./linear-part";
import { PlatformModel, type PlatformFit, type PriceSlope } from "./model";
import { orderQuality } from "./quality";
import { Recalibration, type Term } from "./recalibrate";
import { byRow, heightOnPage, readShownLists, type ShownLists } from "./shown-lists";
import { fitBands, minChoicesOption, poolSlots } from "./slots";

const schema = z.strictObject({
  ...fitOptions,
  /**
   * Lower is higher on the page. Only the order matters: gaps are closed, and tied rows are each
   * chosen from the same remaining rows (Breslow's rule).
   */
  slot: z.string(),
  /**
   * A column of product ids. Each product then has an effect, for quality that the features miss.
   * It needs `logPriceFeatures`.
   */
  product: z.string().optional(),
  /**
   * For any of `logPriceFeatures` that does not move one for one with log price, such as a z-score:
   * a column of each row's rate. None may be negative.
   */
  rates: ratesOption,
  /** Folds of queries for the trees. 8 by default. */
  folds: foldsOption.default(8),
  /** The trees' loss: `sequential-logit` by default. Kaye's is `ndcg`. */
  objective: z.enum(["sequential-logit", "ndcg", "pairwise"]).default("sequential-logit"),
  /** 80 by default. */
  trees: fitOptions.trees.unwrap().default(80),
  /** 15 by default. */
  leaves: fitOptions.leaves.unwrap().default(15),
  /** 0.2 by default. */
  learningRate: fitOptions.learningRate.unwrap().default(0.2),
  /** The share of queries that each tree sees. 0.5 by default. */
  querySample: fitOptions.querySample.unwrap().default(0.5),
  /**
   * Whether the trees start from, and are refitted with, a linear term for each feature: true by
   * default. A feature that does not move with price is held within its 0.1 and 99.9 percentiles in
   * that term, and one with missing values also gets a marker.
   */
  recalibrate: z.boolean().default(true),
  /** Thin slots are pooled until they hold this many choices. 200 by default. */
  minChoices: minChoicesOption,
});
export type PlatformOptions = z.input<typeof schema>;

/** Twice the log-likelihood that a split of the slope must gain. Chance alone seldom gives as much. */
const MIN_SLOPE_GAIN = 20;
/** The share of the slope that may come from features that do not move within products. */
const MOST_BETWEEN = 0.1;

/** The trees' score as a term whose weight cannot make any slope positive: it holds no slope above 0. */
function treeTerm(
  trees: FoldRankers,
  scores: Float64Array,
  { features }: LinearPart,
): Term & { ceilings: number[] } {
  const values = scores.slice();
  const ceilings = features.map(({ saved, isPrice }) =>
    isPrice ? slopeCeiling(trees, saved.term) : 0,
  );
  features.forEach((term, k) => addScaled(values, term.values, -ceilings[k]));
  return { values, sign: 1, start: 1, ceilings };
}

/** @param trees the mean slope of the trees' score, and what `treeTerm` took out of it */
function measureSlope(
  fitted: Recalibration,
  { features, usualPrices }: LinearPart,
  trees: { slope: number; ceilings: number[] },
  table: Table,
  rates: Rates,
): PriceSlope {
  const own = features.map(({ saved: { term }, isPrice }) =>
    isPrice ? meanRate(featureColumn(table, term), rates.get(term) as Float64Array) : 0,
  );
  const factors = [...own, ...usualPrices.map(() => 0), trees.slope - dot(own, trees.ceilings)];
  const { weights } = fitted;
  const estimate = dot(factors, weights);
  const between = features.map(({ saved }, k) =>
    usualPrices.some((usual) => usual.saved.term === saved.term) ? 0 : own[k] * weights[k],
  );
  return {
    estimate,
    stdError: fitted.stdErrorOf(factors),
    withinProducts: usualPrices.length > 0 && sum(between) >= MOST_BETWEEN * estimate,
  };
}

function boostFrom(
  offset: Float64Array,
  table: Table,
  lists: ShownLists,
  { features }: LinearPart,
  settings: FitSettings & { folds: number },
): Promise<FoldRankers> {
  const startSlopes = settings.features.map(
    (name) => features.find(({ saved, isPrice }) => isPrice && saved.term === name)?.start ?? 0,
  );
  return fitFolds(
    { ...table, [settings.label]: heightOnPage(lists) },
    { ...settings, truncation: lists.longest, offset, startSlopes, minSlopeGain: MIN_SLOPE_GAIN },
  );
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
  const { slot, product, rates: rateColumns, folds, recalibrate, minChoices, ...given } = settings;
  const { logPriceFeatures, signal } = settings;
  const boosting = lambdaMartSchema.parse({ ...given, label: `height of ${slot}`, gain: "linear" });
  checkFeatures(boosting);
  if (product !== undefined && logPriceFeatures.length === 0) {
    throw new TwosidedError(
      "invalid-option",
      `fitPlatformModel: "product" needs "logPriceFeatures", because effects are shrunk towards what a product's price predicts.`,
    );
  }
  const table = toTable(log);
  requirePrices(table, logPriceFeatures);
  const rates = readRates("fitPlatformModel", table, { logPriceFeatures, rates: rateColumns });
  const lists = readShownLists(table, settings);
  const turns = new Turns();
  const takeTurn = async (): Promise<void> => {
    if (turns.isDue()) await turns.take();
    signal?.throwIfAborted();
  };

  // Trees alone tell recurring products apart by any feature that names them, and so credit that
  // feature with much of the effect of price. They start from a linear score, with one slot coefficient.
  const part = readLinearPart(table, lists, { ...boosting, recalibrate, product });
  const terms = [...part.features, ...part.usualPrices];
  let offset = new Float64Array(lists.rows.length) as Float64Array;
  let { shrinkage } = part;
  if (terms.length > 0) {
    const start = await new Recalibration(lists, poolSlots(lists, Infinity), terms, shrinkage).fit(
      takeTurn,
    );
    start.weights.forEach((weight, k) => (terms[k].start = terms[k].saved.startWeight = weight));
    [offset, shrinkage] = [byRow(start.heldOutScores(), lists), start.shrinkage];
  }
  const trees = await boostFrom(offset, table, lists, part, { ...boosting, folds });
  const treeScores = trees.predict(table);

  const ofTrees = treeTerm(trees, treeScores, part);
  const { ceilings } = ofTrees;
  ceilings.forEach((ceiling, k) => {
    if (terms[k].isPrice) terms[k].start = Math.min(0, terms[k].start + ceiling);
  });
  const bands = poolSlots(lists, minChoices);
  const fitted = await new Recalibration(lists, bands, [...terms, ofTrees], shrinkage).fit(
    takeTurn,
  );

  const heldOut = fitted.heldOutScores();
  const scale = spreadWithin(heldOut, lists);
  const { weights } = fitted;
  const treeWeight = weights[terms.length] / scale;
  terms.forEach(
    ({ saved }, k) => (saved.weight = weights[k] / scale - treeWeight * (ceilings[k] ?? 0)),
  );
  const slotFit = fitBands(
    lists,
    heldOut.map((score) => score / scale),
    { ...bands, coefficients: bands.coefficients.map((coefficient) => coefficient * scale) },
  );
  const slope = mean(treeSlopes(trees, table, rates));
  const model = new PlatformModel(
    trees,
    treeWeight,
    part.features.map(({ saved }) => saved),
    slotFit.slots,
    provenanceOf("platform model", settings, [trees]),
    fitted.shrinkage && describeEffects(product as string, part, fitted.shrinkage, scale),
    rates.size > 0 ? measureSlope(fitted, part, { slope, ceilings }, table, rates) : null,
  );
  return Object.assign(model, {
    scores: model.combine(table, treeScores),
    quality: orderQuality(lists, {
      trees: treeScores.map((score, row) => score + offset[row]),
      platform: byRow(heldOut, lists),
    }),
    logLikelihood: slotFit.logLikelihood,
    converged: fitted.converged && slotFit.converged,
  });
}
