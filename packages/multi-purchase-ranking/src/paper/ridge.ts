// Over rows u with outcomes y, β = Σ⁻¹ · sum(y u), and a bound is u·β + radius · √(uᵀΣ⁻¹u).
// Symbols: docs/notation.md#multiple-purchases.

/** Online ridge regression. It updates the Cholesky factor L of Σ = αI + Σuuᵀ, in O(D²) a row. */
export class Ridge {
  /** Row-major. */
  readonly factor: Float64Array;
  /** Σ outcome · u. */
  readonly moments: Float64Array;
  /** Where the caller puts u before each call. */
  readonly input: Float64Array;
  private readonly solved: Float64Array;
  private readonly solvedMoments: Float64Array;
  private readonly reciprocals: Float64Array;
  private readonly offsets: Float64Array;
  private sharedMean = 0;
  private sharedVariance = 0;
  private isPrepared = false;

  constructor(
    readonly size: number,
    penalty: number,
  ) {
    this.factor = new Float64Array(size * size);
    for (let i = 0; i < size; i++) this.factor[i * size + i] = Math.sqrt(penalty);
    this.moments = new Float64Array(size);
    this.input = new Float64Array(size);
    this.solved = new Float64Array(size);
    this.solvedMoments = new Float64Array(size);
    this.reciprocals = new Float64Array(size);
    this.offsets = new Float64Array(size);
  }

  /** Adds `trials` rows that all equal `input`. */
  add(trials: number, successes: number): void {
    if (trials === 0) return;
    const { factor, size, input, moments, solved: rest } = this;
    const weight = Math.sqrt(trials);
    for (let i = 0; i < size; i++) {
      moments[i] += successes * input[i];
      rest[i] = weight * input[i];
    }
    for (let j = 0; j < size; j++) {
      const old = factor[j * size + j];
      const length = Math.sqrt(old * old + rest[j] * rest[j]);
      const cosine = old / length;
      const sine = rest[j] / length;
      factor[j * size + j] = length;
      for (let i = j + 1; i < size; i++) {
        const entry = factor[i * size + j];
        factor[i * size + j] = cosine * entry + sine * rest[i];
        rest[i] = cosine * rest[i] - sine * entry;
      }
    }
    this.isPrepared = false;
  }

  /** Solves for the first `shared` entries of `input`, which the next bounds all have in common. */
  share(shared: number): void {
    if (!this.isPrepared) this.prepare();
    const { factor, size, input, solved, solvedMoments, reciprocals, offsets } = this;
    let mean = 0;
    let variance = 0;
    for (let i = 0; i < size; i++) {
      let explained = 0;
      for (let j = 0; j < i && j < shared; j++) explained += factor[i * size + j] * solved[j];
      offsets[i] = explained;
      if (i >= shared) continue;
      solved[i] = (input[i] - explained) * reciprocals[i];
      mean += solved[i] * solvedMoments[i];
      variance += solved[i] * solved[i];
    }
    this.sharedMean = mean;
    this.sharedVariance = variance;
  }

  /** u·β̂ + radius·√(uᵀΣ⁻¹u), where u is the shared entries followed by those of `rest` from `start`. */
  bound(radius: number, shared: number, rest: Float64Array, start: number): number {
    const { factor, size, solved, solvedMoments, reciprocals, offsets } = this;
    let mean = this.sharedMean;
    let variance = this.sharedVariance;
    for (let i = shared; i < size; i++) {
      let value = rest[start + i - shared] - offsets[i];
      for (let j = shared; j < i; j++) value -= factor[i * size + j] * solved[j];
      solved[i] = value *= reciprocals[i];
      mean += value * solvedMoments[i];
      variance += value * value;
    }
    return mean + radius * Math.sqrt(variance);
  }

  /** The bound at `input`. */
  boundAtInput(radius: number): number {
    this.share(this.size);
    return this.sharedMean + radius * Math.sqrt(this.sharedVariance);
  }

  private prepare(): void {
    const { factor, size, moments, solvedMoments, reciprocals } = this;
    for (let i = 0; i < size; i++) {
      let value = moments[i];
      for (let j = 0; j < i; j++) value -= factor[i * size + j] * solvedMoments[j];
      reciprocals[i] = 1 / factor[i * size + i];
      solvedMoments[i] = value * reciprocals[i];
    }
    this.isPrepared = true;
  }
}
