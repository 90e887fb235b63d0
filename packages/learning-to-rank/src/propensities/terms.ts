import { quantiles } from "@twosided/core-math";

/** Some columns of a sparse design, in which each row has weight in two neighbouring columns at most. */
export interface Term {
  size: number;
  /** By row: the first of its columns. */
  column: Int32Array;
  /** By row: the weight on the next column. The first has the rest. Without it, the first has all. */
  upperShare?: Float64Array;
}

const KNOTS = [0.005, 0.1, 0.35, 0.65, 0.9, 0.995];

/** A broken line in a feature, flat beyond its outer knots. Missing values have a column of their own. */
export function brokenLine(values: ArrayLike<number>): Term {
  const finite = Float64Array.from(values).filter(Number.isFinite);
  const knots = finite.length > 0 ? [...new Set(quantiles(finite, KNOTS))] : [0];
  const column = new Int32Array(values.length);
  const upperShare = new Float64Array(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    let knot = 0;
    while (knot + 1 < knots.length && value >= knots[knot + 1]) knot++;
    column[row] = Number.isNaN(value) ? knots.length : knot;
    if (knot + 1 < knots.length && value > knots[knot])
      upperShare[row] = (value - knots[knot]) / (knots[knot + 1] - knots[knot]);
  }
  return { size: knots.length + 1, column, upperShare };
}

/** Each row's sum over the terms, whose coefficients come one term after another. */
export function sumTerms(terms: Term[], coefficients: Float64Array): Float64Array {
  const sums = new Float64Array(terms[0].column.length);
  let offset = 0;
  for (const { size, column, upperShare } of terms) {
    for (let row = 0; row < sums.length; row++) {
      const at = offset + column[row];
      const share = upperShare ? upperShare[row] : 0;
      sums[row] += coefficients[at];
      if (share > 0) sums[row] += share * (coefficients[at + 1] - coefficients[at]);
    }
    offset += size;
  }
  return sums;
}

/** A sum of rows of the design, which remembers the columns that it has touched. */
export class RowSum {
  readonly values: Float64Array;
  private readonly touched: Int32Array;
  private readonly isTouched: Uint8Array;
  private count = 0;

  constructor(private readonly terms: Term[]) {
    const size = terms.reduce((total, term) => total + term.size, 0);
    this.values = new Float64Array(size);
    this.touched = new Int32Array(size);
    this.isTouched = new Uint8Array(size);
  }

  add(row: number, weight: number): void {
    let offset = 0;
    for (const { size, column, upperShare } of this.terms) {
      const share = upperShare ? upperShare[row] : 0;
      this.addTo(offset + column[row], weight * (1 - share));
      if (share > 0) this.addTo(offset + column[row] + 1, weight * share);
      offset += size;
    }
  }

  /** Adds weight · vvᵀ to a matrix's lower triangle, where v is the sum, and starts a new sum. */
  moveOuterTo(matrix: Float64Array, weight: number): void {
    const { values, touched, count } = this;
    for (let i = 0; i < count; i++) {
      const a = touched[i];
      const scaled = weight * values[a];
      for (let j = 0; j <= i; j++) {
        const b = touched[j];
        matrix[a > b ? a * values.length + b : b * values.length + a] += scaled * values[b];
      }
    }
    for (let i = 0; i < count; i++) values[touched[i]] = this.isTouched[touched[i]] = 0;
    this.count = 0;
  }

  private addTo(at: number, value: number): void {
    if (!this.isTouched[at]) this.touched[this.count++] = at;
    this.isTouched[at] = 1;
    this.values[at] += value;
  }
}
