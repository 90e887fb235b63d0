// What the data say of the coefficients once the effects may follow them: a Schur complement.
// With X = A⁻¹GᵀU, the residuals R = U − GX and each unit's leverage h,
//   information = XᵀT⁻¹X + Σ_units (1 + h + h²) R Rᵀ.
// At h = 0 that is UᵀU − UᵀG A⁻¹ GᵀU.
// Symbols: docs/notation.md#sequential-search.
import { addLowerOuter, mirrorLower } from "@twosided/core-math/internal";
import { Curvature } from "./curvature";
import type { EffectRows } from "./rows";

/** A penalty stiffness · miss² / 2 on the likelihood, which acts like one more unit. */
export interface Constraint {
  /** √stiffness times the slope of the miss in each coordinate, and in each effect. */
  coordinates: Float64Array;
  effects: Float64Array;
  /** √stiffness times the miss. */
  pull: number;
}

export interface Projection {
  /** X = A⁻¹GᵀU, where U holds the units' scores: the best effects move by −X times a step in the coordinates. */
  response: Float64Array;
  /** U − GX, by unit and coordinate, times the root of the unit's weight. */
  residuals: Float64Array;
  /** By unit: what the square of its residual is multiplied by, for the part that its own products absorbed. */
  inflation: Float64Array;
  /** XᵀT⁻¹X, flat: what the spread of the effects adds to the variance of the score. */
  prior: Float64Array;
  /** The curvature in the coordinates, flat. */
  information: Float64Array;
}

/** gᵀA⁻¹g for one unit's scores g, from the diagonal blocks of A without that unit. */
function leverageOf({ start, effect, value, inverses }: Curvature, unit: number): number {
  let leverage = 0;
  for (let entry = start[unit], end = start[unit + 1]; entry < end; entry++) {
    const at = 3 * (effect[entry] >> 1);
    const first = value[entry];
    const second = entry + 1 < end && effect[entry + 1] & 1 ? value[++entry] : 0;
    const own =
      first * first * inverses[at] +
      2 * first * second * inverses[at + 1] +
      second * second * inverses[at + 2];
    leverage += own / (1 - own);
  }
  return leverage;
}

export interface ProjectionOptions {
  variances: number[];
  constraint?: Constraint;
  /** The share of each coordinate's information that may be in error. */
  tolerance: number;
  /** An earlier response, which is overwritten. */
  guess?: Float64Array;
}

/** @param scores by unit and coordinate, unweighted. They are overwritten. */
export function project(
  rows: EffectRows,
  scores: Float64Array,
  { variances, constraint, tolerance, guess }: ProjectionOptions,
): Projection {
  const units = rows.weight.length;
  const width = scores.length / units;
  const curvature = new Curvature(rows, variances, constraint?.effects);
  const scoreOf = (unit: number): Float64Array =>
    unit < units
      ? scores.subarray(unit * width, (unit + 1) * width)
      : (constraint as Constraint).coordinates.slice();
  const count = constraint ? units + 1 : units;
  const overlaps = new Float64Array(2 * rows.productCount * width);
  const squares = new Float64Array(width);
  for (let unit = 0; unit < count; unit++) {
    const score = scoreOf(unit);
    const root = unit < units ? Math.sqrt(rows.weight[unit]) : 1;
    for (let k = 0; k < width; k++) squares[k] += (score[k] *= root) ** 2;
    curvature.spread(unit, score, overlaps);
  }
  const response = curvature.solve(
    overlaps,
    guess?.length === overlaps.length ? guess : new Float64Array(overlaps.length),
    width,
    (found, k) => tolerance * Math.max(squares[k] - found, 1e-9 * squares[k]),
  );

  const prior = new Float64Array(width * width);
  for (let effect = 0; effect < 2 * rows.productCount; effect++)
    addLowerOuter(prior, response, 1 / variances[effect & 1], width, effect * width);
  const information = prior.slice();
  const inflation = new Float64Array(count).fill(1);
  const explained = new Float64Array(width);
  for (let unit = 0; unit < count; unit++) {
    const score = scoreOf(unit);
    curvature.read(unit, response, explained);
    for (let k = 0; k < width; k++) score[k] -= explained[k];

    const leverage = unit < units ? leverageOf(curvature, unit) : 0;
    inflation[unit] += leverage * (1 + leverage);
    addLowerOuter(information, score, inflation[unit]);
  }
  return {
    response,
    residuals: scores,
    inflation,
    prior: mirrorLower(prior),
    information: mirrorLower(information),
  };
}
