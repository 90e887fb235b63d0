import { sum, type Team } from "@twosided/core-math";
import { CODES } from "../data/bundles";
import type { Branch, Tree } from "../model/tree";
import { STEP } from "./kernel";
import { SplitSearch } from "./splits";
import { addUpCovers } from "./update";
import { LEAF, MOVE, ORDER, rangeIndex, SCALE, SPLIT, type Workspace } from "./workspace";

interface OpenLeaf {
  depth: number;
  /** Which histogram is its own. */
  slot: number;
  /** Its best split, with the fields of {@link SPLIT}. */
  split: Float64Array;
  /** Hangs a subtree in its place. */
  attach(tree: Tree): void;
}

export interface DepartureLimits {
  highest: number;
  learningRate: number;
}

const NO_SPLIT = new Float64Array(SPLIT.size);
/** The data say less about a slope than about a level, so its trees are small. */
const SLOPE_LEAVES = 4;

function markCodes(isLeft: Uint8Array, binOfCode: Uint8Array, goesLeft: Uint8Array): void {
  goesLeft.fill(0);
  for (let code = 0; code < binOfCode.length; code++) goesLeft[code] = isLeft[binOfCode[code]];
}

/** Grows trees leaf by leaf, always splitting the leaf that gains most. */
export class Grower {
  private readonly search: SplitSearch;
  private readonly parts: number;
  /** By bin, for the latest split. */
  private readonly isLeft = new Uint8Array(CODES);
  private open: OpenLeaf[] = [];
  private root?: Tree;

  constructor(
    private readonly work: Workspace,
    private readonly team: Team,
  ) {
    this.search = new SplitSearch(work);
    this.parts = work.partSums.length;
  }

  /** Grows a tree on the packed gradients, and adds it to the scores, which already hold `base`. */
  async grow(base: number): Promise<Tree> {
    const { leaves, learningRate } = this.work.settings;
    this.plant(Infinity);
    await this.spread(leaves, 0);
    return this.finish(base, this.unitFor(learningRate), 0);
  }

  /** Grows a tree of departures from the best single value, none of which is over `highest`. */
  async growDepartures({ highest, learningRate }: DepartureLimits): Promise<Tree> {
    const { scales, settings } = this.work;
    const unit = this.unitFor(learningRate);
    this.plant(Infinity);
    const usual = this.valueOf(0);
    this.plant(usual + highest / unit);
    await this.spread(
      Math.min(settings.leaves, SLOPE_LEAVES),
      ((settings.minSlopeGain ?? 0) * scales[SCALE.gradient] ** 2) / scales[SCALE.hessian],
    );
    return this.finish(0, unit, usual);
  }

  /** What turns a leaf's value from packed units into a step. */
  private unitFor(learningRate: number): number {
    return (learningRate * this.work.scales[SCALE.hessian]) / this.work.scales[SCALE.gradient];
  }

  private valueOf(leaf: number): number {
    this.search.begin(leaf, 0);
    return this.search.valueOf(this.work.leaves[leaf * LEAF.size + LEAF.sum]);
  }

  private plant(highest: number): void {
    this.open = [{ depth: 0, slot: 0, split: NO_SPLIT, attach: (tree) => (this.root = tree) }];
    this.work.orders.fill(0, ORDER.parent);
    this.describe(0, sum(this.work.partSums), -Infinity, highest);
  }

  private async spread(leaves: number, minGain: number): Promise<void> {
    await this.findSplits([0]);
    while (this.open.length < leaves) {
      const gains = this.open.map(({ split }) => split[SPLIT.gain]);
      const parent = gains.indexOf(Math.max(...gains));
      if (gains[parent] <= minGain) break;
      await this.divide(parent, leaves);
    }
  }

  private async finish(base: number, unit: number, usual: number): Promise<Tree> {
    const { work } = this;
    this.open.forEach((_, leaf) => (work.leafValues[leaf] = unit * (this.valueOf(leaf) - usual)));
    await this.team.run(STEP.update, this.parts);
    this.open.forEach(({ attach }, leaf) => {
      let cover = 0;
      for (let part = 0; part < this.parts; part++)
        cover += work.leafCounts[part * work.settings.leaves + leaf];
      attach({ value: base + work.leafValues[leaf], cover });
    });
    return addUpCovers(this.root as Tree);
  }

  private rowsIn(leaf: number): number {
    let count = 0;
    for (let part = 0; part < this.parts; part++) {
      const range = rangeIndex(this.work, part, leaf);
      count += this.work.ranges[range + 1] - this.work.ranges[range];
    }
    return count;
  }

  private describe(leaf: number, total: number, lowest: number, highest: number): void {
    this.work.leaves.set([total, this.rowsIn(leaf), lowest, highest], leaf * LEAF.size);
  }

  private async findSplits(leaves: number[]): Promise<void> {
    const blocks = this.work.data.blocks;
    await this.team.run(STEP.histogram, this.parts);
    await this.team.run(STEP.splits, blocks);
    const { splits } = this.work;
    leaves.forEach((leaf, side) => {
      for (let block = 0; block < blocks; block++) {
        const at = (side * blocks + block) * SPLIT.size;
        if (splits[at + SPLIT.gain] <= this.open[leaf].split[SPLIT.gain]) continue;
        this.open[leaf].split = splits.slice(at, at + SPLIT.size);
      }
    });
  }

  /** The branch for a leaf's split, whose rule it also leaves in the workspace for the partition. */
  private branchFor(leaf: number): Branch {
    const { data, scales, moves } = this.work;
    const { split, slot } = this.open[leaf];
    const { input, edges, binOfCode, column, offset, isCategorical } =
      data.features[split[SPLIT.feature]];
    const lastLeft = split[SPLIT.bin];
    const pending = { value: 0, cover: 0 };
    const branch: Branch = {
      feature: input,
      threshold: isCategorical ? 0 : edges[lastLeft - 1],
      missingLeft: split[SPLIT.missingLeft] === 1,
      gain: (split[SPLIT.gain] * scales[SCALE.hessian]) / scales[SCALE.gradient] ** 2,
      cover: 0,
      left: pending,
      right: pending,
    };
    const isLeft = this.isLeft.fill(0);
    if (isCategorical) {
      this.search.begin(leaf, 0);
      const order = this.search.orderCategories(
        split[SPLIT.feature],
        slot * data.totalBins + offset,
      );
      const bins = lastLeft > 0 ? order.slice(0, lastLeft) : order.slice(lastLeft);
      for (const bin of bins) isLeft[bin] = 1;
      branch.categories = bins.map((bin) => edges[bin - 1]).sort((a, b) => a - b);
    } else isLeft.fill(1, +!branch.missingLeft, lastLeft + 1);
    const child = this.open.length;
    markCodes(isLeft, binOfCode, this.work.goesLeft.subarray(child * CODES, (child + 1) * CODES));
    moves[child * MOVE.size + MOVE.parent] = leaf;
    moves[child * MOVE.size + MOVE.column] = column;
    return branch;
  }

  private async divide(parent: number, leaves: number): Promise<void> {
    const { work, open, search } = this;
    const { orders, settings } = work;
    const { split, slot, attach } = open[parent];
    const [total, rows, lowest, highest] = work.leaves.subarray(parent * LEAF.size);
    const branch = this.branchFor(parent);
    attach(branch);
    const child = open.length;
    orders[ORDER.parent] = parent;
    orders[ORDER.child] = child;
    await this.team.run(STEP.partition, this.parts);

    // Under a monotone split, the two sides' descendants stay on their own sides of the midpoint.
    const leftSum = split[SPLIT.leftSum];
    const rightSum = total - split[SPLIT.leftSum];
    search.begin(parent, 0);
    const middle = (search.valueOf(leftSum) + search.valueOf(rightSum)) / 2;
    const direction = settings.monotone[branch.feature];
    this.describe(
      parent,
      leftSum,
      direction < 0 ? middle : lowest,
      direction > 0 ? middle : highest,
    );
    this.describe(
      child,
      rightSum,
      direction > 0 ? middle : lowest,
      direction < 0 ? middle : highest,
    );

    const isLeftSmaller = 2 * this.rowsIn(parent) < rows;
    const depth = open[parent].depth + 1;
    const [leftSlot, rightSlot] = isLeftSmaller ? [child, slot] : [slot, child];
    open[parent] = {
      depth,
      slot: leftSlot,
      split: NO_SPLIT,
      attach: (tree) => (branch.left = tree),
    };
    open[child] = {
      depth,
      slot: rightSlot,
      split: NO_SPLIT,
      attach: (tree) => (branch.right = tree),
    };
    if (open.length === leaves || depth === settings.maxDepth) return;
    orders[ORDER.smaller] = isLeftSmaller ? parent : child;
    orders[ORDER.smallerSlot] = child;
    orders[ORDER.largerSlot] = slot;
    await this.findSplits([parent, child]);
  }
}
