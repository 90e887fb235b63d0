// With R = exp(lead − λz), and each row's hazard H_j = −log P(min(r_j, u_j) < w),
//   P(purchase) = ∫ λR·exp(−R) · (1 − exp(−Σ H_j)) dz.
// Symbols: docs/notation.md#search-kernels.
import type { ScaledOffer } from "./gumbel-offer";
import { LOWEST_Z, SERIES_TERMS, type ProductTables } from "./gumbel-tables";
import type { Grid, Slopes } from "./shocks";
import { Slice } from "./spline";

const MAX_NODES = 20_000;
/** A term of a hazard is recorded as its row, its cell, and its derivatives in level, gap and λ. */
const RECORD = 5;

/**
 * The chance of a purchase: that some effective value beats the outside option.
 * A product's hazard is a sum of exponentials in z on both sides of a narrow band. Those parts of all
 * products are carried from node to node together, so the cost is O(products + nodes).
 */
export class GumbelPurchase {
  private readonly slice: Slice;
  /**
   * Lanes of one cell a node: the band, the closed form on its left, then the series on its right.
   * They hold hazards on the way out, and the total's derivatives in those on the way back.
   */
  private lanes = new Float64Array(0);
  /** exp(−z) at each node. */
  private decay = new Float64Array(0);
  private records = new Float64Array(0);
  private recorded = 0;
  private leftEnd = 0;
  /** Where the band starts and ends, for the accuracy that was asked. */
  private bandStart = NaN;
  private bandEnd = NaN;
  private readonly weights = new Float64Array(8);

  constructor(
    private readonly scaled: ScaledOffer,
    private readonly tables: ProductTables,
  ) {
    this.slice = new Slice(tables.hazard);
  }

  integrate(depth: number, slopes: Slopes): void {
    const { offer, lambda, lead } = this.scaled;
    const grid = this.scaled.outsideGrid(depth);
    this.bandStart = Math.max(-Math.log(depth + 2), LOWEST_Z);
    this.bandEnd = Math.max(depth / 4 - 2.1, 0.1);
    const { first, step, count } = grid;
    slopes.value = NaN;
    if (!(count < MAX_NODES)) return;
    this.reset(grid);
    for (let row = offer.from; row < offer.to; row++) this.addProduct(row, grid);
    const { lanes, records } = this;
    const growth = Math.exp(lambda * step);
    for (let i = this.leftEnd - 1, sum = 0; i >= 0; i--) {
      lanes[i] += lanes[count + i] = sum = sum * growth + lanes[count + i];
    }
    this.carrySeries(count, Math.exp(-step));

    let total = 0;
    let outside = 0;
    let lambdaSlope = 0;
    for (let i = 0, rate = Math.exp(lead - lambda * first); i < count; i++, rate /= growth) {
      const density = rate * Math.exp(-rate);
      const x = lanes[i];
      const beaten = x < 0.01 ? x * (1 - x * (1 / 2 - x * (1 / 6 - x / 24))) : 1 - Math.exp(-x);
      total += density * beaten;
      outside += density * beaten * (1 - rate);
      lambdaSlope -= density * beaten * (1 - rate) * (first + i * step);
      lanes[i] = density * (1 - beaten);
    }

    for (let i = 0, sum = 0; i < this.leftEnd; i++) {
      // The growth from node to node itself depends on λ.
      lambdaSlope += lanes[count + i] * sum * growth * step;
      lanes[count + i] = sum = sum * growth + lanes[i];
    }
    this.carrySeriesBack(count, Math.exp(-step));
    const { index, gap } = slopes;
    for (let row = offer.from; row < offer.to; row++) index[row] = gap[row] = 0;
    const share = 1 / total;
    for (let at = 0; at < this.recorded; at += RECORD) {
      const row = records[at] | 0;
      const weight = lanes[records[at + 1] | 0];
      index[row] += weight * share * records[at + 2];
      gap[row] += weight * share * records[at + 3];
      lambdaSlope += weight * records[at + 4];
    }
    slopes.value = Math.log(total * lambda * step);
    slopes.outside = outside * share;
    slopes.lambda = lambdaSlope * share + 1 / lambda;
    this.scaled.unscale(slopes);
  }

  private reset({ first, step, count }: Grid): void {
    const { from, to } = this.scaled.offer;
    const cells = (2 + SERIES_TERMS) * count;
    if (this.decay.length < count) {
      [this.decay, this.lanes] = [new Float64Array(count), new Float64Array(cells)];
    }
    const room = RECORD * (to - from) * (2 + SERIES_TERMS + (this.bandEnd - this.bandStart) / step);
    if (this.records.length < room) this.records = new Float64Array(Math.ceil(room));
    this.lanes.fill(0, 0, cells);
    this.recorded = this.leftEnd = 0;
    const shrink = Math.exp(-step);
    // This runs from the right, where it cannot have overflowed.
    for (let i = count - 1, y = Math.exp(-first - i * step); i >= 0; i--, y /= shrink) {
      this.decay[i] = y;
    }
  }

  private carrySeries(count: number, shrink: number): void {
    const { lanes } = this;
    for (let lane = 2, factor = shrink; lane < 2 + SERIES_TERMS; lane++, factor *= shrink) {
      for (let i = 0, sum = 0; i < count; i++)
        lanes[i] += sum = sum * factor + lanes[lane * count + i];
    }
  }

  private carrySeriesBack(count: number, shrink: number): void {
    const { lanes } = this;
    for (let lane = 2, factor = shrink; lane < 2 + SERIES_TERMS; lane++, factor *= shrink) {
      for (let i = count - 1, sum = 0; i >= 0; i--)
        lanes[lane * count + i] = sum = sum * factor + lanes[i];
    }
  }

  private record(
    row: number,
    cell: number,
    term: number,
    level: number,
    gap: number,
    lambda: number,
  ): void {
    const { records, recorded: at } = this;
    this.lanes[cell] += term;
    records[at] = row;
    records[at + 1] = cell;
    records[at + 2] = level;
    records[at + 3] = gap;
    records[at + 4] = lambda;
    this.recorded += RECORD;
  }

  private addProduct(row: number, grid: Grid): void {
    const { first, step, count } = grid;
    const { scaled, weights: w } = this;
    const high =
      Math.min(Math.max(Math.ceil((scaled.level[row] + this.bandEnd - first) / step), 0), count) |
      0;
    if (high > 0) this.addBand(row, grid, high);
    if (high === count) return;
    const { axis, coefficients: c } = this.tables.series;
    const stride = 2 * SERIES_TERMS;
    let i = stride * axis.weigh(Math.min(scaled.offer.gap[row], axis.high), w);
    const y = scaled.pull[row] * this.decay[high];
    for (let n = 0, power = y; n < SERIES_TERMS && power > 1e-7 * y; n++, power *= y, i += 2) {
      const j = i + stride;
      const k = j + stride;
      const l = k + stride;
      const term = power * (w[0] * c[i] + w[1] * c[j] + w[2] * c[k] + w[3] * c[l]);
      const gapSlope = w[4] * c[i] + w[5] * c[j] + w[6] * c[k] + w[7] * c[l];
      const lambdaSlope = w[0] * c[i + 1] + w[1] * c[j + 1] + w[2] * c[k + 1] + w[3] * c[l + 1];
      this.record(
        row,
        (2 + n) * count + high,
        term,
        (n + 1) * term,
        power * gapSlope,
        power * lambdaSlope,
      );
    }
  }

  /** Adds a product at the nodes before `high`, where its series does not serve. */
  private addBand(row: number, { first, step, count }: Grid, high: number): void {
    const { scaled, tables, slice } = this;
    const level = scaled.level[row];
    const gap = scaled.offer.gap[row];
    const low =
      Math.min(Math.max(Math.ceil((level + this.bandStart - first) / step), 0), count) | 0;
    if (low > 0) {
      const own = first + (low - 1) * step - level;
      const term = Math.exp(-scaled.lambda * own - gap);
      this.leftEnd = Math.max(this.leftEnd, low);
      this.record(row, count + low - 1, term, scaled.lambda * term, -term, -own * term);
    }
    slice.cut(tables.hazard, tables.gaps.locate(gap), tables.gaps.stretch);
    const shrink = Math.exp(-step / 3);
    for (
      let i = low, root = Math.exp((level - first - low * step) / 3);
      i < high;
      i++, root *= shrink
    ) {
      slice.read(root);
      const term = Math.exp(slice.value) * root * root * root;
      const levelSlope = term * (1 + (slice.xSlope * root) / 3);
      this.record(row, i, term, levelSlope, term * slice.ySlope, term * slice.lambdaSlope);
    }
  }
}
