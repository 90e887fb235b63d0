// The first epoch measures how large each feature really is, so that loose bounds and mixed units
// cost little. A size is sent as an angle: a zero then casts no vote, and the norm is fixed.
// Each of her m non-zero features adds (cos a, sin a) / √m, at a = 1.6π (log(size / scale) / 14 + ½).
// The angle of the noisy sum then gives a typical size.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { median } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { Model } from "../model";

/** Features down to e⁻¹⁴, about a millionth, of their bound are told apart. */
const LOG_WINDOW = 14;
const LOG_PER_RADIAN = LOG_WINDOW / (1.6 * Math.PI);

export const SURVEY_SENSITIVITY = 2;

/** A record of norm 1, or 0 if every feature is zero. */
export function encodeSurvey(model: Model, magnitudes: Float64Array): Float64Array {
  const record = new Float64Array(2 * model.dimension);
  const length = 1 / Math.sqrt(magnitudes.filter((size) => size > 0).length);
  magnitudes.forEach((size, i) => {
    if (!(size > 0)) return;
    const log = clamp(Math.log(size / model.scales[i]), -LOG_WINDOW, 0);
    const angle = (log + LOG_WINDOW / 2) / LOG_PER_RADIAN;
    record[2 * i] = length * Math.cos(angle);
    record[2 * i + 1] = length * Math.sin(angle);
  });
  return record;
}

/** Scales that bring typical features to norm 1. Sizes that noise cannot tell apart share one. */
export function surveyedScales(model: Model, sum: Float64Array, sigma: number): Float64Array {
  const { dimension, scales } = model;
  const votes = Array.from(scales, (_, i) => ({
    log: Math.min(0, Math.atan2(sum[2 * i + 1], sum[2 * i]) * LOG_PER_RADIAN - LOG_WINDOW / 2),
    error: (LOG_PER_RADIAN * sigma) / Math.hypot(sum[2 * i], sum[2 * i + 1]),
  }));
  const clear = votes.filter(({ error }) => error < LOG_PER_RADIAN / 3.5);
  if (clear.length === 0) return scales;
  const common = median(clear.map(({ log }) => log));
  return scales.map((scale, i) => {
    const { log, error } = votes[i];
    const kept = clear.includes(votes[i])
      ? Math.max(0, 1 - (2 * error * error) / (log - common) ** 2)
      : 0;
    return scale * Math.exp(common + kept * (log - common)) * Math.sqrt(dimension);
  });
}
