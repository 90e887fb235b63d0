// Symbols: docs/notation.md#sequential-search.
import type { Patterns } from "../likelihood/patterns";
import type { Offer, Pattern, Slopes } from "../shocks/shocks";
import type { Simulator } from "./options";
import { assignColumns, type ShockPool } from "./pool";

/** The sum of penalties is capped here, as in the scripts that this reproduces. */
const LARGEST_PENALTY = 2.2e16;

export interface SmoothedModel {
  /** The scale of the shock on the list; 0 if there is none. */
  scale: number;
  isOrdered: boolean;
  freeFirstClick: boolean;
}

/**
 * The logit-smoothed accept–reject simulator: the mean over draws of 1 / (1 + Σ exp(−margin / ω)), with
 * a margin for each of Weitzman's inequalities. It is biased for any ω and any number of draws.
 */
export class SmoothedPatterns implements Patterns {
  /** One draw's reservation utilities by row, then its utilities by row, then the outside option's. */
  private readonly levels: Float64Array;
  /** The derivative of the sum of penalties in each level. */
  private readonly pulls: Float64Array;
  private readonly cells: Int32Array;
  /** The clicked rows in order, then the others. */
  private readonly order: Int32Array;
  private penalty = NaN;

  constructor(
    private readonly pool: ShockPool,
    private readonly simulator: Simulator,
    private readonly model: SmoothedModel,
    capacity: number,
  ) {
    [this.levels, this.pulls] = [0, 1].map(() => new Float64Array(2 * capacity + 1));
    [this.cells, this.order] = [new Int32Array(capacity + 1), new Int32Array(capacity)];
  }

  chance(offer: Offer, pattern: Pattern, slopes: Slopes, search: number, draw: number): void {
    const { pool, levels, pulls, cells, order } = this;
    const { from, to, index, gap } = offer;
    const { scale } = this.model;
    const { clickCount } = pattern;
    const length = to - from;
    assignColumns(pool, search, length, cells);
    slopes.index.fill(0, from, to);
    slopes.gap.fill(0, from, to);
    pulls.fill(0, 0, length);
    for (let k = 0; k < clickCount; k++) pulls[(order[k] = pattern.clicks[k] - from)] = 1;
    for (let row = 0, k = clickCount; row < length; row++) if (pulls[row] === 0) order[k++] = row;

    const [first, count] = draw < 0 ? [0, pool.draws] : [draw % pool.draws, 1];
    let total = 0;
    let outside = 0;
    let lambda = 0;
    for (let i = first; i < first + count; i++) {
      for (let row = 0; row < length; row++)
        levels[row] = index[from + row] + scale * pool.standard[cells[row] + i];
      for (let k = 0; k < clickCount; k++) {
        const row = order[k];
        levels[length + row] = levels[row] - gap[from + row] + pool.revealed[cells[row] + i];
      }
      levels[2 * length] = offer.outside + pool.standard[cells[length] + i];
      this.penalise(length, clickCount, pattern.bought < 0 ? length : pattern.bought - from);
      const chance = 1 / (1 + Math.min(this.penalty, LARGEST_PENALTY));
      total += chance;
      if (!(this.penalty < LARGEST_PENALTY)) continue;
      const weight = -chance * chance;
      outside += weight * pulls[2 * length];
      for (let row = 0; row < length; row++) {
        const own = weight * pulls[length + row];
        const both = weight * pulls[row] + own;
        slopes.index[from + row] += both;
        lambda += both * pool.standard[cells[row] + i];
        if (own === 0) continue;
        slopes.gap[from + row] -= own;
        lambda += own * pool.revealedSlope[cells[row] + i];
      }
    }
    for (let row = from; row < to; row++) {
      slopes.index[row] /= total;
      slopes.gap[row] /= total;
    }
    slopes.value = Math.log(total / count);
    slopes.outside = outside / total;
    slopes.lambda = lambda / total;
  }

  /** Penalises one level for not being above another. */
  private require(higher: number, lower: number, width: number): void {
    const term = Math.exp((this.levels[lower] - this.levels[higher]) / width);
    this.penalty += term;
    this.pulls[higher] -= term / width;
    this.pulls[lower] += term / width;
  }

  /**
   * Where the order of clicks is unknown, each inequality is against the effective value of the choice.
   * Sorting each draw's clicks instead would make the likelihood jump.
   */
  private penaliseSet(length: number, clickCount: number, chosen: number): void {
    const { levels, order } = this;
    const { search, choice } = this.simulator.smoothing;
    const best =
      chosen < length && levels[chosen] < levels[length + chosen] ? chosen : length + chosen;
    if (chosen < length) this.require(best, 2 * length, choice);
    for (let k = 0; k < length; k++) {
      const row = order[k];
      if (k >= clickCount) this.require(best, row, search);
      if (k >= clickCount || row === chosen) continue;
      this.require(row, best, search);
      this.require(best, length + row, choice);
    }
  }

  /** @param chosen the row that was bought, or `length` for the outside option */
  private penalise(length: number, clickCount: number, chosen: number): void {
    const { levels, order } = this;
    const { smoothing, inequalities } = this.simulator;
    const outside = 2 * length;
    this.penalty = 0;
    this.pulls.fill(0, 0, outside + 1);
    if (clickCount > 1 && !this.model.isOrdered)
      return this.penaliseSet(length, clickCount, chosen);
    for (let k = length - 2, best = order[length - 1]; k >= 0 && inequalities === "maxima"; k--) {
      if (k < clickCount) this.require(order[k], best, smoothing.order);
      if (levels[order[k]] > levels[best]) best = order[k];
    }
    let inHand = outside;
    for (let k = 0; k < clickCount; k++) {
      const row = order[k];
      if (k > 0 || !this.model.freeFirstClick) {
        this.require(row, inequalities === "maxima" ? inHand : outside, smoothing.search);
        for (let j = 0; j < k && inequalities === "pairs"; j++)
          this.require(row, length + order[j], smoothing.search);
      }
      if (levels[length + row] > levels[inHand]) inHand = length + row;
      if (row !== chosen) this.require(length + chosen, length + row, smoothing.choice);
    }
    if (chosen < length) this.require(length + chosen, outside, smoothing.choice);
    for (let k = clickCount; k < length; k++) this.require(inHand, order[k], smoothing.search);
  }
}
