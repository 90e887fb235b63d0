// The fit minimises −Σ w ℓ, where w is a consumer's weight and ℓ her log-likelihood. A known click rate is
// a constraint c = 0, which is met by an augmented Lagrangian (the method of multipliers):
//   objective = −Σ w ℓ + K (c + μ)² / 2,   c = log(clickRate · Σ (w / P(click)) / Σ w),   K = 10 Σ w.
// The sums in c and K are over the searches that are conditioned on a click. After each climb μ ← μ + c,
// until |c| < 0.002. The Lagrange multiplier is K μ. Product effects add their prior: see effects/climb.ts.
// Symbols: docs/notation.md#sequential-search.
import { mean, minimise, type Minimum, type Team } from "@twosided/core-math";
import { dot, multiply } from "@twosided/core-math/internal";
import { layOut, toStructure, type Layout } from "../design/layout";
import type { LearnedQuality } from "../design/quality";
import { minimiseWithEffects, type Reading } from "../effects/climb";
import { ProductEffects } from "../effects/product-effects";
import type { EffectRows } from "../effects/rows";
import { movingCells, type KernelState, type Pass, type Sums } from "../likelihood/kernel";
import { collectSums, orderPass } from "../likelihood/passes";
import { Coordinates, measureColumns, type Freedom, type Moments } from "./coordinates";
import { MIN_CURVATURE } from "./covariance";
import { climbFromInside } from "./inside";
import { effectRows, readScores } from "./scores";
import type { FitSettings } from "./options";

/** Where one run of the optimiser ended. */
export interface Optimum extends Minimum {
  coordinates: Coordinates;
  values: Float64Array;
  pass: Pass;
  sums: Sums;
  /** Those of the products, if the model has any. */
  effects?: Float64Array;
}

/** A climb ends when a step promises less than `gain` of log-likelihood, or after so many steps. */
export interface Goal {
  gain: number;
  steps?: number;
  holdsEffects?: boolean;
}

/** The weight, for each search, of the squared gap between the implied and the known log click rate. */
const CLICK_RATE_WEIGHT = 10;
const CLICK_RATE_TOLERANCE = 2e-3;

/** One sample's likelihood, on a team of threads. */
export class Estimation {
  readonly layout: Layout;
  readonly moments: Moments;
  readonly meanWeight: number;
  readonly rows: EffectRows;
  readonly products?: ProductEffects;
  iterations = 0;
  /** Where the penalty aims, beyond the log of the known click rate: μ above. */
  clickRateShift = 0;
  private passes = 0;
  private readonly cells: number[];

  constructor(
    readonly state: KernelState,
    private readonly team: Team,
    readonly settings: FitSettings,
    readonly quality: LearnedQuality = { priors: [], priceWithinShare: NaN },
  ) {
    this.layout = layOut(state.design);
    this.moments = measureColumns(state.listing, this.layout);
    this.meanWeight = mean(state.actions.weight);
    this.cells = movingCells(state.design);
    this.rows = effectRows(state, this.meanWeight, quality.catalogue);
    const held = settings.productVariances;
    if (quality.catalogue)
      this.products = new ProductEffects(
        this.rows,
        this.meanWeight,
        held && [held.seen, held.revealed],
      );
  }

  async sum(structure: Float64Array, pass: Pass): Promise<Sums> {
    this.settings.signal?.throwIfAborted();
    orderPass(this.state, structure, pass);
    await this.team.run(++this.passes, this.state.sums.length);
    return collectSums(this.state);
  }

  /** The negative log-likelihood at a point, with the outer product of scores as its curvature. */
  async evaluate(
    coordinates: Coordinates,
    point: Float64Array,
    pass: Pass,
  ): Promise<Reading & { sums?: Sums }> {
    const build = (values: Float64Array): Float64Array | null => toStructure(this.layout, values);
    const structure = build(coordinates.values(point));
    const jacobian = coordinates.derivatives(point, build);
    if (!structure || !jacobian)
      return { value: Infinity, gradient: point.slice(), unitScores: () => new Float64Array(0) };
    const sums = await this.sum(structure, pass);
    const { cells } = this;
    const size = point.length;
    const moves = jacobian.map((column) => Float64Array.from(cells, (cell) => column[cell]));
    const curvature = new Float64Array(size * size);
    moves.forEach((move, i) => {
      const pushed = multiply(sums.products, move);
      moves.forEach((other, j) => (curvature[i * size + j] = dot(pushed, other)));
      curvature[i * size + i] += MIN_CURVATURE * this.meanWeight;
    });
    const gradient = Float64Array.from(jacobian, (column) => -dot(column, sums.score));
    const [logLikelihood, counted, represented] = sums.totals;
    const { clickRate } = this.settings;
    const unitScores = (): Float64Array => readScores(this.state, moves);
    if (!clickRate || counted === 0)
      return { value: -logLikelihood, gradient, curvature, sums, unitScores };

    const stiffness = CLICK_RATE_WEIGHT * counted;
    const miss = Math.log((clickRate * represented) / counted) + this.clickRateShift;
    const slopes = jacobian.map((column) => dot(column, sums.inverseClickSlope) / represented);
    slopes.forEach((slope, i) => {
      gradient[i] += stiffness * miss * slope;
      if (pass.products !== "units") return;
      slopes.forEach((other, j) => (curvature[i * size + j] += stiffness * slope * other));
    });
    const value = (stiffness * miss * miss) / 2 - logLikelihood;
    if (!this.products) return { value, gradient, curvature, sums, unitScores };
    const root = Math.sqrt(stiffness / this.meanWeight);
    const effects = new Float64Array(this.products.effects.length);
    this.state.inverseClickRows.forEach((slope, row) => {
      effects[2 * this.rows.product[row]] += (root * slope) / represented;
    });
    const constraint = {
      coordinates: Float64Array.from(slopes, (slope) => root * slope),
      effects,
      pull: root * miss,
    };
    return { value, gradient, sums, unitScores, constraint };
  }

  /** Product effects climb too, unless the goal holds them. */
  async climb(values: Float64Array, freedom: Freedom, pass: Pass, goal: Goal): Promise<Optimum> {
    const coordinates = new Coordinates(this.layout, this.moments, freedom, values);
    const { lower, upper, maxStep } = coordinates;
    const searches = this.state.conditions.length / pass.stride;
    const options = {
      lower,
      upper,
      maxStep,
      tolerance: goal.gain * this.meanWeight,
      noise: 5 * Math.sqrt(searches) * Math.exp(-Math.min(pass.depth, 14)) * this.meanWeight,
      maxIterations: Math.min(this.settings.maxIterations, goal.steps ?? Infinity),
      onIteration: (): void => {
        this.iterations++;
        this.settings.onProgress?.({ stage: "search demand", done: this.iterations });
      },
    };
    const products = goal.holdsEffects ? undefined : this.products;
    const read = (point: Float64Array): Promise<Reading> =>
      this.evaluate(coordinates, point, products ? { ...pass, products: "none" } : pass);
    const climb = (start: Float64Array): Promise<Minimum> =>
      products
        ? minimiseWithEffects(products, read, start, options)
        : minimise(read, start, options);
    // A climb on part of the log only finds a start for the next.
    const found = await (pass.stride > 1 || goal.holdsEffects
      ? climb(coordinates.start)
      : climbFromInside(climb, read, coordinates.start, options, this.meanWeight));
    return {
      ...(found as Minimum & { sums: Sums }),
      coordinates,
      values: coordinates.values(found.point),
      pass,
      effects: this.products?.effects,
    };
  }

  /** The likelihood pulls against the penalty, so its aim is moved until the known click rate is met. */
  async meetClickRate(start: Optimum): Promise<Optimum> {
    const { clickRate } = this.settings;
    let optimum = start;
    for (let round = 0; clickRate !== undefined && optimum.converged; round++) {
      const [, counted, represented] = optimum.sums.totals;
      const miss = Math.log((clickRate * represented) / counted);
      if (Math.abs(miss) < CLICK_RATE_TOLERANCE) break;
      if (round === 10) return { ...optimum, converged: false };
      this.clickRateShift += miss;
      optimum = await this.climb(optimum.values, optimum.coordinates.freedom, optimum.pass, {
        gain: 1e-3,
      });
    }
    return optimum;
  }
}
