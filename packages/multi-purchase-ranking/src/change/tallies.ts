import type { Counts } from "../counts";

// A series is a run of yes-or-no outcomes: going on after a pass, going on after a purchase, or
// buying one product. Its row holds its number, its trials and successes, and its trials' contexts, summed.
export const SERIES = 0;
export const TRIALS = 1;
export const SUCCESSES = 2;
export const CONTEXT = 3;
/** Product k is the series k + FIRST_PRODUCT. The two before are `AFTER_PASS` and `AFTER_PURCHASE`. */
export const FIRST_PRODUCT = 2;

/** Rows for the series that have had trials, end to end. */
export class Tallies {
  /** Replaced as it grows, so read it after `open`. */
  values = new Float64Array(0);
  /** How much of `values` is in use. */
  end = 0;
  /** By series, where its row ends; 0 if it has none. */
  private ends = new Int32Array(0);

  constructor(readonly width: number) {}

  /** Where a series' row starts, or a negative number. */
  find(series: number): number {
    return series < this.ends.length ? this.ends[series] - this.width : -1;
  }

  /** Where a series' row starts. It is made if need be. */
  open(series: number): number {
    const known = this.find(series);
    if (known >= 0) return known;
    const start = this.end;
    this.end += this.width;
    if (series >= this.ends.length) this.ends = copyInto(new Int32Array(2 * series + 2), this.ends);
    if (this.end > this.values.length) {
      this.values = copyInto(new Float64Array(2 * this.end), this.values);
    }
    this.ends[series] = this.end;
    this.values[start + SERIES] = series;
    return start;
  }

  add(series: number, trials: number, successes: number, context: ArrayLike<number>): void {
    const at = this.open(series);
    const { values } = this;
    values[at + TRIALS] += trials;
    values[at + SUCCESSES] += successes;
    for (let i = 0; i < context.length; i++) values[at + CONTEXT + i] += trials * context[i];
  }

  addRows(rows: ArrayLike<number>): this {
    const { width } = this;
    for (let from = 0; from < rows.length; from += width) {
      const to = this.open(rows[from + SERIES]);
      for (let i = TRIALS; i < width; i++) this.values[to + i] += rows[from + i];
    }
    return this;
  }

  /** A view of the rows, in the order in which they were made. */
  get rows(): Float64Array {
    return this.values.subarray(0, this.end);
  }

  clear(): this {
    for (let at = 0; at < this.end; at += this.width) this.ends[this.values[at + SERIES]] = 0;
    this.values.fill(0, 0, this.end);
    this.end = 0;
    return this;
  }
}

function copyInto<Values extends Int32Array | Float64Array>(larger: Values, old: Values): Values {
  larger.set(old);
  return larger;
}

/** Sets the counts of each series that has a row. */
export function writeCounts({ values, end, width }: Tallies, counts: Counts): void {
  for (let at = 0; at < end; at += width) {
    const series = values[at + SERIES];
    const [trials, successes, index] =
      series < FIRST_PRODUCT
        ? [counts.chances, counts.continuations, series]
        : [counts.views, counts.purchases, series - FIRST_PRODUCT];
    trials[index] = values[at + TRIALS];
    successes[index] = values[at + SUCCESSES];
  }
}
