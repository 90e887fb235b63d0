// With clicks 1 to K, the choice b and w = min(u_b, r_K), the chance is the mean over draws of
//   Π_{k < K} Φ(a_k − r_{k+1}) · P(u_b < r_K) · Π_{k clicked, k ≠ b} Φ(w − r_k + d_k)
//     · Π_{k unclicked} Φ(w − a_k) · Φ(w − α₀).
// The second factor is dropped if b is the last click, and the last factor if b is the outside option.
// Symbols: docs/notation.md#search-kernels.
import { normalQuantile } from "@twosided/core-math";
import type { Patterns } from "../likelihood/patterns";
import { logPhi } from "../shocks/normal-tables";
import type { Offer, Pattern, Slopes } from "../shocks/shocks";
import { assignColumns, type ShockPool } from "./pool";

/**
 * The GHK simulator, for normal shocks and clicks in a known order. It draws the reservation utilities
 * from the last click to the first, each above the one before, and then the utility that was chosen;
 * every other inequality has a normal chance. The likelihood is unbiased, but its log is not.
 */
export class GhkPatterns implements Patterns {
  private readonly phi = logPhi();
  private readonly cells: Int32Array;
  /** One draw's derivatives, by row. */
  private readonly index: Float64Array;
  private readonly gap: Float64Array;
  private outside = NaN;
  /** By click: its reservation utility, and the derivative of the log chance in that. */
  private readonly reservation: Float64Array;
  private readonly pull: Float64Array;
  /** By click, and last for the choice: how the log chance and the draw move with the bound on it. */
  private readonly boundSlope: Float64Array;
  private readonly drawSlope: Float64Array;
  private readonly isClicked: Uint8Array;
  private logChance = NaN;

  constructor(
    private readonly pool: ShockPool,
    capacity: number,
  ) {
    const rows = (): Float64Array => new Float64Array(capacity + 1);
    [this.index, this.gap, this.reservation] = [rows(), rows(), rows()];
    [this.pull, this.boundSlope, this.drawSlope] = [rows(), rows(), rows()];
    [this.cells, this.isClicked] = [new Int32Array(capacity + 1), new Uint8Array(capacity)];
  }

  chance(offer: Offer, pattern: Pattern, slopes: Slopes, search: number, draw: number): void {
    const { from, to } = offer;
    assignColumns(this.pool, search, to - from, this.cells);
    this.isClicked.fill(0, from, to);
    for (let k = 0; k < pattern.clickCount; k++) this.isClicked[pattern.clicks[k]] = 1;
    slopes.index.fill(0, from, to);
    slopes.gap.fill(0, from, to);
    const [first, count] = draw < 0 ? [0, this.pool.draws] : [draw % this.pool.draws, 1];
    let total = 1e-300;
    let outside = 0;
    for (let i = first; i < first + count; i++) {
      this.simulate(offer, pattern, i);
      const chance = Math.exp(this.logChance);
      if (!(chance > 0)) continue;
      total += chance;
      outside += chance * this.outside;
      for (let row = from; row < to; row++) {
        slopes.index[row] += chance * this.index[row];
        slopes.gap[row] += chance * this.gap[row];
      }
    }
    for (let row = from; row < to; row++) {
      slopes.index[row] /= total;
      slopes.gap[row] /= total;
    }
    slopes.value = Math.log(total / count);
    slopes.outside = outside / total;
    slopes.lambda = 0;
  }

  /** Requires a standard normal to be below a bound, and returns the derivative of the log chance. */
  private below(bound: number): number {
    this.phi.read(bound);
    this.logChance += this.phi.value;
    return this.phi.slope;
  }

  /** Likewise, and draws it. */
  private drawBelow(bound: number, share: number, at: number): number {
    this.boundSlope[at] = this.below(bound);
    const drawn = normalQuantile(share * Math.exp(this.phi.value));
    this.drawSlope[at] = share * Math.exp((drawn * drawn - bound * bound) / 2);
    return drawn;
  }

  private simulate(offer: Offer, { clicks, clickCount, bought }: Pattern, draw: number): void {
    const { pool, cells, index, gap, reservation, pull, boundSlope, drawSlope } = this;
    const { from, to } = offer;
    const last = clickCount - 1;
    this.logChance = this.outside = 0;
    for (let k = last; k >= 0; k--) {
      const row = clicks[k];
      const bound = k === last ? Infinity : offer.index[row] - reservation[k + 1];
      reservation[k] =
        offer.index[row] - this.drawBelow(bound, pool.uniform[cells[row - from] + draw], k);
    }
    let winner = -1;
    for (let k = 0; k < clickCount; k++) if (clicks[k] === bought) winner = k;
    const mean = winner < 0 ? offer.outside : reservation[winner] - offer.gap[bought];
    const ceiling = last < 0 ? Infinity : reservation[last];
    const share = pool.uniform[cells[to - from] + draw];
    const chosen =
      mean + this.drawBelow(winner === last ? Infinity : ceiling - mean, share, clickCount);
    const level = Math.min(chosen, ceiling);

    let levelPull = 0;
    for (let row = from; row < to; row++) {
      gap[row] = 0;
      levelPull -= index[row] = this.isClicked[row] ? 0 : -this.below(level - offer.index[row]);
    }
    if (winner >= 0) levelPull -= this.outside = -this.below(level - offer.outside);
    for (let k = 0; k < clickCount; k++) {
      const slope = k === winner ? 0 : this.below(level - reservation[k] + offer.gap[clicks[k]]);
      levelPull += gap[clicks[k]] = slope;
      pull[k] = -slope;
    }

    const chosenPull = chosen < ceiling ? levelPull : 0;
    const ceilingPull = boundSlope[clickCount] + chosenPull * drawSlope[clickCount];
    if (last >= 0) pull[last] += ceilingPull + levelPull - chosenPull;
    if (winner < 0) this.outside = chosenPull - ceilingPull;
    else
      [pull[winner], gap[bought]] = [
        pull[winner] + chosenPull - ceilingPull,
        ceilingPull - chosenPull,
      ];
    for (let k = 0; k < clickCount; k++) {
      const boundPull = boundSlope[k] - pull[k] * drawSlope[k];
      index[clicks[k]] = pull[k] + boundPull;
      if (k < last) pull[k + 1] -= boundPull;
    }
  }
}
