import { cholesky, choleskySolve } from "./cholesky";
import { requireCount } from "./count";
import { TwosidedError } from "./errors";
import { dot, multiply, submatrix } from "./matrices";

export interface ObjectiveValue {
  /** Infinity or NaN marks a point to step back from. */
  value: number;
  gradient: Float64Array;
  /** A flat, positive semidefinite stand-in for the Hessian, such as the outer product of scores. */
  curvature?: Float64Array;
}

/** It must return fresh arrays, and may not keep or change `point`. */
export type Objective = (point: Float64Array) => ObjectiveValue | Promise<ObjectiveValue>;

export interface MinimiseOptions {
  /** A bound for each coordinate, as is `upper`. None by default. */
  lower?: ArrayLike<number>;
  upper?: ArrayLike<number>;
  /** The search ends when a Newton step promises to gain less than this. 1e-9 by default. */
  tolerance?: number;
  /** How far the value may be off. A step that the gradient favours may lose this much. */
  noise?: number;
  /** The most that each coordinate moves in one step. */
  maxStep?: ArrayLike<number>;
  /** 500 by default, and at most a million. */
  maxIterations?: number;
  signal?: AbortSignal;
  onIteration?: (iteration: number, value: number) => void;
}

export interface Minimum extends ObjectiveValue {
  point: Float64Array;
  /** Whether the last Newton step s promised no more than the tolerance: −gᵀs / 2 ≤ tolerance. */
  converged: boolean;
  iterations: number;
  /** Whether each coordinate ended on one of its bounds. */
  atBound: boolean[];
}

interface Secant {
  step: Float64Array;
  change: Float64Array;
  /** The objective's own curvature along the step, when it was taken. */
  stated: number;
}

const MEMORY = 60;
const MOST_COORDINATES = 10_000;
const MOST_ITERATIONS = 1e6;
/** With this much damping a step is lost in rounding, so the search has stalled. */
const MOST_DAMPING = 1e12;

/**
 * The stated curvature, or a multiple of the identity, corrected by BFGS updates. For each step s
 * and its change of gradient y, H ← H + yyᵀ / sᵀy − Hs (Hs)ᵀ / sᵀHs.
 */
function modelHessian(
  { value, gradient, curvature }: ObjectiveValue,
  secants: Secant[],
): Float64Array {
  const size = gradient.length;
  const hessian = curvature?.slice() ?? new Float64Array(size * size);
  if (!curvature) {
    const last = secants.at(-1);
    const scale = last
      ? dot(last.change, last.step) / dot(last.step, last.step)
      : Math.sqrt(dot(gradient, gradient));
    for (let i = 0; i < size; i++) hessian[i * size + i] = scale;
  }
  for (const { step, change, stated } of secants) {
    // A secant from where the curvature was quite different would mislead.
    if (curvature && !(Math.abs(Math.log(dot(step, multiply(curvature, step)) / stated)) < 0.4)) {
      continue;
    }
    const predicted = multiply(hessian, step);
    const before = dot(step, predicted);
    const after = dot(step, change);
    if (!(before > 0)) continue;
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) {
        hessian[i * size + j] +=
          (change[i] * change[j]) / after - (predicted[i] * predicted[j]) / before;
      }
    }
  }
  // Secants across a jump in the gradient can cancel so badly that definiteness is lost.
  const padded = hessian.map((x, cell) => (cell % (size + 1) === 0 ? x * (1 + 1e-6) || 1 : x));
  return secants.length === 0 || cholesky(padded, size)
    ? hessian
    : modelHessian({ value, gradient, curvature }, []);
}

/** Solves (H + damping · diag H) x = right, with more damping if H is singular. */
function dampedSolve(hessian: Float64Array, right: number[], damping: number): Float64Array {
  const size = right.length;
  for (let added = Math.max(damping, 1e-12); added < MOST_DAMPING; added *= 100) {
    const damped = hessian.slice();
    for (let i = 0; i < size; i++) {
      damped[i * size + i] = Math.abs(hessian[i * size + i]) * (1 + added) || 1;
    }
    const factor = cholesky(damped, size);
    if (factor) return choleskySolve(factor, right);
  }
  throw new TwosidedError("not-converged", "The curvature of the objective is not finite.");
}

/** The step s that minimises gᵀs + ½ sᵀ(H + damping · diag H) s over low ≤ s ≤ high, by an active set. */
function boxedStep(
  hessian: Float64Array,
  gradient: Float64Array,
  [low, high]: Float64Array[],
  damping: number,
): Float64Array {
  const size = gradient.length;
  const step = new Float64Array(size);
  const held = Array.from(gradient, (slope, i) => (slope > 0 ? low[i] : high[i]) === 0);
  for (let round = 0; round < 4 * size; round++) {
    const slope = multiply(hessian, step).map(
      (bend, i) => gradient[i] + bend + damping * hessian[i * size + i] * step[i],
    );
    const free = held.flatMap((isHeld, i) => (isHeld ? [] : [i]));
    const downhill = free.map((i) => -slope[i]);
    const move = dampedSolve(submatrix(hessian, size, free), downhill, damping);
    let share = 1;
    let blocker = -1;
    let wall = 0;
    free.forEach((i, k) => {
      const limit = move[k] > 0 ? high[i] : low[i];
      const room = (limit - step[i]) / move[k];
      if (move[k] !== 0 && room < share) [share, blocker, wall] = [room, i, limit];
    });
    free.forEach((i, k) => (step[i] += share * move[k]));
    if (blocker >= 0) {
      [step[blocker], held[blocker]] = [wall, true];
      continue;
    }
    const bend = multiply(hessian, step);
    const released = held.findIndex((isHeld, i) => {
      const pull = gradient[i] + bend[i] + damping * hessian[i * size + i] * step[i];
      return isHeld && (pull > 0 ? step[i] > low[i] : pull < 0 && step[i] < high[i]);
    });
    if (released < 0) break;
    held[released] = false;
  }
  return step;
}

const isUsable = ({ value, gradient }: ObjectiveValue): boolean =>
  Number.isFinite(value) && gradient.every(Number.isFinite);

/** A point, with the objective there. */
interface Visit extends ObjectiveValue {
  point: Float64Array;
}

/**
 * What a step s taught about curvature. Powell's damping keeps it positive where the function is not convex:
 * if sᵀy < 0.2 sᵀHs, the change of gradient y becomes θy + (1 − θ) Hs, with θ = 0.8 sᵀHs / (sᵀHs − sᵀy).
 */
function secantBetween(from: Visit, to: Visit, hessian: Float64Array): Secant {
  const step = to.point.map((x, i) => x - from.point[i]);
  const change = to.gradient.map((slope, i) => slope - from.gradient[i]);
  const predicted = multiply(hessian, step);
  const expected = dot(step, predicted);
  const found = dot(step, change);
  const trust = found < 0.2 * expected ? (0.8 * expected) / (expected - found) : 1;
  return {
    step,
    change: change.map((x, i) => trust * x + (1 - trust) * predicted[i]),
    stated: from.curvature ? dot(step, multiply(from.curvature, step)) : NaN,
  };
}

/** Holds the directions of weak curvature still while a step is corrected. */
const CORRECTION_DAMPING = 3e-3;

/**
 * Minimises a smooth function within bounds, by damped BFGS steps. Where the objective states its
 * curvature, the steps start from that and do not depend on how the coordinates are scaled.
 * An iteration costs O(n³), so this suits up to a few hundred coordinates, and over 10,000 are refused.
 * Check `converged` and `atBound` in the result.
 */
export async function minimise(
  objective: Objective,
  start: ArrayLike<number>,
  options: MinimiseOptions = {},
): Promise<Minimum> {
  const { tolerance = 1e-9, maxIterations = 500 } = options;
  requireCount("minimise: the number of coordinates", start.length, 0, MOST_COORDINATES);
  requireCount('minimise: option "maxIterations"', maxIterations, 0, MOST_ITERATIONS);
  const lower = Float64Array.from(start, (_, i) => options.lower?.[i] ?? -Infinity);
  const upper = Float64Array.from(start, (_, i) => options.upper?.[i] ?? Infinity);
  const reach = Float64Array.from(start, (_, i) => options.maxStep?.[i] ?? Infinity);
  const boxAround = ({ point }: Visit, radius: number): Float64Array[] => [
    point.map((x, i) => Math.max(lower[i] - x, -radius * reach[i])),
    point.map((x, i) => Math.min(upper[i] - x, radius * reach[i])),
  ];
  async function visit(from: ArrayLike<number>, step?: Float64Array, share = 1): Promise<Visit> {
    options.signal?.throwIfAborted();
    const point = Float64Array.from(from, (x, i) => {
      const move = share * (step?.[i] ?? 0);
      return move <= lower[i] - x ? lower[i] : move >= upper[i] - x ? upper[i] : x + move;
    });
    const found = await objective(point);
    return { ...found, point, value: isUsable(found) ? found.value : Infinity };
  }

  /** Backtracks along d, by quadratic interpolation, to meet Armijo's rule: f(x + td) ≤ f(x) + 10⁻⁴ t gᵀd. */
  async function descend(from: Visit, direction: Float64Array): Promise<[Visit, number] | null> {
    const slope = dot(direction, from.gradient);
    const noise = options.noise ?? 1e-14 * Math.abs(from.value);
    for (let [trial, share] = [0, 1]; trial < 12; trial++) {
      const there = await visit(from.point, direction, share);
      const rise = there.value - from.value;
      if (rise <= 1e-4 * share * slope) return [there, share];
      if (rise <= noise && dot(direction, there.gradient) < -0.8 * slope) return [there, share];
      // A straight step along a curved valley climbs its wall, and one more leads back to the floor.
      if (trial === 0 && there.curvature && rise > -2 * slope && rise < Infinity) {
        const back = boxedStep(
          there.curvature,
          there.gradient,
          boxAround(there, 1),
          CORRECTION_DAMPING,
        );
        const isPromising = -dot(back, there.gradient) / 2 > 0.7 * rise;
        const floor = isPromising ? await visit(there.point, back) : there;
        if (floor.value < from.value + 1e-4 * slope) return [floor, share];
      }
      share *= Math.max(0.2, Math.min(0.5, (-share * slope) / (2 * (rise - share * slope))));
    }
    return null;
  }

  let here = await visit(start);
  if (here.value === Infinity) {
    throw new TwosidedError("not-converged", "The objective is not finite at the starting values.");
  }
  let secants: Secant[] = [];
  let iterations = 0;
  let damping = 0;
  let radius = 1;
  let converged: boolean;
  for (; ; iterations++) {
    const hessian = modelHessian(here, secants);
    const newton = boxedStep(hessian, here.gradient, boxAround(here, 1), 0);
    converged = -dot(newton, here.gradient) / 2 <= tolerance;
    if (converged || iterations >= maxIterations || damping >= MOST_DAMPING) break;

    const direction = boxedStep(hessian, here.gradient, boxAround(here, radius), damping);
    const found = await descend(here, direction);
    if (!found && secants.length === 0 && damping >= 1) break;
    if (found) {
      const [there, share] = found;
      secants = [...secants.slice(1 - MEMORY), secantBetween(here, there, hessian)];
      here = there;
      const used = Math.max(...direction.map((move, i) => Math.abs(move) / reach[i]));
      radius = share < 1 ? Math.max(1.5 * share * used, 0.02) : Math.min(2 * radius, 1);
      if (share < 0.1) damping = Math.max(10 * damping, 1e-4);
      else if (share === 1) damping = damping > 1e-6 ? damping / 10 : 0;
    } else [secants, damping] = [[], Math.max(100 * damping, 1e-2)];
    options.onIteration?.(iterations + 1, here.value);
  }
  const atBound = Array.from(here.point, (x, i) => x === lower[i] || x === upper[i]);
  return { ...here, converged, iterations, atBound };
}
