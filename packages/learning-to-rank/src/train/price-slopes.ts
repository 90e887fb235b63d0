// score = g(x) + Σ b_k(x) · z_k, where the z_k are the price features. Each b_k is a constant plus a
// sum of small trees. The constant plus each tree's largest leaf stays at or under 0, so b_k does too.
// Symbols: docs/notation.md#rankings.
import { sum, type Random } from "@twosided/core-math";
import { slopeLeaf } from "../model/linear-trees";
import { isLeaf, leavesOf, mapLeaves, type Leaf, type Tree } from "../model/tree";
import type { DepartureLimits } from "./grow";
import type { Workspace } from "./workspace";

/** The slopes get a round whenever the learning rates since their last one add up to this. */
const PACE = 0.2;
const LONGEST_PAUSE = 8;
/** A slope's tree stands for the rounds since the last, up to this many. */
const TREE_HASTE = 4;
const SWEEPS = 30;
/** Added to the Hessian's diagonal, as a share of it, so that near twins share their weight. */
const DAMPING = 0.01;

/** One model's slopes in price as it is trained, in units of the dataset's standardised features. */
export class PriceSlopes {
  /** The rounds from one of theirs to the next. */
  private readonly interval: number;
  private readonly constants: Float64Array;
  /** By price feature: how far its slope may still rise anywhere. */
  private readonly slack: Float64Array;

  constructor(private readonly work: Workspace) {
    const { data, settings } = work;
    this.interval = Math.min(LONGEST_PAUSE, Math.ceil(PACE / settings.learningRate));
    this.constants = Float64Array.from(
      data.prices,
      ({ input, spread }) => (settings.startSlopes?.[input] ?? 0) * spread,
    );
    this.slack = this.constants.map((constant) => -constant);
  }

  isDue(round: number): boolean {
    return this.slack.length > 0 && round % this.interval === 0;
  }

  /** The feature whose slope gets the next tree, with chances in proportion to the slopes' sizes. */
  draw(random: Random): number {
    let left = random.uniform() * -sum(this.constants);
    return Math.max(
      0,
      this.constants.findIndex((constant) => (left += constant) < 0),
    );
  }

  /** How far the slope's tree may raise a leaf, and at what rate it learns. */
  limits(price: number): DepartureLimits {
    const { learningRate } = this.work.settings;
    return {
      highest: this.slack[price],
      learningRate: learningRate * Math.min(this.interval, TREE_HASTE),
    };
  }

  /** Takes part of a bounded Newton step in the constants, which it finds a coordinate at a time. */
  stepConstants(): Tree[] {
    const { priceSums, priceSteps: steps, settings, data } = this.work;
    const size = steps.length;
    const sums = new Float64Array(size * (size + 1));
    for (let at = 0; at < priceSums.length; at++) sums[at % sums.length] += priceSums[at];
    const hessian = (k: number, l: number): number =>
      sums[Math.max(k, l) * (size + 1) + Math.min(k, l)];
    const gradient = (k: number): number => sums[k * (size + 1) + size];
    const length = Math.min(1, this.interval * settings.learningRate);
    steps.fill(0);
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      for (let k = 0; k < size; k++) {
        let pull = length * gradient(k);
        for (let l = 0; l < size; l++) if (l !== k) pull += hessian(k, l) * steps[l];
        const mass = (1 + DAMPING) * hessian(k, k) + settings.l2 + settings.minLeafHessian;
        steps[k] = mass > 0 ? Math.min(this.slack[k], -pull / mass) : 0;
      }
    }
    return data.prices.flatMap(({ input, centre, spread }, k) => {
      if (steps[k] === 0) return [];
      this.constants[k] += steps[k];
      this.slack[k] -= steps[k];
      const gain = (-gradient(k) * steps[k]) / settings.learningRate;
      return { ...slopeLeaf(input, centre, steps[k] / spread, data.label.length), gain };
    });
  }

  /** Turns a tree of changes in a slope into the linear tree that scores rows. */
  adopt(price: number, changes: Tree): Tree[] {
    if (isLeaf(changes)) return [];
    const { input, centre, spread } = this.work.data.prices[price];
    const highest = Math.max(...leavesOf(changes).map(({ value }) => value));
    this.slack[price] = Math.max(0, this.slack[price] - highest);
    return [
      mapLeaves(changes, ({ value, cover }) => slopeLeaf(input, centre, value / spread, cover)),
    ];
  }
}

/** Adds up each feature's steps in its constant, which are trees of one leaf. */
export function mergeConstants(trees: Tree[]): Tree[] {
  const merged = new Map<number, Required<Leaf>>();
  const others = trees.filter((tree) => {
    if (!isLeaf(tree) || !tree.linear) return true;
    const { linear, gain = 0 } = tree;
    const total = merged.get(linear.features[0]);
    if (total) {
      total.linear.constant += linear.constant;
      total.linear.weights[0] += linear.weights[0];
      total.gain += gain;
    } else merged.set(linear.features[0], { ...tree, linear: structuredClone(linear), gain });
    return false;
  });
  return [...others, ...merged.values()];
}
