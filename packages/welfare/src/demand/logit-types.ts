import { exponentiate } from "@twosided/core-math/internal";
import { sameValues } from "../vectors";

/** The consumer types who see one list. */
export interface Types {
  /** `utilities[product * types + type]`, apart from price and slot. */
  utilities: Float64Array;
  priceCoefficients: Float64Array;
  weights: Float64Array;
}

const LARGEST_RATE = 1e100;

/** exp(utility) of every product for every type, at the prices last given. */
export class Rates {
  readonly count: number;
  /** `inside[product * types + type]`. */
  readonly inside: Float64Array;
  /**
   * By type: the outside option's rate, the largest product's, and the sum of the other products'.
   * Kept apart, they give the sum without any one product accurately, even at a share near 1.
   */
  readonly outside: Float64Array;
  readonly top: Float64Array;
  readonly rest: Float64Array;
  /** A type's shift is taken off its utilities to keep the rates finite. It is nearly always 0. */
  private readonly terms: Record<"levels" | "slopes" | "shifts", Float64Array>;
  private readonly prices: Float64Array;
  private readonly moved: Float64Array;

  constructor(readonly types: Types) {
    this.count = types.weights.length;
    this.inside = new Float64Array(types.utilities.length);
    this.moved = new Float64Array(types.utilities.length);
    this.outside = new Float64Array(this.count);
    this.top = new Float64Array(this.count);
    this.rest = new Float64Array(this.count);
    this.terms = {
      levels: types.utilities,
      slopes: types.priceCoefficients,
      shifts: new Float64Array(this.count),
    };
    this.prices = new Float64Array(this.inside.length / this.count).fill(NaN);
  }

  update(prices: Float64Array): void {
    if (sameValues(prices, this.prices)) return;
    const { count, outside, top } = this;
    const { levels, slopes, shifts } = this.terms;
    if (shifts.some((shift) => shift !== 0)) this.prices.fill(NaN);
    shifts.fill(0);
    outside.fill(1);
    this.fill(prices);
    let isShifted = false;
    for (let type = 0; type < count; type++) {
      if (top[type] < LARGEST_RATE) continue;
      for (let j = 0; j < prices.length; j++) {
        shifts[type] = Math.max(shifts[type], levels[j * count + type] + slopes[type] * prices[j]);
      }
      outside[type] = Math.exp(Math.max(-shifts[type], -600));
      isShifted = true;
    }
    if (!isShifted) return;
    this.prices.fill(NaN);
    this.fill(prices);
  }

  /** One product's rates at another price, laid out as `inside` is. */
  at(product: number, price: number): Float64Array {
    if (price === this.prices[product]) return this.inside;
    this.fillRates(this.moved, product, price);
    return this.moved;
  }

  /** A type's surplus in money, given the sum of its products' rates. Its demand must fall with price. */
  surplus(type: number, total: number): number {
    const { slopes, shifts } = this.terms;
    const logSum = shifts[type] + Math.log1p(total + (this.outside[type] - 1));
    return slopes[type] < 0 ? logSum / -slopes[type] : NaN;
  }

  private fillRates(rates: Float64Array, product: number, price: number): void {
    const { count } = this;
    const { levels, slopes, shifts } = this.terms;
    const first = product * count;
    for (let type = 0; type < count; type++) {
      rates[first + type] = levels[first + type] + slopes[type] * price - shifts[type];
    }
    exponentiate(rates, first, first + count);
  }

  /** Only the prices that have changed need new rates, and a firm's move changes few. */
  private fill(prices: Float64Array): void {
    const { count, inside, top, rest } = this;
    for (let j = 0; j < prices.length; j++) {
      if (prices[j] !== this.prices[j]) this.fillRates(inside, j, prices[j]);
    }
    this.prices.set(prices);
    const end = inside.length;
    for (let type = 0; type < count; type++) {
      let largest = 0;
      let others = 0;
      for (let at = type; at < end; at += count) {
        const rate = inside[at];
        if (rate > largest) {
          others += largest;
          largest = rate;
        } else others += rate;
      }
      top[type] = largest;
      rest[type] = others;
    }
  }
}
