// With G and H the sums of its rows' gradients and hessians, a leaf's value is v = −G / (H + l2), held
// within its bounds. It scores −v (2G + (H + l2) v), which is G² / (H + l2) where no bound binds.
// A split gains its two children's scores, less the leaf's.
// Symbols: docs/notation.md#rankings.
import { CODES } from "../data/bundles";
import { scramble } from "../data/hash";
import { gradientOf, hessianOf, SHIFT } from "./quantise";
import { LEAF, ORDER, SCALE, SPLIT, type Workspace } from "./workspace";

/** A category needs this many rows in a leaf to be picked, and its mean is shrunk by as many. */
const CATEGORY_ROWS = 10;
const MAX_CATEGORIES_PICKED = 32;

/** Finds a leaf's best split. Gradients, hessians, values and gains are all in packed units here. */
export class SplitSearch {
  private total = 0.5;
  private l2 = 0.5;
  private minHessian = 0.5;
  private lowest = 0.5;
  private highest = 0.5;
  /** What the two children of the best split so far score together. */
  private best = 0.5;
  private unsplit = 0.5;
  private hessianPerRow = 0.5;
  private thresholds = 0;
  private record = 0;
  private key = 0;

  constructor(private readonly work: Workspace) {}

  /**
   * Turns to a leaf, whose best split will be written to `work.splits` at `record`, and says whether
   * it is large enough to have one.
   */
  begin(leaf: number, record: number): boolean {
    const { leaves, orders, scales, settings, splits } = this.work;
    const at = leaf * LEAF.size;
    const hessianScale = scales[SCALE.hessian];
    this.total = leaves[at + LEAF.sum];
    this.lowest = leaves[at + LEAF.lowest];
    this.highest = leaves[at + LEAF.highest];
    this.l2 = settings.l2 * hessianScale;
    const perRow = (this.hessianPerRow =
      hessianOf(this.total) / Math.max(1, leaves[at + LEAF.rows]));
    this.minHessian = Math.max(
      1,
      settings.minLeafHessian * hessianScale,
      (settings.minLeafRows - 0.5) * perRow,
    );
    this.unsplit = this.scoreOf(this.total);
    this.best = this.unsplit * (1 + 1e-9);
    const allowed = Math.floor(leaves[at + LEAF.rows] / settings.rowsPerThreshold);
    this.thresholds = allowed < CODES ? Math.max(2, allowed) : CODES;
    this.record = record;
    this.key = scramble(
      orders[ORDER.key],
      2 * orders[ORDER.child] + +(leaf === orders[ORDER.parent]),
    );
    splits[record + SPLIT.gain] = 0;
    return hessianOf(this.total) >= 2 * this.minHessian;
  }

  /** The Newton step for rows with this packed sum, within the current leaf's bounds. */
  valueOf(sum: number): number {
    const free = -gradientOf(sum) / Math.max(1, hessianOf(sum) + this.l2);
    return Math.min(this.highest, Math.max(this.lowest, free));
  }

  /** Twice the fall in the loss that the step brings. */
  private scoreOf(sum: number): number {
    const value = this.valueOf(sum);
    return -value * (2 * gradientOf(sum) + (hessianOf(sum) + this.l2) * value);
  }

  /** Tries each threshold, with missing values on the right and then on the left. */
  scan(index: number, first: number): void {
    const { histograms, data } = this.work;
    const { binCount, isCategorical } = data.features[index];
    if (isCategorical) return this.scanCategories(index, first);
    const missing = histograms[first];
    this.scanFrom(index, first, binCount, missing);
    if (missing !== 0) this.scanFrom(index, first, binCount - 1, 0);
  }

  /** @param setAside the sum of the missing values if they go right, and otherwise 0 */
  private scanFrom(index: number, first: number, binCount: number, setAside: number): void {
    const { histograms } = this.work;
    const { l2, minHessian } = this;
    const totalGradient = gradientOf(this.total);
    const totalHessian = hessianOf(this.total);
    let best = this.best;
    let sum = 0;
    const shift = SHIFT;
    const stride = Math.ceil((binCount - 1) / this.thresholds);
    for (
      let bin = 1 + ((scramble(this.key, index) >>> 1) % stride);
      bin < binCount;
      bin += stride
    ) {
      const before = sum;
      sum = histograms[first + bin] - setAside;
      if (sum === before) continue;
      const left = Math.floor(sum / shift);
      const leftHessian = sum - left * shift;
      if (leftHessian < minHessian) continue;
      const rightHessian = totalHessian - leftHessian;
      if (rightHessian < minHessian) break;
      const right = totalGradient - left;
      const leftMass = leftHessian + l2;
      const rightMass = rightHessian + l2;
      // Bounds can only lower a score, so the free one, cleared of fractions, screens candidates.
      if (left * left * rightMass + right * right * leftMass > best * leftMass * rightMass) {
        const isUnseen = histograms[first] === 0;
        this.consider(index, bin, sum, isUnseen ? leftHessian > rightHessian : setAside === 0);
        best = this.best;
      }
    }
  }

  /** The bins with enough rows, by their shrunken mean gradient. */
  orderCategories(index: number, first: number): number[] {
    const { histograms, data } = this.work;
    const cells = histograms
      .slice(first, first + data.features[index].binCount)
      .map((sum, bin) => (bin > 0 ? sum - histograms[first + bin - 1] : sum));
    const prior = CATEGORY_ROWS * this.hessianPerRow;
    const floor = Math.max(1, Math.min(prior, this.minHessian));
    const means = cells.map((cell) => gradientOf(cell) / (hessianOf(cell) + prior));
    return [...cells.keys()]
      .filter((bin) => bin > 0 && hessianOf(cells[bin]) >= floor)
      .sort((a, b) => means[a] - means[b]);
  }

  /** Sends left the first n categories, or the last −n. Rare, missing and unseen ones go right. */
  private scanCategories(index: number, first: number): void {
    const { histograms } = this.work;
    const order = this.orderCategories(index, first);
    for (const side of [1, -1]) {
      let sum = 0;
      for (let count = 1; count <= Math.min(order.length, MAX_CATEGORIES_PICKED); count++) {
        const cell = first + order[side > 0 ? count - 1 : order.length - count];
        sum += histograms[cell] - histograms[cell - 1];
        const smaller = Math.min(hessianOf(sum), hessianOf(this.total - sum));
        if (smaller >= this.minHessian) this.consider(index, side * count, sum, false);
      }
    }
  }

  private consider(index: number, bin: number, leftSum: number, missingLeft: boolean): void {
    const { splits, settings, data } = this.work;
    const rightSum = this.total - leftSum;
    const direction = settings.monotone[data.features[index].input];
    if (direction * (this.valueOf(rightSum) - this.valueOf(leftSum)) < 0) return;
    const score = this.scoreOf(leftSum) + this.scoreOf(rightSum);
    if (score <= this.best) return;
    this.best = score;
    splits[this.record + SPLIT.gain] = score - this.unsplit;
    splits[this.record + SPLIT.feature] = index;
    splits[this.record + SPLIT.bin] = bin;
    splits[this.record + SPLIT.missingLeft] = +missingLeft;
    splits[this.record + SPLIT.leftSum] = leftSum;
  }
}
