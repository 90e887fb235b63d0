import type { Random } from "@twosided/core-math";
import type { OptionValues } from "./option-value";

/** One search, as one consumer sees it: rows `from` to `to − 1` of the arrays. */
export interface Offer {
  from: number;
  to: number;
  /** The reservation utility, before the shock that is seen on the list. */
  index: Float64Array;
  /** The index less the mean utility that a click would reveal. */
  gap: Float64Array;
  /** The mean utility of the outside option; −∞ if there is none. */
  outside: number;
  /** Only in a model of search and discovery. */
  discovery?: DiscoveryValues;
}

/** She scrolls to a row while all that she has found is worth less than its cap: value + slope · log slot. */
export interface DiscoveryValues {
  value: number;
  slope: number;
  /** By row, never rising; ∞ for the rows that are shown at first. */
  caps: Float64Array;
}

/** What the consumer did. Rows are numbered as in the offer. */
export interface Pattern {
  /** In the order of the clicks, if that is known. */
  clicks: Int32Array;
  clickCount: number;
  /** −1 for no purchase. */
  bought: number;
}

/** A log probability and its derivatives in the parts of an offer. */
export class Slopes {
  value = NaN;
  outside = NaN;
  lambda = NaN;
  discovery = 0;
  discoverySlope = 0;
  readonly index: Float64Array;
  readonly gap: Float64Array;

  constructor(rows: number) {
    this.index = new Float64Array(rows);
    this.gap = new Float64Array(rows);
  }
}

/** Evenly spaced levels of utility. */
export interface Grid {
  first: number;
  step: number;
  count: number;
}

/** One product at each level of a grid. All but the first are ratios to P(w < level). */
export interface Profile {
  /** −log P(w < level), where w is the lower of reservation utility r and utility u. */
  hazard: Float64Array;
  /** The density of w. */
  bought: Float64Array;
  /** The density of r. */
  clicked: Float64Array;
  /** P(r > level > u). */
  passed: Float64Array;
}

/** A distribution function, a density or a survival function. */
export type Part = "below" | "density" | "above";

/** The distribution of a shock. `read` leaves the log of a part, and its derivatives, in the fields. */
export interface Law {
  readonly value: number;
  readonly slope: number;
  readonly lambdaSlope: number;
  read(part: Part, x: number): void;
}

/** P(r > level > u), the density of w = min(r, u), or −log P(w < level). */
export type FactorPart = "passed" | "bought" | "hazard";

/** The log of one product's part at any level. `read` leaves it, and its derivatives, in the fields. */
export interface Factor {
  readonly value: number;
  readonly slope: number;
  readonly gapSlope: number;
  readonly lambdaSlope: number;
  cut(part: FactorPart, gap: number): void;
  /** @param height the level less the product's index */
  read(height: number): void;
}

/** The chances of what can happen in the offer last loaded. */
export interface Events {
  /** The clicks, in any order, and the purchase. */
  pattern(pattern: Pattern, slopes: Slopes): void;
  anyClick(slopes: Slopes): void;
  anyPurchase(slopes: Slopes): void;
}

/** A family of shocks, and the integrals over it. Those that take no offer use the one last loaded. */
export interface Shocks extends Events {
  readonly optionValues: OptionValues;
  /** The outside option's shock. The one on the list is `scale` times such a shock. No part "above". */
  readonly standard: Law;
  readonly standardMean: number;
  readonly scale: number;
  /** ν; the widest panel that resolves it; and the value below which it has no mass that matters. */
  readonly revealed: Law;
  readonly revealedWidth: number;
  readonly lowestRevealed: number;
  /** Integrals are accurate to about exp(−depth). */
  depth: number;
  load(offer: Offer): void;
  /** For a pattern with so many clicks: a likely best effective value, and a trapezoid step. */
  centre(clicks: number): number;
  step(clicks: number): number;
  /** How far above its index a reservation utility can be, given a purchase at this gap. */
  reach(gap: number): number;
  /** How far above its mean the outside option can be. */
  outsideReach(): number;
  /** Levels that cover the best effective value on offer, whenever there is a click. */
  grid(): Grid;
  profile(row: number, grid: Grid, profile: Profile): void;
  newFactor(): Factor;
  /** E(ν − gap)⁺. */
  excess(gap: number): number;
  /** The shocks as functions of uniform draws; ν with λ moved by `lambdaShift`. */
  standardAt(share: number): number;
  revealedAt(share: number, mixing: number, lambdaShift: number): number;
  drawStandard(random: Random): number;
  drawRevealed(random: Random): number;
}
