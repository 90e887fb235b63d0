import { cholesky, choleskySolve } from "./cholesky";
import { dot } from "./matrices";

/** What a concave function, such as a log-likelihood, says of one point. */
export interface Ascent {
  gradient: Float64Array;
  /** Newton's step from there, or null if the curvature is not negative definite. */
  step: Float64Array | null;
  /** The function's value. Without it, steps are judged by the gradient. */
  logLikelihood?: number;
}

export type AtPoint<Found> = Found & { point: Float64Array };

/**
 * Solves information · step = gradient, or gives null if that is not positive definite.
 * @param information minus the Hessian: flat, of which the lower triangle is read, or only its diagonal
 */
export function newtonStep(gradient: Float64Array, information: Float64Array): Float64Array | null {
  if (information.length === gradient.length) {
    return information.every((value) => value > 0)
      ? gradient.map((value, i) => value / information[i])
      : null;
  }
  const factor = cholesky(information, gradient.length);
  return factor && choleskySolve(factor, gradient);
}

/** Tries a step, and then its halves down to `shortest`, until one is accepted. Null if none is. */
function halve<Found extends object>(
  from: Float64Array,
  step: Float64Array,
  evaluate: (point: Float64Array) => Found,
  { accepts, shortest }: { accepts: (found: Found) => boolean; shortest: number },
): AtPoint<Found> | null {
  for (let length = 1; length >= shortest; length /= 2) {
    const point = from.map((value, i) => value + length * step[i]);
    const found = evaluate(point);
    if (accepts(found)) return Object.assign(found, { point });
  }
  return null;
}

/** Takes as much of a step as does not lower the likelihood. It needs no derivatives where it lands. */
export function stepUphill<Found extends { logLikelihood?: number }>(
  { point, logLikelihood }: AtPoint<{ logLikelihood: number }>,
  step: Float64Array,
  evaluate: (point: Float64Array) => Found,
): AtPoint<Found> | null {
  const floor = logLikelihood - 1e-12 * Math.abs(logLikelihood);
  const accepts = (found: Found): boolean => (found.logLikelihood ?? NaN) >= floor;
  return halve(point, step, evaluate, { accepts, shortest: 1e-6 });
}

/**
 * Climbs a concave function by Newton's method: x ← x + t · information⁻¹ · gradient, where t halves
 * from 1 while the step overshoots. It yields `start` and then each point reached, so the caller
 * decides when to stop. It ends if it can go no further.
 * `evaluate` must return a fresh object.
 */
export function* newtonPoints<Found extends Ascent>(
  evaluate: (point: Float64Array) => Found,
  start: Float64Array,
): Generator<AtPoint<Found>, void> {
  let here: AtPoint<Found> | null = Object.assign(evaluate(start), { point: start });
  for (let record = Infinity; here;) {
    yield here;
    const { point, step, gradient, logLikelihood }: AtPoint<Ascent> = here;
    if (!step) return;
    record = Math.min(record, dot(gradient, gradient));
    // A concave function has risen if it is still rising. Halving the gradient is progress too.
    const accepts = (found: Found): boolean =>
      dot(found.gradient, step) >= 0 || dot(found.gradient, found.gradient) < record / 4;
    here =
      logLikelihood === undefined
        ? halve(point, step, evaluate, { accepts, shortest: 1e-30 })
        : stepUphill({ point, logLikelihood }, step, evaluate);
  }
}

/**
 * The top of a concave likelihood. It has converged when ‖step‖ ≤ tolerance · (1 + ‖point‖).
 * Unlike the gradient, the step keeps its length when the data are predicted perfectly and the top is at infinity.
 */
export function maximise<
  Found extends { logLikelihood: number; gradient: Float64Array; information: Float64Array },
>(
  evaluate: (point: Float64Array) => Found,
  start: Float64Array,
  { steps, tolerance }: { steps: number; tolerance: number },
): AtPoint<Found> & { converged: boolean } {
  const points = newtonPoints((point) => {
    const found = evaluate(point);
    return { ...found, step: newtonStep(found.gradient, found.information) };
  }, start);
  let last = undefined as AtPoint<Found> | undefined;
  let taken = 0;
  for (const here of points) {
    const { point, step } = (last = here);
    if (step && Math.sqrt(dot(step, step)) <= tolerance * (1 + Math.sqrt(dot(point, point))))
      return { ...here, converged: true };
    if (taken++ === steps) break;
  }
  return { ...(last as AtPoint<Found>), converged: false };
}
