// score = design · w + u[product], and the objective is the log-likelihood less Σ u² / (2 · variance).
// A point holds w and then u. No matrix over products is formed: Newton's equations are solved by
// conjugate gradients, at one pass over the lists for each iteration.
// Symbols: docs/notation.md#rankings.
import {
  addLowerOuter,
  addScaled,
  newtonStep,
  submatrix,
  mirrorLower,
} from "@twosided/core-math/internal";
import { conjugateGradients } from "./conjugate-gradients";
import { linearScores, weightCurvature, type Bands } from "./likelihood";
import { informationTimes, type PlaceDerivatives } from "./place-derivatives";
import { sumByProduct, type ShownProducts } from "./products";
import type { ShownLists } from "./shown-lists";

export interface WeightProblem {
  lists: ShownLists;
  bands: Bands;
  /** By place and then by weight. */
  design: Float64Array;
  size: number;
  products: ShownProducts | null;
  variance: number;
}

export function scoresAt(
  { design, size, products }: WeightProblem,
  point: Float64Array,
): Float64Array {
  const scores = linearScores(design, point.subarray(0, size));
  if (products)
    for (let at = 0; at < scores.length; at++) scores[at] += point[size + products.ofPlace[at]];
  return scores;
}

/** Turns a vector by place into one by parameter, and adds `prior` times each of `point`'s effects. */
function collect(
  problem: WeightProblem,
  byPlace: Float64Array,
  prior: number,
  point: Float64Array,
): Float64Array {
  const { design, size, products } = problem;
  const totals = new Float64Array(point.length);
  for (let at = 0; at < byPlace.length; at++)
    for (let k = 0; k < size; k++) totals[k] += byPlace[at] * design[at * size + k];
  if (!products) return totals;
  totals.set(sumByProduct(products, byPlace), size);
  addScaled(totals.subarray(size), point.subarray(size), prior);
  return totals;
}

/** The objective's gradient and curvature at one point. */
export class WeightSystem {
  /** Without the penalty on the effects. */
  readonly logLikelihood: number;
  readonly gradient: Float64Array;
  /** By product: the curvature in its effect. */
  private readonly masses: Float64Array;
  /** By product and weight: how far its effect would move to undo a change in the weight. */
  private readonly shifts: Float64Array;
  /** The curvature in the weights when the effects move so. */
  private readonly information: Float64Array;

  constructor(
    private readonly problem: WeightProblem,
    point: Float64Array,
    private readonly scores: Float64Array,
    places: PlaceDerivatives,
  ) {
    const { lists, bands, design, size, products, variance } = problem;
    this.gradient = collect(problem, places.pull, -1 / variance, point);
    this.masses = products
      ? sumByProduct(products, places.information).map((own) => own + 1 / variance)
      : new Float64Array(0);
    this.shifts = new Float64Array(this.masses.length * size);
    const within = products ? this.takeOutProducts(products, places.information) : design;
    const curvature = weightCurvature(lists, within, scores, bands);
    this.logLikelihood = curvature.logLikelihood;
    this.information = curvature.information;
    for (let first = 0; first < this.shifts.length; first += size)
      addLowerOuter(this.information, this.shifts, 1 / variance, size, first);
    mirrorLower(this.information);
  }

  /**
   * Solves curvature · x = b, with the weights that are not `free` held at 0.
   * @returns null if the free weights have no curvature
   */
  solve(b: Float64Array, free: number[], tolerance: number): Float64Array | null {
    const { problem, scores } = this;
    const information = submatrix(this.information, problem.size, free);
    const guess = this.roughSolve(b, free, information);
    if (!guess || !problem.products) return guess;
    const times = (change: Float64Array): Float64Array => {
      const image = informationTimes(
        problem.lists,
        scores,
        problem.bands,
        scoresAt(problem, change),
      );
      return collect(problem, image, 1 / problem.variance, change);
    };
    const precondition = (residual: Float64Array): Float64Array =>
      this.roughSolve(residual, free, information) as Float64Array;
    return conjugateGradients(times, precondition, b, tolerance);
  }

  /** Solves as if the effects did not bear on each other, which is exact when there are none. */
  private roughSolve(
    b: Float64Array,
    free: number[],
    information: Float64Array,
  ): Float64Array | null {
    const { shifts, masses } = this;
    const { size } = this.problem;
    const reduced = Float64Array.from(free, (k) => {
      let total = b[k];
      for (let j = 0; j < masses.length; j++) total -= shifts[j * size + k] * b[size + j];
      return total;
    });
    const weights = newtonStep(reduced, information);
    if (!weights) return null;
    const solution = new Float64Array(b.length);
    free.forEach((k, index) => (solution[k] = weights[index]));
    for (let j = 0; j < masses.length; j++) {
      let effect = b[size + j] / masses[j];
      for (let k = 0; k < size; k++) effect -= shifts[j * size + k] * solution[k];
      solution[size + j] = effect;
    }
    return solution;
  }

  /** Fills in the shifts, and returns the design less them. */
  private takeOutProducts({ ofPlace }: ShownProducts, information: Float64Array): Float64Array {
    const { shifts, masses } = this;
    const { design, size } = this.problem;
    for (let at = 0; at < ofPlace.length; at++) {
      const first = ofPlace[at] * size;
      const share = information[at] / masses[ofPlace[at]];
      for (let k = 0; k < size; k++) shifts[first + k] += share * design[at * size + k];
    }
    const within = design.slice();
    for (let at = 0; at < ofPlace.length; at++)
      for (let k = 0; k < size; k++) within[at * size + k] -= shifts[ofPlace[at] * size + k];
    return within;
  }
}
