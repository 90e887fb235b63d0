// Symbols: docs/notation.md#search-kernels.
import { exponentiate } from "@twosided/core-math/internal";
import type { GumbelShocks } from "../shocks/gumbel";
import {
  BAND_BOUGHT,
  BAND_END,
  BAND_HAZARD,
  BAND_START,
  BOUGHT,
  CELLS,
  PASSED,
  ProductPolynomials,
  SURVIVAL,
  TERMS,
} from "../shocks/gumbel-polynomials";
import type { Offer } from "../shocks/shocks";
import { checkLevels, type RowChances } from "./chances";

/** The relative error of the polynomials. */
export const POLYNOMIAL_ERROR = 1e-4;
/** A level's sums: one for each power of y on its right, and one for its left. */
const LEFT = TERMS + 1;
const SUMS = TERMS + 2;

const tabulated = new WeakMap<GumbelShocks, ProductPolynomials>();

// These three are written out for six terms, since a loop would take twice as long.
function horner(c: Float64Array, i: number, x: number): number {
  const square = x * x;
  return (
    c[i] + x * c[i + 1] + square * (c[i + 2] + x * c[i + 3] + square * (c[i + 4] + x * c[i + 5]))
  );
}

/** Σ c[i + n] · sums[j + n] · yⁿ⁺¹. */
function weigh(c: Float64Array, i: number, sums: Float64Array, j: number, y: number): number {
  const high = c[i + 3] * sums[j + 3] + y * (c[i + 4] * sums[j + 4] + y * c[i + 5] * sums[j + 5]);
  return (
    y * (c[i] * sums[j] + y * (c[i + 1] * sums[j + 1] + y * (c[i + 2] * sums[j + 2] + y * high)))
  );
}

/** Writes the polynomial that is `share` of the way from the one at `c[i]` to the next gap's. */
function blend(out: Float64Array, at: number, c: Float64Array, i: number, share: number): void {
  const j = i + CELLS;
  const rest = 1 - share;
  out[at] = rest * c[i] + share * c[j];
  out[at + 1] = rest * c[i + 1] + share * c[j + 1];
  out[at + 2] = rest * c[i + 2] + share * c[j + 2];
  out[at + 3] = rest * c[i + 3] + share * c[j + 3];
  out[at + 4] = rest * c[i + 4] + share * c[j + 4];
  out[at + 5] = rest * c[i + 5] + share * c[j + 5];
}

/**
 * A row's chances under Gumbel errors, in O(rows + levels). With G the chance that all effective
 * values are below a level, and R the outside option's hazard there,
 *
 *   purchase = ∫ G · yH′ dz,   click = ∫ G · y · exp(H − y) dz,   idle = λ ∫ G · R · (1 − exp(H − y)) dz.
 *
 * Outside a row's band its terms change geometrically from level to level, so all rows share their sums.
 */
export class PolynomialChances implements RowChances {
  readonly click: Float64Array;
  readonly purchase: Float64Array;
  readonly idleClick: Float64Array;
  private readonly polynomials: ProductPolynomials;
  /** By row: the first level of its band, and the first on its right. */
  private readonly low: Int32Array;
  private readonly high: Int32Array;
  /** By row: y at the first level on the right, and H at the last on the left. */
  private readonly y: Float64Array;
  private readonly left: Float64Array;
  private readonly terms: Float64Array;
  /** By row and level of its band: the smooth part of yH′, and exp(H − y). */
  private bandBought = new Float64Array(0);
  private bandStays = new Float64Array(0);
  /** By level: G and λGR, times the step; and their sums. */
  private below = new Float64Array(0);
  private idle = new Float64Array(0);
  private sums = new Float64Array(0);
  private idleSums = new Float64Array(0);
  // The grid, in z less the best row's.
  private first = NaN;
  private step = NaN;
  private count = 0;

  /** @param needsIdle whether `idleClick` is wanted */
  constructor(
    private readonly shocks: GumbelShocks,
    capacity: number,
    private readonly needsIdle: boolean,
  ) {
    const rows = (): Float64Array => new Float64Array(capacity);
    [this.click, this.purchase, this.idleClick] = [rows(), rows(), rows()];
    [this.y, this.left] = [rows(), rows()];
    [this.low, this.high] = [new Int32Array(capacity), new Int32Array(capacity)];
    this.terms = new Float64Array(CELLS * capacity);
    this.polynomials = tabulated.get(shocks) ?? new ProductPolynomials(shocks);
    tabulated.set(shocks, this.polynomials);
  }

  measure(offer: Offer): void {
    const { lambda, best } = this.shocks.scaled;
    const { first, step, count } = this.shocks.grid();
    checkLevels(count);
    this.first = (first - best) / lambda;
    this.step = step / lambda;
    this.count = count | 0;
    const band = offer.to * Math.ceil((BAND_END - BAND_START) / this.step + 1);
    if (count >= this.below.length || band > this.bandStays.length) {
      const room = (cells: number): Float64Array<ArrayBuffer> => new Float64Array(2 * cells + SUMS);
      [this.below, this.idle] = [room(count), room(count)];
      [this.sums, this.idleSums] = [room(SUMS * count), room(SUMS * count)];
      [this.bandBought, this.bandStays] = [room(band), room(band)];
    }
    this.placeRows(offer);
    this.addRows(offer);
    this.weighLevels();
    this.sumLevels(this.below, this.sums, Math.exp(step));
    if (this.needsIdle) this.sumLevels(this.idle, this.idleSums, 1);
    this.readRows(offer);
  }

  private placeRows({ from, to, gap }: Offer): void {
    const { first, step, count, low, high, y, left } = this;
    const { level, lambda } = this.shocks.scaled;
    const perStep = 1 / step;
    for (let row = from; row < to; row++) {
      const height = level[row] - first;
      low[row] = Math.min(Math.max(((height + BAND_START) * perStep + 1) | 0, 0), count);
      high[row] = Math.min(Math.max(((height + BAND_END) * perStep + 1) | 0, 0), count);
      y[row] = height - high[row] * step;
      left[row] = low[row] > 0 ? lambda * (height - (low[row] - 1) * step) - gap[row] : 0;
    }
    exponentiate(y, from, to);
    exponentiate(left, from, to);
  }

  /** Leaves the bands' hazards in `below`, and the other terms in `sums`, each at the level where it starts. */
  private addRows({ from, to, gap }: Offer): void {
    const { first, step, count, low, high, y, terms, sums, below, polynomials } = this;
    const { bandBought, bandStays } = this;
    const { level } = this.shocks.scaled;
    const { coefficients: c } = polynomials;
    const growth = Math.exp(step);
    sums.fill(0, 0, SUMS * (count + 1));
    below.fill(0, 0, count);
    let band = 0;
    for (let row = from; row < to; row++) {
      const known = polynomials.locate(gap[row]);
      const { share } = polynomials;
      const own = CELLS * row;
      for (let n = 0, end = high[row] > 0 ? SURVIVAL : BAND_HAZARD; n < end; n += TERMS) {
        blend(terms, own + n, c, known + n, share);
      }
      terms[own + SURVIVAL] =
        (1 - share) * c[known + SURVIVAL] + share * c[known + CELLS + SURVIVAL];
      const rowY = y[row];
      for (let n = 0, at = SUMS * high[row], power = rowY; n < TERMS; n++, power *= rowY) {
        sums[at + n] += power * terms[own + BOUGHT + n];
      }
      if (low[row] > 0) sums[SUMS * (low[row] - 1) + LEFT] += this.left[row];
      for (let i = high[row] - 1, bandY = rowY * growth; i >= low[row]; i--, bandY *= growth) {
        const z = first + i * step - level[row];
        const hazard = horner(terms, own + BAND_HAZARD, z);
        below[i] += hazard;
        bandBought[band] = horner(terms, own + BAND_BOUGHT, z);
        bandStays[band++] = hazard - bandY;
      }
    }
    exponentiate(bandStays, 0, band);
  }

  /** On the right, H has the terms of yH′, each over its power. */
  private weighLevels(): void {
    const { first, step, count, sums, below, idle } = this;
    const { lambda, lead } = this.shocks.scaled;
    const f = Math.exp(-step);
    const f2 = f * f;
    const f3 = f2 * f;
    for (let i = 0, at = 0, a = 0, b = 0, c = 0, d = 0, e = 0, g = 0; i < count; i++, at += SUMS) {
      a = a * f + sums[at];
      b = b * f2 + sums[at + 1];
      c = c * f3 + sums[at + 2];
      d = d * (f2 * f2) + sums[at + 3];
      e = e * (f2 * f3) + sums[at + 4];
      g = g * (f3 * f3) + sums[at + 5];
      below[i] += a + b * (1 / 2) + c * (1 / 3) + d * (1 / 4) + e * (1 / 5) + g * (1 / 6);
    }
    const growth = Math.exp(lambda * step);
    const logStep = Math.log(step);
    let rate = Math.exp(lead - lambda * (first + (count - 1) * step));
    for (let i = count - 1, left = 0; i >= 0; i--, rate *= growth) {
      left = left * growth + sums[SUMS * i + LEFT];
      below[i] = logStep - below[i] - left - rate;
      idle[i] = lambda * rate;
    }
    exponentiate(below, 0, count);
    for (let i = 0; i < count; i++) idle[i] *= below[i];
  }

  /** At each level: Σ weight · yⁿ from there up, with y = 1 there; and Σ weight · growthᵏ over k levels down. */
  private sumLevels(weights: Float64Array, sums: Float64Array, growth: number): void {
    const { count } = this;
    const f = Math.exp(-this.step);
    const f2 = f * f;
    const f3 = f2 * f;
    sums.fill(0, SUMS * count, SUMS * (count + 1));
    for (let i = count - 1, a = 0, b = 0, c = 0, d = 0, e = 0, g = 0, h = 0; i >= 0; i--) {
      const at = SUMS * i;
      const weight = weights[i];
      sums[at] = a = a * f + weight;
      sums[at + 1] = b = b * f2 + weight;
      sums[at + 2] = c = c * f3 + weight;
      sums[at + 3] = d = d * (f2 * f2) + weight;
      sums[at + 4] = e = e * (f2 * f3) + weight;
      sums[at + 5] = g = g * (f3 * f3) + weight;
      sums[at + 6] = h = h * (f3 * f3 * f) + weight;
    }
    for (let i = 0, left = 0; i < count; i++) {
      sums[SUMS * i + LEFT] = left = left * growth + weights[i];
    }
  }

  private readRows({ from, to }: Offer): void {
    const { low, high, y, terms, sums, idleSums, below, idle, bandBought, bandStays } = this;
    const { needsIdle } = this;
    const { lambda } = this.shocks.scaled;
    const growth = Math.exp(this.step);
    for (let row = from, band = 0; row < to; row++) {
      const own = CELLS * row;
      const at = SUMS * high[row];
      const left = SUMS * (low[row] - 1) + LEFT;
      const rowY = y[row];
      let purchase = left > 0 ? lambda * this.left[row] * sums[left] : 0;
      let idleClick = left > 0 ? idleSums[left] : 0;
      let click = rowY * (sums[at] - weigh(terms, own + PASSED, sums, at + 1, rowY));
      purchase += weigh(terms, own + BOUGHT, sums, at, rowY);
      if (needsIdle) idleClick += weigh(terms, own + PASSED, idleSums, at, rowY);
      for (let i = high[row] - 1, bandY = rowY * growth; i >= low[row]; i--, bandY *= growth) {
        const clicked = below[i] * bandY * bandStays[band];
        purchase += below[i] * bandBought[band] + terms[own + SURVIVAL] * clicked;
        click += clicked;
        idleClick += idle[i] * (1 - bandStays[band++]);
      }
      this.purchase[row] = purchase;
      this.click[row] = click;
      this.idleClick[row] = idleClick;
    }
  }
}
