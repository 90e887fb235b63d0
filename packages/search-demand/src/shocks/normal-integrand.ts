// Under normal errors, the clicks S and a purchase have the chance
//   ∫ Φ(w − α₀) Π_{k ∉ S} Φ(w − a_k) Π_{k ∈ S} g(w − a_k, d_k) dw,
// where g is P(r > w > u) for a row passed over, and the density of min(r, u) for the row bought. With
// no purchase, φ(w − α₀) replaces Φ(w − α₀). The outside option is beaten with the chance
//   ∫ φ(w − α₀) (1 − Π P(x_k < w)) dw,   where x is r for a click, and min(r, u) for a purchase.
// Symbols: docs/notation.md#search-kernels.
import { march, type Integrand } from "./march";
import { LOG_ROOT_TWO_PI, logPhi, normalBought, normalHazard, normalPassed } from "./normal-tables";
import type { Offer, Pattern, Slopes } from "./shocks";
import { Slice } from "./spline";

// The cells of a node. Each row adds one for its index, and after those each slice one for its gap.
const OUTSIDE = 1;
const ROWS = 2;

/** The trapezoid step for a product of so many normal factors, of which `clicks` are densities. */
export function normalStep(rows: number, clicks: number, depth: number): number {
  // The best of many normals is nearly Gumbel, with a scale that shrinks slowly.
  const crowded = 2 + Math.max(1, 2 * Math.log(rows) - 1.5) * (0.2 * depth + clicks + 1);
  return (2 * Math.PI) / Math.sqrt(2 * depth * Math.min(rows + 2, crowded));
}

export function bestIndex({ from, to, index }: Offer): number {
  let best = -Infinity;
  for (let row = from; row < to; row++) if (index[row] > best) best = index[row];
  return best;
}

/** A level near the peak of such an integrand. */
export function normalCentre(offer: Offer, clicks: number): number {
  const best = bestIndex(offer);
  const amongProducts = best + 0.3 * Math.sqrt(Math.log(offer.to - offer.from));
  return Math.max(amongProducts, (offer.outside + clicks * best) / (clicks + 1));
}

/** The chances of patterns, of a click and of a purchase, as integrals over one level of utility. */
export class NormalIntegrand implements Integrand {
  node = new Float64Array(0);
  private totals = new Float64Array(0);
  private offer!: Offer;
  private readonly phi = logPhi();
  /** The rows in the order of the node's cells: first those that are read from a slice. */
  private rows = new Int32Array(0);
  private indices = new Float64Array(0);
  private readonly slices: Slice[] = [];
  private sliced = 0;
  private length = 0;
  /** Whether the level is the outside option's utility. */
  private leaves = false;
  /** Whether some product must be above the level, rather than all below it. */
  private isBeaten = false;
  private level = NaN;
  private step = NaN;

  pattern(
    offer: Offer,
    { clicks, clickCount, bought }: Pattern,
    depth: number,
    slopes: Slopes,
  ): void {
    this.prepare(offer, clickCount, bought < 0, false);
    for (let row = offer.from; row < offer.to; row++) slopes.gap[row] = 0;
    for (let k = 0; k < clickCount; k++) {
      const row = (this.rows[k] = clicks[k]);
      this.slices[k].cut(row === bought ? normalBought() : normalPassed(), offer.gap[row], 1);
      slopes.gap[row] = 1;
    }
    for (let row = offer.from, k = clickCount; row < offer.to; row++) {
      if (slopes.gap[row] === 0) this.rows[k++] = row;
    }
    this.integrate(clickCount, depth, slopes);
  }

  /** The chance that the outside option is beaten: by an effective value, or else by a reservation utility. */
  beaten(offer: Offer, byPurchase: boolean, depth: number, slopes: Slopes): void {
    this.prepare(offer, byPurchase ? offer.to - offer.from : 0, true, true);
    for (let k = 0; k < this.length; k++) {
      this.rows[k] = offer.from + k;
      if (byPurchase) this.slices[k].cut(normalHazard(), offer.gap[offer.from + k], 1);
    }
    this.integrate(-1, depth, slopes);
  }

  start(level: number, step: number): void {
    this.level = level;
    this.step = step;
  }

  next(): void {
    const { node, phi, indices, level, length, sliced, isBeaten } = this;
    let value = 0;
    for (let k = 0; k < sliced; k++) {
      const slice = this.slices[k];
      slice.read(level - indices[k]);
      const factor = isBeaten ? -Math.exp(slice.value) : 1;
      value += isBeaten ? factor : slice.value;
      node[ROWS + k] = -factor * slice.xSlope;
      node[ROWS + length + k] = factor * slice.ySlope;
    }
    for (let k = sliced; k < length; k++) {
      phi.read(level - indices[k]);
      value += phi.value;
      node[ROWS + k] = -phi.slope;
    }
    if (isBeaten) {
      const above = Math.max(-Math.expm1(value), 1e-300);
      const factor = (above - 1) / above;
      for (let cell = ROWS; cell < ROWS + length + sliced; cell++) node[cell] *= factor;
      value = Math.log(above);
    }
    const margin = level - this.offer.outside;
    if (!this.leaves) phi.read(margin);
    node[0] = value + (this.leaves ? -0.5 * margin * margin - LOG_ROOT_TWO_PI : phi.value);
    node[OUTSIDE] = this.leaves ? margin : -phi.slope;
    this.level += this.step;
  }

  private prepare(offer: Offer, sliced: number, leaves: boolean, isBeaten: boolean): void {
    const length = offer.to - offer.from;
    if (this.rows.length < length) {
      [this.rows, this.indices] = [new Int32Array(length), new Float64Array(length)];
      [this.node, this.totals] = [0, 1].map(() => new Float64Array(ROWS + 2 * length));
    }
    while (this.slices.length < sliced) this.slices.push(new Slice(normalPassed()));
    this.offer = offer;
    this.length = length;
    this.sliced = sliced;
    this.leaves = leaves;
    this.isBeaten = isBeaten;
  }

  /** @param clicks −1 where the outside option is beaten */
  private integrate(clicks: number, depth: number, slopes: Slopes): void {
    const { offer, rows, length, sliced, totals } = this;
    for (let k = 0; k < length; k++) this.indices[k] = offer.index[rows[k]];
    const usual = normalCentre(offer, Math.abs(clicks));
    const centre = clicks < 0 ? Math.min(usual, offer.outside) : usual;
    const step = normalStep(length, Math.max(clicks, 0), depth);
    march(this, centre, step, depth, ROWS + length + sliced, totals);
    for (let k = 0; k < length; k++) {
      slopes.index[rows[k]] = totals[ROWS + k];
      slopes.gap[rows[k]] = k < sliced ? totals[ROWS + length + k] : 0;
    }
    slopes.value = totals[0];
    slopes.outside = totals[OUTSIDE];
    slopes.lambda = 0;
  }
}
