import type { Valued, Visitor } from "./visitor";

/** A chance whose log is below this is none. The floor keeps sums of logs exact enough to subtract from. */
const LOWEST_LOG = -60;

/**
 * What a row is up against in one ranking, for each slot that a mover might take. The mover leaves its
 * home slot, and the rows between that and its new one shift by one.
 */
export class Rivals {
  /** By the mover's slot: the best effective value, the outside option's included, and the best reservation utility. */
  readonly best: Float64Array;
  readonly bestReservation: Float64Array;
  /** By the mover's slot: the best effective value above it. */
  readonly bestAbove: Float64Array;
  /** By slot: its row. */
  readonly rows: Int32Array;
  /** Three for each slot: its row's value one slot higher, there, and one slot lower. */
  private readonly effective: Float64Array;
  private readonly reservation: Float64Array;
  /** With discovery, at `cap * (length + 1) + slot`: the log chance that the outside option and the rows above the slot are below the cap. */
  private readonly passing: Float64Array;

  constructor(private readonly visitor: Visitor) {
    const { capacity, state } = visitor;
    const slots = (cells = 1): Float64Array => new Float64Array(cells * capacity);
    [this.best, this.bestReservation, this.bestAbove] = [slots(), slots(), slots()];
    [this.effective, this.reservation] = [slots(3), slots(3)];
    this.rows = new Int32Array(capacity);
    this.passing = slots(state.design.discovery ? capacity + 1 : 0);
  }

  /** Takes the ranking that starts at `rankings[first]`. */
  arrange(standing: Valued, rankings: Int32Array, first: number): void {
    const { length, stride, slotValue, shock, caps } = this.visitor;
    for (let home = 0; home < length; home++) {
      const row = (this.rows[home] = rankings[first + home]);
      for (let slot = Math.max(home - 1, 0); slot <= Math.min(home + 1, length - 1); slot++) {
        const reservation = standing.reservation[row] + slotValue[row * stride + slot];
        const effective = Math.min(reservation, standing.utility[row]) + shock[row];
        this.reservation[2 * home + slot + 1] = reservation + shock[row];
        this.effective[2 * home + slot + 1] = Math.min(effective, caps[slot]);
      }
    }
    if (this.passing.length > 0) this.sumPassing(standing);
  }

  /** Fills in the bests without the mover, and without the row in the slot `left` if there is one. */
  without(home: number, left = -1): void {
    const { best, bestReservation, bestAbove, effective, reservation } = this;
    const { length, outside } = this.visitor;
    for (let slot = 0, w = outside, r = -Infinity; slot < length; slot++) {
      best[slot] = bestAbove[slot] = w;
      bestReservation[slot] = r;
      const from = slot < home ? slot : slot + 1;
      if (from === left || from === length) continue;
      w = Math.max(w, effective[2 * from + slot + 1]);
      r = Math.max(r, reservation[2 * from + slot + 1]);
    }
    for (let slot = length - 1, w = -Infinity, r = -Infinity; slot >= 0; slot--) {
      best[slot] = Math.max(best[slot], w);
      bestReservation[slot] = Math.max(bestReservation[slot], r);
      const from = slot > home ? slot : slot - 1;
      if (from === left || from < 0) continue;
      w = Math.max(w, effective[2 * from + slot + 1]);
      r = Math.max(r, reservation[2 * from + slot + 1]);
    }
  }

  /** The log chance that she scrolls to a slot past the rows that stood above `end`, the mover apart. */
  logReach(slot: number, end: number, home: number): number {
    const { passing } = this;
    const at = slot * (this.visitor.length + 1);
    return passing[at + end] - (home < end ? passing[at + home + 1] - passing[at + home] : 0);
  }

  /** With discovery, a slot adds the same to every row's reservation utility. */
  private sumPassing(standing: Valued): void {
    const { passing, rows } = this;
    const { length, stride, slotValue, caps, shocks, scale, outsideMean } = this.visitor;
    const { standard } = shocks;
    for (let cap = 0; cap < length; cap++) {
      if (caps[cap] === Infinity) continue;
      let at = cap * (length + 1);
      standard.read("below", caps[cap] - outsideMean);
      passing[at] = Math.max(standard.value, LOWEST_LOG);
      for (let slot = 0; slot <= cap; slot++, at++) {
        const row = rows[slot];
        const reservation = standing.reservation[row] + slotValue[row * stride];
        standard.read("below", (caps[cap] - Math.min(reservation, standing.utility[row])) / scale);
        passing[at + 1] = passing[at] + Math.max(standard.value, LOWEST_LOG);
      }
    }
  }
}
