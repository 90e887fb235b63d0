// With D = maxRefits, ρ the ridge, β the largest f′ and D m² = tiltShare · s², the shift s solves
//   ε = D log(1 + β/ρ) + D m √(π/2) + max(`gaussianEpsilon` at the shift s, s² / 2).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { findRoot } from "@twosided/core-math";
import { z } from "zod";
import type { Model } from "../model";
import { gaussianEpsilon, type Budget } from "../privacy/accounting";

/** The constants that the paper leaves to its user. None bears on privacy. */
export interface PaperTuning {
  /**
   * T₀: prices are random for at least this many customers. By default 1.5 times `horizon` to the
   * power 0.7. Raise it as ε falls.
   */
  randomRounds?: number;
  /**
   * γ, the weight of the confidence width in the optimistic price: 1 by default. In our simulated
   * markets, tuning chose 0.
   */
  optimism?: number;
  /** D∞, the most refits: 3 by default. Each one's noise grows with it. */
  maxRefits?: number;
  /**
   * The ridge on the covariance, in units of the tree's noise: 0.3 by default. A larger one delays
   * refits.
   */
  covarianceRidge?: number;
  /** The part of the budget that goes to the covariance's tree: 0.1 by default. */
  covarianceShare?: number;
  /** The part of ε that the refits' ridge costs: 0.2 by default. The ridge falls as it rises. */
  ridgeShare?: number;
}

const share = z.number().min(0.001).max(0.9);
export const tuningShape = {
  randomRounds: z.int().min(0).max(1e9).optional(),
  optimism: z.number().min(0).max(1e6).default(1),
  maxRefits: z.int().min(1).max(10_000).default(3),
  covarianceRidge: z.number().min(0.001).max(1e6).default(0.3),
  covarianceShare: share.default(0.1),
  ridgeShare: share.default(0.2),
};
type Tuning = z.output<z.ZodObject<typeof tuningShape>>;

export interface Calibration {
  randomRounds: number;
  optimism: number;
  maxRefits: number;
  /** The number of visits in each leaf of the tree. */
  leafSize: number;
  covarianceRidge: number;
  /** The bound on θ when features lie in the unit ball. */
  radius: number;
  treeMultiplier: number;
  /** For the noise that hides the solver's error. */
  outputMultiplier: number;
  ridge: number;
  /** The standard deviation of the objective's linear term. */
  tiltSigma: number;
  /** The ε that the proof gives these constants: at most the budget's. */
  provenEpsilon: number;
}

/** Refits are few, so the tree need not be read at every visit; and fewer levels need less noise. */
const MAX_LEAVES = 255;
/** The part of the squared shift that hides the solver's error. */
const OUTPUT_SHARE = 0.001;

/** The most that the link's slope can be. */
export function largestCurvature({ linkName, demandRange }: Model): number {
  return { logistic: 0.25, linear: 1, poisson: demandRange[1] }[linkName];
}

/**
 * The least noise that the proof in docs/pricing-privacy.md allows. With D refits of shift m, the
 * run loses no more than D (ln(1 + β/ρ) + m √(π/2)) plus what one Gaussian release does, whose
 * squared shift is D m² plus the tree's and the outputs'. That release is accounted exactly.
 */
export function calibrate(
  model: Model,
  options: Budget & Tuning & { horizon: number },
): Calibration {
  const { epsilon, delta, horizon, maxRefits, covarianceShare, ridgeShare } = options;
  const leafSize = Math.ceil(horizon / MAX_LEAVES);
  const levels = Math.floor(horizon / leafSize).toString(2).length;
  const radius = model.parameterBound * Math.max(...model.scales);
  const curvature = largestCurvature(model);
  const ridge = Math.max(
    model.dimension / radius ** 2,
    curvature / Math.expm1((ridgeShare * epsilon) / maxRefits),
  );
  const rest = epsilon * (1 - 1e-9) - maxRefits * Math.log1p(curvature / ridge);
  const tiltShare = 1 - covarianceShare - OUTPUT_SHARE;
  const driftPerShift = Math.sqrt((maxRefits * tiltShare * Math.PI) / 2);
  // The comparison with a Gaussian release holds above that release's mean loss.
  const excess = (shift: number): number =>
    Math.max(gaussianEpsilon({ sigma: 1 / shift, delta }), shift ** 2 / 2) +
    driftPerShift * shift -
    rest;
  const upper = rest / driftPerShift;
  const shift = findRoot(excess, { lower: 1e-9 * upper, upper: 1.001 * upper }) * (1 - 1e-6);
  const treeMultiplier = Math.sqrt(levels / covarianceShare) / shift;
  const [least, most] = model.demandRange;
  return {
    randomRounds: options.randomRounds ?? Math.ceil(1.5 * horizon ** 0.7),
    optimism: options.optimism,
    maxRefits,
    leafSize,
    // A prefix's noise has eigenvalues up to about treeMultiplier · √(2 · levels · d).
    covarianceRidge:
      options.covarianceRidge * (10 + treeMultiplier * Math.sqrt(2 * levels * model.dimension)),
    radius,
    treeMultiplier,
    outputMultiplier: Math.sqrt(maxRefits / OUTPUT_SHARE) / shift,
    ridge,
    tiltSigma: (2 * (most - least) * Math.sqrt(maxRefits / tiltShare)) / shift,
    provenEpsilon: epsilon + excess(shift),
  };
}
