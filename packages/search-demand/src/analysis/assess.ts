import {
  flagColumn,
  numberColumn,
  rowCount,
  sum,
  toTable,
  TwosidedError,
  type Id,
  type Table,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { readActions } from "../design/actions";
import type { Design } from "../design/design";
import { outcomeShape, type OutcomeRoles } from "../design/options";
import { groupSearches, positiveBySearch, type Searches } from "../design/searches";
import { kernelState, likelihoodKernel, type KernelState } from "../likelihood/kernel";
import { orderPass } from "../likelihood/passes";
import { buildSample, samplingSchema, type Sampling } from "../likelihood/sample";
import type { Parts } from "../model/parts";
import { predict } from "../model/predict";
import { areEqual, typicalWeight, WeightedCounts } from "./weighted-counts";

const assessSchema = z.strictObject({ ...outcomeShape, sampling: samplingSchema });

/** The columns of outcomes and the sampling. By default, those of the fit. */
export type AssessOptions = Partial<z.input<typeof assessSchema>>;

export type AssessDefaults = OutcomeRoles & { sampling: Sampling };

export interface Likelihood {
  logLikelihood: number;
  /** Each consumer's first search, and the weighted log-likelihood of all her searches. */
  search: Id[];
  byConsumer: Float64Array;
}

/** Lays a log out for the exact likelihood. `pass` runs it, on this thread. */
export function assessLog(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
  options?: AssessOptions,
  wantsScores = false,
): { state: KernelState; searches: Searches; pass(): void } {
  const { sampling, ...roles } = parseOptions("likelihood", assessSchema, {
    ...defaults,
    ...options,
  });
  const { design, structure, integration } = parts;
  if (!design.listShock) {
    throw new TwosidedError("unsupported", 'A model with no "listShock" has no exact likelihood.');
  }
  const table = toTable(log);
  const searches = groupSearches(table, design, design.consumer ? [design.consumer] : []);
  const actions = readActions(table, searches, roles);
  const state = kernelState(
    buildSample({ table, searches, design, actions, sampling }),
    wantsScores,
  );
  const depth = design.random.length > 0 ? 10 : 16;
  const runChunk = likelihoodKernel.prepare(state);
  function pass(): void {
    orderPass(state, structure, { integration, depth, stride: 1, products: "none" });
    state.sums.forEach((_, chunk) => runChunk(0, chunk));
  }
  return { state, searches, pass };
}

/** The exact likelihood of a log, which need not be the one that was fitted. */
export function likelihoodOf(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
  options?: AssessOptions,
): Likelihood {
  const { state, searches, pass } = assessLog(parts, defaults, log, options);
  const { actions } = state;
  pass();
  const byConsumer = state.values.map((value, unit) => value * actions.weight[state.units[unit]]);
  const search = Array.from(byConsumer, (_, unit) => searches.ids[state.units[unit]]);
  return { logLikelihood: sum(byConsumer), search, byConsumer };
}

/** The rows in one slot. Each counts as its search's `weight`, if there is one. */
export interface SlotFit {
  slot: number;
  shown: number;
  clicks: number;
  predictedClicks: number;
  purchases: number;
  predictedPurchases: number;
}

export interface FitBySlot {
  slots: SlotFit[];
  /**
   * The sum over slots of (clicks − predicted)² / variance. For a model that fits, it is near the number
   * of slots. The variance is Pearson's, the predicted count, unless weights vary.
   */
  chiSquared: number;
}

/** The column of weights, checked to be positive and the same within each search; 1 if none is named. */
function weightsByRow(table: Table, design: Design, name?: string): Float64Array {
  if (name === undefined) return new Float64Array(rowCount(table)).fill(1);
  positiveBySearch(table, groupSearches(table, design), name);
  return numberColumn(table, name);
}

/** Observed against predicted counts, with predictions conditioned as the log was. */
export function fitBySlot(
  parts: Parts,
  defaults: AssessDefaults,
  log: TableInput,
  options?: AssessOptions,
): FitBySlot {
  const { sampling, ...roles } = parseOptions("fitBySlot", assessSchema, {
    ...defaults,
    ...options,
  });
  if (parts.design.slot === null) throw new TwosidedError("unsupported", "The model has no slots.");
  const table = toTable(log);
  const [clicked, purchased] = [roles.clicked, roles.purchased].map((name) =>
    flagColumn(table, name),
  );
  const predicted = predict(parts, table, {
    sampling,
    purchased: roles.purchased,
    observedPrice: parts.design.price ?? undefined,
  });
  const weight = weightsByRow(table, parts.design, roles.weight);
  const slotOf = numberColumn(table, parts.design.slot);
  const bySlot = new Map<number, SlotFit>();
  slotOf.forEach((slot, row) => {
    const counts = bySlot.get(slot) ?? {
      slot,
      shown: 0,
      clicks: 0,
      predictedClicks: 0,
      purchases: 0,
      predictedPurchases: 0,
    };
    bySlot.set(slot, counts);
    counts.shown += weight[row];
    counts.clicks += weight[row] * clicked[row];
    counts.purchases += weight[row] * purchased[row];
    counts.predictedClicks += weight[row] * predicted.clickProbability[row];
    counts.predictedPurchases += weight[row] * predicted.purchaseProbability[row];
  });
  const slots = [...bySlot.values()].sort((a, b) => a.slot - b.slot);
  if (!areEqual(weight)) {
    const chiSquared = waldBySlot(slotOf, clicked, predicted.clickProbability, weight);
    return { slots, chiSquared };
  }
  const terms = slots.map(
    ({ clicks, predictedClicks }) => (clicks - predictedClicks) ** 2 / predictedClicks,
  );
  return { slots, chiSquared: sum(terms) / weight[0] };
}

/** Each slot is a table of two cells: its rows without a click, and those with one. */
function waldBySlot(
  slotOf: Float64Array,
  clicked: Uint8Array,
  chance: Float64Array,
  weight: Float64Array,
): number {
  const tables = new Map<number, WeightedCounts>();
  const chances = new Float64Array(2);
  slotOf.forEach((slot, row) => {
    const counts = tables.get(slot) ?? new WeightedCounts(2);
    tables.set(slot, counts);
    chances[0] = 1 - chance[row];
    chances[1] = chance[row];
    counts.add(clicked[row], chances, weight[row]);
  });
  const typical = typicalWeight(weight, clicked);
  return sum(Array.from(tables.values(), (counts) => counts.chiSquared(typical)));
}
