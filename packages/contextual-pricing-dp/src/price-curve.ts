import { TwosidedError } from "@twosided/core-math";
import { bilinear, clamp, dot } from "@twosided/core-math/internal";
import type { Link } from "./links";
import { maximise, QUICK } from "./maximise";
import type { Features, Model, Range } from "./model";

export interface CurveOptions {
  features: Features<never>;
  dimension: number;
  priceRange: Range;
  /** Why these features are out of bounds, or null. */
  check?: (features: Float64Array) => string | null;
}

/** Where in the price range features are compared with a straight line. No round price lies there. */
const PROBES = [0.381966011250105, 0.8284271247461903];

/**
 * One customer's features as a function of price. Most are straight lines in price, and then
 * prices follow in closed form; any other shape is searched. One object serves customer after customer.
 */
export class PriceCurve {
  readonly range: Range;
  private context: unknown;
  private isStraight = true;
  private readonly atLowest: Float64Array;
  private readonly perPrice: Float64Array;
  private readonly scratch: Float64Array;

  constructor(private readonly options: CurveOptions) {
    this.range = options.priceRange;
    this.atLowest = new Float64Array(options.dimension);
    this.perPrice = new Float64Array(options.dimension);
    this.scratch = new Float64Array(options.dimension);
  }

  /** Turns to a customer, whose features are checked across the price range. */
  of(context: unknown): this {
    const { atLowest, perPrice, scratch, range } = this;
    const width = range[1] - range[0];
    this.context = context;
    this.at(range[0], atLowest);
    this.at(range[1], perPrice);
    for (let i = 0; i < perPrice.length; i++) perPrice[i] = (perPrice[i] - atLowest[i]) / width;
    this.isStraight = true;
    for (let probe = 0; probe < PROBES.length; probe++) {
      const offset = PROBES[probe] * width;
      this.at(range[0] + offset, scratch);
      for (let i = 0; i < scratch.length; i++) {
        const rise = offset * perPrice[i];
        const miss = Math.abs(scratch[i] - atLowest[i] - rise);
        if (miss > 1e-10 * (Math.abs(atLowest[i]) + Math.abs(rise))) this.isStraight = false;
      }
    }
    return this;
  }

  /** A checked copy of the features at a price. */
  at(price: number, copy: Float64Array = new Float64Array(this.scratch.length)): Float64Array {
    const given = this.options.features(this.context as never, price);
    if (given?.length !== copy.length) {
      this.refuse(
        `${given?.length ?? "no"} values were returned, but "dimension" is ${copy.length}`,
      );
    }
    for (let i = 0; i < copy.length; i++) {
      const value = given[i];
      if (!Number.isFinite(value)) this.refuse(`feature ${i} is not a finite number`);
      // Adding 0 turns −0 into 0, as saving does, so that a resumed policy sees the same features.
      copy[i] = value + 0;
    }
    const problem = this.options.check?.(copy);
    if (problem) this.refuse(problem);
    return copy;
  }

  private refuse(problem: string): never {
    throw new TwosidedError("invalid-data", `This customer's features are refused: ${problem}.`);
  }

  /** Writes the features at a price, and their derivative in price. */
  tangent(price: number, features: Float64Array, derivative: Float64Array): void {
    const { range } = this;
    if (this.isStraight) {
      for (let i = 0; i < features.length; i++) {
        derivative[i] = this.perPrice[i];
        features[i] = this.atLowest[i] + (price - range[0]) * this.perPrice[i];
      }
      return;
    }
    const below = Math.max(range[0], price - 1e-3 * (range[1] - range[0]));
    const above = Math.min(range[1], price + 1e-3 * (range[1] - range[0]));
    this.at(below, features);
    this.at(above, derivative);
    for (let i = 0; i < features.length; i++)
      derivative[i] = (derivative[i] - features[i]) / (above - below);
    this.at(price, features);
  }

  /** features · θ, as a function of price. */
  index(theta: Float64Array): (price: number) => number {
    if (!this.isStraight) return (price) => dot(this.at(price, this.scratch), theta);
    const slope = dot(this.perPrice, theta);
    const intercept = dot(this.atLowest, theta) - slope * this.range[0];
    return (price) => intercept + slope * price;
  }

  /** √(featuresᵀ · matrix · features), as a function of price. */
  width(matrix: Float64Array): (price: number) => number {
    const { atLowest, perPrice, scratch, range } = this;
    if (!this.isStraight) {
      return (price) => Math.sqrt(Math.max(0, bilinear(matrix, this.at(price, scratch), scratch)));
    }
    const constant = bilinear(matrix, atLowest, atLowest);
    const linear = 2 * bilinear(matrix, atLowest, perPrice);
    const square = bilinear(matrix, perPrice, perPrice);
    return (price) => {
      const offset = price - range[0];
      return Math.sqrt(Math.max(0, constant + offset * (linear + offset * square)));
    };
  }

  /** The price of highest expected revenue if θ is right. */
  bestPrice(link: Link, theta: Float64Array, effort = QUICK): number {
    const { range } = this;
    if (!this.isStraight) {
      const index = this.index(theta);
      return maximise((price) => price * link.mean(index(price)), range, effort);
    }
    const slope = dot(this.perPrice, theta);
    const intercept = dot(this.atLowest, theta) - slope * range[0];
    if (slope < 0) return clamp(link.bestPrice(intercept, -slope), range[0], range[1]);
    const revenue = (price: number): number => price * link.mean(intercept + slope * price);
    return revenue(range[0]) > revenue(range[1]) ? range[0] : range[1];
  }

  /** Each feature's root mean square over three of the prices at which it was checked. */
  magnitudes(): Float64Array {
    const [lower, upper] = this.range;
    const [first, middle, last] = [lower, lower + PROBES[0] * (upper - lower), upper].map((price) =>
      this.at(price),
    );
    return first.map((entry, i) => Math.hypot(entry, middle[i], last[i]) / Math.sqrt(3));
  }
}

/** A curve that refuses features outside the model's bounds. */
export function checkedCurve(options: CurveOptions, model: Model): PriceCurve {
  return new PriceCurve({ ...options, check: (features) => model.featureProblem(features) });
}
