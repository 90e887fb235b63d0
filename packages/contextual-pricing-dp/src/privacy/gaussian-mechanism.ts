// Symbols: docs/notation.md#private-and-fair-pricing.
import { TwosidedError } from "@twosided/core-math";
import { flooredNormal, MAX_NORMAL_BITS } from "./exact-normal";
import type { Words } from "./noise";

/** A sensitivity spans about this many steps, so that sums of 2³⁰ records stay exact. */
const STEPS_PER_SENSITIVITY = 2 ** 21;

/** Covers the rounding in the arithmetic that scales a record to its bound. */
const FLOATING_SLACK = 1e-9;

export interface GaussianDesign {
  /** The number of values released together. */
  size: number;
  /** The most that one record can move them, in L2 norm. */
  sensitivity: number;
  /** The noise's standard deviation for each unit of sensitivity. */
  multiplier: number;
}

/**
 * The Gaussian mechanism on a lattice. Records are rounded to integers and summed exactly, and
 * S + ⌊σZ⌋ = ⌊S + σZ⌋ is released: a function of the ideal mechanism's output, whatever S is.
 */
export class GaussianMechanism {
  /** The noise's standard deviation, in the records' units. */
  readonly sigma: number;
  readonly size: number;
  private readonly bits: number;
  private readonly stepsPerUnit: number;

  constructor({ size, sensitivity, multiplier }: GaussianDesign) {
    this.size = size;
    const wanted = Math.ceil(Math.log2(multiplier * STEPS_PER_SENSITIVITY));
    this.bits = Math.min(wanted, MAX_NORMAL_BITS);
    // Rounding moves each of two neighbouring records by at most √size / 2 steps.
    const steps = 2 ** this.bits / multiplier - 2 * Math.sqrt(size);
    if (!(steps > 100 && this.bits >= 0)) {
      throw new TwosidedError("invalid-option", `Option "epsilon" is too extreme for this model.`);
    }
    this.stepsPerUnit = steps / (sensitivity * (1 + FLOATING_SLACK));
    this.sigma = 2 ** this.bits / this.stepsPerUnit;
  }

  /** Adds a record to an exact sum, which is secret; or takes the same record out again. */
  add(sum: Float64Array, record: Float64Array, sign: 1 | -1 = 1): void {
    const { stepsPerUnit } = this;
    for (let i = 0; i < sum.length; i++)
      sum[i] += sign * Math.floor(record[i] * stepsPerUnit + 0.5);
  }

  /** Adds the record that is 1 in one place and 0 elsewhere. */
  count(sum: Float64Array, place: number): void {
    sum[place] += Math.floor(this.stepsPerUnit + 0.5);
  }

  /** An exact sum in the records' units. It is still secret. */
  inUnits(sum: Float64Array): Float64Array {
    return sum.map((steps) => steps / this.stepsPerUnit);
  }

  /** The sum with noise, in the records' units. */
  release(sum: Float64Array, words: Words): Float64Array {
    return sum.map((steps) => (steps + flooredNormal(this.bits, words)) / this.stepsPerUnit);
  }

  /** One record with noise. */
  releaseOne(record: Float64Array, words: Words): Float64Array {
    const sum = new Float64Array(record.length);
    this.add(sum, record);
    return this.release(sum, words);
  }
}
