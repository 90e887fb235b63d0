// Noticing that demand has changed, and learning it again. All of it reads noisy releases only.
// Over n visits and k releases with noise σ, a mean residual has variance (kσ² + n · sampling) / n².
// A sudden change is a window of the latest releases in which
//   |mean − base| > ALARM · √(var(mean) + var(base) + negligible²),
// where base is the epoch's earlier mean, combined with a prior N(0, doubt). `likeliestShift` finds
// drift, at an epoch's end. Either widens θ's covariance P by about (JUMP · shift)² Q, where Q is
// the diagonal of `changeVariances`.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { sum } from "@twosided/core-math";
import { bilinear, choleskySolve, clamp, dot, multiply } from "@twosided/core-math/internal";
import { addOuter, factorPositive, rowOf } from "../matrices";
import type { Model } from "../model";
import type { Estimator } from "./estimator";
import type { Evidence } from "./evidence";
import { residualBound, type Plan } from "./plan";
import { RunningSums } from "./running-sums";

/** A change of demand that a policy has noticed. */
export interface DemandChange {
  /** The number of quotes made when it was noticed. */
  quote: number;
  /** At the prices of the time. "mixed" if total demand has not clearly moved. */
  direction: "up" | "down" | "mixed";
}

/** An alarm needs this many standard errors. */
const ALARM = 4.5;
/** Changes of the index, in its natural unit: one too small to chase, and the error of a settled estimate. */
const NEGLIGIBLE = 0.02;
const LEAST_DOUBT = 0.08;
/** The plan's covariance is an approximation, so the test of residuals inflates it; and that of epochs all variances. */
const SCEPTICISM = 3;
const CAUTION = 1.2;
const SHIFTS = [0, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2];
/** After an alarm, the index is as uncertain as this many times the change that was seen. */
const JUMP = 1.5;

function indexUnit(model: Model, plan: Plan): number {
  return model.linkName === "linear" ? 2 * Math.sqrt(plan.dispersion) : 1;
}

/** The mean of features · featuresᵀ over recent customers; null before any release. */
function momentsOf({ evidence, prior }: Estimator): Float64Array | null {
  const latest = evidence.at(-1);
  if (!latest) return prior?.moments ?? null;
  const { rows, strengths, strengthVariance, weight } = latest;
  const moments = new Float64Array(rows.length);
  strengths.forEach((strength, i) => {
    const mass = Math.max(strength, Math.sqrt(strengthVariance) / 2) / weight;
    addOuter(moments, rowOf(rows, strengths.length, i), mass);
  });
  return moments;
}

/**
 * The shift of the index that the latest sums of residuals show, or 0 if none is sure. Each window
 * is compared with the epoch's earlier residuals, and with the zero that the estimate predicts.
 * @param totals of [noisy sum of residuals, visits], since the epoch began
 * @param sigma the noise in one sum
 */
export function suddenShift(
  model: Model,
  estimator: Estimator,
  totals: number[][],
  sigma: number,
): number {
  const moments = momentsOf(estimator);
  if (!moments) return 0;
  const { plan, evidence } = estimator;
  const unit = indexUnit(model, plan);
  const bound = residualBound(model, plan, plan.level);
  const perIndex = plan.level / bound;
  const sampling = Math.min(1, (1.5 * plan.dispersion * plan.level) / bound ** 2);
  const step = plan.theta.map((entry, i) => entry - (evidence.at(-1)?.anchor[i] ?? entry));
  const doubt =
    perIndex ** 2 *
    (SCEPTICISM * dot(moments, plan.covariance) +
      bilinear(moments, step, step) / 4 +
      (LEAST_DOUBT * unit) ** 2);
  const varianceOfMean = (sums: number, visits: number): number =>
    (sums * sigma ** 2 + visits * sampling) / visits ** 2;

  const sums = new RunningSums(totals);
  const [total, allVisits] = sums.last(sums.length);
  let strongest = ALARM;
  let found = 0;
  for (const count of sums.windows()) {
    const [latest, visits] = sums.last(count);
    const earlier = allVisits - visits;
    const precision = earlier && 1 / varianceOfMean(sums.length - count, earlier);
    const baseVariance = 1 / (precision + 1 / doubt);
    const shift =
      latest / visits - (earlier && (baseVariance * precision * (total - latest)) / earlier);
    const variance =
      varianceOfMean(count, visits) + baseVariance + (NEGLIGIBLE * unit * perIndex) ** 2;
    const score = Math.abs(shift) / Math.sqrt(variance);
    if (score > strongest) [strongest, found] = [score, shift / perIndex];
  }
  return found;
}

/**
 * Each coefficient's variance under a change that moves the index by about 1. It may have moved in
 * proportion to its size, so a fall in demand is put down to a steeper slope as much as to a lower level.
 */
function changeVariances(model: Model, plan: Plan, moments: Float64Array): Float64Array {
  const { dimension } = model;
  const anyway = (4 * indexUnit(model, plan) ** 2) / dimension;
  const squares = plan.theta.map((_, i) => Math.max(moments[i * (dimension + 1)], 1e-100));
  const sizes = plan.theta.map((entry, i) => entry ** 2 * squares[i] + anyway);
  const total = sum(sizes);
  return sizes.map((size, i) => Math.min(size / total / squares[i], model.parameterBound ** 2));
}

/**
 * The shift of the index that best explains a whole epoch, and its log-likelihood over no shift. The
 * scores are N(0, J (P + shift² Q) Jᵀ + V): J = strengths · rows, P is θ's covariance and Q a change's.
 */
export function likeliestShift(
  model: Model,
  estimator: Estimator,
  evidence: Evidence,
): { shift: number; support: number } {
  const { dimension } = model;
  const { plan } = estimator;
  const { strengths, scores, weight } = evidence;
  const moments = momentsOf(estimator);
  if (!moments) return { shift: 0, support: 0 };
  const rows = Array.from(strengths, (_, i) => rowOf(evidence.rows, dimension, i));
  const ofScores = (products: Float64Array[]): Float64Array =>
    plan.covariance.map((_, at) => {
      const i = Math.floor(at / dimension);
      const j = at % dimension;
      return strengths[i] * strengths[j] * dot(rows[i], products[j]);
    });
  const variances = changeVariances(model, plan, moments);
  const changed = ofScores(rows.map((row) => row.map((entry, i) => entry * variances[i])));
  const steady = ofScores(rows.map((row) => multiply(plan.covariance, row)));
  const unit = indexUnit(model, plan);
  const negligible = ((NEGLIGIBLE * unit) ** 2 * weight) / dimension;
  strengths.forEach((strength, i) => {
    steady[i * (dimension + 1)] +=
      evidence.noiseVariance + strength * (evidence.samplingVariance + negligible);
  });
  const fits = SHIFTS.map((shift) => {
    const covariance = steady.map(
      (entry, at) => CAUTION * entry + (shift * unit) ** 2 * changed[at],
    );
    const factor = factorPositive(covariance, dimension);
    const halfLogDeterminant = sum(scores.map((_, i) => Math.log(factor[i * (dimension + 1)])));
    return -dot(scores, choleskySolve(factor, scores)) / 2 - halfLogDeterminant;
  });
  const best = fits.indexOf(Math.max(...fits));
  return { shift: SHIFTS[best] * unit, support: fits[best] - fits[0] };
}

/** Replaces the evidence by a prior about the estimate, made less certain by a change of about `shift`. */
export function forget(model: Model, estimator: Estimator, shift: number): void {
  const moments = momentsOf(estimator);
  if (!moments) return;
  const { plan } = estimator;
  const unit = indexUnit(model, plan);
  const jump = clamp(JUMP * Math.abs(shift), 0.1 * unit, 4 * unit) ** 2;
  const covariance = plan.covariance.slice();
  changeVariances(model, plan, moments).forEach((variance, i) => {
    covariance[i * (model.dimension + 1)] += jump * variance;
  });
  plan.covariance = covariance;
  estimator.prior = { theta: plan.theta, covariance, moments };
  estimator.evidence = [];
}
