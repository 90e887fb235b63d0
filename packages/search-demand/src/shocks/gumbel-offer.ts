import { exponentiate } from "@twosided/core-math/internal";
import type { Grid, Offer, Slopes } from "./shocks";

/** The widest trapezoid step that integrates exp(−shape · z − exp(−z)) to about exp(−depth). */
export function gammaStep(shape: number, depth: number): number {
  return (2 * Math.PI) / Math.sqrt((0.64 * depth) ** 2 + 2.1 * depth * shape);
}

/** An offer in the units of Gumbel integrals: indices less the best of them, over λ. */
export class ScaledOffer {
  offer!: Offer;
  best = NaN;
  /** The outside option's mean utility less the best index. */
  lead = NaN;
  /** The sum of `pull`. */
  total = NaN;
  level = new Float64Array(0);
  /** exp(level). */
  pull = new Float64Array(0);

  constructor(readonly lambda: number) {}

  load(offer: Offer): void {
    const { from, to, index } = offer;
    if (this.level.length < to) {
      [this.level, this.pull] = [new Float64Array(index.length), new Float64Array(index.length)];
    }
    const { level, pull } = this;
    const sharpness = 1 / this.lambda;
    let best = -Infinity;
    for (let row = from; row < to; row++) if (index[row] > best) best = index[row];
    for (let row = from; row < to; row++) pull[row] = level[row] = (index[row] - best) * sharpness;
    exponentiate(pull, from, to);
    let total = 0;
    for (let row = from; row < to; row++) total += pull[row];
    this.offer = offer;
    this.best = best;
    this.lead = offer.outside - best;
    this.total = total;
  }

  /** Turns derivatives in `level`, and in λ at fixed levels, into those at fixed indices. */
  unscale(slopes: Slopes): void {
    const { level } = this;
    const { index } = slopes;
    const sharpness = 1 / this.lambda;
    let throughLevels = 0;
    for (let row = this.offer.from; row < this.offer.to; row++) {
      index[row] *= sharpness;
      throughLevels += index[row] * level[row];
    }
    slopes.lambda -= throughLevels;
  }

  /** The step in z for an integrand that falls as exp(−clicks · z) on the right. */
  step(clicks: number, depth: number): number {
    const { lambda } = this;
    const fine = gammaStep(clicks, depth);
    // When clicks are rare, the mass lies far above the products, where only the outside option bends.
    const shape = clicks / lambda;
    const logRate = this.lead - lambda * (Math.log(this.total) + 1);
    const rate = Math.exp(logRate);
    if (rate <= shape) return fine;
    const clearance = rate - shape - shape * (logRate - Math.log(shape));
    const widest = gammaStep(shape + 1, depth) / lambda;
    return Math.max(fine, Math.min(widest, (fine * depth) / Math.max(depth - clearance, 0)));
  }

  /** Levels of z that cover the outside option, and the products that might beat it. */
  outsideGrid(depth: number): Grid {
    const { lambda, lead } = this;
    const inclusive = Math.log(this.total);
    const shape = 1 + 1 / lambda;
    const peak = Math.min(shape, 2 + Math.exp(lead - lambda * inclusive));
    const first = (lead - Math.log(peak + Math.sqrt(2 * depth * peak) + 0.8 * depth)) / lambda;
    const last =
      Math.max(inclusive, (lead - Math.log(shape)) / lambda) +
      Math.max(depth, (depth / shape + Math.sqrt(depth / shape)) / lambda);
    const step = this.step(1, depth);
    return { first, step, count: Math.ceil((last - first) / step) + 1 };
  }
}
