import { cholesky, choleskySolve, dot } from "@twosided/core-math/internal";
import type { Curvature } from "./likelihood";

export interface Maximum extends Curvature {
  point: Float64Array;
  converged: boolean;
}

function newtonStep({ gradient, information }: Curvature): Float64Array | null {
  if (information.length === gradient.length) {
    return information.every((value) => value > 0)
      ? gradient.map((value, i) => value / information[i])
      : null;
  }
  const factor = cholesky(information, gradient.length);
  return factor && choleskySolve(factor, gradient);
}

/** Tries a step, and then its halves, until the likelihood does not fall. Null if none will do. */
function advance<Reached extends { logLikelihood: number }>(
  from: { point: Float64Array; logLikelihood: number },
  step: Float64Array,
  evaluate: (point: Float64Array) => Reached,
): (Reached & { point: Float64Array }) | null {
  const rounding = 1e-12 * Math.abs(from.logLikelihood);
  for (let length = 1; length >= 1e-6; length /= 2) {
    const point = from.point.map((value, i) => value + length * step[i]);
    const reached = evaluate(point);
    if (reached.logLikelihood >= from.logLikelihood - rounding) return { ...reached, point };
  }
  return null;
}

/** One step of Newton's method, which needs no derivatives where it lands. */
export function stepOnce(
  start: Curvature & { point: Float64Array },
  logLikelihoodAt: (point: Float64Array) => number,
): { point: Float64Array; logLikelihood: number } {
  const step = newtonStep(start);
  return (
    (step && advance(start, step, (point) => ({ logLikelihood: logLikelihoodAt(point) }))) ?? start
  );
}

/**
 * Climbs a concave likelihood by Newton's method, halving steps that overshoot. Convergence is
 * judged by the step, which keeps its length when the order is certain and the top is at infinity.
 */
export function maximise(
  evaluate: (point: Float64Array) => Curvature,
  start: Float64Array,
  { steps, tolerance }: { steps: number; tolerance: number },
): Maximum {
  let best = { ...evaluate(start), point: start };
  for (let taken = 0; ; taken++) {
    const step = newtonStep(best);
    if (!step) return { ...best, converged: false };
    const { point } = best;
    const converged = Math.sqrt(dot(step, step)) <= tolerance * (1 + Math.sqrt(dot(point, point)));
    if (converged || taken === steps) return { ...best, converged };
    const reached = advance(best, step, evaluate);
    if (!reached) return { ...best, converged: false };
    best = reached;
  }
}
