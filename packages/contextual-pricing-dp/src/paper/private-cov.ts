// After n leaves, the release is the sum, over the bits set in n, of that level's node: its own Σφφᵀ plus
// Gaussian noise. A record is in one node of each level.
// Symbols: docs/notation.md#private-and-fair-pricing.
import { addScaled } from "@twosided/core-math/internal";
import { packedSize, packOuter, unpack } from "../matrices";
import { GaussianMechanism } from "../privacy/gaussian-mechanism";
import type { Noise } from "../privacy/noise";

/** The latest node of each level of a binary tree over the records, and the leaf that is filling. */
export interface Tree {
  count: number;
  leaf?: Float64Array;
  exact: Float64Array[];
  noisy: Float64Array[];
}

/** PrivateCov: every prefix of Σφφᵀ, from a tree in which each node gets noise once. */
export class PrivateCov {
  private readonly mechanism: GaussianMechanism;

  constructor(
    private readonly dimension: number,
    multiplier: number,
    private readonly leafSize: number,
    private readonly noise: Noise,
  ) {
    this.mechanism = new GaussianMechanism({
      size: packedSize(dimension),
      sensitivity: Math.SQRT2,
      multiplier,
    });
  }

  /** Adds features from the unit ball. If they fill a leaf, returns the noisy sum so far. */
  add(tree: Tree, features: Float64Array): Float64Array | null {
    const packed = new Float64Array(packedSize(this.dimension));
    const node = (tree.leaf ??= packed.slice());
    packOuter(features, 1, packed);
    this.mechanism.add(node, packed);
    if (++tree.count % this.leafSize !== 0) return null;
    tree.leaf = undefined;
    const count = tree.count / this.leafSize;
    const level = 31 - Math.clz32(count & -count);
    for (let below = 0; below < level; below++) addScaled(node, tree.exact[below], 1);
    tree.exact[level] = node;
    tree.noisy[level] = this.mechanism.release(node, this.noise(`node ${count}`));
    packed.fill(0);
    tree.noisy.forEach((noisy, bit) => {
      if ((count >> bit) & 1) addScaled(packed, noisy, 1);
    });
    return unpack(packed, this.dimension);
  }
}
