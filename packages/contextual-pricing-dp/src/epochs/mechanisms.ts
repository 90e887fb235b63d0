import type { Model } from "../model";
import { GaussianMechanism } from "../privacy/gaussian-mechanism";
import { AGE_CELLS } from "./lateness";
import type { RecordCoder } from "./record";
import { SURVEY_SENSITIVITY } from "./survey";

/** The parts of a visit's squared shift that watch for a change of demand, and for late purchases. */
const RESIDUAL_SHARE = 0.06;
const AGE_SHARE = 0.05;

export type Stream = "survey" | "records" | "residuals" | "ages";

/**
 * The four kinds of sum that the default policy releases. A visit enters one sum of ages, and then
 * either the survey, or one sum of records and one of residuals. Either way its shares add to 1.
 * @param multiplier the noise, for each unit of sensitivity, that one release alone would need
 */
export function mechanismsFor(
  model: Model,
  coder: RecordCoder,
  multiplier: number,
): Record<Stream, GaussianMechanism> {
  const mechanism = (size: number, sensitivity: number, share: number): GaussianMechanism =>
    new GaussianMechanism({ size, sensitivity, multiplier: multiplier / Math.sqrt(share) });
  return {
    survey: mechanism(2 * model.dimension, SURVEY_SENSITIVITY, 1 - AGE_SHARE),
    records: mechanism(coder.size, coder.sensitivity, 1 - AGE_SHARE - RESIDUAL_SHARE),
    residuals: mechanism(1, 2, RESIDUAL_SHARE),
    ages: mechanism(AGE_CELLS.length, Math.SQRT2, AGE_SHARE),
  };
}
