// Given every ν, row j is bought with the chance B_j · H(Σ B): see tables.ts. Moving one product to
// another slot updates that sum in constant time.
// Symbols: docs/notation.md#search-kernels.
import type {
  Batch,
  ConsumerDraws,
  Consumers,
  Moves,
  Outcomes,
  Responses,
} from "@twosided/core-math";
import type { Beliefs } from "../design/beliefs";
import type { Memory } from "./memory";
import { Shopper } from "./shopper";
import type { MarketState } from "./state";

type Pairs = NonNullable<Moves["pairs"]>;

/** Adds the responses of the row in `slot` to the last mover, which came from `home`. */
function addOther(
  { perWeight: sums, here, lowered, raised }: Memory,
  length: number,
  slot: number,
  home: number,
  share: number,
  cross: Responses,
  entry: number,
): void {
  const last = 3 * (slot < home ? slot : slot - 1);
  const next = 3 * length + last + 3;
  const behind = share * (slot < home ? lowered[slot] : here[slot]);
  const ahead = share * (slot < home ? here[slot] : raised[slot]);
  cross.quantity[entry] += behind * sums[last] + ahead * sums[next];
  cross.directSlope[entry] += behind * sums[last + 1] + ahead * sums[next + 1];
  cross.rankSlope[entry] += behind * sums[last + 2] + ahead * sums[next + 2];
}

/** Expected outcomes given tastes and every product's ν. A draw costs O(length), or O(length²) with moves. */
export class MarketConsumers implements Consumers {
  private made?: Shopper;
  private readonly slotOfProduct: Int32Array;

  constructor(
    private readonly state: MarketState,
    private readonly beliefs: Beliefs,
    private readonly options: ConsumerDraws,
  ) {
    this.slotOfProduct = new Int32Array(state.lists.productCount).fill(-1);
  }

  /** Made when first needed, since a pass for evidence needs none. */
  private get shopper(): Shopper {
    return (this.made ??= new Shopper(this.state, this.beliefs, this.options));
  }

  addOutcomes(batch: Batch, totals: Outcomes): void {
    const { shopper } = this;
    const { list } = batch;
    const { product } = this.state.lists;
    const isSoftplus = Number(this.state.design.cost.link === "softplus");
    const listShare = this.begin(batch);
    const { from, length, stride, tables } = shopper;
    const { kernels, here, below, responses, consumerTotals } = shopper.memory;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      const share = listShare * shopper.importance;
      kernels.chooseAmong(length, stride, isSoftplus, share);
      const utility = tables.gain(here[0] + below[0]) + consumerTotals[0];
      totals.choiceUtility[list] -= (share * utility) / shopper.priceSlope;
      totals.searchCost[list] -= (share * consumerTotals[1]) / shopper.priceSlope;
    }
    for (let row = 0; row < length; row++)
      totals.quantity[product[from + row]] += responses[3 * row];
  }

  addResponses(batch: Batch, moves: Moves, own: Responses, cross?: Responses): void {
    const { shopper } = this;
    const { placements } = moves;
    const { product } = this.state.lists;
    const listShare = this.begin(batch);
    const { from, length, stride } = shopper;
    const { kernels, movingPrices, weight, slope, zeros, responses } = shopper.memory;
    const isRepriced = moves.prices !== batch.prices;
    if (isRepriced) shopper.setPrices(movingPrices, moves.prices);
    const cells = length * length;
    const isPlaced = placements !== undefined;
    const pairs = cross && moves.pairs;
    weight[0] = 1;
    slope[0] = 0;
    const held = Math.floor(weight.length / cells) || 1;
    const weights = weight.byteOffset;
    const slopes = slope.byteOffset;
    const none = zeros.byteOffset;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      kernels.loosen(length, stride);
      if (isRepriced) shopper.weigh(movingPrices);
      const share = listShare * shopper.importance;
      if (placements && draw % held === 0) {
        const end = Math.min(draw + held, batch.drawCount) * cells;
        weight.set(placements.weight.subarray(draw * cells, end));
        slope.set(placements.slope.subarray(draw * cells, end));
      }
      const at = isPlaced ? 8 * cells * (draw % held) : 0;
      if (placements?.isSteep) {
        // Levels are best read with another ν in each slot, and a steep slope with the same ν in all.
        this.moveRows(share, weights + at, none, isPlaced, true, pairs, cross);
        this.moveRows(share, none, slopes + at, isPlaced, false, pairs, cross);
      } else this.moveRows(share, weights + at, slopes + at, isPlaced, true, pairs, cross);
    }
    for (let row = 0; row < length; row++) {
      const mover = product[from + row];
      own.quantity[mover] += responses[3 * row];
      own.directSlope[mover] += responses[3 * row + 1];
      own.rankSlope[mover] += responses[3 * row + 2];
      this.slotOfProduct[mover] = -1;
    }
  }

  /** @param weights with `slopes`, the address of the draw's placements */
  private moveRows(
    share: number,
    weights: number,
    slopes: number,
    isPlaced: boolean,
    variesMatch: boolean,
    pairs: Pairs | undefined,
    cross: Responses | undefined,
  ): void {
    const { memory, from, length, stride } = this.shopper;
    const { kernels, ranking } = memory;
    if (!pairs || !cross) {
      kernels.moveRows(
        length,
        stride,
        0,
        length,
        share,
        weights,
        slopes,
        +isPlaced,
        +variesMatch,
        0,
      );
      return;
    }
    const { slotOfProduct } = this;
    const { product } = this.state.lists;
    for (let slot = 0; slot < length; slot++) slotOfProduct[product[from + ranking[slot]]] = slot;
    for (let home = 0; home < length; home++) {
      const mover = product[from + ranking[home]];
      const isWatched = pairs.start[mover + 1] > pairs.start[mover];
      kernels.moveRows(
        length,
        stride,
        home,
        home + 1,
        share,
        weights,
        slopes,
        +isPlaced,
        +variesMatch,
        +isWatched,
      );
      for (let pair = pairs.start[mover]; pair < pairs.start[mover + 1]; pair++) {
        const other = slotOfProduct[pairs.product[pair]];
        if (other >= 0 && other !== home) addOther(memory, length, other, home, share, cross, pair);
      }
    }
  }

  /** Returns the room-nights that one draw's purchase stands for. */
  private begin({ list, prices }: Batch): number {
    this.shopper.meet(list);
    this.shopper.setPrices(this.shopper.memory.standingPrices, prices);
    this.shopper.memory.responses.fill(0, 0, 3 * this.shopper.length);
    return (this.state.weight[list] * this.state.nights[list]) / this.options.draws;
  }

  private arrange({ firstDraw, rankings }: Batch, draw: number): void {
    const { shopper } = this;
    const { length, memory } = shopper;
    const { ranking } = memory;
    shopper.draw(firstDraw + draw);
    shopper.weigh(memory.standingPrices);
    for (let slot = 0; slot < length; slot++) ranking[slot] = rankings[draw * length + slot];
    memory.kernels.arrange(length, shopper.stride);
  }
}
