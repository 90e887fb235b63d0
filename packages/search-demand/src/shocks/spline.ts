// Cubic B-spline tables on even grids, extended linearly beyond their ends.

/** The filter that turns samples into coefficients reaches this far past each end. */
const MARGIN = 3;

/** Half the width of the difference that gives a table's derivative in λ. */
export const LAMBDA_STEP = 1e-5;

export class Axis {
  readonly cells: number;
  readonly density: number;
  /** Where a table must be sampled. */
  readonly points: Float64Array;

  constructor(
    readonly low: number,
    high: number,
    readonly step: number,
  ) {
    this.cells = Math.ceil((high - low) / step);
    this.density = 1 / step;
    this.points = Float64Array.from(
      { length: this.cells + 2 * MARGIN + 1 },
      (_, i) => low + (i - MARGIN) * step,
    );
  }

  get high(): number {
    return this.low + this.cells * this.step;
  }

  /** Writes four weights and their four derivatives, and returns the first coefficient's index. */
  weigh(x: number, weights: Float64Array): number {
    const position = (x - this.low) * this.density;
    const inside = position > 0 ? (position < this.cells ? position : this.cells) : 0;
    const cell = inside < this.cells ? inside | 0 : this.cells - 1;
    const t = inside - cell;
    const s = 1 - t;
    const beyond = position - inside;
    const d0 = -0.5 * s * s;
    const d1 = t * (1.5 * t - 2);
    const d2 = s * (2 - 1.5 * s);
    const d3 = 0.5 * t * t;
    weights[0] = d0 * (beyond - s * (1 / 3));
    weights[1] = 2 / 3 + t * t * (0.5 * t - 1) + beyond * d1;
    weights[2] = 2 / 3 + s * s * (0.5 * s - 1) + beyond * d2;
    weights[3] = d3 * (beyond + t * (1 / 3));
    weights[4] = d0 * this.density;
    weights[5] = d1 * this.density;
    weights[6] = d2 * this.density;
    weights[7] = d3 * this.density;
    return cell;
  }
}

/** Coefficients as accurate as interpolation, but local: a longer table repeats a shorter one. */
function toCoefficients(samples: Float64Array, stride: number): Float64Array {
  const coefficients = new Float64Array(samples.length - 4 * stride);
  for (let i = 0; i < coefficients.length; i++) {
    const outer = samples[i] + samples[i + 4 * stride];
    const inner = samples[i + stride] + samples[i + 3 * stride];
    coefficients[i] = (outer - 10 * inner + 54 * samples[i + 2 * stride]) / 36;
  }
  return coefficients;
}

/** Interleaves a table's value and its derivative in λ, from samples at λ ∓ LAMBDA_STEP. */
function withLambdaSlope(below: Float64Array, above: Float64Array): Float64Array {
  const pairs = new Float64Array(2 * below.length);
  for (let i = 0; i < below.length; i++) {
    pairs[2 * i] = (above[i] + below[i]) / 2;
    pairs[2 * i + 1] = (above[i] - below[i]) / (2 * LAMBDA_STEP);
  }
  return pairs;
}

/** A function of one variable. `read` leaves its results in the fields. */
export class Curve {
  value = NaN;
  slope = NaN;
  lambdaSlope = NaN;
  readonly coefficients: Float64Array;
  private readonly weights = new Float64Array(8);

  constructor(
    readonly axis: Axis,
    below: Float64Array,
    above = below,
  ) {
    this.coefficients = toCoefficients(withLambdaSlope(below, above), 2);
  }

  read(x: number): this {
    const { coefficients: c, weights: w } = this;
    const i = 2 * this.axis.weigh(x, w);
    this.value = w[0] * c[i] + w[1] * c[i + 2] + w[2] * c[i + 4] + w[3] * c[i + 6];
    this.slope = w[4] * c[i] + w[5] * c[i + 2] + w[6] * c[i + 4] + w[7] * c[i + 6];
    this.lambdaSlope = w[0] * c[i + 1] + w[1] * c[i + 3] + w[2] * c[i + 5] + w[3] * c[i + 7];
    return this;
  }
}

/** Several functions of one variable, for kernels that read them together. */
export class Bundle {
  /** Knot by knot and function by function: a coefficient, and its derivative in λ. */
  readonly coefficients: Float64Array;
  private readonly weights = new Float64Array(8);
  private readonly results: Float64Array;

  /** The samples run point by point, then function by function. */
  constructor(
    readonly axis: Axis,
    below: Float64Array,
    above: Float64Array,
  ) {
    this.coefficients = toCoefficients(
      withLambdaSlope(below, above),
      (2 * below.length) / axis.points.length,
    );
    this.results = new Float64Array(below.length / axis.points.length);
  }

  /** The result is reused by the next call. */
  values(x: number): Float64Array {
    const { coefficients: c, weights: w, results } = this;
    const stride = 2 * results.length;
    for (let n = 0, at = stride * this.axis.weigh(x, w); n < results.length; n++, at += 2) {
      results[n] =
        w[0] * c[at] +
        w[1] * c[at + stride] +
        w[2] * c[at + 2 * stride] +
        w[3] * c[at + 3 * stride];
    }
    return results;
  }
}

/** A function of x and y, from samples with x running fastest. It is read through a {@link Slice}. */
export class Surface {
  readonly coefficients: Float64Array;
  readonly stride: number;

  constructor(
    readonly x: Axis,
    readonly y: Axis,
    below: Float64Array,
    above = below,
  ) {
    this.stride = 2 * x.points.length;
    // Filtering along x runs over the ends of rows, but only into entries that are never read.
    const padded = new Float64Array(2 * below.length + 8);
    padded.set(withLambdaSlope(below, above));
    this.coefficients = toCoefficients(toCoefficients(padded, 2), this.stride);
  }
}

export const MEMO_CELLS = 14;

/** A surface at one y. `read` leaves its results in the fields. */
export class Slice {
  value = NaN;
  xSlope = NaN;
  ySlope = NaN;
  lambdaSlope = NaN;
  /** Where its four rows start, and their weights. */
  offset = 0;
  readonly across = new Float64Array(8);
  private readonly along = new Float64Array(8);

  constructor(public surface: Surface) {}

  /** @param stretch the derivative of y in the variable that `ySlope` should refer to */
  cut(surface: Surface, y: number, stretch: number): this {
    this.surface = surface;
    this.offset = surface.stride * surface.y.weigh(y, this.across);
    for (let i = 4; i < 8; i++) this.across[i] *= stretch;
    return this;
  }

  read(x: number): void {
    const { surface, across: v, along: w } = this;
    const { coefficients: c, stride } = surface;
    let i = this.offset + 2 * surface.x.weigh(x, w);
    let value = 0;
    let xSlope = 0;
    let ySlope = 0;
    let lambdaSlope = 0;
    for (let row = 0; row < 4; row++, i += stride) {
      const level = w[0] * c[i] + w[1] * c[i + 2] + w[2] * c[i + 4] + w[3] * c[i + 6];
      value += v[row] * level;
      ySlope += v[row + 4] * level;
      xSlope += v[row] * (w[4] * c[i] + w[5] * c[i + 2] + w[6] * c[i + 4] + w[7] * c[i + 6]);
      lambdaSlope +=
        v[row] * (w[0] * c[i + 1] + w[1] * c[i + 3] + w[2] * c[i + 5] + w[3] * c[i + 7]);
    }
    this.value = value;
    this.xSlope = xSlope;
    this.ySlope = ySlope;
    this.lambdaSlope = lambdaSlope;
  }

  /**
   * As `read`, for an x that recurs while y changes a little.
   * @param memo `MEMO_CELLS` from `at`, at first NaN, keep what does not depend on y
   */
  reread(x: number, memo: Float64Array, at: number): void {
    if (memo[at + 12] !== x || memo[at + 13] !== this.offset) this.remember(x, memo, at);
    const { across: v } = this;
    this.value = v[0] * memo[at] + v[1] * memo[at + 1] + v[2] * memo[at + 2] + v[3] * memo[at + 3];
    this.ySlope = v[4] * memo[at] + v[5] * memo[at + 1] + v[6] * memo[at + 2] + v[7] * memo[at + 3];
    this.xSlope =
      v[0] * memo[at + 4] + v[1] * memo[at + 5] + v[2] * memo[at + 6] + v[3] * memo[at + 7];
    this.lambdaSlope =
      v[0] * memo[at + 8] + v[1] * memo[at + 9] + v[2] * memo[at + 10] + v[3] * memo[at + 11];
  }

  private remember(x: number, memo: Float64Array, at: number): void {
    const { surface, along: w } = this;
    const { coefficients: c, stride } = surface;
    for (
      let row = at, i = this.offset + 2 * surface.x.weigh(x, w);
      row < at + 4;
      row++, i += stride
    ) {
      memo[row] = w[0] * c[i] + w[1] * c[i + 2] + w[2] * c[i + 4] + w[3] * c[i + 6];
      memo[row + 4] = w[4] * c[i] + w[5] * c[i + 2] + w[6] * c[i + 4] + w[7] * c[i + 6];
      memo[row + 8] = w[0] * c[i + 1] + w[1] * c[i + 3] + w[2] * c[i + 5] + w[3] * c[i + 7];
    }
    memo[at + 12] = x;
    memo[at + 13] = this.offset;
  }
}
