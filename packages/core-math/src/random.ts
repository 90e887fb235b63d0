// eslint-disable-next-line @typescript-eslint/triple-slash-reference -- an ambient module cannot be imported
/// <reference path="./seedrandom.d.ts" />
import tychei from "seedrandom/lib/tychei.js";

/** The generator's whole state, as JSON. */
export type RandomState = Record<"a" | "b" | "c" | "d", number>;

/** A seeded stream of random numbers, for simulation. It is not cryptographic. */
export class Random {
  private constructor(private readonly generator: ReturnType<typeof tychei>) {}

  /** Each list of `stream` labels, such as ("fold", 3), gives an independent stream of one seed. */
  static fromSeed(seed: number, ...stream: (string | number)[]): Random {
    return new Random(tychei(JSON.stringify([seed, ...stream]), { state: true }));
  }

  static fromState(state: RandomState): Random {
    return new Random(tychei("", { state }));
  }

  state(): RandomState {
    return this.generator.state();
  }

  /** Uniform on the open interval (0, 1), in steps of 2⁻³². */
  uniform(): number {
    return ((this.generator.int32() >>> 0) + 0.5) / 2 ** 32;
  }

  /** Fills each entry with the 32 bits that would make one `uniform`. */
  fillBits(values: Int32Array): Int32Array {
    const { generator } = this;
    for (let at = 0; at < values.length; at++) values[at] = generator.int32();
    return values;
  }

  /** An integer from 0 to `count − 1`. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** Standard normal, by Marsaglia's polar method. */
  normal(): number {
    for (;;) {
      const x = 2 * this.uniform() - 1;
      const y = 2 * this.uniform() - 1;
      const squaredRadius = x * x + y * y;
      if (squaredRadius < 1) return x * Math.sqrt((-2 * Math.log(squaredRadius)) / squaredRadius);
    }
  }

  /** Standard Gumbel, −log(−log U), with mean 0.5772. */
  gumbel(): number {
    return -Math.log(-Math.log(this.uniform()));
  }

  /** Shuffles in place, by Fisher and Yates's method. */
  shuffle<Values extends { length: number; [index: number]: unknown }>(values: Values): Values {
    for (let last = values.length - 1; last > 0; last--) {
      const other = this.integer(last + 1);
      const value = values[last];
      values[last] = values[other];
      values[other] = value;
    }
    return values;
  }
}
