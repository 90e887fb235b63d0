import { normalQuantile, Random, type ConsumerDraws } from "@twosided/core-math";
import { longestGroup } from "@twosided/core-math/internal";
import { priceSignal, type Beliefs } from "../design/beliefs";
import { layOut, OUTSIDE, PRICE, type Layout } from "../design/layout";
import { Tastes } from "../likelihood/consumer";
import { shocksOf } from "../shocks/families";
import type { GumbelShocks } from "../shocks/gumbel";
import { buildLayers, type Layer, type Layers } from "./layers";
import { latticePlace } from "./matches";
import { holdOptionValues, memoryFor, type Memory } from "./memory";
import { evenRotation, reverseBits, scramble } from "./sequences";
import { weighRows } from "./splines";
import type { MarketState } from "./state";
import { marketTables, type MarketTables } from "./tables";

/** So many tastes follow rotations, which are also even in pairs. */
const ROTATED_TASTES = 3;

/**
 * One simulated consumer in front of one list. Each taste and each product's ν follows its own
 * randomised, even sequence through all draws of all lists, so both are stratified and unbiased.
 */
export class Shopper {
  readonly tables: MarketTables;
  /** It holds her list from `meet` to the end of the batch. */
  memory: Memory;
  from = 0;
  length = 0;
  /** The importance weight of her tastes. */
  importance = NaN;
  /** Her price coefficient. */
  priceSlope = NaN;
  /** As in `Memory.slotFactor`. */
  stride = 0;
  private readonly capacity: number;
  private readonly lambda: number;
  private list = 0;
  private readonly layout: Layout;
  private readonly shocks: GumbelShocks;
  private readonly tastes: Tastes;
  private readonly mean: Layer;
  private readonly random: Layers["random"];
  private priceBelief = NaN;
  private readonly multipliers: Int32Array;
  private readonly shifts: Int32Array;
  private readonly point: Float64Array;
  /** By product: the last entries of `standingPrices`, and of `movingPrices`. */
  private readonly signals: Float64Array[];
  private firstSlot = NaN;

  constructor(
    private readonly state: MarketState,
    beliefs: Beliefs,
    private readonly options: ConsumerDraws,
  ) {
    const { design, structure, lists } = state;
    const layout = (this.layout = layOut(design));
    this.lambda = structure[layout.lambda];
    this.shocks = shocksOf("gumbel", this.lambda, design.cost.link) as GumbelShocks;
    this.tables = marketTables(this.shocks);
    this.tastes = new Tastes(layout, beliefs, structure);
    ({ mean: this.mean, random: this.random } = buildLayers(state, beliefs, layout));
    this.capacity = longestGroup(lists.start);
    this.memory = this.claimMemory();
    this.signals = [0, 1].map(() => new Float64Array(3 * lists.productCount).fill(NaN));
    this.point = new Float64Array(layout.random.length);

    const random = Random.fromSeed(options.seed, "search consumers", options.stream);
    const streams = new Int32Array(this.point.length + lists.productCount);
    this.multipliers = streams.map((_, i) =>
      i < Math.min(this.point.length, ROTATED_TASTES)
        ? evenRotation(i + 1)
        : random.integer(2 ** 32) | 1,
    );
    this.shifts = streams.map(() => random.integer(2 ** 32));
  }

  meet(list: number): void {
    const { lists, costShifters, feeRate, expectedFeeRate } = this.state;
    const memory = (this.memory = this.claimMemory());
    const from = (this.from = lists.start[list]);
    const length = (this.length = lists.start[list + 1] - from);
    this.list = list;
    this.stride = 0;
    for (const column of costShifters) {
      for (let row = 1; row < length; row++)
        if (column[from + row] !== column[from]) this.stride = length;
    }
    for (let row = 0; row < length; row++) {
      memory.feeRate[row] = feeRate[from + row];
      memory.expectedFeeRate[row] = expectedFeeRate[from + row];
    }
    if (this.random.length === 0) this.mixLayers();
  }

  /** @param into `standingPrices` or `movingPrices` */
  setPrices(into: Float64Array, prices: Float64Array): void {
    const { from, length } = this;
    const { product } = this.state.lists;
    const form = this.state.design.beliefs.price;
    const known = into === this.memory.standingPrices ? this.signals[0] : this.signals[1];
    for (let row = 0; row < length; row++) {
      const at = 3 * product[from + row];
      const price = prices[product[from + row]];
      if (known[at] !== price) {
        known[at] = price;
        known[at + 1] = priceSignal(form, price);
        known[at + 2] = form === "log" ? 1 / price : Number(form === "linear");
      }
      into[3 * row] = price;
      into[3 * row + 1] = known[at + 1];
      into[3 * row + 2] = known[at + 2];
    }
  }

  draw(draw: number): void {
    const { state, tastes, point, multipliers, shifts, from, length, stride } = this;
    const { kernels, matchPlaces, optionValues } = this.memory;
    const turn = this.list * this.options.draws + draw;
    const reversed = reverseBits(turn);
    let logImportance = 0;
    for (let r = 0; r < point.length; r++) {
      const centre = state.tasteCentre[r] ?? 0;
      const bits =
        r < ROTATED_TASTES
          ? shifts[r] + Math.imul(turn, multipliers[r])
          : scramble(reversed, shifts[r], multipliers[r]);
      point[r] = centre + normalQuantile(((bits >>> 0) + 0.5) / 2 ** 32);
      logImportance += centre * (centre / 2 - point[r]);
    }
    this.importance = Math.exp(logImportance);
    tastes.draw(point, 0);
    if (this.random.length > 0) this.mixLayers();
    const slope = state.structure[PRICE] * tastes.priceFactor * state.priceShift[this.list];
    this.priceSlope = slope;
    const { product } = state.lists;
    for (let row = 0; row < length; row++) {
      const stream = point.length + product[from + row];
      matchPlaces[row] = latticePlace(scramble(reversed, shifts[stream], multipliers[stream]));
    }

    const { surface, offset, across } = this.shocks.optionValues.at(
      Math.sqrt(tastes.variance + slope * slope * state.feeVariance),
    );
    holdOptionValues(surface);
    weighRows(optionValues, across);
    this.firstSlot = kernels.valueSlots(
      stride > 0 ? length : 1,
      length,
      tastes.own[this.layout.cost],
      offset / 2,
      surface.stride / 2,
      1 / this.lambda,
    );
  }

  /** Fills in the weights of the consumer last drawn. @param prices as in `setPrices` */
  weigh(prices: Float64Array): void {
    this.memory.kernels.weigh(
      prices.byteOffset,
      this.length,
      this.priceSlope,
      this.priceBelief,
      this.firstSlot,
      this.tastes.own[OUTSIDE],
      1 / this.lambda,
    );
  }

  private claimMemory(): Memory {
    const { capacity, state } = this;
    const isSquare = state.design.slot !== null || state.costShifters.length > 0;
    return memoryFor(this.tables, capacity, isSquare ? capacity * capacity : capacity);
  }

  /** Her own layer: the mean one, and each random coefficient's times her departure in it. */
  private mixLayers(): void {
    const { from, length, random } = this;
    const { expected, actual, rowCost, rankBelief, slotCost } = this.memory;
    for (let index = -1; index < random.length; index++) {
      const layer = index < 0 ? this.mean : random[index].layer;
      const scale = index < 0 ? 1 : this.tastes.departures[random[index].taste];
      const isFirst = index < 0;
      for (let row = 0, at = from; row < length; row++, at++) {
        expected[row] = (isFirst ? 0 : expected[row]) + scale * layer.expected[at];
        actual[row] = (isFirst ? 0 : actual[row]) + scale * layer.actual[at];
        rowCost[row] = (isFirst ? 0 : rowCost[row]) + scale * layer.rowCost[at];
        rankBelief[row] = (isFirst ? 0 : rankBelief[row]) + scale * layer.rankBelief[at];
        slotCost[row] = (isFirst ? 0 : slotCost[row]) + scale * layer.slotCost[at];
      }
      this.priceBelief = (isFirst ? 0 : this.priceBelief) + scale * layer.priceBelief;
    }
  }
}
