// ν = (1 − λ)(log A(πU) + G), for a uniform U and a standard Gumbel G. So
//   P(ν < x) = ∫₀¹ exp(−A(πu)·exp(−x / (1 − λ))) du,
//   (1 − λ) log A(u) = λ log sin λu + (1 − λ) log sin (1 − λ)u − log sin u.
// Symbols: docs/notation.md#sequential-search.
import { logistic } from "@twosided/core-math";
import { EULER_GAMMA, softplus } from "@twosided/core-math/internal";
import { tailIntegrals } from "./panels";
import type { Part } from "./shocks";
import { Axis, Curve } from "./spline";

/** log A(u) of Kanter's representation, with π − u given apart to keep its digits near the pole. */
function logKanter(lambda: number, u: number, rest: number): number {
  const top =
    lambda * Math.log(Math.sin(lambda * u)) + (1 - lambda) * Math.log(Math.sin((1 - lambda) * u));
  return (top - Math.log(Math.sin(Math.min(u, rest)))) / (1 - lambda);
}

/** ν from a uniform and a Gumbel draw. λε + ν is standard Gumbel when ε is. */
export function cardellAt(lambda: number, uniform: number, gumbel: number): number {
  return (1 - lambda) * (logKanter(lambda, Math.PI * uniform, Math.PI * (1 - uniform)) + gumbel);
}

const SHIFT = 7;

/** A coordinate that is fine in ν's steep left tail and coarse in its right one; linear outside. */
export class CardellScale {
  readonly axis: Axis;
  /** The values of ν at which a table on the axis is sampled. */
  readonly values: Float64Array;
  readonly lowest: number;
  /** Set by `locate`: the derivative of the coordinate. */
  stretch = NaN;
  private readonly origin: number;
  private readonly highest: number;

  /** The scale starts where log P(ν < x) is about −exp(depth). */
  constructor(lambda: number, depth: number, highest: number, step: number) {
    const width = 1 - lambda;
    this.origin = lambda * Math.log(lambda) + width * (Math.log(width) - SHIFT);
    this.axis = new Axis(Math.log(width * (SHIFT - depth)), Math.log(highest - this.origin), step);
    this.values = this.axis.points.map((point) => this.origin + Math.exp(point));
    this.lowest = this.origin + Math.exp(this.axis.low);
    this.highest = this.origin + Math.exp(this.axis.high);
  }

  locate(x: number): number {
    const inside = Math.min(Math.max(x, this.lowest), this.highest);
    this.stretch = 1 / (inside - this.origin);
    return Math.log(inside - this.origin) + (x - inside) * this.stretch;
  }
}

/** The distribution of ν (Cardell, 1997), tabulated from its mixture of Gumbels. */
export class Cardell {
  /** Set by `read`. */
  cdf = NaN;
  density = NaN;
  /** Set by `readLog`. */
  logValue = NaN;
  logSlope = NaN;
  private readonly scale: CardellScale;
  private readonly logOdds: Curve;
  private readonly logDensity: Curve;
  private readonly logExcess: Curve;

  constructor(readonly lambda: number) {
    this.scale = new CardellScale(lambda, 4.8, 20, 0.008);
    const { axis, values } = this.scale;
    // With u = π tanh τ, the midpoint rule converges geometrically despite the pole.
    const step = Math.min(0.06, 0.2 * (1 - lambda));
    const taus = Float64Array.from({ length: 24 / step }, (_, i) => (i + 0.5) * step);
    const weights = taus.map((tau) => step / Math.cosh(tau) ** 2);
    const logA = taus.map((tau) =>
      logKanter(lambda, Math.PI * Math.tanh(tau), (2 * Math.PI) / (1 + Math.exp(2 * tau))),
    );
    const weightFrom = new Float64Array(taus.length + 1);
    for (let i = taus.length - 1; i >= 0; i--) weightFrom[i] = weightFrom[i + 1] + weights[i];

    const logOdds = values.slice();
    const logDensity = values.slice();
    values.forEach((x, point) => {
      let below = 0;
      let above = 0;
      let density = 0;
      let i = 0;
      const cutoff = Math.log(Math.exp(logA[0] - x / (1 - lambda)) + 40);
      for (; i < taus.length && logA[i] - x / (1 - lambda) < cutoff; i++) {
        const rate = Math.exp(logA[i] - x / (1 - lambda));
        const escaped = rate < 1e-4 ? rate * (1 - rate / 2 + (rate * rate) / 6) : NaN;
        const stayed = rate < 1e-4 ? 1 - escaped : Math.exp(-rate);
        below += weights[i] * stayed;
        above += weights[i] * (rate < 1e-4 ? escaped : 1 - stayed);
        density += weights[i] * rate * stayed;
      }
      logOdds[point] = Math.log(below / (above + weightFrom[i]));
      logDensity[point] = Math.log(density / (1 - lambda));
    });
    this.logOdds = new Curve(axis, logOdds);
    this.logDensity = new Curve(axis, logDensity);
    const survival = (x: number): number => this.survival(x);
    const excess = tailIntegrals(survival, values, survival(values[values.length - 1]));
    this.logExcess = new Curve(axis, excess.map(Math.log));
  }

  /** Below this, ν has no mass that matters. */
  get lowest(): number {
    return this.scale.lowest;
  }

  read(x: number): this {
    const position = this.scale.locate(x);
    this.cdf = 1 / (1 + Math.exp(-this.logOdds.read(position).value));
    this.density = Math.exp(this.logDensity.read(position).value);
    return this;
  }

  readLog(part: Part, x: number): this {
    const curve = (part === "density" ? this.logDensity : this.logOdds).read(this.scale.locate(x));
    const sign = part === "below" ? 1 : -1;
    const factor = part === "density" ? 1 : sign * logistic(-sign * curve.value);
    this.logValue = part === "density" ? curve.value : -softplus(-sign * curve.value);
    this.logSlope = factor * curve.slope * this.scale.stretch;
    return this;
  }

  survival(x: number): number {
    return 1 / (1 + Math.exp(this.logOddsBelow(x)));
  }

  logOddsBelow(x: number): number {
    return this.logOdds.read(this.scale.locate(x)).value;
  }

  /** E(ν − x)⁺. */
  excess(x: number): number {
    if (x < this.lowest) return (1 - this.lambda) * EULER_GAMMA - x;
    return Math.exp(this.logExcess.read(this.scale.locate(x)).value);
  }
}
