// A refit finds the mode under the prior θ ~ N(0, I · parameterBound² / d). Between refits,
//   θ ← θ + Σφ (y − f) / v,   Σ ← Σ − f′ ΣφφᵀΣ / v,   where v = dispersion + f′ φᵀΣφ.
// `addSale` shortens θ's step where the link is flat.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { normalQuantile } from "@twosided/core-math";
import { addScaled, choleskyInverse, dot, multiply } from "@twosided/core-math/internal";
import { boundedResponse, newtonPoints } from "../fit/newton";
import { addOuter, factorPositive, scaledIdentity, withinBall } from "../matrices";
import type { Model } from "../model";
import { coinOf } from "../serving/coins";

/** The posterior mode and its Laplace covariance, with all the sales that they rest on. */
export interface RunningFit {
  rows: number[];
  demands: number[];
  theta: Float64Array;
  covariance: Float64Array;
  dispersion: number;
  nextRefit: number;
}

const REFIT_GROWTH = 1.25;
const REFIT_STEPS = 15;

/** The greatest variance that demand can have. */
function widestVariance({ demandRange }: Model): number {
  return (demandRange[1] - demandRange[0]) ** 2 / 4;
}

export function startFit(model: Model): RunningFit {
  const { dimension, parameterBound } = model;
  return {
    rows: [],
    demands: [],
    theta: new Float64Array(dimension),
    covariance: scaledIdentity(dimension, parameterBound ** 2 / dimension),
    dispersion: model.linkName === "linear" ? widestVariance(model) : 1,
    nextRefit: 1,
  };
}

function refit(model: Model, fit: RunningFit): void {
  const { dimension, parameterBound } = model;
  const { dispersion } = fit;
  const count = fit.demands.length;
  const ridge = (dispersion * dimension) / parameterBound ** 2;
  let steps = 0;
  for (const point of newtonPoints(
    { sales: fit, response: boundedResponse(model), ridge },
    fit.theta,
  )) {
    if (dot(point.gradient, point.step) > 1e-4 * dispersion && steps++ < REFIT_STEPS) continue;
    fit.theta = withinBall(point.theta, 2 * parameterBound);
    fit.covariance = choleskyInverse(point.factor, dimension).map((entry) => entry * dispersion);
    if (model.linkName === "linear") {
      fit.dispersion =
        (point.squaredResiduals + widestVariance(model) / count) / Math.max(1, count - dimension);
    }
    break;
  }
  fit.nextRefit = Math.ceil(count * REFIT_GROWTH);
}

/** One Newton step for the new sale, and a full refit whenever the sales have grown by a quarter. */
export function addSale(
  model: Model,
  fit: RunningFit,
  features: Float64Array,
  demand: number,
): void {
  for (let i = 0; i < features.length; i++) fit.rows.push(features[i]);
  fit.demands.push(demand);
  if (fit.demands.length >= fit.nextRefit) return refit(model, fit);
  const mean = model.demand(dot(features, fit.theta));
  const direction = multiply(fit.covariance, features);
  const variance = Math.max(0, dot(direction, features));
  const slope = model.link.slope(mean);
  // A surprise where the link is flat moves the index by at most 4.
  const stiffness =
    model.linkName === "linear" ? slope : Math.max(slope, Math.abs(demand - mean) / 4);
  addScaled(fit.theta, direction, (demand - mean) / (fit.dispersion + stiffness * variance));
  addOuter(fit.covariance, direction, -slope / (fit.dispersion + slope * variance));
}

export function drawTheta({ theta, covariance }: RunningFit, seed: number): Float64Array {
  const draw = multiply(
    factorPositive(covariance, theta.length),
    theta.map((_, i) => normalQuantile(coinOf(seed, i))),
  );
  addScaled(draw, theta, 1);
  return draw;
}
