// The doubly robust estimate's guess of a reward: the rate of its slot, times the appeal of its row.
// Appeal is a ridge regression with product effects. A poor guess costs precision, and adds no bias.
// With ρ the slot's rate, r the reward and λ the penalty, the guess is r̂ = ρ (x·b + u), where
//   b minimises Σ (r − ρ x·b)² / ρ + λ ‖b − (1, 0, …, 0)‖²,
//   u = Σ (r − ρ x·b) / (Σ ρ + λ), over the product's rows.
// Symbols: docs/notation.md#rankings.
import { groupRows, mean, numberColumn, standardDeviation, sum } from "@twosided/core-math";
import {
  addLowerOuter,
  cholesky,
  choleskySolve,
  gather,
  interleave,
} from "@twosided/core-math/internal";
import { dealFolds } from "../data/folds";
import { forEachShown, type SlateLog } from "./log";
import { forEachTie } from "./lottery";
import type { Settings } from "./options";

/** Each coefficient is shrunk as if by this many rewards of the usual size. */
const PRIOR_REWARDS = 10;
/** Where good rows were shown high, a slot's first rate holds their appeal too. A second round parts them. */
const ROUNDS = 2;

/** By row. Both come from the folds that do not hold the row's query. */
export interface RewardModel {
  slotRate: Float64Array;
  appeal: Float64Array;
}

interface Design {
  size: number;
  /** Row by row, with a constant first. */
  values: Float64Array;
  products?: { groupOf: Int32Array; ids: unknown[] };
}

/** A row's rank in its query, as a share and as a reciprocal. Unlike scores, these have no outliers. */
function rankColumns({ lists, rowCount }: SlateLog, scores: Float64Array): Float64Array[] {
  const share = new Float64Array(rowCount);
  const reciprocal = new Float64Array(rowCount);
  for (const { rows } of lists) {
    forEachTie(gather(scores, rows), (items, first) => {
      const rank = first + (items.length + 1) / 2;
      for (const item of items) {
        share[rows[item]] = (rank - 0.5) / rows.length;
        reciprocal[rows[item]] = 1 / rank;
      }
    });
  }
  return [share, reciprocal];
}

/** A missing value counts as the mean. Undefined if the column never varies. */
function standardised(column: Float64Array): Float64Array | undefined {
  const known = column.filter((value) => !Number.isNaN(value));
  if (known.every((value) => value === known[0])) return undefined;
  const centre = mean(known);
  const spread = standardDeviation(known);
  return column.map((value) => (value - centre) / spread || 0);
}

function designOf(log: SlateLog, scores: Float64Array[], settings: Settings): Design {
  const columns = [
    ...scores.flatMap((one) => rankColumns(log, one)),
    ...settings.features.map((name) => numberColumn(log.table, name, { allowMissing: true })),
  ].flatMap((column) => standardised(column) ?? []);
  return {
    size: columns.length + 1,
    values: interleave([new Float64Array(log.rowCount).fill(1), ...columns]),
    products: settings.product === undefined ? undefined : groupRows(log.table, settings.product),
  };
}

/** Least squares of reward on rate × appeal, for errors whose variance grows with the rate. */
function fitAppeal(
  { size, values, products }: Design,
  rows: number[],
  rateOf: (row: number) => number,
  reward: Float64Array,
  penalty: number,
): Float64Array {
  const squares = new Float64Array(size * size);
  const overlaps = new Float64Array(size);
  for (let term = 0; term < size; term++) squares[term * size + term] = penalty;
  // The constant is shrunk towards 1, so that a small log is left with the rates of its slots.
  overlaps[0] = penalty;
  for (const row of rows) {
    addLowerOuter(squares, values, rateOf(row), size, row * size);
    if (reward[row] === 0) continue;
    for (let term = 0; term < size; term++)
      overlaps[term] += reward[row] * values[row * size + term];
  }
  const slopes = choleskySolve(cholesky(squares, size) as Float64Array, overlaps);
  const appeal = new Float64Array(reward.length);
  for (let row = 0, at = 0; row < appeal.length; row++) {
    for (let term = 0; term < size; term++) appeal[row] += slopes[term] * values[at++];
  }
  if (!products) return appeal;

  const { groupOf, ids } = products;
  const excess = new Float64Array(ids.length);
  const exposure = new Float64Array(ids.length).fill(penalty);
  for (const row of rows) {
    excess[groupOf[row]] += reward[row] - rateOf(row) * appeal[row];
    exposure[groupOf[row]] += rateOf(row);
  }
  return appeal.map((value, row) => value + excess[groupOf[row]] / exposure[groupOf[row]]);
}

function fitOn(
  { slots, slotOf }: SlateLog,
  design: Design,
  rows: number[],
  reward: Float64Array,
): { rates: Float64Array; appeal: Float64Array } {
  const sizes = rows.filter((row) => reward[row] !== 0).map((row) => Math.abs(reward[row]));
  const penalty = PRIOR_REWARDS * (sum(sizes) / sizes.length || 1);
  const rates = new Float64Array(slots.length);
  let appeal: Float64Array = new Float64Array(reward.length).fill(1);
  for (let round = 0; round < ROUNDS; round++) {
    const earned = new Float64Array(slots.length);
    const exposure = new Float64Array(slots.length);
    for (const row of rows) {
      earned[slotOf[row]] += Math.abs(reward[row]);
      exposure[slotOf[row]] += Math.abs(appeal[row]);
    }
    rates.set(earned.map((total, slot) => total / Math.max(exposure[slot], 1)));
    appeal = fitAppeal(design, rows, (row) => rates[slotOf[row]], reward, penalty);
  }
  return { rates, appeal };
}

/** A model for each reward. The ranks that `scores` give are among its features. */
export function crossFitRewards(
  log: SlateLog,
  scores: Float64Array[],
  settings: Settings,
): RewardModel[] {
  const design = designOf(log, scores, settings);
  const foldOf = dealFolds(log.lists.length, settings.folds, settings.seed);
  const models = log.rewards.map(({ length }) => ({
    slotRate: new Float64Array(length),
    appeal: new Float64Array(length),
  }));
  for (let fold = 0; fold < settings.folds; fold++) {
    const training: number[] = [];
    forEachShown(log, (row, query) => foldOf[query] !== fold && training.push(row));
    const heldOut = log.lists.filter((_, query) => foldOf[query] === fold);
    models.forEach((model, index) => {
      const { rates, appeal } = fitOn(log, design, training, log.rewards[index]);
      for (const { rows, shown } of heldOut) {
        rows.forEach((row, place) => {
          model.appeal[row] = appeal[row];
          if (place < shown) model.slotRate[row] = rates[log.slotOf[row]];
        });
      }
    });
  }
  return models;
}
