// Symbols: docs/notation.md#sequential-search.
import type { Chances } from "./chances";

/**
 * The chances of 0, 1, 2, … clicks in the offer last measured, with a purchase and without. The last
 * count stands for all higher ones. Given the best effective value, the rows that lose to it are
 * clicked independently, so the counts are the coefficients of a product of (1 − p + p · t).
 */
export class ClickCounts {
  readonly idle: Float64Array;
  readonly buying: Float64Array;
  /** At one level: the product over the rows so far, and the same with one of them bought. */
  private readonly none: Float64Array;
  private readonly one: Float64Array;

  constructor(private readonly most: number) {
    const counts = (): Float64Array => new Float64Array(most + 1);
    [this.idle, this.buying, this.none, this.one] = [counts(), counts(), counts(), counts()];
  }

  /** The levels need not cover a search without a click, so the first cells are left at zero. */
  measure({ levelCount, below, outsideDensity, profiles }: Chances, rows: number): void {
    const { idle, buying, none, one, most } = this;
    idle.fill(0);
    buying.fill(0);
    for (let level = 0; level < levelCount; level++) {
      if (below[level] === 0) continue;
      none.fill(0);
      one.fill(0);
      none[0] = below[level];
      for (let row = 0; row < rows; row++) {
        const p = profiles[row].passed[level];
        const bought = profiles[row].bought[level];
        one[most] += p * one[most - 1] + bought * (none[most] + none[most - 1]);
        none[most] += p * none[most - 1];
        for (let n = most - 1; n > 0; n--) {
          one[n] += p * (one[n - 1] - one[n]) + bought * none[n - 1];
          none[n] += p * (none[n - 1] - none[n]);
        }
        none[0] *= 1 - p;
      }
      for (let n = 1; n <= most; n++) {
        idle[n] += outsideDensity[level] * none[n];
        buying[n] += one[n];
      }
    }
  }
}
