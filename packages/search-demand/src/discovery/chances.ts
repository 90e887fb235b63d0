import { Chances, checkLevels } from "../model/chances";
import type { DiscoveryValues, Factor, Offer } from "../shocks/shocks";
import { climbLadder, type Rungs } from "./ladder";

/**
 * The levels of search and discovery. A row that is out of view at a level has no part in it. Each cap
 * is a level too, at which only its own row is clicked or bought: she finds it and scrolls no further.
 */
export class DiscoveryChances extends Chances implements Rungs {
  private readonly factors: Factor[] = [];
  private offer!: Offer;

  protected override tabulate(offer: Offer): void {
    const { shocks, factors } = this;
    const { from, to, gap, outside } = (this.offer = offer);
    const { caps } = offer.discovery as DiscoveryValues;
    for (let row = from; row < to; row++) {
      (factors[row - from] ??= shocks.newFactor()).cut("hazard", gap[row]);
    }
    const centre = Math.min(shocks.centre(1), outside);
    const course = { centre, top: Infinity, step: shocks.step(1), depth: shocks.depth };
    // The number of levels is known only afterwards, so a climb that finds no room is made again.
    for (let room = 4 * (to - from) + 100; ; room = this.levelCount) {
      this.reserve(room, to - from);
      this.levelCount = 0;
      if (!climbLadder(this, offer, course)) checkLevels(Infinity);
      for (let row = from; row < to; row++) if (caps[row] < Infinity) this.addCap(row, caps[row]);
      if (this.levelCount <= this.below.length) return;
    }
  }

  visit(level: number, weight: number, seen: number): number {
    const { from, to, index, outside } = this.offer;
    const { standard, scale } = this.shocks;
    const at = Math.min(this.levelCount++, this.below.length - 1);
    let hazards = 0;
    let clicks = 0;
    let passes = 0;
    for (let row = from; row < to; row++) {
      const { bought, clicked, passed } = this.profiles[row - from];
      bought[at] = clicked[at] = passed[at] = 0;
      if (row >= seen) continue;
      const factor = this.factors[row - from];
      factor.read(level - index[row]);
      standard.read("below", (level - index[row]) / scale);
      const hazard = Math.min(Math.exp(factor.value), -standard.value, 600);
      passes += passed[at] = -Math.expm1(standard.value + hazard);
      clicked[at] = passed[at] < 1 ? ((1 - passed[at]) * standard.slope) / scale : 0;
      bought[at] = -hazard * factor.slope;
      clicks += clicked[at] + bought[at];
      hazards += hazard;
    }
    standard.read("below", level - outside);
    this.below[at] = weight * Math.exp(standard.value - hazards);
    this.outsideDensity[at] = standard.slope;
    return standard.value - hazards + Math.log(clicks + passes * standard.slope);
  }

  private addCap(row: number, cap: number): void {
    const { from, index } = this.offer;
    const { standard, scale } = this.shocks;
    this.visit(cap, 1, row);
    const at = Math.min(this.levelCount, this.below.length) - 1;
    this.outsideDensity[at] = 0;
    for (let other = 0; other < row - from; other++) {
      this.profiles[other].bought[at] = this.profiles[other].clicked[at] = 0;
    }
    const factor = this.factors[row - from];
    factor.read(cap - index[row]);
    standard.read("below", (cap - index[row]) / scale);
    this.profiles[row - from].bought[at] = -Math.expm1(-Math.exp(factor.value));
    this.profiles[row - from].clicked[at] = -Math.expm1(standard.value);
  }
}
