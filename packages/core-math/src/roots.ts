import { TwosidedError } from "./errors";

export interface RootSearch {
  lower: number;
  upper: number;
  /** The width of the last bracket. By default, as narrow as doubles allow. */
  tolerance?: number;
}

/**
 * A root of a continuous function that changes sign in the bracket, by Chandrupatla's (1997) method:
 * inverse quadratic interpolation through the last three points where that is monotone, and otherwise bisection.
 */
export function findRoot(f: (x: number) => number, search: RootSearch): number {
  const { lower, upper, tolerance = Number.MIN_VALUE } = search;
  let newest = lower;
  let opposite = upper;
  let fNewest = f(lower);
  let fOpposite = f(upper);
  if (!(Math.sign(fNewest) * Math.sign(fOpposite) <= 0)) {
    throw new TwosidedError(
      "not-converged",
      `No root is bracketed: f(${lower}) = ${fNewest} and f(${upper}) = ${fOpposite}.`,
    );
  }
  for (let share = 0.5; ;) {
    const best = Math.abs(fNewest) < Math.abs(fOpposite) ? newest : opposite;
    const margin = (2 * Number.EPSILON * Math.abs(best) + tolerance) / Math.abs(opposite - newest);
    if (fNewest === 0 || fOpposite === 0 || margin > 0.5) return best;
    const x = newest + Math.min(Math.max(share, margin), 1 - margin) * (opposite - newest);
    const fx = f(x);
    if (Number.isNaN(fx)) throw new TwosidedError("not-converged", `f(${x}) is NaN.`);
    let dropped = newest;
    let fDropped = fNewest;
    if (Math.sign(fx) !== Math.sign(fNewest)) {
      [dropped, fDropped, opposite, fOpposite] = [opposite, fOpposite, newest, fNewest];
    }
    [newest, fNewest] = [x, fx];
    const xi = (newest - opposite) / (dropped - opposite);
    const phi = (fNewest - fOpposite) / (fDropped - fOpposite);
    const interpolationIsMonotone = phi * phi < xi && (1 - phi) ** 2 < 1 - xi;
    share = interpolationIsMonotone
      ? (fNewest / (fOpposite - fNewest)) * (fDropped / (fOpposite - fDropped)) +
        ((dropped - newest) / (opposite - newest)) *
          (fNewest / (fDropped - fNewest)) *
          (fOpposite / (fDropped - fOpposite))
      : 0.5;
  }
}
