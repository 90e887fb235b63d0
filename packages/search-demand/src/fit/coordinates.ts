// With x̄ and σ the mean and the spread of the column that a coefficient multiplies, the coordinates are
//   β σ / λ,   b σ / λ,   τ σ / λ,   π σ,   log λ,   α₀ − b p̄ − β · x̄,   κ + τ · x̄.
// A random coefficient's spread is scaled as its mean is, except that of price, which has no unit. If it
// is uncorrelated and the rule for tastes is symmetric, it is also squared. A parameter that the caller
// bounds is neither divided by λ nor centred.
// Symbols: docs/notation.md#sequential-search.
import { mean, standardDeviation } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { naturalRange, PRICE, SHIFTERS, type Layout, type Parameter } from "../design/layout";
import type { Listing } from "../design/listing";
import { convertCorrelations } from "./correlations";

/** The mean and the spread of the column that each mean coefficient multiplies, by cell. */
export interface Moments {
  centre: Float64Array;
  spread: Float64Array;
}

export function columnOf(listing: Listing, layout: Layout, cell: number): Float64Array | undefined {
  if (cell >= layout.cost) return listing.cost[cell - layout.cost];
  if (cell >= layout.utility) return listing.utility[cell - layout.utility];
  if (cell >= layout.seen) return listing.proxies[cell - layout.seen];
  return cell === PRICE ? listing.price : listing.priceShifters[cell - SHIFTERS];
}

export function measureColumns(listing: Listing, layout: Layout): Moments {
  const centre = new Float64Array(layout.factor);
  const spread = new Float64Array(layout.factor).fill(1);
  for (let cell = PRICE; cell < layout.factor; cell++) {
    const column = columnOf(listing, layout, cell) as Float64Array;
    const isHidden = cell >= layout.hidden && cell < layout.cost;
    const surprise = isHidden ? standardDeviation(listing.surprise[cell - layout.hidden]) : 0;
    centre[cell] = mean(column);
    spread[cell] = Math.hypot(standardDeviation(column), surprise) || 1;
  }
  return { centre, spread };
}

/** Which parameters move, and the limits that the caller set on them. */
export interface Freedom {
  free: number[];
  limits: Map<number, number[]>;
  /** Whether the rule for tastes is symmetric in each, so that lone spreads act through their squares. */
  isSymmetric: boolean;
  /** For each random term: how the log chance of being sampled rises with it, times λ except for price. */
  selection: number[];
}

interface Axis {
  parameter: number;
  unit: number;
  /** Whether the value is the coordinate times λ. */
  perLambda: boolean;
  form: "linear" | "log" | "square";
}

const MIN_VARIANCE = 1e-6;
const LARGEST_CORRELATION = 0.9999;

/**
 * The coordinates that the optimiser moves. Coefficients are divided by λ, which straightens the
 * likelihood's ridge, and their columns are standardised, so that the units of the data do not matter.
 */
export class Coordinates {
  readonly start: Float64Array;
  readonly lower: number[] = [];
  readonly upper: number[] = [];
  readonly maxStep: number[] = [];
  private readonly axes: Axis[];
  private readonly lambda: number;

  constructor(
    private readonly layout: Layout,
    private readonly moments: Moments,
    readonly freedom: Freedom,
    private readonly base: Float64Array,
  ) {
    this.lambda = layout.parameters.findIndex(({ kind }) => kind === "lambda");
    this.axes = freedom.free.map((parameter) => this.addAxis(parameter));
    const centred = this.convert(this.shiftConstants(this.select(base.slice(), 1), 1), 1);
    this.start = Float64Array.from(this.axes, (axis, i) => {
      const x = this.toCoordinate(axis, centred[axis.parameter]);
      return clamp(x, this.lower[i], this.upper[i]);
    });
  }

  /** The value of every parameter at a point. */
  values(point: Float64Array): Float64Array {
    const values = this.base.slice();
    this.axes.forEach(({ parameter, unit, form }, i) => {
      const x = point[i];
      values[parameter] =
        (form === "log" ? Math.exp(x) : form === "square" ? Math.sqrt(x) : x) / unit;
    });
    for (const { parameter, perLambda } of this.axes) {
      if (perLambda) values[parameter] *= values[this.lambda] ?? 1;
    }
    return this.select(this.shiftConstants(this.convert(values, -1), -1), -1);
  }

  /** The derivatives of a cheap function of the values, for each coordinate; null where it fails. */
  derivatives(
    point: Float64Array,
    f: (values: Float64Array) => Float64Array | null,
  ): Float64Array[] | null {
    const columns = [];
    for (const [i, { parameter, form }] of this.axes.entries()) {
      let step = form === "square" ? 1e-4 * point[i] : 1e-5;
      if (this.layout.parameters[parameter].kind === "correlation") {
        step = Math.min(step, 1e-3 * (1 - Math.abs(point[i])));
      }
      const [up, down] = [step, -step].map((move) =>
        f(this.values(point.with(i, point[i] + move))),
      );
      if (!up || !down) return null;
      columns.push(up.map((x, cell) => (x === down[cell] ? 0 : (x - down[cell]) / (2 * step))));
    }
    return columns;
  }

  private convert(values: Float64Array, sign: number): Float64Array {
    const { free, limits } = this.freedom;
    const chosen = free.filter(
      (i) => this.layout.parameters[i].kind === "correlation" && !limits.has(i),
    );
    return chosen.length > 1 ? convertCorrelations(this.layout, values, chosen, sign) : values;
  }

  private toCoordinate({ unit, perLambda, form }: Axis, value: number): number {
    const x = (value * unit) / (perLambda ? (this.base[this.lambda] ?? 1) : 1);
    return form === "log" ? Math.log(x) : form === "square" ? Math.max(x * x, MIN_VARIANCE) : x;
  }

  private addAxis(parameter: number): Axis {
    const { parameters, random } = this.layout;
    const { kind, at } = parameters[parameter];
    const { free, limits, isSymmetric } = this.freedom;
    const cell = kind === "sd" ? random[at[0]] : at[0];
    const isPure = kind === "correlation" || kind === "lambda" || (kind === "sd" && cell === PRICE);
    const scales = !isPure && ["price", "utility", "cost", "sd", "seen", "revealed"].includes(kind);
    const links = parameters.flatMap((other, i) =>
      kind === "sd" && other.kind === "correlation" && other.at.includes(at[0]) ? [i] : [],
    );
    const isLone = kind === "sd" && links.length === 0;
    const axis: Axis = {
      parameter,
      unit: isPure || cell >= this.layout.factor ? 1 : this.moments.spread[cell],
      perLambda: scales && kind !== "revealed" && !limits.has(parameter),
      form: kind === "lambda" ? "log" : isLone && isSymmetric ? "square" : "linear",
    };
    let range = limits.get(parameter) ?? naturalRange(kind);
    if (kind === "correlation") {
      range = range.map((x) => clamp(x, -LARGEST_CORRELATION, LARGEST_CORRELATION));
    }
    // A correlated spread may pass through zero, which is how its correlations change sign.
    const mayCross = links.every((link) => free.includes(link) && !limits.has(link));
    if (links.length > 0 && mayCross && !limits.has(parameter)) range = [-Infinity, Infinity];
    this.lower.push(this.toCoordinate(axis, range[0]));
    this.upper.push(this.toCoordinate(axis, range[1]));
    this.maxStep.push(isPure || kind === "priceShifter" || cell > this.layout.lambda ? 0.4 : 1.5);
    return axis;
  }

  /**
   * Moves between the means of random coefficients in the population (−1) and among the consumers in
   * the log (1), where they stay put as the spreads change. For price the latter is a median.
   */
  private select(values: Float64Array, sign: number): Float64Array {
    const { parameters, random } = this.layout;
    const { free, limits, selection } = this.freedom;
    const spreads = values.filter((_, i) => parameters[i].kind === "sd");
    const pulls = spreads.map(
      (spread, r) =>
        (spread * selection[r]) / (random[r] === PRICE ? 1 : (values[this.lambda] ?? 1)),
    );
    const shifts = pulls.slice();
    parameters.forEach(({ kind, at: [a, b] }, i) => {
      if (kind !== "correlation") return;
      shifts[a] += values[i] * pulls[b];
      shifts[b] += values[i] * pulls[a];
    });
    random.forEach((cell, r) => {
      const i = parameters.findIndex(({ at }) => at[0] === cell);
      if (!free.includes(i) || limits.has(i)) return;
      if (cell === PRICE) values[i] *= Math.exp(sign * spreads[r] * (shifts[r] - spreads[r] / 2));
      else values[i] += sign * spreads[r] * shifts[r];
    });
    return values;
  }

  /** Moves between the constants as they are (−1) and as they are for centred columns (1). */
  private shiftConstants(values: Float64Array, sign: number): Float64Array {
    const { parameters } = this.layout;
    const { free, limits } = this.freedom;
    const shift = (kinds: Parameter["kind"][]): number =>
      parameters.reduce(
        (total, { kind, at }, i) =>
          kinds.includes(kind) ? total + values[i] * this.moments.centre[at[0]] : total,
        0,
      );
    for (const i of free) {
      if (limits.has(i)) continue;
      if (["outside", "discovery"].includes(parameters[i].kind))
        values[i] -= sign * shift(["price", "utility"]);
      if (parameters[i].kind === "costConstant") values[i] += sign * shift(["cost"]);
    }
    return values;
  }
}
