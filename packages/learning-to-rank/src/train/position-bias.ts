// While training, a row's score also holds a term for the position that it was shown in. That term
// takes up the clicks that position explains, and is left out of the model.
// With G and H the sums of a position's gradients and hessians, each round moves its term b by
//   −STEP_LENGTH · (G + b) / (H + 1).
// Symbols: docs/notation.md#rankings.
import { numberColumn, type Table } from "@twosided/core-math";
import { gradientOf, hessianOf } from "./quantise";
import { rangeIndex, rowsOfPart, SCALE, type Workspace } from "./workspace";

export function sumPositions(work: Workspace, part: number): void {
  const { position } = work.data;
  if (!position) return;
  const { rows, ranges, packed, positionSteps } = work;
  const sums = work.positionSums
    .subarray(part * positionSteps.length, (part + 1) * positionSteps.length)
    .fill(0);
  const range = rangeIndex(work, part, 0);
  for (let at = ranges[range]; at < ranges[range + 1]; at++)
    sums[position[rows[at]]] += packed[rows[at]];
}

/** Part of a Newton step, since all positions and the tree move at once. */
const STEP_LENGTH = 0.3;

/** Moves each position's bias, which is shrunk towards zero like a leaf's value. */
export function stepPositions(
  { positionSums, positionSteps, scales }: Workspace,
  biases: Float64Array,
): void {
  biases.forEach((bias, position) => {
    let sum = 0;
    for (let at = position; at < positionSums.length; at += biases.length) sum += positionSums[at];
    const step =
      -(gradientOf(sum) / scales[SCALE.gradient] + bias) /
      (hessianOf(sum) / scales[SCALE.hessian] + 1);
    biases[position] += positionSteps[position] = STEP_LENGTH * step;
  });
}

export function shiftPositions(work: Workspace, part: number): void {
  const { position } = work.data;
  if (!position) return;
  const [from, to] = rowsOfPart(work, part);
  for (let row = from; row < to; row++) work.scores[row] += work.positionSteps[position[row]];
}

/** Each row's place among the ascending `positions` of training. A new position takes the one above it. */
export function placesAmong(positions: number[], table: Table, slot: string): Int32Array {
  const placeOf = new Map(positions.map((position, place) => [position, place]));
  const above = (own: number): number =>
    Math.max(
      0,
      positions.findLastIndex((known) => known < own),
    );
  return Int32Array.from(numberColumn(table, slot), (own) => placeOf.get(own) ?? above(own));
}
