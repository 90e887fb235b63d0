import type { Shop } from "../policy";
import type { Beliefs } from "./beliefs";

/** A change to the catalogue changes the rivals, so a fit follows within this growth in visits. */
const GROWTH_AFTER_REVISION = 0.02;
/** Credits and the rivals that they are measured against settle in a few passes. */
const SETTLING_PASSES = 3;

/** The default learner's sense of time: when to fit again, and how long what it learns will serve. */
export class Schedule {
  readonly memory = {
    /** The number of visits at which the beliefs are next fitted. */
    nextFit: new Float64Array(1),
    /** How many visits' worth of data the changes of demand have cost. */
    forgottenVisits: new Float64Array(1),
  };

  constructor(
    private readonly shop: Shop,
    private readonly beliefs: Beliefs,
    private readonly horizon = 0,
  ) {}

  get isFitDue(): boolean {
    return this.visits >= this.memory.nextFit[0];
  }

  /** How many visits the shop's counts are worth. */
  get keptVisits(): number {
    return this.visits - this.memory.forgottenVisits[0];
  }

  /**
   * Without a horizon, or past it, a shop is taken to be a quarter of the way through its life. So
   * is its present demand, once that has been seen to change.
   */
  get consumersLeft(): number {
    const toHorizon = this.horizon - this.visits;
    const guess = 3 * this.keptVisits + 2000;
    if (toHorizon <= 0) return guess;
    return this.memory.forgottenVisits[0] > 0 ? Math.min(toHorizon, guess) : toHorizon;
  }

  /** Sets the time of the next fit, and returns how many passes this one needs. */
  startFit(): number {
    const { nextFit } = this.memory;
    const passes = this.visits >= 1.5 * nextFit[0] ? SETTLING_PASSES : 1;
    // Credits must fade as the horizon nears, so fits come closer together there.
    const span = Math.min(this.keptVisits, 3 * this.consumersLeft + 0.05 * this.horizon);
    nextFit[0] = this.after(this.beliefs.growthBetweenFits * span);
    return passes;
  }

  fitSoon(): void {
    const { nextFit } = this.memory;
    nextFit[0] = Math.min(nextFit[0], this.after(GROWTH_AFTER_REVISION * this.keptVisits));
  }

  forget(share: number): void {
    this.memory.forgottenVisits[0] += share * this.keptVisits;
    this.memory.nextFit[0] = 0;
  }

  private get visits(): number {
    return this.shop.counts.visits[0];
  }

  private after(wait: number): number {
    return this.visits + Math.max(wait, 2, this.shop.size / this.beliefs.productsPerWait);
  }
}
