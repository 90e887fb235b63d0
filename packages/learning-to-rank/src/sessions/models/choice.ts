// With scores ψ = x·b, the coefficients b minimise
//   −Σ over lists of [ψ_clicked − log Σ_k exp ψ_k] + penalty · ‖b − prior‖² / 2.
// The curvature is the outer product of the lists' gradients, plus the penalty.
// Symbols: docs/notation.md#sessions.
import { minimise, TwosidedError, type ObjectiveValue, type RunOptions } from "@twosided/core-math";
import { addLowerOuter, mirrorLower, pause } from "@twosided/core-math/internal";
import type { Examples } from "../features/lists";
import { logSoftmax } from "./member";

/** The rows' scores under the coefficients. `inputs` holds a row after a row. */
export function linearScores(
  inputs: Float32Array,
  coefficients: ArrayLike<number>,
  rows: number,
): Float64Array {
  const width = coefficients.length;
  const scores = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    let score = 0;
    for (let i = 0; i < width; i++) score += inputs[at++] * coefficients[i];
    scores[row] = score;
  }
  return scores;
}

export interface ChoiceOptions extends RunOptions {
  /** The coefficients to start from, and to shrink towards. */
  prior: Float64Array;
  /** The precision of a normal prior around them. */
  penalty: number;
  lower?: number[];
}

/** The curvature is estimated from about this many lists. It affects only the speed. */
const CURVATURE_LISTS = 4000;

/** Fits a conditional logit, in which each list's clickout goes to an item by the softmax of the scores. */
export async function fitChoice(
  inputs: Float32Array,
  { start, clicked }: Omit<Examples, "features">,
  { prior, penalty, lower, signal }: ChoiceOptions,
): Promise<Float64Array> {
  const width = prior.length;
  const stride = Math.ceil(clicked.length / CURVATURE_LISTS);
  const slope = new Float64Array(width);
  function evaluate(point: Float64Array): ObjectiveValue {
    const logChances = logSoftmax(linearScores(inputs, point, start[clicked.length]), start);
    const gradient = point.map((value, i) => penalty * (value - prior[i]));
    const curvature = new Float64Array(width * width);
    let value = gradient.reduce((total, pull) => total + (pull * pull) / (2 * penalty), 0);
    for (let list = 0; list < clicked.length; list++) {
      const chosen = start[list] + clicked[list];
      value -= logChances[chosen];
      slope.fill(0);
      for (let row = start[list]; row < start[list + 1]; row++) {
        const error = Math.exp(logChances[row]) - +(row === chosen);
        for (let i = 0, at = row * width; i < width; i++) slope[i] += error * inputs[at++];
      }
      for (let i = 0; i < width; i++) gradient[i] += slope[i];
      if (list % stride === 0) addLowerOuter(curvature, slope, stride);
    }
    for (let i = 0; i < width; i++) curvature[i * width + i] += penalty;
    return { value, gradient, curvature: mirrorLower(curvature) };
  }
  const objective = (point: Float64Array): Promise<ObjectiveValue> =>
    pause(signal).then(() => evaluate(point));
  const { point, converged } = await minimise(objective, prior, { lower, tolerance: 1e-3 });
  if (converged) return point;
  throw new TwosidedError("not-converged", "The logistic regression did not converge.");
}
