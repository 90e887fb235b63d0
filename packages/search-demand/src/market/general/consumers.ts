import type {
  Batch,
  ConsumerDraws,
  Consumers,
  Moves,
  Outcomes,
  Responses,
} from "@twosided/core-math";
import type { Beliefs } from "../../design/beliefs";
import { searchCostAt } from "../../shocks/option-value";
import type { MarketState } from "../state";
import { Rivals } from "./rivals";
import { Sale } from "./sale";
import { Valued, Visitor } from "./visitor";

/** Below this chance, a shock that passes its threshold is taken to be at it. */
const SMALLEST_TAIL = 1e-10;

/** Consumers of any model. A draw costs O(length²), and as much again for each pair that is watched. */
export class GeneralConsumers implements Consumers {
  private readonly visitor: Visitor;
  private readonly rivals: Rivals;
  private readonly standing: Valued;
  private readonly moving: Valued;
  private readonly mover: Sale;
  private readonly other: Sale;
  private readonly slotOfProduct: Int32Array;
  /** The room-nights that a purchase stands for in the draw in hand. */
  private share = NaN;

  constructor(
    private readonly state: MarketState,
    beliefs: Beliefs,
    private readonly options: ConsumerDraws,
  ) {
    const visitor = (this.visitor = new Visitor(state, beliefs, options));
    this.rivals = new Rivals(visitor);
    [this.standing, this.moving] = [new Valued(visitor.capacity), new Valued(visitor.capacity)];
    [this.mover, this.other] = [new Sale(visitor), new Sale(visitor)];
    this.slotOfProduct = new Int32Array(state.lists.productCount).fill(-1);
  }

  addOutcomes(batch: Batch, totals: Outcomes): void {
    const { visitor, rivals, mover, state } = this;
    const scrollCost = state.design.discovery?.scrollCosts[0] ?? 0;
    visitor.meet(batch.list);
    mover.blends = false;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      let utility = 0;
      let cost = 0;
      for (let slot = 0; slot < visitor.length; slot++) {
        const row = rivals.rows[slot];
        rivals.without(slot);
        this.sellMover(this.standing, slot, slot);
        totals.quantity[state.lists.product[visitor.from + row]] += this.share * mover.value;
        if (rivals.bestAbove[slot] >= visitor.caps[slot]) continue;
        if (visitor.caps[slot] < Infinity) cost += scrollCost;
        utility += this.gain(row);
        const costIndex = visitor.costIndex[row * visitor.stride + slot];
        cost += this.paidClick() * searchCostAt(state.design.cost.link, costIndex);
      }
      const money = (-this.share * visitor.outsideImportance) / visitor.priceSlope;
      totals.choiceUtility[batch.list] += money * utility;
      totals.searchCost[batch.list] += money * cost;
    }
  }

  addResponses(batch: Batch, moves: Moves, own: Responses, cross?: Responses): void {
    const { visitor, rivals, slotOfProduct } = this;
    const { product } = this.state.lists;
    const pairs = cross && moves.pairs;
    visitor.meet(batch.list);
    const { from, length } = visitor;
    this.mover.blends = moves.placements !== undefined;
    for (let draw = 0; draw < batch.drawCount; draw++) {
      this.arrange(batch, draw);
      visitor.value(this.moving, moves.prices);
      for (let slot = 0; slot < length; slot++)
        slotOfProduct[product[from + rivals.rows[slot]]] = slot;
      for (let home = 0; home < length; home++) {
        const moved = product[from + rivals.rows[home]];
        const offset = (draw * length + rivals.rows[home]) * length;
        this.move(home, home, moves.placements, offset, own, moved);
        if (!pairs) continue;
        for (let pair = pairs.start[moved]; pair < pairs.start[moved + 1]; pair++) {
          const watched = slotOfProduct[pairs.product[pair]];
          if (watched < 0 || watched === home) continue;
          this.move(home, watched, moves.placements, offset, cross, pair);
        }
      }
    }
    for (let row = 0; row < length; row++) slotOfProduct[product[from + row]] = -1;
  }

  private arrange({ list, firstDraw, prices, rankings }: Batch, draw: number): void {
    const { visitor, state } = this;
    visitor.draw(firstDraw + draw);
    visitor.value(this.standing, prices);
    this.rivals.arrange(this.standing, rankings, draw * visitor.length);
    this.share =
      (visitor.importance * state.weight[list] * state.nights[list]) / this.options.draws;
  }

  /** Takes the row in `home` through its placements, and adds the responses of the row in `watched`. */
  private move(
    home: number,
    watched: number,
    placements: Moves["placements"],
    offset: number,
    responses: Responses,
    entry: number,
  ): void {
    this.rivals.without(home, watched);
    const end = placements ? this.visitor.length : home + 1;
    for (let slot = placements ? 0 : home; slot < end; slot++) {
      const weight = this.share * (placements ? placements.weight[offset + slot] : 1);
      const slope = placements ? this.share * placements.slope[offset + slot] : 0;
      if (weight === 0 && slope === 0) continue;
      const sale =
        watched === home
          ? this.sellMover(this.moving, home, slot)
          : this.sellOther(watched, home, slot);
      responses.quantity[entry] += weight * sale.value;
      responses.directSlope[entry] += weight * sale.slope;
      responses.rankSlope[entry] += slope * sale.value;
    }
  }

  private sellMover(valued: Valued, home: number, slot: number): Sale {
    const { mover, rivals } = this;
    mover.place(valued, rivals.rows[home], slot, 1);
    mover.best.set(rivals.best[slot], 0);
    mover.bestReservation.set(rivals.bestReservation[slot], 0);
    if (this.visitor.caps[slot] < Infinity) {
      mover.logReach.set(rivals.logReach(slot, slot > home ? slot + 1 : slot, home), 0);
    }
    mover.measure();
    return mover;
  }

  private sellOther(watched: number, home: number, slot: number): Sale {
    const { mover, other, rivals } = this;
    const { shock, caps, shocks, scale } = this.visitor;
    const row = rivals.rows[home];
    const amongOthers = watched > home ? watched - 1 : watched;
    const own = slot <= amongOthers ? amongOthers + 1 : amongOthers;
    mover.place(this.moving, row, slot, 1);
    other.place(this.standing, rivals.rows[watched], own, 0);

    const effective = mover.effective.value + shock[row];
    const capped = Math.min(effective, caps[slot]);
    const leads = capped > rivals.best[slot] && effective < caps[slot];
    other.best.set(Math.max(capped, rivals.best[slot]), leads ? mover.effective.slope : 0);
    const reservation = mover.reservation.value + shock[row];
    if (reservation > rivals.bestReservation[slot]) {
      other.bestReservation.set(reservation, mover.reservation.slope);
    } else other.bestReservation.set(rivals.bestReservation[slot], 0);

    if (caps[own] < Infinity) {
      other.logReach.set(rivals.logReach(own, watched, home), 0);
      if (slot < own) {
        const { standard } = shocks;
        standard.read("below", Math.max((caps[own] - mover.effective.value) / scale, -30));
        const slope = (-standard.slope * mover.effective.slope) / scale;
        other.logReach.set(other.logReach.value + standard.value, slope);
      }
    }
    other.measure();
    return other;
  }

  /** What the mover's sale adds to the outside option's utility. Its shock is drawn above its threshold. */
  private gain(row: number): number {
    const { mover, visitor } = this;
    const chance = mover.above(mover.threshold.value);
    const tail = chance * (1 - visitor.uniform[row]);
    const shock =
      tail > SMALLEST_TAIL || chance > 0.5
        ? visitor.scale * visitor.shocks.standardAt(1 - tail)
        : mover.threshold.value;
    const fallback = this.state.design.outsideOption ? visitor.outside : 0;
    return chance * (mover.utility.value + shock - fallback);
  }

  /** The chance that the mover is clicked, and not for free as the best reservation utility. */
  private paidClick(): number {
    const { best, bestReservation, reservation } = this.mover;
    const clicked = this.mover.above(best.value - reservation.value);
    if (!this.state.design.freeFirstClick) return clicked;
    return Math.max(clicked - this.mover.above(bestReservation.value - reservation.value), 0);
  }
}
