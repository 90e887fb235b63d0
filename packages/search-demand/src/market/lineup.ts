import type { Moves, Responses } from "@twosided/core-math";
import { LATTICE_POINTS } from "./matches";
import type { Priced, Shopper } from "./shopper";

/**
 * A weight's slope jumps where the reservation utility starts to cap it, and jumps stall the search for
 * prices. Within this ratio of the cap the two slopes are blended, which moves their mean by about 0.1%.
 */
const KINK_WIDTH = 0.15;
const STAYING = { weight: Float64Array.of(1), slope: Float64Array.of(0) };

/** One consumer's weights on one ranking, and what happens as a row moves through the others. */
export class Lineup {
  /** By slot: the weight of its row, and the sums of those above it and below it. */
  readonly here: Float64Array;
  readonly above: Float64Array;
  readonly below: Float64Array;
  /** Whether a mover meets another ν in each slot. */
  variesMatch = true;
  /** The own responses of the last mover. */
  quantity = NaN;
  directSlope = NaN;
  rankSlope = NaN;
  /** By slot: the weight of its row one slot higher, and one slot lower. */
  private readonly raised: Float64Array;
  private readonly lowered: Float64Array;
  /**
   * By slot: the sum of `lowered` above it, and of `raised` below it. A mover that goes up to a slot
   * leaves the others `rising[slot] + loweredAbove[home] + below[home]`; likewise going down.
   */
  private readonly loweredAbove: Float64Array;
  private readonly raisedBelow: Float64Array;
  private readonly rising: Float64Array;
  private readonly sinking: Float64Array;
  /**
   * By the mover's slot: the three responses of another row, for each unit of that row's weight,
   * summed over the slots up to that one; and after those, summed from that one on.
   */
  private readonly perWeight: Float64Array;
  private readonly pair = new Float64Array(2);

  constructor(
    private readonly shopper: Shopper,
    private readonly standing: Priced,
  ) {
    const slots = (): Float64Array => new Float64Array(shopper.capacity);
    [this.here, this.above, this.below] = [slots(), slots(), slots()];
    [this.raised, this.raisedBelow, this.sinking] = [slots(), slots(), slots()];
    [this.lowered, this.loweredAbove, this.rising] = [slots(), slots(), slots()];
    this.perWeight = new Float64Array(6 * (shopper.capacity + 1));
  }

  /** Takes the ranking that starts at `rankings[first]`. */
  arrange(rankings: Int32Array, first: number): void {
    const { here, above, below } = this;
    const { length } = this.shopper;
    for (let slot = 0, total = 0; slot < length; total += here[slot++]) {
      here[slot] = this.weightIn(rankings[first + slot], slot);
      above[slot] = total;
    }
    for (let slot = length - 1, total = 0; slot >= 0; total += here[slot--]) below[slot] = total;
  }

  /** Readies the same ranking for moves. */
  loosen(rankings: Int32Array, first: number): void {
    const { raised, lowered } = this;
    const { length } = this.shopper;
    for (let slot = 0, total = 0; slot < length; total += lowered[slot++]) {
      lowered[slot] = slot + 1 < length ? this.weightIn(rankings[first + slot], slot + 1) : 0;
      this.loweredAbove[slot] = total;
      this.rising[slot] = this.above[slot] - total;
    }
    for (let slot = length - 1, total = 0; slot >= 0; total += raised[slot--]) {
      raised[slot] = slot > 0 ? this.weightIn(rankings[first + slot], slot - 1) : 0;
      this.raisedBelow[slot] = total;
      this.sinking[slot] = this.below[slot] - total;
    }
  }

  /**
   * Takes a row from its slot through every other.
   * @param offset where its placements start
   * @param isWatched whether `addOther` will follow
   */
  move(
    mover: Priced,
    row: number,
    home: number,
    placements: Moves["placements"],
    offset: number,
    isWatched: boolean,
  ): void {
    const { shopper, perWeight, pair } = this;
    const { length, tables, slotFactor } = shopper;
    const { weight: weights, slope: slopes } = placements ?? STAYING;
    const placed = placements ? offset : -home;
    const end = placements ? length : home + 1;
    const kinkWidth = placements ? KINK_WIDTH : 0;
    const factors = row * shopper.stride;
    const reserved = mover.reserved[row];
    const beforeMatch = mover.beforeMatch[row];
    const realisedSlope = mover.realisedSlope[row];
    const slopeGap = mover.reservedSlope[row] - realisedSlope;
    // Each slot meets another ν of the mover's, evenly spread. That takes out most of the noise.
    // Importance weights would put some into the others' responses, which hardly depend on it.
    const lattice = placements && !isWatched ? tables.matches.tilted : tables.matches.even;
    const { factors: matchFactors, weights: importance } = lattice;
    const step = this.variesMatch ? 1 : 0;
    const origin = shopper.matchPlaces[row] - step * home;
    const mask = (LATTICE_POINTS - 1) | 0;
    if (isWatched) perWeight.fill(0, 0, 3 * length);

    let quantity = 0;
    let directSlope = 0;
    let rankSlope = 0;
    let passed = this.rising;
    let unpassed = this.loweredAbove[home] + this.below[home];
    for (let slot = placements ? 0 : home; slot < end; slot++) {
      if (slot === home + 1) {
        passed = this.sinking;
        unpassed = this.raisedBelow[home] + this.above[home];
      }
      const place = (origin + step * slot) & mask;
      const realised = (pair[0] = beforeMatch * matchFactors[place]);
      const capped = (pair[1] = reserved * slotFactor[factors + slot]);
      // Either is as likely to be the smaller, so a branch would often be mispredicted.
      const isCapped = Number(capped < realised);
      const own = pair[isCapped];
      const gap = realised - capped;
      const cappedShare =
        Math.abs(gap) < kinkWidth * own ? 0.5 + gap / (2 * kinkWidth * own) : isCapped;
      const logSlope = realisedSlope + cappedShare * slopeGap;
      tables.read(passed[slot] + unpassed + own);
      const { value } = tables;
      const crowding = tables.slope * own;
      const counted = own * importance[place];
      const weight = weights[placed + slot];
      const slope = slopes[placed + slot];
      quantity += weight * counted * value;
      directSlope += weight * counted * logSlope * (value + crowding);
      rankSlope += slope * counted * value;
      if (!isWatched) continue;
      perWeight[3 * slot] = weight * value;
      perWeight[3 * slot + 1] = weight * logSlope * crowding;
      perWeight[3 * slot + 2] = slope * value;
    }
    this.quantity = quantity;
    this.directSlope = directSlope;
    this.rankSlope = rankSlope;
    if (isWatched) this.accumulate();
  }

  /** Adds the responses of the row in `slot` to the last mover, which came from `home`. */
  addOther(slot: number, home: number, share: number, cross: Responses, entry: number): void {
    const { perWeight: sums, here } = this;
    const last = 3 * (slot < home ? slot : slot - 1);
    const next = 3 * this.shopper.length + last + 3;
    const behind = share * (slot < home ? this.lowered[slot] : here[slot]);
    const ahead = share * (slot < home ? here[slot] : this.raised[slot]);
    cross.quantity[entry] += behind * sums[last] + ahead * sums[next];
    cross.directSlope[entry] += behind * sums[last + 1] + ahead * sums[next + 1];
    cross.rankSlope[entry] += behind * sums[last + 2] + ahead * sums[next + 2];
  }

  private accumulate(): void {
    const { perWeight: sums } = this;
    const after = 3 * this.shopper.length;
    sums.fill(0, 2 * after, 2 * after + 3);
    for (let at = after - 1; at >= 0; at--) sums[after + at] = sums[at] + sums[after + at + 3];
    for (let at = 3; at < after; at++) sums[at] += sums[at - 3];
  }

  private weightIn(row: number, slot: number): number {
    const { pair, standing, shopper } = this;
    const realised = (pair[0] = standing.realised[row]);
    const capped = (pair[1] =
      standing.reserved[row] * shopper.slotFactor[row * shopper.stride + slot]);
    return pair[Number(capped < realised)];
  }
}
