import { findRoot, mean } from "@twosided/core-math";
import { exponentiate, power } from "@twosided/core-math/internal";
import type { Cardell } from "../shocks/cardell";
import { Axis, Curve } from "../shocks/spline";

/**
 * Points of ν, in an order in which every run of them is evenly spread: exp(ν / λ) for each, and then
 * each one's importance weight. Both runs end with their first entry again, as they are read in pairs.
 */
type Lattice = Float64Array;

export interface Matches {
  even: Lattice;
  /** Crowded into the upper tail: a product that disappoints after a click sells only from there. */
  tilted: Lattice;
}

const LATTICE_POINTS = 4096;
export const LATTICE_SIZE = 2 * (LATTICE_POINTS + 1);
/** The golden section of the points, and its inverse modulo their number. */
const STEP = 2531;
const INVERSE_STEP = 971;
/** A tilted point has this power of an even one's chance of being exceeded. */
const TILT = 2.5;

/** The place in a lattice of a uniform point, given in 32 bits. */
export function latticePlace(point: number): number {
  return Math.imul(point >>> 20, INVERSE_STEP) & (LATTICE_POINTS - 1);
}

export function tabulateMatches(cardell: Cardell): Matches {
  const odds = new Axis(-12, 24, 0.1);
  const search = { lower: cardell.lowest, upper: 60, tolerance: 1e-10 };
  const quantiles = new Curve(
    odds,
    odds.points.map((target) => findRoot((x) => cardell.logOddsBelow(x) - target, search)),
  );
  const shares = new Float64Array(LATTICE_POINTS).map(
    (_, place) => (((place * STEP) % LATTICE_POINTS) + 0.5) / LATTICE_POINTS,
  );
  const lattice = (tilt: number): Lattice => {
    const factors = shares.map(
      (share) =>
        quantiles.read(Math.log(Math.expm1(-tilt * Math.log(share)))).value / cardell.lambda,
    );
    exponentiate(factors, 0, LATTICE_POINTS);
    const weights = shares.map((share) => power(share, tilt - 1));
    const scale = mean(weights);
    const importance = weights.map((weight) => weight / scale);
    return Float64Array.from([...factors, factors[0], ...importance, importance[0]]);
  };
  return { even: lattice(1), tilted: lattice(TILT) };
}
