// θ minimises −log L(θ) + ridge · ‖θ‖² / 2 + tilt · θ, where each entry of tilt is N(0, tiltSigma²).
// Symbols: docs/notation.md#private-and-fair-pricing.
import { TwosidedError } from "@twosided/core-math";
import { boundedResponse, newtonPoints, type Sales } from "../fit/newton";
import { withinBall } from "../matrices";
import type { Model } from "../model";
import { flooredNormal } from "../privacy/exact-normal";
import { GaussianMechanism } from "../privacy/gaussian-mechanism";
import type { Words } from "../privacy/noise";
import type { Calibration } from "./calibration";

const TILT_BITS = 40;
const MAX_STEPS = 500;

/**
 * PrivateMLE: objective perturbation, for features in the unit ball. Its proof is about the exact
 * minimiser, so a little more noise hides the distance from that to the one computed.
 */
export function privateMle(
  model: Model,
  calibration: Calibration,
  sales: Sales,
  words: Words,
): Float64Array {
  const { dimension, demandRange } = model;
  const { ridge, tiltSigma } = calibration;
  const start = new Float64Array(dimension);
  const tilt = start.map(() => (tiltSigma * flooredNormal(TILT_BITS, words)) / 2 ** TILT_BITS);
  const count = sales.demands.length;
  const largest =
    count * Math.max(demandRange[1] - demandRange[0], ...demandRange.map(Math.abs)) +
    40 * tiltSigma * Math.sqrt(dimension);
  // At least the gradient's error, from rounding and from the tilt's last digits.
  const tolerance = 1e-8 * tiltSigma + (dimension + 4) * count * largest * Number.EPSILON;
  const output = new GaussianMechanism({
    size: dimension,
    sensitivity: (4 * tolerance) / ridge,
    multiplier: calibration.outputMultiplier,
  });
  const points = newtonPoints({ sales, response: boundedResponse(model), ridge, tilt }, start);
  for (let step = 0; step < MAX_STEPS; step++) {
    const { theta, gradient } = points.next().value;
    if (Math.hypot(...gradient) <= tolerance)
      return withinBall(output.releaseOne(theta, words), 2 * calibration.radius);
  }
  throw new TwosidedError(
    "not-converged",
    `The private refit did not converge in ${MAX_STEPS} steps.`,
  );
}
