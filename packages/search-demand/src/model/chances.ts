// With w_j = min(r_j, u_j), let G(w) = P(u₀ < w) Π_k P(w_k < w), and g_j(w) = G(w) / P(w_j < w). Then
//   purchase_j = ∫ g_j · (density of w_j) dw,   click_j = ∫ g_j · (density of r_j) dw,
//   idleClick_j = ∫ g_j · P(r_j > w > u_j) · (density of u₀) / P(u₀ < w) dw.
// Symbols: docs/notation.md#sequential-search.
import { TwosidedError } from "@twosided/core-math";
import type { Grid, Offer, Profile, Shocks } from "../shocks/shocks";

/** A usual offer needs a few hundred. */
const MAX_LEVELS = 50_000;

export function emptyProfile(room: number): Profile {
  const levels = (): Float64Array => new Float64Array(room);
  return { hazard: levels(), bought: levels(), clicked: levels(), passed: levels() };
}

/** The chances of each row's outcomes in the offer last measured. */
export interface RowChances {
  readonly click: Float64Array;
  readonly purchase: Float64Array;
  /** A click on the row, and no purchase at all. */
  readonly idleClick: Float64Array;
  /** The offer must be loaded in the shocks. */
  measure(offer: Offer): void;
}

export function checkLevels(count: number): void {
  if (count <= MAX_LEVELS) return;
  throw new TwosidedError(
    "not-converged",
    "A search cost, or λ, is too near zero for a list's chances to be computed.",
  );
}

/** Integrates over the best effective value, for any shocks. */
export class Chances implements RowChances {
  readonly click: Float64Array;
  readonly purchase: Float64Array;
  readonly idleClick: Float64Array;
  grid!: Grid;
  levelCount = 0;
  /** By row, from the offer's first. */
  profiles: Profile[] = [];
  /** By level: the chance that every effective value is below it, times the level's weight. */
  below = new Float64Array(0);
  /** By level: the outside option's density over its distribution function. */
  outsideDensity = new Float64Array(0);
  private hazard = new Float64Array(0);

  constructor(
    protected readonly shocks: Shocks,
    capacity: number,
  ) {
    [this.click, this.purchase, this.idleClick] = [0, 1, 2].map(() => new Float64Array(capacity));
  }

  /** Makes room for so many levels. What they held is lost. */
  protected reserve(count: number, rows: number): void {
    checkLevels(count);
    if (count > this.below.length) {
      [this.below, this.hazard, this.outsideDensity] = [0, 1, 2].map(
        () => new Float64Array(2 * count),
      );
      this.profiles = [];
    }
    while (this.profiles.length < rows) this.profiles.push(emptyProfile(this.below.length));
  }

  /** Fills in the levels. */
  protected tabulate({ from, to, outside }: Offer): void {
    const { shocks } = this;
    const { first, step, count } = (this.grid = shocks.grid());
    this.reserve((this.levelCount = count), to - from);
    const { below, hazard, outsideDensity } = this;
    hazard.fill(0, 0, count);
    for (let row = from; row < to; row++) {
      const profile = this.profiles[row - from];
      shocks.profile(row, this.grid, profile);
      for (let i = 0; i < count; i++) hazard[i] += profile.hazard[i];
    }
    for (let i = 0; i < count; i++) {
      shocks.standard.read("below", first + i * step - outside);
      below[i] = step * Math.exp(shocks.standard.value - hazard[i]);
      outsideDensity[i] = shocks.standard.slope;
    }
  }

  measure(offer: Offer): void {
    this.tabulate(offer);
    const { from, to } = offer;
    const { below, outsideDensity, levelCount: count } = this;
    for (let row = from; row < to; row++) {
      const { bought, clicked, passed } = this.profiles[row - from];
      let click = 0;
      let purchase = 0;
      let idleClick = 0;
      for (let i = 0; i < count; i++) {
        click += below[i] * clicked[i];
        purchase += below[i] * bought[i];
        idleClick += below[i] * passed[i] * outsideDensity[i];
      }
      this.click[row] = click;
      this.purchase[row] = purchase;
      this.idleClick[row] = idleClick;
    }
  }

  /** For the offer last measured: the mean best effective value, less the outside option's if there is one. */
  gain({ from, to, outside }: Offer): number {
    const { first, step, count } = this.grid;
    const { standard } = this.shocks;
    let gain = 0;
    if (outside === -Infinity) {
      for (const { bought } of this.profiles.slice(0, to - from)) {
        for (let i = 0; i < count; i++) gain += (first + i * step) * this.below[i] * bought[i];
      }
      return gain;
    }
    // Below the grid some product is sure to be better, and only the outside option's tail is left.
    for (let i = count - 1; i >= 0 || standard.value > -30; i--) {
      standard.read("below", first + i * step - outside);
      gain += step * Math.exp(standard.value) * (i < 0 ? 1 : -Math.expm1(-this.hazard[i]));
    }
    return gain;
  }
}
