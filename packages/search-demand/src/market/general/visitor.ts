import { normalQuantile, Random, type ConsumerDraws } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { priceSignal, type Beliefs } from "../../design/beliefs";
import { layOut, OUTSIDE, PRICE, type Layout } from "../../design/layout";
import { discoveryCap } from "../../discovery/caps";
import { Tastes } from "../../likelihood/consumer";
import { shocksOf } from "../../shocks/families";
import type { Shocks } from "../../shocks/shocks";
import { buildLayers } from "../layers";
import { evenRotation, reverseBits, scramble } from "../sequences";
import type { MarketState } from "../state";
import { OwnLayer } from "./own-layer";

/** The outside option's shock and the first tastes follow rotations, which are also even in pairs. */
const ROTATED = 3;
/** A product's uniform draws: one for the shock on the list, and two for ν. */
const PRODUCT_STREAMS = 3;

/** A list at some prices, by row, with no shock on the list and no effect of the slot. */
export class Valued {
  readonly reservation: Float64Array;
  /** With ν. */
  readonly utility: Float64Array;
  /** The derivatives of those two in price. */
  readonly reservationSlope: Float64Array;
  readonly utilitySlope: Float64Array;

  constructor(capacity: number) {
    const rows = (): Float64Array => new Float64Array(capacity);
    [this.reservation, this.utility] = [rows(), rows()];
    [this.reservationSlope, this.utilitySlope] = [rows(), rows()];
  }
}

/** One simulated consumer in front of one list, with every shock drawn. Each follows its own even sequence. */
export class Visitor {
  readonly shocks: Shocks;
  readonly capacity: number;
  /** Of the shock on the list. */
  readonly scale: number;
  from = 0;
  length = 0;
  priceSlope = NaN;
  /** The importance weights of her tastes, and of her outside option's shock. */
  importance = NaN;
  outsideImportance = 1;
  /** The outside option's mean utility, and its utility. */
  outsideMean = NaN;
  outside = NaN;
  /** By row: the shock on the list, and the uniform draw behind it. */
  readonly shock: Float64Array;
  readonly uniform: Float64Array;
  /** At `row * stride + slot`: the cost index, and what the slot adds to the reservation utility. */
  readonly costIndex: Float64Array;
  readonly slotValue: Float64Array;
  stride = 0;
  /** By slot: the discovery value. */
  readonly caps: Float64Array;
  private list = 0;
  private readonly match: Float64Array;
  private readonly layout: Layout;
  private readonly tastes: Tastes;
  private readonly layer: OwnLayer;
  private readonly point: Float64Array;
  private readonly multipliers: Int32Array;
  private readonly shifts: Int32Array;

  constructor(
    readonly state: MarketState,
    beliefs: Beliefs,
    private readonly options: ConsumerDraws,
  ) {
    const { design, structure, lists } = state;
    const layout = (this.layout = layOut(design));
    this.shocks = shocksOf(design.errors, structure[layout.lambda], design.cost.link);
    this.scale = state.listShock ?? this.shocks.scale;
    this.tastes = new Tastes(layout, beliefs, structure);
    this.layer = new OwnLayer(buildLayers(state, beliefs, layout));
    const capacity = (this.capacity = longestGroup(lists.start));
    const rows = (): Float64Array => new Float64Array(capacity);
    [this.shock, this.uniform, this.match, this.caps] = [rows(), rows(), rows(), rows()];
    const cells = capacity * (state.costShifters.length > 0 ? capacity : 1);
    [this.costIndex, this.slotValue] = [new Float64Array(cells), new Float64Array(cells)];
    this.point = new Float64Array(layout.random.length);

    const random = Random.fromSeed(options.seed, "search consumers", options.stream);
    const own = 1 + this.point.length;
    const streams = new Int32Array(own + PRODUCT_STREAMS * lists.productCount);
    this.multipliers = streams.map((_, i) =>
      i < Math.min(own, ROTATED) ? evenRotation(i + 1) : random.integer(2 ** 32) | 1,
    );
    this.shifts = streams.map(() => random.integer(2 ** 32));
  }

  meet(list: number): void {
    const { lists, design, structure, slots, costShifters } = this.state;
    this.list = list;
    this.from = lists.start[list];
    this.length = lists.start[list + 1] - this.from;
    this.stride = costShifters.length > 0 ? this.length : 0;
    const [value, slope] = structure.subarray(this.layout.discovery);
    for (let slot = 0; slot < this.length; slot++) {
      this.caps[slot] = discoveryCap(design, { value, slope }, slot, slots[this.from + slot]);
    }
  }

  draw(draw: number): void {
    const { state, shocks, tastes, point, from, length } = this;
    const turn = this.list * this.options.draws + draw;
    const reversed = reverseBits(turn);
    let logImportance = 0;
    for (let r = 0; r < point.length; r++) {
      const centre = state.tasteCentre[r] ?? 0;
      point[r] = centre + normalQuantile(this.uniformOf(1 + r, turn, reversed));
      logImportance += centre * (centre / 2 - point[r]);
    }
    this.importance = Math.exp(logImportance);
    tastes.draw(point, 0);
    this.layer.mix(tastes.departures, from, length);
    this.priceSlope = state.structure[PRICE] * tastes.priceFactor * state.priceShift[this.list];

    // Buyers have poor outside options, so those are drawn more often.
    const root = this.uniformOf(0, turn, reversed);
    this.outsideMean = tastes.own[OUTSIDE];
    this.outside = this.outsideMean + shocks.standardAt(root * root);
    if (state.design.outsideOption) this.outsideImportance = 2 * root;
    for (let row = 0; row < length; row++) {
      const stream = 1 + point.length + PRODUCT_STREAMS * state.lists.product[from + row];
      this.uniform[row] = this.uniformOf(stream, turn, reversed);
      this.shock[row] = this.scale * shocks.standardAt(this.uniform[row]);
      const mixing = this.uniformOf(stream + 2, turn, reversed);
      this.match[row] = shocks.revealedAt(this.uniformOf(stream + 1, turn, reversed), mixing, 0);
    }
    this.valueSlots();
  }

  /** For the consumer last drawn. */
  value(valued: Valued, prices: Float64Array): void {
    const { from, length, priceSlope } = this;
    const { expected, actual, priceBelief } = this.layer.own;
    const { lists, design, feeRate, expectedFeeRate } = this.state;
    const form = design.beliefs.price;
    for (let row = 0, at = from; row < length; row++, at++) {
      const price = prices[lists.product[at]];
      const expectedSlope = priceSlope * (1 + expectedFeeRate[at]);
      const signalSlope = form === "log" ? 1 / price : Number(form === "linear");
      valued.reservation[row] =
        expected[at] + expectedSlope * price + priceBelief * priceSignal(form, price);
      valued.reservationSlope[row] = expectedSlope + priceBelief * signalSlope;
      valued.utilitySlope[row] = priceSlope * (1 + feeRate[at]);
      valued.utility[row] = actual[at] + valued.utilitySlope[row] * price + this.match[row];
    }
  }

  private valueSlots(): void {
    const { tastes, priceSlope, costIndex, slotValue, from, length } = this;
    const { rowCost, slotCost, rankBelief } = this.layer.own;
    const rows = this.stride > 0 ? length : 1;
    for (let row = 0, at = 0; row < rows; row++) {
      const constant = tastes.own[this.layout.cost] + rowCost[from + row];
      for (let slot = 0; slot < length; slot++) costIndex[at++] = constant + slotCost[from + slot];
    }
    const spread = Math.sqrt(tastes.variance + priceSlope ** 2 * this.state.feeVariance);
    const optionValue = this.shocks.optionValues.at(spread);
    for (let at = 0; at < rows * length; at++) {
      optionValue.read(costIndex[at]);
      slotValue[at] = optionValue.value;
    }
    for (let at = 0; at < rows * length; at++) slotValue[at] += rankBelief[from + (at % length)];
  }

  private uniformOf(stream: number, turn: number, reversed: number): number {
    const { shifts, multipliers } = this;
    const bits =
      stream < ROTATED && stream <= this.point.length
        ? shifts[stream] + Math.imul(turn, multipliers[stream])
        : scramble(reversed, shifts[stream], multipliers[stream]);
    return ((bits >>> 0) + 0.5) / 2 ** 32;
  }
}
