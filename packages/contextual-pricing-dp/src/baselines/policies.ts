// With the running fit's θ and covariance Σ, the optimistic price maximises p · f(φ·θ + √(φᵀΣφ)).
// Thompson's maximises p · f(φ·θ′), for a draw θ′ ~ N(θ, Σ).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { seedOption } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  horizonOption,
  NOTHING_SPENT,
  policyShape,
  privateShape,
  type Kept,
  type Learner,
  type PolicyKind,
  type PolicyOptions,
  type PrivateOptions,
  type Sale,
  type Surroundings,
} from "../learner";
import { maximise } from "../maximise";
import type { Model } from "../model";
import { Policy } from "../policy";
import type { NonPrivatePolicy, PricingPolicy } from "../policy-types";
import type { PriceCurve } from "../price-curve";
import { gaussianSigma, type Budget } from "../privacy/accounting";
import { GaussianMechanism } from "../privacy/gaussian-mechanism";
import { anyPrice, onePrice, type Lottery } from "../serving/lottery";
import { addSale, drawTheta, startFit, type RunningFit } from "./running-fit";

export interface NonPrivateOptions<Context> extends PolicyOptions<Context> {
  /** Not needed; taken so that one set of options serves every policy. */
  horizon?: number;
  /** Makes its random prices repeatable. */
  seed?: number;
}

export const nonPrivateShape = {
  ...policyShape,
  horizon: horizonOption.optional(),
  seed: seedOption,
};

/** Prices are random until there are this many sales for each parameter. */
const WARM_UP = 5;

/** Demand at one standard error above the estimated index. */
export function optimisticDemand(
  model: Model,
  fit: RunningFit,
  curve: PriceCurve,
): (price: number) => number {
  const index = curve.index(fit.theta);
  const width = curve.width(fit.covariance);
  return (price) => model.demand(index(price) + width(price));
}

/** Keeps every sale, and prices optimistically. */
class FittingLearner implements Learner {
  readonly budget: Budget | null = null;
  readonly visitLimit: number = Infinity;
  state: RunningFit;

  constructor(protected readonly model: Model) {
    this.state = startFit(model);
  }

  offer(curve: PriceCurve, _: unknown, seed: number): Lottery | number {
    const isWarm = this.state.demands.length >= WARM_UP * this.model.dimension;
    return isWarm ? this.informedOffer(curve, seed) : anyPrice(curve.range);
  }

  protected informedOffer(curve: PriceCurve, seed: number): Lottery | number;
  protected informedOffer(curve: PriceCurve): Lottery {
    const demand = optimisticDemand(this.model, this.state, curve);
    return onePrice(maximise((price) => price * demand(price), curve.range));
  }

  arrive(): Kept {
    return 0;
  }

  learn(_: Kept, { features, demand }: Sale): void {
    addSale(this.model, this.state, features, demand);
  }

  estimate(): Float64Array {
    return this.state.theta;
  }

  spent(): Budget {
    return this.budget && this.state.demands.length > 0 ? this.budget : NOTHING_SPENT;
  }
}

class ThompsonLearner extends FittingLearner {
  protected override informedOffer(curve: PriceCurve, seed: number): number {
    return curve.bestPrice(this.model.link, drawTheta(this.state, seed));
  }
}

class NoisyInputLearner extends FittingLearner {
  override readonly visitLimit = 1;
  private readonly mechanism: GaussianMechanism;

  constructor(
    override readonly budget: Budget,
    private readonly surroundings: Surroundings,
  ) {
    super(surroundings.model);
    // Features in the unit ball, and demand in [0, 1].
    const sensitivity = Math.hypot(2, 1);
    this.mechanism = new GaussianMechanism({
      size: this.model.dimension + 1,
      sensitivity,
      multiplier: gaussianSigma(budget),
    });
  }

  override learn(kept: Kept, { features, demand }: Sale): void {
    const { model } = this;
    const [least, most] = model.demandRange;
    const record = Float64Array.of(
      ...model.toUnitBall(features),
      (demand - least) / (most - least),
    );
    const words = this.surroundings.noise(`input ${this.state.demands.length}`);
    const noisy = this.mechanism.releaseOne(record, words);
    super.learn(kept, {
      features: model.scales.map((scale, i) => scale * noisy[i]),
      demand: least + (most - least) * noisy[model.dimension],
    });
  }

  released(): number[] {
    const { rows, demands } = this.state;
    const { dimension } = this.model;
    if (demands.length === 0) return Array(dimension + 1).fill(0);
    return [...rows.slice(-dimension), demands[demands.length - 1]];
  }
}

const nonPrivateSchema = z.strictObject(nonPrivateShape);
const privateSchema = z.strictObject(privateShape);

export const optimisticKind: PolicyKind = {
  name: "optimisticPricing",
  schema: nonPrivateSchema,
  create: (_, { model }) => new FittingLearner(model),
};

export const thompsonKind: PolicyKind = {
  name: "thompsonPricing",
  schema: nonPrivateSchema,
  create: (_, { model }) => new ThompsonLearner(model),
};

export const noisyInputKind: PolicyKind<typeof privateSchema> = {
  name: "noisyInputPricing",
  schema: privateSchema,
  create: ({ epsilon, delta }, surroundings) =>
    new NoisyInputLearner({ epsilon, delta }, surroundings),
};

/**
 * Not private. Charges the price that is best if features · θ is one standard error above its
 * estimate.
 */
export function optimisticPricing<Context>(
  options: NonPrivateOptions<Context>,
): NonPrivatePolicy<Context> {
  return new Policy(optimisticKind, options);
}

/**
 * Not private. Charges the best price for a θ drawn from the Laplace approximation to the
 * posterior.
 */
export function thompsonPricing<Context>(
  options: NonPrivateOptions<Context>,
): NonPrivatePolicy<Context> {
  return new Policy(thompsonKind, options);
}

/**
 * The optimistic policy on records that each had noise added first. It is (ε, δ)-private if the
 * timing of outcomes is public, and learns almost nothing: it is here for comparison.
 */
export function noisyInputPricing<Context>(
  options: PrivateOptions<Context>,
): PricingPolicy<Context> {
  return new Policy(noisyInputKind, options);
}
