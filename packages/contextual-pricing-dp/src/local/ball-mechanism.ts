// A report of x is the mean of ±radius · s over m answers, with each s uniform on the unit sphere. The
// sign is that of s·x with the chance ½ + ‖x‖ / (2 · bound), and is then reversed with the chance
// π ≥ 1 / (1 + exp(ε / m)). With radius = bound / ((1 − 2π) E|s₁|), the report's expectation is x.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { logistic, normalQuantile } from "@twosided/core-math";
import { addScaled, clamp, dot } from "@twosided/core-math/internal";
import type { Words } from "../privacy/noise";

/** For a fixed total ε, the variance is least when each answer spends about this much. */
const EPSILON_PER_ANSWER = 2.2;
const MAX_ANSWERS = 16;

/** E|s₁| for s uniform on the unit sphere. */
function meanProjection(size: number): number {
  let mean = size % 2 === 1 ? 1 : 2 / Math.PI;
  for (let smaller = 2 - (size % 2); smaller < size; smaller += 2) mean *= smaller / (smaller + 1);
  return mean;
}

/**
 * An ε-private, unbiased report of a vector of bounded norm. It draws directions that do not depend
 * on the vector, and says by randomised response on which side of each the vector lies. Only those
 * bits depend on the data, so the floating-point digits of a report reveal nothing.
 */
export class BallMechanism {
  /** The largest norm of a report. */
  readonly radius: number;
  /** At least the standard deviation of each coordinate of a report, on average. */
  readonly sigma: number;
  private readonly answers: number;
  /** An answer is reversed when a 32-bit word is below this. */
  private readonly lieBelow: number;

  constructor(
    readonly size: number,
    private readonly bound: number,
    epsilon: number,
  ) {
    this.answers = clamp(Math.round(epsilon / EPSILON_PER_ANSWER), 1, MAX_ANSWERS);
    this.lieBelow = Math.ceil(2 ** 32 * logistic(-epsilon / this.answers)) + 1;
    this.radius = bound / (meanProjection(size) * (1 - this.lieBelow / 2 ** 31));
    this.sigma = this.radius / Math.sqrt(size * this.answers);
  }

  release(record: Float64Array, words: Words): Float64Array {
    const report = new Float64Array(this.size);
    const direction = new Float64Array(this.size);
    const uniform = (): number => (words.next() + 0.5) / 2 ** 32;
    const agreement = 0.5 + Math.sqrt(dot(record, record)) / (2 * this.bound);
    for (let answer = 0; answer < this.answers; answer++) {
      for (let i = 0; i < this.size; i++) direction[i] = normalQuantile(uniform());
      const side = dot(direction, record) >= 0 === uniform() < agreement;
      const sign = side === words.next() >= this.lieBelow ? 1 : -1;
      addScaled(
        report,
        direction,
        (sign * this.radius) / (this.answers * Math.sqrt(dot(direction, direction))),
      );
    }
    return report;
  }
}
