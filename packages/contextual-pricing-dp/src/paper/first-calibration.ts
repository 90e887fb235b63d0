// With t = √(2 log(2/δ)), the Gaussian releases' shift μ and each of D refits' shift m give
//   ε = μ (μ/2 + t) + D (log(1 + curvature / ridge) + m (m/2 + √(π/2) + t / √D)).
// Symbols: docs/notation.md#private-and-fair-pricing.
import type { Model } from "../model";
import type { Budget } from "../privacy/accounting";
import { largestCurvature, type Calibration } from "./calibration";

const RIDGE = 10;

/** The x > 0 at which x²/2 + linear · x = total. */
function solveLoss(linear: number, total: number): number {
  return (2 * total) / (linear + Math.sqrt(linear * linear + 2 * total));
}

/**
 * The constants of a policy saved in format version 1, which must keep them: part of its budget is
 * spent. They split it by the classical composition rules, raised where those were too small.
 */
export function firstCalibration(model: Model, horizon: number, budget: Budget): Calibration {
  const epsilon = (budget.epsilon / 2) * (1 - 1e-9);
  const delta = budget.delta / 2;
  const tail = Math.sqrt(2 * Math.log(1 / delta));
  const levels = horizon.toString(2).length;
  const maxRefits = Math.ceil(model.dimension * Math.log2(Math.max(2, horizon)));
  const radius = model.parameterBound * Math.max(...model.scales);

  const nodeDelta = delta / (2 * levels);
  const nodeEpsilon = epsilon / (2 * levels * Math.log(1 / nodeDelta));
  const halfShift = solveLoss(tail, epsilon) / Math.SQRT2;
  const treeMultiplier = Math.max(
    Math.sqrt(2 * Math.log(1.25 / nodeDelta)) / nodeEpsilon,
    Math.sqrt(levels) / halfShift,
  );
  const gaussianShift = Math.hypot(Math.sqrt(levels) / treeMultiplier, halfShift);

  const [least, most] = model.demandRange;
  const curvature = largestCurvature(model);
  const refitDelta = delta / (2 * maxRefits);
  const refitEpsilon = epsilon / (2 * Math.sqrt(2 * maxRefits * Math.log(1 / refitDelta)));
  const ridge = Math.max(
    RIDGE / radius ** 2,
    curvature * Math.max(1, 2 / refitEpsilon, (2 * maxRefits) / epsilon),
  );
  const drift = Math.sqrt(Math.PI / 2) + tail / Math.sqrt(maxRefits);
  const tiltShift = Math.min(
    refitEpsilon / Math.sqrt(8 * Math.log(2 / refitDelta) + 4 * refitEpsilon),
    solveLoss(drift, epsilon / (2 * maxRefits)),
  );
  return {
    randomRounds: 10,
    optimism: 1,
    maxRefits,
    leafSize: 1,
    covarianceRidge: RIDGE,
    radius,
    treeMultiplier,
    outputMultiplier: Math.sqrt(maxRefits) / halfShift,
    ridge,
    tiltSigma: (2 * (most - least)) / tiltShift,
    provenEpsilon:
      gaussianShift * (gaussianShift / 2 + tail) +
      maxRefits * (Math.log1p(curvature / ridge) + tiltShift * (tiltShift / 2 + drift)),
  };
}
