import type {
  Batch,
  ConsumerDraws,
  Consumers,
  Moves,
  Outcomes,
  Responses,
} from "@twosided/core-math";
import type { Beliefs } from "../design/beliefs";
import { searchCostAt } from "../shocks/option-value";
import { Lineup } from "./lineup";
import { Priced, Shopper } from "./shopper";
import type { MarketState } from "./state";

/** Expected outcomes given tastes and every product's ν. A draw costs O(length), or O(length²) with moves. */
export class MarketConsumers implements Consumers {
  private readonly shopper: Shopper;
  private readonly standing: Priced;
  private readonly moving: Priced;
  private readonly lineup: Lineup;
  private readonly slotOfProduct: Int32Array;
  private zeros = new Float64Array(0);

  constructor(
    private readonly state: MarketState,
    beliefs: Beliefs,
    private readonly options: ConsumerDraws,
  ) {
    this.shopper = new Shopper(state, beliefs, options);
    const { capacity } = this.shopper;
    [this.standing, this.moving] = [new Priced(capacity), new Priced(capacity)];
    this.lineup = new Lineup(this.shopper, this.standing);
    this.slotOfProduct = new Int32Array(state.lists.productCount).fill(-1);
  }

  addOutcomes(batch: Batch, totals: Outcomes): void {
    const { shopper, standing, lineup } = this;
    const { here, above, below } = lineup;
    const { list, rankings } = batch;
    const { product } = this.state.lists;
    const { link } = this.state.design.cost;
    const listShare = this.begin(batch);
    const { from, length, stride, tables, slotFactor, slotGap, costIndex } = shopper;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      const share = listShare * shopper.importance;
      tables.read(here[0] + below[0]);
      const perWeight = share * tables.value;
      let utility = tables.gain(here[0] + below[0]);
      let cost = 0;
      for (let slot = 0; slot < length; slot++) {
        const row = rankings[draw * length + slot];
        const at = row * stride + slot;
        const reserved = standing.reserved[row] * slotFactor[at];
        tables.read(above[slot] + reserved + below[slot]);
        const clicked = reserved * tables.value;
        totals.quantity[product[from + row]] += here[slot] * perWeight;
        // What a click finds beyond its reservation utility has a known mean. Drawn, it is very noisy.
        utility += clicked * tables.excess(standing.gap[row] + slotGap[at]);
        cost += clicked * searchCostAt(link, costIndex[at]);
      }
      totals.choiceUtility[list] -= (share * utility) / shopper.priceSlope;
      totals.searchCost[list] -= (share * cost) / shopper.priceSlope;
    }
  }

  addResponses(batch: Batch, moves: Moves, own: Responses, cross?: Responses): void {
    const { placements } = moves;
    this.lineup.variesMatch = true;
    if (!placements?.isSteep) return this.addMoves(batch, moves, own, cross);
    // Levels are best read with another ν in each slot, and a steep slope with the same ν in all.
    const { weight, slope } = placements;
    if (this.zeros.length < weight.length) this.zeros = new Float64Array(weight.length);
    this.addMoves(batch, { ...moves, placements: { weight, slope: this.zeros } }, own, cross);
    this.lineup.variesMatch = false;
    this.addMoves(batch, { ...moves, placements: { weight: this.zeros, slope } }, own, cross);
  }

  private addMoves(batch: Batch, moves: Moves, own: Responses, cross?: Responses): void {
    const { shopper, slotOfProduct, lineup } = this;
    const { rankings } = batch;
    const { product } = this.state.lists;
    const listShare = this.begin(batch);
    const { from, length } = shopper;
    shopper.setPrices(this.moving, moves.prices);
    const repriced = this.moving.price.some(
      (price, row) => row < length && price !== this.standing.price[row],
    );
    const mover = repriced ? this.moving : this.standing;
    const pairs = cross && moves.pairs;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      lineup.loosen(rankings, draw * length);
      const share = listShare * shopper.importance;
      if (repriced) shopper.weigh(mover);
      for (let slot = 0; slot < length && pairs; slot++) {
        slotOfProduct[product[from + rankings[draw * length + slot]]] = slot;
      }
      for (let slot = 0; slot < length; slot++) {
        const row = rankings[draw * length + slot];
        const moved = product[from + row];
        const isWatched = pairs !== undefined && pairs.start[moved + 1] > pairs.start[moved];
        lineup.move(mover, row, slot, moves.placements, (draw * length + row) * length, isWatched);
        own.quantity[moved] += share * lineup.quantity;
        own.directSlope[moved] += share * lineup.directSlope;
        own.rankSlope[moved] += share * lineup.rankSlope;
        if (!isWatched) continue;
        for (let pair = pairs.start[moved]; pair < pairs.start[moved + 1]; pair++) {
          const other = slotOfProduct[pairs.product[pair]];
          if (other >= 0 && other !== slot)
            lineup.addOther(other, slot, share, cross as Responses, pair);
        }
      }
    }
    for (let row = 0; row < length && pairs; row++) slotOfProduct[product[from + row]] = -1;
  }

  /** Returns the room-nights that one draw's purchase stands for. */
  private begin({ list, prices }: Batch): number {
    this.shopper.meet(list);
    this.shopper.setPrices(this.standing, prices);
    return (this.state.weight[list] * this.state.nights[list]) / this.options.draws;
  }

  private arrange({ firstDraw, rankings }: Batch, draw: number): void {
    const { shopper } = this;
    shopper.draw(firstDraw + draw);
    shopper.weigh(this.standing);
    this.lineup.arrange(rankings, draw * shopper.length);
  }
}
