// θ minimises, over every epoch and each of its d measurements,
//   Σ (score − strength · row · (θ − anchor))² / variance + d ‖θ‖² / parameterBound²,
// plus terms for the trust region and for any prior left by a change of demand, where
//   variance = AGEING^age · (noise + strength · (sampling + bending)).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { sum } from "@twosided/core-math";
import {
  addScaled,
  bilinear,
  choleskyInverse,
  choleskySolve,
  dot,
  multiply,
} from "@twosided/core-math/internal";
import { addOuter, factorPositive, rowOf, scaledIdentity, withinBall } from "../matrices";
import type { Model } from "../model";
import { largestResidual } from "./plan";

/** One epoch as d linear measurements: scoreᵢ ≈ strengthᵢ · rowᵢ · (θ − anchor). */
export interface Evidence {
  anchor: Float64Array;
  rows: Float64Array;
  strengths: Float64Array;
  scores: Float64Array;
  /** The scores' variance from privacy noise. */
  noiseVariance: number;
  /** Their variance from sampling, for each unit of strength. */
  samplingVariance: number;
  /** The variance of the noise in the strengths. */
  strengthVariance: number;
  /** The records' total weight. */
  weight: number;
  /** Where the epoch clipped its residuals. */
  spread: number;
  /** How much older it makes all earlier evidence, in epochs of full growth: 1 if absent. */
  age?: number;
}

export interface Belief {
  theta: Float64Array;
  covariance: Float64Array;
}

/** What was believed when demand changed, made less certain; with the features' moments at the time. */
export interface Prior extends Belief {
  moments: Float64Array;
}

const REWEIGHTINGS = 4;
/** The index's error from linearising, over the square of its change. */
const BENDING = 0.6;
/** The part of θ's uncertainty that counts as change. All of it would keep θ uncertain for ever. */
const UNCERTAIN_SHARE = 0.3;
/** Each epoch of age multiplies a variance by this, so that early errors do not last. */
const AGEING = 1.25;
/** For the curved links, in root mean square: the index's plausible error, and its longest step. */
const INDEX_SCALE = 4;
const LONGEST_STEP = 2;

/** The mean square of the index's change, over the epoch's customers, when θ moves by `change`. */
function indexChange({ rows, strengths, weight }: Evidence, change: Float64Array): number {
  const squares = strengths.map(
    (strength, i) => strength * dot(rowOf(rows, change.length, i), change) ** 2,
  );
  return sum(squares) / weight;
}

/** A measurement is worth less the farther θ is from where it was linearised. */
function variances(model: Model, evidence: Evidence, { theta, covariance }: Belief): Float64Array {
  const { dimension } = model;
  const { rows, strengths, anchor, weight } = evidence;
  const change = theta.map((entry, i) => entry - anchor[i]);
  const distances = strengths.map((_, i) => {
    const row = rowOf(rows, dimension, i);
    return dot(row, change) ** 2 + bilinear(covariance, row, row);
  });
  const indexSquares =
    (UNCERTAIN_SHARE * dot(strengths, distances)) / weight +
    (1 - UNCERTAIN_SHARE) * indexChange(evidence, change);
  const bending =
    model.linkName === "linear" ? 0 : ((BENDING * indexSquares) ** 2 * weight) / dimension;
  const shared = evidence.noiseVariance + (evidence.strengthVariance * sum(distances)) / 2;
  return strengths.map((strength) => shared + strength * (evidence.samplingVariance + bending));
}

/** The trust region: however loose the stated bound, a typical customer's index is of moderate size. */
export function trustedVariance(model: Model): number {
  return (
    model.dimension * (model.linkName === "linear" ? largestResidual(model) : INDEX_SCALE) ** 2
  );
}

/** θ given every epoch so far, by reweighted least squares within a trust region about `current`. */
export function combineEvidence(
  model: Model,
  epochs: Evidence[],
  current: Float64Array,
  prior?: Prior,
): Belief {
  const { dimension, parameterBound } = model;
  const latest = epochs[epochs.length - 1];
  const isLinear = model.linkName === "linear";
  const priorPrecision = scaledIdentity(dimension, dimension / parameterBound ** 2);
  const priorPull = current.map((entry) => (-entry * dimension) / parameterBound ** 2);
  const ageings = epochs.map(() => 1);
  for (let epoch = epochs.length - 2; epoch >= 0; epoch--)
    ageings[epoch] = ageings[epoch + 1] * AGEING ** (epochs[epoch + 1].age ?? 1);
  if (prior) {
    const precision = choleskyInverse(factorPositive(prior.covariance, dimension), dimension);
    const offset = prior.theta.map((entry, i) => entry - current[i]);
    addScaled(priorPrecision, precision, 1 / ageings[0]);
    addScaled(priorPull, multiply(precision, offset), 1 / ageings[0]);
  }
  for (let i = 0; i < dimension; i++) {
    addOuter(priorPrecision, rowOf(latest.rows, dimension, i), 1 / trustedVariance(model));
  }

  let belief = { theta: current, covariance: new Float64Array(dimension ** 2) } as Belief;
  for (let round = 0; round < REWEIGHTINGS; round++) {
    const precision = priorPrecision.slice();
    const pull = priorPull.slice();
    for (const [epoch, evidence] of epochs.entries()) {
      const offset = current.map((entry, i) => entry - evidence.anchor[i]);
      variances(model, evidence, belief).forEach((fresh, i) => {
        const variance = ageings[epoch] * fresh;
        const row = rowOf(evidence.rows, dimension, i);
        const strength = evidence.strengths[i];
        addOuter(precision, row, strength ** 2 / variance);
        addScaled(
          pull,
          row,
          (strength * (evidence.scores[i] - strength * dot(row, offset))) / variance,
        );
      });
    }
    const factor = factorPositive(precision, dimension);
    const step = choleskySolve(factor, pull);
    const damping = isLinear ? 1 : Math.min(1, LONGEST_STEP / Math.sqrt(indexChange(latest, step)));
    belief = {
      theta: withinBall(
        current.map((entry, i) => entry + damping * step[i]),
        2 * parameterBound,
      ),
      covariance: choleskyInverse(factor, dimension),
    };
  }
  return belief;
}
