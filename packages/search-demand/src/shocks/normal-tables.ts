// In these tables z is a level of utility less a product's index, and the gap d is the index less the
// product's mean utility. They have no parameters, so each is built once, when first used.
// Symbols: docs/notation.md#search-kernels.
import { logNormalCdf, normalCdf, normalDensity } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import type { LogExcess } from "./option-value";
import { gradedPanels } from "./panels";
import { Axis, Surface } from "./spline";

export const LOG_ROOT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

const LOWEST = -30;
const HIGHEST = 16;
const DENSITY = 40;

/** log Φ and its derivative, from cubics that keep their relative accuracy in the right tail. */
class LogPhi {
  value = NaN;
  slope = NaN;
  private readonly cubics = new Float64Array(4 * DENSITY * (HIGHEST - LOWEST));

  constructor() {
    let left = NaN;
    let leftSlope = NaN;
    for (let knot = 0; 4 * knot <= this.cubics.length; knot++) {
      this.readExactly(LOWEST + knot / DENSITY);
      const rise = this.value - left;
      const slope = this.slope / DENSITY;
      const cubic = [
        left,
        leftSlope,
        3 * rise - 2 * leftSlope - slope,
        leftSlope + slope - 2 * rise,
      ];
      if (knot > 0) this.cubics.set(cubic, 4 * knot - 4);
      [left, leftSlope] = [this.value, slope];
    }
  }

  read(x: number): void {
    if (!(x > LOWEST && x < HIGHEST)) return this.readExactly(x);
    const { cubics } = this;
    const position = (x - LOWEST) * DENSITY;
    const at = 4 * (position | 0);
    const t = position - (position | 0);
    const top = cubics[at + 2] + t * cubics[at + 3];
    const middle = cubics[at + 1] + t * top;
    this.value = cubics[at] + t * middle;
    this.slope = (middle + t * (top + t * cubics[at + 3])) * DENSITY;
  }

  private readExactly(x: number): void {
    this.value = x > 37 ? 0 : logNormalCdf(x);
    this.slope = Math.exp(-0.5 * x * x - LOG_ROOT_TWO_PI - this.value);
  }
}

function once<Value>(build: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= build());
}

export const logPhi = once(() => new LogPhi());

/** log E(N − x)⁺. */
export function logNormalLoss(x: number): number {
  if (x < 0) return Math.log(normalDensity(x) - x * normalCdf(-x));
  const logDensity = -0.5 * x * x - LOG_ROOT_TWO_PI;
  return logDensity + Math.log1p(-x * Math.exp(logNormalCdf(-x) - logDensity));
}

export const normalExcess: LogExcess = (points, spread) => {
  const width = Math.hypot(1, spread);
  return points.map((x) => Math.log(width) + logNormalLoss(x / width));
};

const axes = once(() => [new Axis(-11, 13, 0.125), new Axis(-6, 8, 0.125)]);

function tabulate(f: (z: number, gap: number, cell: number) => number): Float64Array {
  const [{ points: zs }, { points: gaps }] = axes();
  return new Float64Array(zs.length * gaps.length).map((_, cell) =>
    f(zs[cell % zs.length], gaps[Math.floor(cell / zs.length)], cell),
  );
}

/** Samples the integral of f(z + s) · g(gap − s) over s > 0. */
function convolve(f: (x: number) => number, g: (x: number) => number): Float64Array {
  const { nodes, weights } = gradedPanels(0.4, 1.5, 15);
  const [{ points: zs }, { points: gaps }] = axes();
  const left = Array.from(zs, (z) => nodes.map((s) => f(z + s)));
  const right = Array.from(gaps, (gap) => nodes.map((s, i) => weights[i] * g(gap - s)));
  return tabulate((_z, _gap, cell) =>
    dot(left[cell % zs.length], right[Math.floor(cell / zs.length)]),
  );
}

function logSurface(samples: Float64Array): Surface {
  const [z, gap] = axes();
  return new Surface(z, gap, samples.map(Math.log));
}

const passedSamples = once(() => convolve(normalDensity, normalCdf));

/** log P(r > z, u < z): the product is clicked and beaten. */
export const normalPassed = once(() => logSurface(passedSamples()));

/** The log density of w = min(r, u). */
export const normalBought = once(() =>
  logSurface(
    tabulate(
      (z, gap) =>
        normalDensity(z) * normalCdf(-gap) +
        normalDensity((z + gap) / Math.SQRT2) * Math.SQRT1_2 * normalCdf((gap - z) / Math.SQRT2),
    ),
  ),
);

/** The log of −log P(w < z). */
export const normalHazard = once(() => {
  const beyond = convolve((x) => normalCdf(-x), normalDensity);
  return logSurface(
    tabulate((z, gap, cell) => {
      const above = normalCdf(-z) * normalCdf(-gap) + beyond[cell];
      return above < 0.5 ? -Math.log1p(-above) : -Math.log(normalCdf(z) + passedSamples()[cell]);
    }),
  );
});
