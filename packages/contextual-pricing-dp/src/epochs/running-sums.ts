const LONGEST_WINDOW = 256;

/** Sums of the latest rows of a series, from cumulative totals that the caller keeps and saves. */
export class RunningSums {
  /** Each total starts with the number of rows so far. */
  constructor(private readonly totals: number[][]) {}

  get length(): number {
    return this.totals.at(-1)?.[0] ?? 0;
  }

  add(row: number[]): void {
    const before = this.totals.at(-1);
    this.totals.push([1, ...row].map((entry, i) => entry + (before?.[i] ?? 0)));
    if (this.totals.length > LONGEST_WINDOW + 1) this.totals.shift();
  }

  /** The sum of the last `count` rows: one of `windows()`, or all of them. */
  last(count: number): number[] {
    const before = this.totals.at(-1 - count);
    return this.totals[this.totals.length - 1]
      .map((entry, i) => entry - (before?.[i] ?? 0))
      .slice(1);
  }

  /** Doubling numbers of rows, and then all. */
  *windows(): Generator<number> {
    for (let count = 1; count < this.length && count <= LONGEST_WINDOW; count *= 2) yield count;
    yield this.length;
  }
}
