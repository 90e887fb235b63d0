import { normalQuantile, Random, type ConsumerDraws } from "@twosided/core-math";
import { exponentiate, longestGroup } from "@twosided/core-math/internal";
import { priceSignal, type Beliefs } from "../design/beliefs";
import { layOut, OUTSIDE, PRICE, type Layout } from "../design/layout";
import { addColumns } from "../design/terms";
import { Tastes } from "../likelihood/consumer";
import { shocksOf } from "../shocks/families";
import type { GumbelShocks } from "../shocks/gumbel";
import { buildLayer, type Layer } from "./layers";
import { latticePlace } from "./matches";
import type { MarketState } from "./state";
import { marketTables, type MarketTables } from "./tables";

/** The rotation of the circle, in 32 bits, whose continued fraction repeats one term. It fills evenly. */
function evenRotation(term: number): number {
  return (((Math.sqrt(term * term + 4) - term) / 2) * 2 ** 32) | 1;
}

/** So many tastes follow rotations, which are also even in pairs. */
const ROTATED_TASTES = 3;

function reverseBits(value: number): number {
  let reversed = 0;
  for (let rest = value, bit = 31; rest !== 0; rest >>>= 1, bit--) reversed |= (rest & 1) << bit;
  return reversed;
}

/**
 * Shuffles a van der Corput point by a hash in which each bit moves only those above it. Every aligned
 * run of turns then stays stratified, while two streams are unrelated.
 */
function scramble(point: number, shift: number, multiplier: number): number {
  let x = Math.imul(((point ^ Math.imul(point, 0x3d20adea)) + shift) | 0, multiplier);
  x ^= Math.imul(x, 0x05526c56);
  return x ^ Math.imul(x, 0x53a22864);
}

/** A list's weights at some prices, by row. */
export class Priced {
  /** In the first slot: the weight of the reservation utility, and that of the utility itself. */
  readonly reserved: Float64Array;
  readonly realised: Float64Array;
  /** `realised` without ν. */
  readonly beforeMatch: Float64Array;
  /** The derivatives in price of the logs of those weights. */
  readonly reservedSlope: Float64Array;
  readonly realisedSlope: Float64Array;
  /** In the first slot: the ν at which the two weights are equal. */
  readonly gap: Float64Array;
  readonly price: Float64Array;
  readonly signal: Float64Array;
  readonly signalSlope: Float64Array;

  constructor(capacity: number) {
    const rows = (): Float64Array => new Float64Array(capacity);
    [this.reserved, this.realised, this.beforeMatch] = [rows(), rows(), rows()];
    [this.reservedSlope, this.realisedSlope, this.gap] = [rows(), rows(), rows()];
    [this.price, this.signal, this.signalSlope] = [rows(), rows(), rows()];
  }
}

/**
 * One simulated consumer in front of one list. Each taste and each product's ν follows its own
 * randomised, even sequence through all draws of all lists, so both are stratified and unbiased.
 */
export class Shopper {
  readonly tables: MarketTables;
  readonly capacity: number;
  readonly lambda: number;
  from = 0;
  length = 0;
  /** The importance weight of her tastes. */
  importance = NaN;
  /** Her price coefficient. */
  priceSlope = NaN;
  /** `slotFactor[row * stride + slot]` scales a row's reserved weight; `stride` is 0 if rows agree. */
  readonly slotFactor: Float64Array;
  readonly costIndex: Float64Array;
  /** Laid out likewise: what the slot adds to a row's gap. */
  readonly slotGap: Float64Array;
  /** By row: the place of its ν in the lattice. */
  readonly matchPlaces: Int32Array;
  stride = 0;
  private list = 0;
  private readonly layout: Layout;
  private readonly shocks: GumbelShocks;
  private readonly tastes: Tastes;
  private readonly mean: Layer;
  private readonly random: { taste: number; layer: Layer }[];
  /** The layer of her own coefficients. Only the rows of her list are kept up to date. */
  private readonly own: Layer;
  private readonly multipliers: Int32Array;
  private readonly shifts: Int32Array;
  private readonly point: Float64Array;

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
    this.mean = buildLayer(state, beliefs, layout, structure.with(layout.cost, 0));
    // What is seen is both expected and real. What a click reveals is only real.
    addColumns(this.mean.expected, state.quality, [1, 0]);
    addColumns(this.mean.actual, state.quality, [1, 1]);
    this.random = layout.random.flatMap((cell, taste) => {
      if (cell < layout.utility || cell === layout.cost) return [];
      return {
        taste,
        layer: buildLayer(
          state,
          beliefs,
          layout,
          structure.map((_, i) => +(i === cell)),
        ),
      };
    });
    this.own = this.random.length > 0 ? structuredClone(this.mean) : this.mean;
    this.capacity = longestGroup(lists.start);
    const cells = this.capacity * (state.costShifters.length > 0 ? this.capacity : 1);
    [this.slotFactor, this.costIndex, this.slotGap] = [0, 1, 2].map(() => new Float64Array(cells));

    this.matchPlaces = new Int32Array(this.capacity);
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
    const { start } = this.state.lists;
    [this.list, this.from, this.length] = [list, start[list], start[list + 1] - start[list]];
    const varies = (column: Float64Array): boolean =>
      column.subarray(start[list], start[list + 1]).some((x) => x !== column[this.from]);
    this.stride = this.state.costShifters.some(varies) ? this.length : 0;
  }

  setPrices(priced: Priced, prices: Float64Array): void {
    const { lists, design } = this.state;
    const form = design.beliefs.price;
    for (let row = 0; row < this.length; row++) {
      priced.price[row] = prices[lists.product[this.from + row]];
      priced.signal[row] = priceSignal(form, priced.price[row]);
      priced.signalSlope[row] = form === "log" ? 1 / priced.price[row] : Number(form === "linear");
    }
  }

  draw(draw: number): void {
    const { state, tastes, point, multipliers, shifts, own, from, length, stride } = this;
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
      this.matchPlaces[row] = latticePlace(scramble(reversed, shifts[stream], multipliers[stream]));
    }

    const optionValue = this.shocks.optionValues.at(
      Math.sqrt(tastes.variance + slope * slope * state.feeVariance),
    );
    const { slotFactor, slotGap, costIndex } = this;
    const { slotCost, rankBelief } = own;
    const rows = stride > 0 ? length : 1;
    for (let row = 0, at = 0; row < rows; row++) {
      const constant = tastes.own[this.layout.cost] + own.rowCost[from + row];
      for (let slot = 0; slot < length; slot++) costIndex[at++] = constant + slotCost[from + slot];
    }
    optionValue.readValues(costIndex, slotGap, 0, rows * length);
    const firstSlot = (this.firstSlot = slotGap[0] + rankBelief[from]);
    const sharpness = 1 / this.lambda;
    for (let row = 0, at = 0; row < rows; row++) {
      for (let slot = 0; slot < length; slot++, at++) {
        slotFactor[at] = (slotGap[at] += rankBelief[from + slot] - firstSlot) * sharpness;
      }
    }
    exponentiate(slotFactor, 0, rows * length);
  }

  /** Fills in the weights, at the prices last set and for the consumer last drawn. */
  weigh(priced: Priced): void {
    const { price, signal, signalSlope, reserved, realised, beforeMatch, gap } = priced;
    const { reservedSlope, realisedSlope } = priced;
    const { from, length, priceSlope, matchPlaces, firstSlot } = this;
    const { expected, actual, priceBelief } = this.own;
    const { feeRate, expectedFeeRate } = this.state;
    const outside = this.tastes.own[OUTSIDE];
    const sharpness = 1 / this.lambda;
    for (let row = 0, at = from; row < length; row++, at++) {
      const expectedSlope = priceSlope * (1 + expectedFeeRate[at]);
      const actualSlope = priceSlope * (1 + feeRate[at]);
      const index =
        expected[at] + expectedSlope * price[row] + priceBelief * signal[row] + firstSlot;
      const known = actual[at] + actualSlope * price[row];
      gap[row] = index - known;
      reserved[row] = (index - outside) * sharpness;
      beforeMatch[row] = (known - outside) * sharpness;
      reservedSlope[row] = (expectedSlope + priceBelief * signalSlope[row]) * sharpness;
      realisedSlope[row] = actualSlope * sharpness;
    }
    exponentiate(reserved, 0, length);
    exponentiate(beforeMatch, 0, length);
    const { factors } = this.tables.matches.even;
    for (let row = 0; row < length; row++)
      realised[row] = beforeMatch[row] * factors[matchPlaces[row]];
  }

  private mixLayers(): void {
    const { own, mean, from, length } = this;
    const { departures } = this.tastes;
    for (const part of ["expected", "actual", "rowCost", "rankBelief", "slotCost"] as const) {
      const total = own[part];
      total.set(mean[part].subarray(from, from + length), from);
      for (const { taste, layer } of this.random) {
        const column = layer[part];
        for (let at = from; at < from + length; at++) total[at] += departures[taste] * column[at];
      }
    }
    own.priceBelief = mean.priceBelief;
    for (const { taste, layer } of this.random)
      own.priceBelief += departures[taste] * layer.priceBelief;
  }
}
