import type { Random } from "@twosided/core-math";
import { cholesky, choleskyInverse } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  NOTHING_SPENT,
  privateShape,
  type Learner,
  type PolicyKind,
  type PrivateOptions,
  type Surroundings,
} from "../learner";
import { diagonal } from "../matrices";
import { maximise } from "../maximise";
import { Policy, type PricingPolicy } from "../policy";
import { randomPrice, type PriceCurve } from "../price-curve";
import type { Budget } from "../privacy/accounting";
import { calibrate, RIDGE, type Calibration } from "./calibration";
import { PrivateCov, type Tree } from "./private-cov";
import { privateMle } from "./private-mle";

const RANDOM_ROUNDS = 10;
const schema = z.strictObject(privateShape);

interface State {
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
  private readonly calibration: Calibration;
  private readonly covariance: PrivateCov;

  constructor(
    { epsilon, delta, horizon }: z.output<typeof schema>,
    private readonly surroundings: Surroundings,
  ) {
    const { model, streams } = surroundings;
    this.budget = { epsilon, delta };
    this.horizon = horizon;
    this.calibration = calibrate(model, horizon, this.budget);
    this.covariance = new PrivateCov(model.dimension, this.calibration.treeMultiplier, streams);
    this.state = {
      tree: { count: 0, exact: [], noisy: [] },
      rows: [],
      demands: [],
      refits: 0,
      logDeterminant: model.dimension * Math.log(RIDGE),
      theta: new Float64Array(model.dimension),
      inverse: diagonal(model.scales.map((scale) => 1 / (RIDGE * scale * scale))),
    };
  }

  price(curve: PriceCurve, random: Random): number {
    const { state } = this;
    if (state.tree.count < Math.min(RANDOM_ROUNDS, this.horizon)) return randomPrice(curve, random);
    const { model } = this.surroundings;
    const span = model.demandRange[1] - model.demandRange[0];
    const index = curve.index(state.theta);
    const width = curve.width(state.inverse);
    return maximise(
      (price) => price * (model.demand(index(price)) + span * width(price)),
      curve.range,
    );
  }

  private get hasStopped(): boolean {
    return this.state.tree.count >= this.horizon || this.state.refits >= this.calibration.maxRefits;
  }

  arrive(features: Float64Array): Float64Array | null {
    if (this.hasStopped) return null;
    const { state } = this;
    const { dimension } = this.surroundings.model;
    const scaled = this.surroundings.model.toUnitBall(features);
    const matrix = this.covariance.add(state.tree, scaled);
    for (let i = 0; i < dimension; i++) matrix[i * (dimension + 1)] += RIDGE;
    // Noise often leaves the matrix indefinite, and then there is nothing to compare.
    const factor = state.tree.count > RANDOM_ROUNDS && cholesky(matrix, dimension);
    if (factor) this.refitIfDoubled(factor);
    const kept = new Float64Array(dimension + 1);
    kept.set(scaled);
    kept[dimension] = state.demands.push(0) - 1;
    for (let i = 0; i < dimension; i++) state.rows.push(0);
    return kept;
  }

  private refitIfDoubled(factor: Float64Array): void {
    const { state } = this;
    const { model, streams } = this.surroundings;
    const { dimension, scales } = model;
    let logDeterminant = 0;
    for (let i = 0; i < dimension; i++) logDeterminant += 2 * Math.log(factor[i * (dimension + 1)]);
    if (logDeterminant <= state.logDeterminant + Math.LN2) return;
    state.logDeterminant = logDeterminant;
    const sales = {
      rows: Float64Array.from(state.rows),
      demands: Float64Array.from(state.demands),
    };
    const words = streams.open(`refit ${state.refits++}`, sales.rows, sales.demands);
    state.theta = privateMle(model, this.calibration, sales, words).map(
      (entry, i) => entry / scales[i],
    );
    state.inverse = choleskyInverse(factor, dimension).map(
      (entry, at) => entry / (scales[at % dimension] * scales[Math.floor(at / dimension)]),
    );
  }

  learn(kept: Float64Array, demand: number): void {
    const dimension = kept.length - 1;
    const row = kept[dimension];
    for (let i = 0; i < dimension; i++) this.state.rows[row * dimension + i] = kept[i];
    this.state.demands[row] = demand;
  }

  estimate(): Float64Array {
    return this.state.theta;
  }

  spent(): Budget {
    if (this.state.tree.count === 0) return NOTHING_SPENT;
    return { epsilon: this.calibration.provenEpsilon, delta: this.budget.delta };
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
 * every sale, and stops learning at its horizon. `privatePricing` earns far more.
 */
export function perturbedMlePricing<Context>(
  options: PrivateOptions<Context>,
): PricingPolicy<Context> {
  return new Policy(perturbedMleKind, options);
}
