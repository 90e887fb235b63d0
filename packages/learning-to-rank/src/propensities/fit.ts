import {
  flagColumn,
  groupRows,
  numberColumn,
  TwosidedError,
  type Groups,
  type Table,
} from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { z } from "zod";
import { featureColumn } from "../data/columns";
import { requireRelevance } from "../measure/gain";
import { fitClickModel, type ClickData, type ClickModel } from "./click-model";
import { errorsBySearch, plainVariances, unexplainedShare } from "./errors";
import type { Method } from "./methods";
import { firstOfPool, slotColumn } from "./slots";
import { brokenLine, sumTerms } from "./terms";

const MAX_FEATURES = 100;
const MAX_SLOTS = 200;
/** A slot with about four clicks has this variance in its log propensity. Beyond it, intervals fail. */
const MAX_VARIANCE = 0.25;
/** With less of the slot left unexplained, the answer would come from the shape of the broken lines. */
const MIN_UNEXPLAINED = 0.02;
const EVIDENCE_ADVICE = `Add the first of these that you can, with your own columns' names:
  propensities: [1, 0.5, 0.33], each slot's known chance of being seen;
  propensities: { randomOrder: "shuffled" }, which flags the searches shown in random order;
  propensities: { product: "id" }, if products recur in different slots;
  propensities: { features: ["price", "rating"] }, all that the order was based on.
estimatePropensities takes "randomOrder", "product" or "features" directly.`;

/** What tells a slot's effect from the appeal of the rows that were put there. */
export const evidenceOptions = {
  /**
   * A column that flags the searches shown in random order, or `true` if all were. With no other
   * evidence, a column named `randomOrder` is used.
   */
  randomOrder: z.union([z.string(), z.literal(true)]).optional(),
  /** A column of ids. Rows with one id are taken to be equally appealing, apart from `features`. */
  product: z.string().optional(),
  /**
   * Up to 100 columns of numbers that hold all that the logging order knew about a row's appeal.
   * Each enters log appeal as a broken line with six knots, and their sum is bent by one more.
   * Other interactions need columns of their own.
   */
  features: z.array(z.string()).min(1).max(MAX_FEATURES).optional(),
  /** The first slot of each pool. A pool's slots share one propensity, and it runs up to the next pool. */
  poolFrom: z.union([z.int().min(1), z.array(z.int().min(1)).max(MAX_SLOTS)]).optional(),
};
export type Evidence = z.output<z.ZodObject<typeof evidenceOptions>>;
type Settings = Evidence & { query: string; label: string; slot: string };

export interface PropensityFit {
  method: Method;
  /** The slots that have an estimate, ascending. A pool goes by its first slot. */
  slots: number[];
  /** By estimate: its log, and the rows and clicks in its slots. */
  logs: Float64Array;
  rows: number[];
  clicks: number[];
  /** For slot n + 1: which estimate is its own, or −1 if it has none. */
  estimateOf: number[];
  /** What each search adds to the error in a weighted sum of `logs`. */
  errors(weights: ArrayLike<number>): Float64Array;
}

/** Of the three kinds of evidence, only a shuffle assumes so little that it may be used unasked. */
function withDefaultEvidence(table: Table, settings: Settings): Settings {
  const isNamed = (settings.randomOrder ?? settings.product ?? settings.features) !== undefined;
  return !isNamed && "randomOrder" in table
    ? { ...settings, randomOrder: "randomOrder" }
    : settings;
}

function methodOf({ randomOrder, product, features }: Evidence): Method {
  if (randomOrder !== undefined && product !== undefined)
    throw new TwosidedError("invalid-option", `Give "randomOrder" or "product", and not both.`);
  if (randomOrder !== undefined) return "random-order";
  if (product !== undefined) return "product";
  if (features !== undefined) return "features";
  throw new TwosidedError(
    "not-identified",
    `Slots and clicks alone cannot tell a slot's effect from the appeal of the rows that were put there. ${EVIDENCE_ADVICE}`,
  );
}

/** By row: whether the estimate uses it. */
function usedRows(table: Table, searches: Groups, { randomOrder }: Settings): Uint8Array {
  if (typeof randomOrder !== "string") return new Uint8Array(searches.rows.length).fill(1);
  const flags = flagColumn(table, randomOrder);
  const { rows, start, groupOf } = searches;
  const stray = flags.findIndex((flag, row) => flag !== flags[rows[start[groupOf[row]]]]);
  if (stray >= 0) throw cellError(randomOrder, stray, "the flag differs within one search");
  if (flags.includes(1)) return flags;
  throw new TwosidedError(
    "not-identified",
    `No search is in random order in "${randomOrder}". Name a "product" or "features" to estimate propensities from the default order.`,
  );
}

/** Appeal rarely adds up on the log scale, so a second fit bends the features' sum by one more broken line. */
function fitWithBend(data: ClickData, start: number[]): ClickModel {
  const additive = fitClickModel(data, start);
  const [slots, ...features] = data.terms;
  if (features.length < 2) return additive;
  const appeal = sumTerms(features, additive.coefficients.subarray(slots.size));
  const terms = [...data.terms, brokenLine(appeal)];
  return fitClickModel({ ...data, terms }, additive.coefficients);
}

function requireIdentified(model: ClickModel, slots: number[], { product }: Settings): void {
  const variances = plainVariances(model);
  const vague = slots.filter((_, at) => !(variances[at] <= MAX_VARIANCE));
  if (vague.length > 0) {
    const listed = vague.slice(0, 8).join(", ") + (vague.length > 8 ? ", …" : "");
    const cause =
      product === undefined
        ? "there are too few clicks"
        : `too few products in "${product}" were clicked and moved between them`;
    const remedy =
      vague.length < slots.length - 1
        ? ` Let thin slots share an estimate with their neighbours, as in poolFrom: [4, 8, 16]. A metric takes that within "propensities".`
        : "";
    throw new TwosidedError(
      "not-identified",
      `The log cannot compare slot ${listed} with slot ${slots[0]}: ${cause}${model.terms.length > 1 ? ", or the features fix the slot" : ""}.${remedy}`,
    );
  }
  if (model.terms.length > 1 && unexplainedShare(model, slots.map(Math.log)) < MIN_UNEXPLAINED) {
    throw new TwosidedError(
      "not-identified",
      "The features all but fix the slot, so the log cannot tell their effect from the slot's. Like rows must have been shown in different slots.",
    );
  }
}

export function fitPropensities(table: Table, searches: Groups, given: Settings): PropensityFit {
  if (searches.ids.length === 0) throw new TwosidedError("invalid-data", "The log has no rows.");
  const settings = withDefaultEvidence(table, given);
  const { product, features = [], poolFrom = [] } = settings;
  const method = methodOf(settings);
  if (features.includes(settings.label)) {
    const cause = `"${settings.label}" is the label, so it cannot be a feature.`;
    throw new TwosidedError("invalid-option", cause);
  }
  if (product === settings.query || product === settings.label)
    throw new TwosidedError("invalid-option", `"${product}" cannot also be the product.`);
  const label = numberColumn(table, settings.label);
  requireRelevance(label, settings.label, "linear");
  const shownIn = slotColumn(table, settings.slot);
  const isUsed = usedRows(table, searches, settings);
  const poolOf = firstOfPool(shownIn, [poolFrom].flat());
  const pooled = shownIn.map((slot) => poolOf[slot - 1]);
  const slots = [...new Set(pooled.filter((_, row) => isUsed[row]))].sort((a, b) => a - b);
  if (slots.length < 2)
    throw new TwosidedError("not-identified", `"${settings.slot}" must hold two slots or more.`);
  if (slots.length > MAX_SLOTS) {
    throw new TwosidedError(
      "too-large",
      `"${settings.slot}" holds ${slots.length} slots, and the limit is ${MAX_SLOTS}. Pool the later ones with "poolFrom".`,
    );
  }
  const estimateOf = poolOf.map((first) => slots.indexOf(first));

  // A search without clicks adds nothing to the likelihood, which is how unused ones are left out.
  const clicked = isUsed.map((used, row) => +(used && label[row] > 0));
  const column = new Int32Array(label.length);
  const rows = slots.map(() => 0);
  const clicks = slots.map(() => 0);
  for (let row = 0; row < label.length; row++) {
    if (!isUsed[row]) continue;
    column[row] = estimateOf[shownIn[row] - 1];
    rows[column[row]]++;
    clicks[column[row]] += clicked[row];
  }
  const strata = product === undefined ? searches : groupRows(table, product);
  const terms = [
    { size: slots.length, column },
    ...features.map((name) => brokenLine(featureColumn(table, name))),
  ];
  const logRates = clicks.map((count, at) => Math.log((count + 1) / (rows[at] + 1)));
  const start = logRates.map((rate) => rate - logRates[0]);
  const model = fitWithBend({ clicked, strata, terms }, start);
  requireIdentified(model, slots, settings);
  return {
    method,
    slots,
    logs: model.coefficients.subarray(0, slots.length),
    rows,
    clicks,
    estimateOf,
    errors: (weights) => errorsBySearch(model, searches, weights),
  };
}

/** For slot n + 1, or NaN if it has no estimate. */
export function propensitiesOf({ estimateOf, logs }: PropensityFit): number[] {
  return estimateOf.map((at) => (at < 0 ? NaN : Math.exp(logs[at])));
}
