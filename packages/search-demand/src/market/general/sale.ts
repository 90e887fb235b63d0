// Symbols: docs/notation.md#sequential-search.
import type { Valued, Visitor } from "./visitor";

/** Below this a standard shock is sure to be higher. */
const LOWEST_SHOCK = -30;
/** Within this share of the list shock's scale, the two slopes of min(r, u) are blended, since a jump stalls the search for prices. */
const KINK_WIDTH = 0.15;

/** A number, and its derivative in the mover's price. */
class Moving {
  value = NaN;
  slope = NaN;

  set(value: number, slope: number): void {
    this.value = value;
    this.slope = slope;
  }
}

/**
 * The chance that one row is bought, over its own shock on the list, e, given every other shock.
 * Without e, let r be its reservation utility, u its utility and m = min(r, u). Let M be the best
 * effective value among its rivals, and R their best reservation utility. It is bought if e > θ, where
 *
 *   θ = M − m,   or with a free first click   θ = min(M − m, max(R − r, M − u)).
 *
 * With a discovery value D she must also get that far, which is a step in the rivals' prices. So the
 * chance is split at D, and the step is replaced by its mean, the chance A that she scrolls to the row:
 *
 *   [P(e > θ) − P(e > D − m)]⁺ + A · P(e > D − m).
 */
export class Sale extends Moving {
  // The row, as `place` left it.
  readonly reservation = new Moving();
  readonly utility = new Moving();
  readonly effective = new Moving();
  // Its rivals, which the caller sets.
  readonly best = new Moving();
  readonly bestReservation = new Moving();
  readonly logReach = new Moving();
  /** θ, as `measure` left it. */
  readonly threshold = new Moving();
  /** Whether to blend slopes at the kink. */
  blends = false;
  private cap = NaN;
  private readonly tail = new Moving();
  private readonly hasFreeClick: boolean;

  constructor(private readonly visitor: Visitor) {
    super();
    this.hasFreeClick = visitor.state.design.freeFirstClick;
  }

  /** @param moves 1 if the row is the mover, and 0 if its price stays */
  place(valued: Valued, row: number, slot: number, moves: number): void {
    const { reservation, utility, visitor } = this;
    const slotValue = visitor.slotValue[row * visitor.stride + slot];
    reservation.set(valued.reservation[row] + slotValue, moves * valued.reservationSlope[row]);
    utility.set(valued.utility[row], moves * valued.utilitySlope[row]);
    const excess = utility.value - reservation.value;
    const width = this.blends ? KINK_WIDTH * visitor.scale : 0;
    const capped = Math.abs(excess) < width ? 0.5 + excess / (2 * width) : Number(excess > 0);
    this.effective.set(
      Math.min(reservation.value, utility.value),
      utility.slope + capped * (reservation.slope - utility.slope),
    );
    this.cap = visitor.caps[slot];
  }

  /** P(e > x). */
  above(x: number): number {
    const { shocks, scale } = this.visitor;
    shocks.standard.read("below", Math.max(x / scale, LOWEST_SHOCK));
    return -Math.expm1(shocks.standard.value);
  }

  measure(): void {
    const { best, effective, threshold, tail, logReach, cap } = this;
    threshold.set(best.value - effective.value, best.slope - effective.slope);
    if (this.hasFreeClick) this.allowFreeClick();
    const weight = this.visitor.outsideImportance;
    this.readTail(threshold.value, threshold.slope);
    this.set(weight * tail.value, weight * tail.slope);
    if (cap === Infinity) return;
    this.readTail(cap - effective.value, -effective.slope);
    if (best.value >= cap) this.set(0, 0);
    else this.set(this.value - weight * tail.value, this.slope - weight * tail.slope);
    const reach = Math.exp(logReach.value);
    this.value += reach * tail.value;
    this.slope += reach * (tail.slope + tail.value * logReach.slope);
  }

  private allowFreeClick(): void {
    const { best, bestReservation, reservation, utility, threshold } = this;
    const first = bestReservation.value - reservation.value;
    const kept = best.value - utility.value;
    if (Math.max(first, kept) >= threshold.value) return;
    if (first > kept) threshold.set(first, bestReservation.slope - reservation.slope);
    else threshold.set(kept, best.slope - utility.slope);
  }

  private readTail(x: number, slope: number): void {
    const chance = this.above(x);
    const density = ((1 - chance) * this.visitor.shocks.standard.slope) / this.visitor.scale;
    this.tail.set(chance, -density * slope);
  }
}
