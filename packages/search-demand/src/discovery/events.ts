// Symbols: docs/notation.md#search-kernels.
import type {
  DiscoveryValues,
  Events,
  Factor,
  Offer,
  Pattern,
  Shocks,
  Slopes,
} from "../shocks/shocks";
import { climbLadder, type Rungs } from "./ladder";

/** How a row in view enters: by its reservation utility alone, or through its factor. */
const UNCLICKED = 0;
const FACTOR = 1;

/**
 * Under Greminger's rule she buys the largest min(r, u, D), where D is the row's cap, and has clicked
 * the other rows whose min(r, D) exceeds it. So the clicks S and the purchase b have the chance
 *
 *   ∫ f_b(w) F₀(w) Π_{k ∈ S, k ≠ b} P(r_k > w > u_k) Π_{k ∉ S, D_k > w} P(r_k < w) dw
 *
 * over the levels below the last click's cap. If b is that click, P(min(r_b, u_b) > D_b) times the
 * other terms at D_b is added: she finds b and scrolls no further.
 */
export class DiscoveryEvents implements Events, Rungs {
  private readonly factors: Factor[];
  private readonly roles: Uint8Array;
  private readonly discovery: DiscoveryValues;
  /** By row, at one node: the derivatives of the function's log. */
  private readonly index: Float64Array;
  private readonly gap: Float64Array;
  /** Whether the level is the outside option's utility, and whether some row must be above it. */
  private leaves = false;
  private isBeaten = false;
  /** The row that is found at its cap, at the one node for that; otherwise −1. */
  private found = -1;
  /** The sums so far, in units of exp(reference). */
  private sums!: Slopes;
  private reference = NaN;

  /** @param offer is read again at each call */
  constructor(
    private readonly shocks: Shocks,
    private readonly offer: Offer,
    capacity: number,
  ) {
    this.factors = Array.from({ length: capacity }, () => shocks.newFactor());
    this.roles = new Uint8Array(capacity);
    this.discovery = offer.discovery as DiscoveryValues;
    [this.index, this.gap] = [new Float64Array(capacity), new Float64Array(capacity)];
  }

  pattern({ clicks, clickCount, bought }: Pattern, slopes: Slopes): void {
    const { offer, factors } = this;
    this.begin(slopes, bought < 0, false);
    let last = offer.from;
    for (let k = 0; k < clickCount; k++) {
      const row = clicks[k];
      this.roles[row] = FACTOR;
      factors[row].cut(row === bought ? "bought" : "passed", offer.gap[row]);
      last = Math.max(last, row);
    }
    const top = this.discovery.caps[last];
    const isWhole = this.integrate(clickCount, top);
    if (bought === last && top < Infinity) {
      factors[bought].cut("hazard", offer.gap[bought]);
      this.visit(top, 1, (this.found = bought) + 1);
    }
    this.finish(isWhole);
  }

  anyClick(slopes: Slopes): void {
    this.begin(slopes, true, true);
    this.finish(this.integrate(1, Infinity));
  }

  anyPurchase(slopes: Slopes): void {
    const { from, to, gap } = this.offer;
    this.begin(slopes, true, true);
    this.roles.fill(FACTOR, from, to);
    for (let row = from; row < to; row++) this.factors[row].cut("hazard", gap[row]);
    this.finish(this.integrate(1, Infinity));
  }

  visit(level: number, weight: number, seen: number): number {
    const { offer, index, gap, roles, isBeaten, found } = this;
    const { standard, scale } = this.shocks;
    const perScale = 1 / scale;
    let value = 0;
    let lambda = 0;
    for (let row = offer.from; row < seen; row++) {
      if (roles[row] === UNCLICKED) {
        const shock = (level - offer.index[row]) * perScale;
        standard.read("below", shock);
        value += standard.value;
        lambda += (index[row] = -standard.slope * perScale) * shock;
        gap[row] = 0;
        continue;
      }
      const factor = this.factors[row];
      factor.read(level - offer.index[row]);
      // The factor gives a log: of the term itself, or of a hazard H, whose term is exp(−H) or 1 − exp(−H).
      let term = factor.value;
      let rate = 1;
      if (isBeaten) rate = term = -Math.exp(term);
      else if (row === found) {
        const hazard = Math.min(Math.max(Math.exp(term), 1e-300), 600);
        [term, rate] = [Math.log(-Math.expm1(-hazard)), hazard / Math.expm1(hazard)];
      }
      value += term;
      index[row] = -rate * factor.slope;
      gap[row] = rate * factor.gapSlope;
      lambda += rate * factor.lambdaSlope;
    }
    let rowRate = 1;
    if (isBeaten) {
      const above = Math.max(-Math.expm1(value), 1e-300);
      rowRate = (above - 1) / above;
      value = Math.log(above);
    }
    standard.read(this.leaves ? "density" : "below", level - offer.outside);
    value += standard.value;
    if (value > this.reference + 100) this.rescale(value);
    const mass = weight * Math.exp(value - this.reference);
    if (mass > 0) this.addNode(level, seen, mass, rowRate, lambda);
    return value;
  }

  /** Nodes move with the caps, so the function's slope in the level gives the integral's slopes in them. */
  private addNode(
    level: number,
    seen: number,
    mass: number,
    rowRate: number,
    lambda: number,
  ): void {
    const { sums, index, gap } = this;
    const { from, to } = this.offer;
    const { caps, value, slope } = this.discovery;
    const outside = -mass * this.shocks.standard.slope;
    const rowMass = mass * rowRate;
    let rise = -outside;
    for (let row = from; row < seen && rowMass !== 0; row++) {
      const share = rowMass * index[row];
      sums.index[row] += share;
      sums.gap[row] += rowMass * gap[row];
      rise -= share;
    }
    sums.value += mass;
    sums.outside += outside;
    if (rowMass !== 0) sums.lambda += rowMass * lambda;
    if (caps[to - 1] === Infinity) return;
    // Above the first cap and below the last, the nodes keep their distance from it. Between, they stretch.
    const isAbove = caps[seen - 1] === Infinity;
    const isBetween = !isAbove && seen < to && this.found < 0;
    const anchor = isBetween ? level : caps[isAbove ? seen : seen - 1];
    sums.discovery += rise;
    sums.discoverySlope += (rise * (anchor - value) + (isBetween ? mass : 0)) / slope;
  }

  private begin(slopes: Slopes, leaves: boolean, isBeaten: boolean): void {
    const { from, to } = this.offer;
    this.roles.fill(UNCLICKED, from, to);
    this.leaves = leaves;
    this.isBeaten = isBeaten;
    this.found = -1;
    this.sums = slopes;
    this.reference = -Infinity;
    slopes.value = slopes.outside = slopes.lambda = slopes.discovery = slopes.discoverySlope = 0;
    slopes.index.fill(0, from, to);
    slopes.gap.fill(0, from, to);
  }

  private integrate(clicks: number, top: number): boolean {
    const { shocks, offer } = this;
    const usual = shocks.centre(Math.max(clicks, 1));
    const centre = this.isBeaten ? Math.min(usual, offer.outside) : usual;
    return climbLadder(this, offer, {
      centre,
      top,
      step: shocks.step(clicks),
      depth: shocks.depth,
    });
  }

  private rescale(reference: number): void {
    this.multiply(Math.exp(this.reference - reference));
    this.reference = reference;
  }

  private multiply(factor: number): void {
    const { sums } = this;
    for (let row = this.offer.from; row < this.offer.to; row++) {
      sums.index[row] *= factor;
      sums.gap[row] *= factor;
    }
    sums.value *= factor;
    sums.outside *= factor;
    sums.lambda *= factor;
    sums.discovery *= factor;
    sums.discoverySlope *= factor;
  }

  private finish(isWhole: boolean): void {
    const total = this.sums.value;
    this.multiply(1 / total);
    this.sums.value = isWhole ? this.reference + Math.log(total) : NaN;
  }
}
