// Her coefficients are their means plus L·x, for the Cholesky factor L and a standard normal x. Her
// price coefficient is instead b · exp(L·x − variance / 2) · exp(π · z), so that b is the mean. An
// offer holds
//   index a = v + m + ζ,   gap d = ζ − (h − m).
// Symbols: docs/notation.md#sequential-search.
import type { Design } from "../design/design";
import { layOut, OUTSIDE, PRICE, SHIFTERS, type Layout } from "../design/layout";
import type { Listing } from "../design/listing";
import { visitorKinds, type VisitorKind } from "../design/visitor-kinds";
import { DiscoveryEvents } from "../discovery/events";
import { discoveryCap } from "../discovery/caps";
import { shocksOf } from "../shocks/families";
import type { Events, Offer, Shocks } from "../shocks/shocks";
import { MEMO_CELLS } from "../shocks/spline";

/** One consumer's coefficients: the model's means, moved by her draw of tastes. */
export class Tastes {
  /** Laid out like the structure. */
  readonly own: Float64Array;
  /** Her departure from each random coefficient's mean; for price, in logs. */
  readonly departures: Float64Array;
  /** Her price coefficient over the mean one. */
  priceFactor = 1;
  /** The variance of hidden utility around her expectation, fees apart. */
  variance = NaN;
  /** Half the derivative of that variance in each hidden coefficient. */
  readonly varianceSlopes: Float64Array;
  private readonly hasRandomHidden: boolean;

  constructor(
    private readonly layout: Layout,
    private readonly beliefs: Design["beliefs"],
    private readonly structure: Float64Array,
  ) {
    this.own = structure.slice();
    this.departures = new Float64Array(layout.random.length);
    this.varianceSlopes = new Float64Array(layout.cost - layout.hidden);
    this.hasRandomHidden = layout.random.some((at) => at >= layout.hidden && at < layout.cost);
    this.measureVariance();
  }

  /** Takes the standard normal point that starts at `points[offset]`. */
  draw(points: Float64Array, offset: number): void {
    const { structure, own, departures } = this;
    const { random, factor } = this.layout;
    for (let r = 0; r < random.length; r++) {
      let departure = 0;
      let variance = 0;
      for (let c = 0; c <= r; c++) {
        const loading = structure[factor + r * random.length + c];
        departure += loading * points[offset + c];
        variance += loading * loading;
      }
      departures[r] = departure;
      if (random[r] === PRICE) this.priceFactor = Math.exp(departure - variance / 2);
      else own[random[r]] = structure[random[r]] + departure;
    }
    if (this.hasRandomHidden) this.measureVariance();
  }

  private measureVariance(): void {
    const { own, varianceSlopes: slopes } = this;
    const { hidden } = this.layout;
    let variance = 0;
    for (let i = 0; i < slopes.length && this.beliefs.hasSpread; i++) {
      slopes[i] = 0;
      for (let j = 0; j < slopes.length; j++) {
        slopes[i] += this.beliefs.covariance[i * slopes.length + j] * own[hidden + j];
      }
      variance += slopes[i] * own[hidden + i];
    }
    this.variance = Math.max(variance, 0);
  }
}

/** exp(π · z): how a search's traits scale the price coefficient. */
export function priceShift(
  structure: Float64Array,
  shifters: Float64Array[],
  search: number,
): number {
  let total = 0;
  for (let k = 0; k < shifters.length; k++) total += structure[SHIFTERS + k] * shifters[k][search];
  return Math.exp(total);
}

function addColumn(
  total: Float64Array,
  column: Float64Array,
  weight: number,
  from: number,
  count: number,
): void {
  for (let row = 0; row < count; row++) total[row] += weight * column[from + row];
}

const MEMO_DRAWS = 64;
const MEMO_SLOTS = 64;

/** Turns a run of searches by one consumer into offers. Rows count from the first of the run. */
export class Consumer {
  readonly layout: Layout;
  readonly tastes: Tastes;
  readonly shocks: Shocks;
  readonly offer: Offer;
  readonly events: Events;
  readonly kinds: VisitorKind[];
  /** The number of her kind. Set it before `draw`. */
  kind = 0;
  readonly feeVariance: number;
  /** The place of her first row, and the number of her rows. */
  origin = 0;
  rowCount = 0;
  first = 0;
  /** By search: her price coefficient over the model's, and the spread of hidden utility. */
  readonly priceScale: Float64Array;
  readonly spread: Float64Array;
  /** By row: the cost index, and the derivatives of the option value. */
  readonly costIndex: Float64Array;
  readonly costSlope: Float64Array;
  readonly spreadSlope: Float64Array;
  readonly lambdaSlope: Float64Array;
  private readonly shifts: Float64Array;
  /** For each draw and slot: most searches ask for the option value at the same cost again. */
  private readonly memo: Float64Array;
  private memoOffset = 0;
  /** Expected utility, its surprise and the cost index at the mean coefficients, price apart. */
  private readonly means: Float64Array[];
  private readonly drawn: Float64Array[];

  /** @param capacity the most rows in a run */
  constructor(
    private readonly design: Design,
    readonly listing: Listing,
    readonly structure: Float64Array,
    readonly capacity: number,
  ) {
    const rows = (): Float64Array => new Float64Array(capacity);
    this.layout = layOut(design);
    this.tastes = new Tastes(this.layout, design.beliefs, structure);
    this.shocks = shocksOf(design.errors, structure[this.layout.lambda], design.cost.link);
    this.feeVariance = design.fees?.variance ?? 0;
    this.offer = { from: 0, to: 0, index: rows(), gap: rows(), outside: NaN };
    if (design.discovery) {
      const slope = structure[this.layout.discovery + 1];
      this.offer.discovery = { value: NaN, slope, caps: rows() };
    }
    this.events = design.discovery
      ? new DiscoveryEvents(this.shocks, this.offer, capacity)
      : this.shocks;
    this.kinds = visitorKinds(this.layout, structure);
    this.memo = new Float64Array(this.kinds.length * MEMO_DRAWS * MEMO_SLOTS * MEMO_CELLS).fill(
      NaN,
    );
    [this.priceScale, this.spread, this.shifts] = [rows(), rows(), rows()];
    [this.costIndex, this.costSlope] = [rows(), rows()];
    [this.spreadSlope, this.lambdaSlope] = [rows(), rows()];
    this.means = [rows(), rows(), rows()];
    const { utility, cost, random } = this.layout;
    const moves = random.some((cell) => cell >= utility && cell !== cost);
    this.drawn = moves ? [rows(), rows(), rows()] : this.means;
  }

  /** Starts on searches `first` to `end − 1`. */
  meet(first: number, end: number): void {
    const { listing, structure, layout, means } = this;
    this.first = first;
    this.origin = listing.start[first];
    this.rowCount = listing.start[end] - this.origin;
    for (const part of means) part.fill(0, 0, this.rowCount);
    for (let cell = layout.utility; cell < layout.factor; cell++) {
      if (cell !== layout.cost) this.addTerm(means, cell, structure[cell]);
    }
    const { origin, rowCount } = this;
    for (let cell = layout.seen; cell < layout.utility; cell++) {
      const part = cell < layout.revealed ? means[0] : means[1];
      addColumn(part, listing.proxies[cell - layout.seen], structure[cell], origin, rowCount);
    }
    if (listing.effects.length > 0) {
      addColumn(means[0], listing.effects[0], structure[layout.lambda], origin, rowCount);
      addColumn(means[1], listing.effects[1], 1, origin, rowCount);
    }
    for (let search = first; search < end; search++) {
      this.shifts[search - first] = priceShift(structure, listing.priceShifters, search);
    }
  }

  draw(points: Float64Array, offset: number): void {
    const { tastes, layout, means, drawn } = this;
    tastes.draw(points, offset);
    const turn = (offset / layout.random.length) & (MEMO_DRAWS - 1);
    this.memoOffset = (this.kind * MEMO_DRAWS + turn) * MEMO_SLOTS * MEMO_CELLS;
    this.offer.outside = tastes.own[OUTSIDE] + this.kinds[this.kind].outside;
    if (drawn === means) return;
    for (let part = 0; part < 3; part++) drawn[part].set(means[part].subarray(0, this.rowCount));
    for (let r = 0; r < layout.random.length; r++) {
      const cell = layout.random[r];
      if (cell >= layout.utility && cell !== layout.cost) {
        this.addTerm(drawn, cell, tastes.departures[r]);
      }
    }
  }

  /** Makes the offer of one of her searches, at the tastes last drawn. */
  view(search: number): Offer {
    const { listing, tastes, offer, origin, costIndex, costSlope, spreadSlope, lambdaSlope } = this;
    const { price, feeSurprise, slot } = listing;
    const { memo } = this;
    const { index, gap } = offer;
    const expected = this.drawn[0];
    const surprise = this.drawn[1];
    const cost = this.drawn[2];
    const scale = (this.priceScale[search - this.first] =
      tastes.priceFactor * this.shifts[search - this.first]);
    const slope = this.structure[PRICE] * scale;
    const spread = Math.sqrt(tastes.variance + slope * slope * this.feeVariance);
    this.spread[search - this.first] = spread;
    const optionValue = this.shocks.optionValues.at(spread);
    const costConstant = tastes.own[this.layout.cost] + this.kinds[this.kind].cost;
    const from = (offer.from = listing.start[search] - origin);
    const to = (offer.to = listing.start[search + 1] - origin);
    for (let row = from; row < to; row++) {
      const level = (costIndex[row] = cost[row] + costConstant);
      const at = this.memoOffset + MEMO_CELLS * (slot[origin + row] & (MEMO_SLOTS - 1));
      optionValue.reread(level, memo, at);
      index[row] = expected[row] + slope * price[origin + row] + optionValue.value;
      gap[row] = optionValue.value - surprise[row] - slope * feeSurprise[origin + row];
      costSlope[row] = optionValue.xSlope;
      spreadSlope[row] = optionValue.ySlope;
      lambdaSlope[row] = optionValue.lambdaSlope;
    }
    this.setCaps();
    return offer;
  }

  private setCaps(): void {
    const { from, to, discovery } = this.offer;
    if (!discovery) return;
    const { slot } = this.listing;
    discovery.value = this.structure[this.layout.discovery] + this.kinds[this.kind].discovery;
    for (let row = from; row < to; row++) {
      discovery.caps[row] = discoveryCap(
        this.design,
        discovery,
        row - from,
        slot[this.origin + row],
      );
    }
  }

  private addTerm(parts: Float64Array[], cell: number, weight: number): void {
    const { listing, layout, origin, rowCount } = this;
    if (cell >= layout.cost) {
      return addColumn(parts[2], listing.cost[cell - layout.cost], weight, origin, rowCount);
    }
    addColumn(parts[0], listing.utility[cell - layout.utility], weight, origin, rowCount);
    if (cell < layout.hidden) return;
    addColumn(parts[1], listing.surprise[cell - layout.hidden], weight, origin, rowCount);
  }
}
