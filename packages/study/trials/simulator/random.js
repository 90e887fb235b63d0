import { createHash } from "node:crypto";

/** Marsaglia's xorshift128, started from a hash of its labels. */
export class Dice {
  constructor(...labels) {
    const digest = createHash("sha256").update(JSON.stringify(labels)).digest();
    this.state = Int32Array.from([0, 4, 8, 12], (at) => digest.readInt32LE(at));
  }

  bits() {
    const { state } = this;
    const mixed = state[0] ^ (state[0] << 11);
    state[0] = state[1];
    state[1] = state[2];
    state[2] = state[3];
    state[3] ^= (state[3] >>> 19) ^ mixed ^ (mixed >>> 8);
    // The product breaks the linear relation between outputs.
    return Math.imul(state[3], 0x9e3779bb);
  }

  uniform() {
    return ((this.bits() >>> 1) + 0.5) / 2 ** 31;
  }

  between(low, high) {
    return low + (high - low) * this.uniform();
  }

  /** From `low` to `high`, both included. */
  whole(low, high) {
    return Math.floor(this.between(low, high + 1));
  }

  normal() {
    return Math.sqrt(-2 * Math.log(this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** One of a distribution's `QUANTILES` equally likely values. */
  from(quantiles) {
    return quantiles[this.bits() >>> 18];
  }
}

export const QUANTILES = 2 ** 14;
