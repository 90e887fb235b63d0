// With ψ = Σ weight · term + u[product], this maximises the sequential logit's log L − Σ u² / (2v).
// Each round refits the slots' β_n, then the effects' variance v, then the weights and u together.
// Symbols: docs/notation.md#rankings.
import { indicesWhere } from "@twosided/core-math";
import {
  crossProducts,
  dot,
  findCollinear,
  gather,
  interleave,
  stepUphill,
  submatrix,
} from "@twosided/core-math/internal";
import { standardise } from "./design";
import { effectVariance, LEAST_VARIANCE } from "./effect-variance";
import { walk, type Bands } from "./likelihood";
import { informationTimes, placeDerivatives, type PlaceDerivatives } from "./place-derivatives";
import { sumByProduct, type ShownProducts } from "./products";
import type { ShownLists } from "./shown-lists";
import { fitBands, meanCoefficient } from "./slots";
import { scoresAt, WeightSystem, type WeightProblem } from "./weight-system";

const MAX_ROUNDS = 100;
/** A round that can add less than this to the log-likelihood is the last. */
const SETTLED = 0.05;
const STEP_TOLERANCE = 0.1;
const ERROR_TOLERANCE = 0.01;

/** A column of the linear score. */
export interface Term {
  /** By row. */
  values: Float64Array;
  /** 1 or −1 if its weight must have that sign or be 0, and otherwise 0. */
  sign: number;
  start: number;
}

/** Effects for the products, with where to start from. */
export interface Shrinkage {
  products: ShownProducts;
  effects: Float64Array;
  variance: number;
}

/**
 * Fits a weight for each term, and an effect for each product, in turn with the slot coefficients and
 * the effects' variance. The slot coefficients have a mean of 1, so scores are in units of the noise.
 * A term keeps its start if earlier ones explain it.
 */
export class Recalibration {
  converged = false;
  private readonly problem: WeightProblem;
  private readonly scales: number[];
  private readonly crossProducts: Float64Array;
  private point: Float64Array;
  private scores: Float64Array;
  /** At the present scores and slot coefficients, once they have been asked for. */
  private knownPlaces: PlaceDerivatives | undefined;

  constructor(
    lists: ShownLists,
    bands: Bands,
    private readonly terms: Term[],
    shrinkage: Shrinkage | null,
  ) {
    const standardised = terms.map(({ values }) => standardise(values, lists));
    const columns = standardised.map(({ column }) => column);
    this.scales = standardised.map(({ scale }) => scale);
    this.crossProducts = crossProducts(columns);
    this.problem = {
      lists,
      bands,
      design: interleave(columns),
      size: terms.length,
      products: shrinkage?.products ?? null,
      variance: shrinkage?.variance ?? LEAST_VARIANCE,
    };
    this.point = new Float64Array(terms.length + (shrinkage?.effects.length ?? 0));
    this.point.set(terms.map(({ start }, k) => start * this.scales[k]));
    this.point.set(shrinkage?.effects ?? [], terms.length);
    this.scores = scoresAt(this.problem, this.point);
  }

  get weights(): number[] {
    return this.scales.map((scale, k) => this.point[k] / scale);
  }

  get shrinkage(): Shrinkage | null {
    const { products, variance, size } = this.problem;
    return products && { products, effects: this.point.slice(size), variance };
  }

  /** @param beforeRound may throw, to stop */
  async fit(beforeRound: () => Promise<void>): Promise<this> {
    for (let round = 0; round < MAX_ROUNDS && !this.converged; round++) {
      await beforeRound();
      this.refitBands();
      this.refitVariance();
      if (!this.climb()) break;
    }
    return this;
  }

  /** By place: the score with the product's effect as the other lists alone would have it. */
  heldOutScores(): Float64Array {
    const { products, variance, size } = this.problem;
    if (!products) return this.scores;
    const { pull, information } = this.places;
    const evidence = this.evidence(products);
    return this.scores.map((score, at) => {
      const product = products.ofPlace[at];
      const effect = this.point[size + product];
      const z = evidence.z[product] - pull[at] - information[at] * effect;
      return score - effect + z / (evidence.information[product] - information[at] + 1 / variance);
    });
  }

  /**
   * The standard error of Σ factor · weight: the model's own, or if it is larger, the one that lets a
   * product's rows err together.
   */
  stdErrorOf(factors: number[]): number {
    const { lists, bands, products, variance, size } = this.problem;
    const contrast = new Float64Array(this.point.length);
    contrast.set(factors.map((factor, k) => factor / this.scales[k]));
    const free = this.independent([...this.terms.keys()]);
    const response = this.system().solve(contrast, free, ERROR_TOLERANCE);
    const own = response ? dot(contrast, response) : 0;
    if (!response || !(own > 0)) return Infinity;
    if (!products) return Math.sqrt(own);
    const residuals = new Float64Array(this.scores.length);
    informationTimes(lists, this.scores, bands, scoresAt(this.problem, response), residuals);
    const shares = sumByProduct(products, residuals).map(
      (share, product) =>
        share - (this.point[size + product] * response[size + product]) / variance,
    );
    return Math.sqrt(Math.max(own, dot(shares, shares)));
  }

  private get places(): PlaceDerivatives {
    const { lists, bands } = this.problem;
    return (this.knownPlaces ??= placeDerivatives(lists, this.scores, bands));
  }

  private system(): WeightSystem {
    return new WeightSystem(this.problem, this.point, this.scores, this.places);
  }

  /** By product: the information D on its effect, and z, which is D times its unshrunk estimate. */
  private evidence(products: ShownProducts): { z: Float64Array; information: Float64Array } {
    const information = sumByProduct(products, this.places.information);
    const z = sumByProduct(products, this.places.pull).map(
      (pull, product) => pull + information[product] * this.point[this.problem.size + product],
    );
    return { z, information };
  }

  /** Effects follow the very lists that they were fitted to, so the slots are fitted without that help. */
  private refitBands(): void {
    const { lists, bands } = this.problem;
    if (bands.coefficients.length === 1) return;
    const trial = { ...bands };
    const usual = meanCoefficient(fitBands(lists, this.heldOutScores(), trial, 2).slots);
    if (!(usual > 0)) return;
    bands.coefficients = trial.coefficients.map((coefficient) => coefficient / usual);
    this.knownPlaces = undefined;
  }

  /** A product that was shown once cannot tell its effect from the noise, so it has no say. */
  private refitVariance(): void {
    const { products } = this.problem;
    if (!products) return;
    const { z, information } = this.evidence(products);
    const recurring = indicesWhere(z.length, (product) => products.counts[product] > 1);
    this.problem.variance = effectVariance(gather(z, recurring), gather(information, recurring));
  }

  /** Those of the terms that the ones before them do not explain. */
  private independent(among: number[]): number[] {
    const products = submatrix(this.crossProducts, this.terms.length, among);
    return findCollinear(products, among.length).independent.map((index) => among[index]);
  }

  /** Newton's step. A weight that is held at 0 by its sign is let go whenever the likelihood rises inside. */
  private boundedStep(system: WeightSystem): Float64Array | null {
    const { point, terms } = this;
    const leaves = (direction: Float64Array, k: number): boolean =>
      point[k] === 0 && direction[k] * terms[k].sign < 0;
    let allowed = [...terms.keys()]
      .filter((k) => !leaves(system.gradient, k))
      .sort((a, b) => +(point[a] === 0) - +(point[b] === 0));
    for (;;) {
      const step = system.solve(system.gradient, this.independent(allowed), STEP_TOLERANCE);
      if (!step || !allowed.some((k) => leaves(step, k))) return step;
      allowed = allowed.filter((k) => !leaves(step, k));
    }
  }

  /** Takes a step, as far as the first bound in its way. False if there is none to take. */
  private climb(): boolean {
    const { problem, point, terms } = this;
    const system = this.system();
    const full = this.boundedStep(system);
    if (!full) return false;
    this.converged = dot(full, system.gradient) / 2 < SETTLED;
    const room = terms.map(({ sign }, k) => (sign * full[k] < 0 ? -point[k] / full[k] : Infinity));
    const length = Math.min(1, ...room);
    const step = full.map((change, k) => (room[k] === length ? -point[k] : length * change));
    const penalty = (at: Float64Array): number => {
      const effects = at.subarray(problem.size);
      return dot(effects, effects) / (2 * problem.variance);
    };
    const here = { point, logLikelihood: system.logLikelihood - penalty(point) };
    const reached = stepUphill(here, step, (trial) => {
      const scores = scoresAt(problem, trial);
      return { scores, logLikelihood: walk(problem.lists, scores, problem.bands) - penalty(trial) };
    });
    if (!reached) return false;
    this.point = reached.point;
    this.scores = reached.scores;
    this.knownPlaces = undefined;
    return true;
  }
}
