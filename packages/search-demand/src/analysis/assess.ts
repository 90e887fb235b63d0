import {
  flagColumn,
  numberColumn,
  sum,
  toTable,
  TwosidedError,
  type Id,
  type TableInput,
} from "@twosided/core-math";
import { parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import { readActions } from "../design/actions";
import { outcomeShape, type OutcomeRoles } from "../design/options";
import { groupSearches, type Searches } from "../design/searches";
import { kernelState, likelihoodKernel, type KernelState } from "../likelihood/kernel";
import { orderPass } from "../likelihood/passes";
import { buildSample, samplingSchema, type Sampling } from "../likelihood/sample";
import type { Parts } from "../model/parts";
import { predict } from "../model/predict";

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
  /** Pearson's statistic for clicks. For a model that fits, it is near the number of slots. */
  chiSquared: number;
}

/** Observed against predicted counts, unweighted, with predictions conditioned as the log was. */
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
  const bySlot = new Map<number, SlotFit>();
  numberColumn(table, parts.design.slot).forEach((slot, row) => {
    const counts = bySlot.get(slot) ?? {
      slot,
      shown: 0,
      clicks: 0,
      predictedClicks: 0,
      purchases: 0,
      predictedPurchases: 0,
    };
    bySlot.set(slot, counts);
    counts.shown++;
    counts.clicks += clicked[row];
    counts.purchases += purchased[row];
    counts.predictedClicks += predicted.clickProbability[row];
    counts.predictedPurchases += predicted.purchaseProbability[row];
  });
  const slots = [...bySlot.values()].sort((a, b) => a.slot - b.slot);
  const terms = slots.map(
    ({ clicks, predictedClicks }) => (clicks - predictedClicks) ** 2 / predictedClicks,
  );
  return { slots, chiSquared: sum(terms) };
}
