// The price maximises p · (f(φ·θ) + optimism · L · √(φᵀΛ⁻¹φ)), where L is the demand range's width
// and Λ is the noisy Σφφᵀ plus a ridge, as of the last refit. θ is refitted when det Λ has doubled.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { cholesky, choleskyInverse } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  NOTHING_SPENT,
  privateShape,
  type Arrival,
  type Kept,
  type Learner,
  type PolicyKind,
  type PrivateOptions,
  type Sale,
  type Surroundings,
} from "../learner";
import { diagonal, packedSize } from "../matrices";
import { maximise } from "../maximise";
import { Policy } from "../policy";
import type { PricingPolicy } from "../policy-types";
import type { PriceCurve } from "../price-curve";
import type { Budget } from "../privacy/accounting";
import { anyPrice, onePrice, type Lottery } from "../serving/lottery";
import { calibrate, tuningShape, type Calibration, type PaperTuning } from "./calibration";
import { PrivateCov, type Tree } from "./private-cov";
import { privateMle } from "./private-mle";

const schema = z.strictObject({ ...privateShape, ...tuningShape });

interface State {
  calibration: Calibration;
  tree: Tree;
  /** A row for each arrival, zero until its outcome comes: the order of outcomes leaves no trace. */
  rows: number[];
  demands: number[];
  refits: number;
  logDeterminant: number;
  /** These two are in the units of the features. */
  theta: Float64Array;
  inverse: Float64Array;
}

class PerturbedMleLearner implements Learner {
  readonly budget: Budget;
  readonly visitLimit = 1;
  state: State;
  private readonly horizon: number;
  private covariance?: PrivateCov;

  constructor(
    options: z.output<typeof schema>,
    private readonly surroundings: Surroundings,
  ) {
    const { model } = surroundings;
    this.budget = { epsilon: options.epsilon, delta: options.delta };
    this.horizon = options.horizon;
    const calibration = calibrate(model, options);
    const ridge = calibration.covarianceRidge;
    this.state = {
      calibration,
      tree: { count: 0, exact: [], noisy: [] },
      rows: [],
      demands: [],
      refits: 0,
      logDeterminant: model.dimension * Math.log(ridge),
      theta: new Float64Array(model.dimension),
      inverse: diagonal(model.scales.map((scale) => 1 / (ridge * scale * scale))),
    };
  }

  offer(curve: PriceCurve): Lottery {
    const { state } = this;
    // Before the first refit, the optimistic price would be the highest for everyone.
    if (state.refits === 0) return anyPrice(curve.range);
    const { model } = this.surroundings;
    const bonus = state.calibration.optimism * (model.demandRange[1] - model.demandRange[0]);
    const index = curve.index(state.theta);
    const width = curve.width(state.inverse);
    const revenue = (price: number): number =>
      price * (model.demand(index(price)) + bonus * width(price));
    return onePrice(maximise(revenue, curve.range));
  }

  arrive({ features }: Arrival): Kept | null {
    const { state } = this;
    const { tree, calibration } = state;
    if (tree.count >= this.horizon || state.refits >= calibration.maxRefits) return null;
    const { model, noise } = this.surroundings;
    const { dimension } = model;
    this.covariance ??= new PrivateCov(
      dimension,
      calibration.treeMultiplier,
      calibration.leafSize,
      noise,
    );
    const matrix = this.covariance.add(tree, model.toUnitBall(features));
    if (matrix && tree.count > calibration.randomRounds) {
      for (let i = 0; i < dimension; i++)
        matrix[i * (dimension + 1)] += calibration.covarianceRidge;
      // Noise can leave the matrix indefinite, and then there is nothing to compare.
      const factor = cholesky(matrix, dimension);
      if (factor) this.refitIfDoubled(factor);
    }
    for (let i = 0; i < dimension; i++) state.rows.push(0);
    return state.demands.push(0) - 1;
  }

  private refitIfDoubled(factor: Float64Array): void {
    const { state } = this;
    const { model, noise } = this.surroundings;
    const { dimension, scales } = model;
    let logDeterminant = 0;
    for (let i = 0; i < dimension; i++) logDeterminant += 2 * Math.log(factor[i * (dimension + 1)]);
    if (logDeterminant <= state.logDeterminant + Math.LN2) return;
    state.logDeterminant = logDeterminant;
    const sales = {
      rows: Float64Array.from(state.rows),
      demands: Float64Array.from(state.demands),
    };
    const words = noise(`refit ${state.refits++}`);
    state.theta = privateMle(model, state.calibration, sales, words).map(
      (entry, i) => entry / scales[i],
    );
    state.inverse = choleskyInverse(factor, dimension).map(
      (entry, at) => entry / (scales[at % dimension] * scales[Math.floor(at / dimension)]),
    );
  }

  learn(kept: Kept, { features, demand }: Sale): void {
    const row = kept as number;
    const scaled = this.surroundings.model.toUnitBall(features);
    for (let i = 0; i < scaled.length; i++) this.state.rows[row * scaled.length + i] = scaled[i];
    this.state.demands[row] = demand;
  }

  /** The tree's latest node on each level. The refits are released as `estimate`. */
  released(): number[] {
    const { tree, calibration } = this.state;
    const levels = Math.floor(this.horizon / calibration.leafSize).toString(2).length;
    const none = new Float64Array(packedSize(this.surroundings.model.dimension));
    return Array.from({ length: levels }, (_, level) => [...(tree.noisy[level] ?? none)]).flat();
  }

  estimate(): Float64Array {
    return this.state.theta;
  }

  spent(): Budget {
    if (this.state.tree.count === 0) return NOTHING_SPENT;
    return { epsilon: this.state.calibration.provenEpsilon, delta: this.budget.delta };
  }
}

export const perturbedMleKind: PolicyKind<typeof schema> = {
  name: "perturbedMlePricing",
  schema,
  create: (options, surroundings) => new PerturbedMleLearner(options, surroundings),
};

/**
 * The algorithm of Chen, Simchi-Levi and Wang (arXiv 2009.12920): optimistic prices, refitted by
 * objective perturbation whenever a tree-aggregated covariance doubles its determinant. It keeps
 * every sale, and stops learning at its horizon. `privatePricing` loses less revenue, unless demand
 * hardly responds to price.
 */
export function perturbedMlePricing<Context>(
  options: PrivateOptions<Context> & PaperTuning,
): PricingPolicy<Context> {
  return new Policy(perturbedMleKind, options);
}
