/** Vectors held before they are summed. */
const HELD = 64;

/**
 * Σ weight · vvᵀ over many vectors. Summing a 3 × 3 block over several at once keeps it in
 * registers, which is several times faster than adding each vector's product to the matrix.
 */
export class OuterSum {
  private readonly stride: number;
  private readonly held: Float64Array;
  private readonly sums: Float64Array;
  private end = 0;

  constructor(private readonly size: number) {
    this.stride = 3 * Math.ceil(size / 3);
    this.held = new Float64Array(HELD * this.stride);
    this.sums = new Float64Array(this.stride ** 2);
  }

  /** Adds the vector `scale` · `values`, from `first`. */
  add(values: Float64Array, first: number, scale: number): void {
    const { held, end, size } = this;
    for (let k = 0; k < size; k++) held[end + k] = scale * values[first + k];
    this.end += this.stride;
    if (this.end === held.length) this.flush();
  }

  /** Flat, and only the lower triangle. */
  total(): Float64Array {
    this.flush();
    const { size, stride, sums } = this;
    const total = new Float64Array(size * size);
    for (let i = 0; i < size; i++)
      total.set(sums.subarray(i * stride, i * stride + i + 1), i * size);
    return total;
  }

  private flush(): void {
    for (let i = 0; i < this.stride; i += 3) for (let j = 0; j <= i; j += 3) this.sumBlock(i, j);
    this.end = 0;
  }

  private sumBlock(i: number, j: number): void {
    const { held, sums, stride, end } = this;
    // prettier-ignore
    let aa = 0, ab = 0, ac = 0, ba = 0, bb = 0, bc = 0, ca = 0, cb = 0, cc = 0;
    for (let at = 0; at < end; at += stride) {
      const a = held[at + j];
      const b = held[at + j + 1];
      const c = held[at + j + 2];
      let row = held[at + i];
      aa += row * a;
      ab += row * b;
      ac += row * c;
      row = held[at + i + 1];
      ba += row * a;
      bb += row * b;
      bc += row * c;
      row = held[at + i + 2];
      ca += row * a;
      cb += row * b;
      cc += row * c;
    }
    const top = i * stride + j;
    addThree(sums, top, aa, ab, ac);
    addThree(sums, top + stride, ba, bb, bc);
    addThree(sums, top + 2 * stride, ca, cb, cc);
  }
}

function addThree(sums: Float64Array, at: number, a: number, b: number, c: number): void {
  sums[at] += a;
  sums[at + 1] += b;
  sums[at + 2] += c;
}
