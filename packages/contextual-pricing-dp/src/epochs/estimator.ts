// Everything here reads noisy releases only, so it has no bearing on privacy.
// A release holds a gradient g and a curvature V diag(c) Vᵀ, both in the whitened features Wφ, and
//   Vᵀg · scoreUnit ≈ diag(c) VᵀW⁻ᵀ (θ − anchor).
// The left side gives the evidence's scores, VᵀW⁻ᵀ its rows, and √(c² − spurious) its strengths.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { mean } from "@twosided/core-math";
import {
  clamp,
  dot,
  EigenvalueDecomposition,
  inverse,
  Matrix,
  multiply,
} from "@twosided/core-math/internal";
import { diagonal, factorPositive, packedSize } from "../matrices";
import type { Model } from "../model";
import { combineEvidence, type Evidence, type Prior } from "./evidence";
import { largestResidual, residualBound, type Plan } from "./plan";
import { TYPICAL_RESIDUAL, type Noisy, type Release } from "./record";

export interface Estimator {
  plan: Plan;
  evidence: Evidence[];
  /** Set once demand has changed. The evidence is all later. */
  prior?: Prior;
  /** The least `spread`. It rises when too many residuals are clipped. */
  leastSpread: number;
  /** Every release reads the same records, so their sampling error does not average out. */
  rereads?: boolean;
}

/** Clipping a larger share of the residuals than this would bias the estimate. */
const CLIPPED_SHARE = 0.005;
/** The part of James and Stein's shrinkage that is applied: a scaling that overshoots corrects itself. */
const SHRINKAGE = 0.4;
/** Noise in a strength would pass for information, so this much of it, for each dimension, is taken off. */
const SPURIOUS_STRENGTH = 0.05;
/**
 * Keeps the wanted size of a record above the 1/9 that its gauge can read. Below that, records shrink
 * at every epoch, and the trust region, which is measured in their units, freezes θ.
 */
const MIN_NOISE_SHARE = 0.03;

export function whiteningOf(scales: Float64Array): Float64Array {
  return diagonal(scales.map((scale) => 1 / scale));
}

export function startEstimator(model: Model): Estimator {
  const { dimension, linkName, link, parameterBound } = model;
  const range = largestResidual(model);
  const spread = { logistic: 1, linear: range, poisson: Math.max(3, Math.sqrt(range)) }[linkName];
  return {
    plan: {
      epoch: 0,
      length: 1,
      theta: new Float64Array(dimension),
      covariance: diagonal(new Float64Array(dimension).fill(parameterBound ** 2 / dimension)),
      whitening: whiteningOf(model.scales),
      level: link.slope(link.mean(0)),
      spread,
      dispersion: 1,
      efficiency: 1,
      beneficiaries: 0,
    },
    evidence: [],
    leastSpread: { logistic: 1, linear: range / 64, poisson: 3 }[linkName],
  };
}

/** How many times larger than expected a gauged quantity is, drawn towards 1 by the noise. */
function gaugedRatio({ value, sigma }: Noisy, count: number): number {
  const reading = clamp(value / count / (1 + ((2 * sigma) / count) ** 2), -0.8, 0.8);
  return (1 + reading) / (1 - reading);
}

/** The next epoch's relative scale along each axis: the strengths, drawn together by the noise and kept off zero. */
function shapeOf(values: Float64Array, sigma: number): Float64Array {
  const size = values.length;
  const centre = mean(values);
  const deviations = values.map((value) => value - centre);
  const noiseShare = (sigma ** 2 * (packedSize(size) - 1)) / dot(deviations, deviations) || 0;
  const kept = Math.max(0.1, 1 - SHRINKAGE * noiseShare);
  // Noise alone gives no eigenvalue beyond this, so one that is beyond is kept nearly whole.
  const edge = sigma * Math.sqrt(2 * size);
  const floor = Math.max(0.2 * sigma * Math.sqrt(size), 0.02 * centre);
  return deviations.map((deviation) =>
    Math.max(floor, centre + deviation * Math.max(kept, 1 - (edge / deviation) ** 2)),
  );
}

/** Collinear or all-zero features would be magnified without end; this sets a floor under their variance. */
function restrained({ dimension, scales }: Model, whitening: Matrix): Float64Array {
  const root = inverse(whitening);
  const moments = Float64Array.from(root.mmul(root.transpose()).to1DArray());
  scales.forEach((scale, i) => {
    const at = i * (dimension + 1);
    moments[at] += 1e-9 * moments[at] + (1e-9 * scale) ** 2;
  });
  const factor = Matrix.from1DArray(dimension, dimension, factorPositive(moments, dimension));
  return Float64Array.from(inverse(factor).to1DArray());
}

function adjustResiduals(
  model: Model,
  estimator: Estimator,
  { gauges }: Release,
  count: number,
): void {
  if (model.linkName === "logistic") return;
  const { plan } = estimator;
  const wanted = plan.spread * gaugedRatio(gauges.residual, count);
  const isClipping = gauges.clipped.value - 2.5 * gauges.clipped.sigma > CLIPPED_SHARE * count;
  // When most residuals are large the estimate is to blame, and the bound may shrink again later.
  if (isClipping && wanted < 1.2 * plan.spread) estimator.leastSpread = 3 * plan.spread;
  const widest = largestResidual(model) * (model.linkName === "poisson" ? 2 : 1);
  plan.spread = Math.min(Math.max(wanted, estimator.leastSpread), widest);
  // A normal's typical deviation is about 0.6 of its standard deviation.
  const deviation = (Math.max(wanted, plan.spread / 2) * TYPICAL_RESIDUAL) / 0.6;
  plan.dispersion = model.linkName === "linear" ? deviation ** 2 : Math.max(1, deviation ** 2);
}

/** One release of `count` records, as evidence about θ and as a guide to the next scalings. */
export interface Reading {
  evidence: Evidence;
  release: Release;
  count: number;
  /** The curvature's eigenvalues, and the whitening turned to its axes. */
  values: Float64Array;
  whitening: Matrix;
}

export function read(model: Model, plan: Plan, release: Release, count: number): Reading {
  const { dimension } = model;
  const { curvature, curvatureSigma } = release;
  const eigen = new EigenvalueDecomposition(Matrix.from1DArray(dimension, dimension, curvature), {
    assumeSymmetric: true,
  });
  const axes = eigen.eigenvectorMatrix.transpose();
  const values = Float64Array.from(eigen.realEigenvalues);
  const spurious = SPURIOUS_STRENGTH * dimension * curvatureSigma ** 2;
  const strengths = values.map((value) =>
    value > 0 && value ** 2 > spurious ? Math.sqrt(value ** 2 - spurious) : 0,
  );
  const whitening = axes.mmul(Matrix.from1DArray(dimension, dimension, plan.whitening));
  const meanWeight = 1 / Math.hypot(1, gaugedRatio(release.gauges.size, count));
  const scoreUnit = residualBound(model, plan, plan.level) / plan.level;
  const evidence = {
    anchor: plan.theta,
    rows: Float64Array.from(inverse(whitening).transpose().to1DArray()),
    strengths,
    scores: multiply(Float64Array.from(axes.to1DArray()), release.gradient).map(
      (entry) => entry * scoreUnit,
    ),
    noiseVariance: (scoreUnit * release.gradientSigma) ** 2,
    samplingVariance: (plan.dispersion * meanWeight) / plan.level,
    strengthVariance: curvatureSigma ** 2,
    weight: count * meanWeight,
    spread: plan.spread,
  };
  return { evidence, release, count, values, whitening };
}

/** Updates θ, and the scalings for the next epoch. */
export function absorb(model: Model, estimator: Estimator, reading: Reading): void {
  const { plan } = estimator;
  const { release, count, values, whitening } = reading;
  adjustResiduals(model, estimator, release, count);
  // The release has just told more of the dispersion.
  const samplingVariance = (plan.dispersion * reading.evidence.weight) / (count * plan.level);
  estimator.evidence.push({ ...reading.evidence, samplingVariance });
  const evidence = estimator.evidence.map((each) => {
    // An epoch that clipped more tightly than has since proved safe is biased.
    const distrust = Math.max(1, Math.min(estimator.leastSpread, plan.spread) / each.spread) ** 4;
    return {
      ...each,
      noiseVariance: distrust * each.noiseVariance,
      samplingVariance: estimator.rereads ? 0 : distrust * each.samplingVariance,
    };
  });
  Object.assign(plan, combineEvidence(model, evidence, plan.theta, estimator.prior));
  plan.level = Math.max(1e-6, plan.level * gaugedRatio(release.gauges.level, count));

  const sampling = samplingVariance * Math.max(0, mean(values));
  plan.efficiency = Math.max(1e-6, sampling / (sampling + reading.evidence.noiseVariance));
  // Under heavy noise records should fill the ball; under light noise few should be scaled down.
  const wantedSize = 1.2 * Math.sqrt(Math.max(1 - plan.efficiency, MIN_NOISE_SHARE));
  const size = gaugedRatio(release.gauges.size, count);
  const shape = shapeOf(values, release.curvatureSigma);
  const typical = mean(shape);
  shape.forEach((strength, i) =>
    whitening.mulRow(i, Math.sqrt((wantedSize / size) * (typical / strength))),
  );
  plan.whitening = restrained(model, whitening);
}
