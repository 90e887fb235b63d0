import { TwosidedError } from "./errors";
import type { Interval } from "./estimates";
import { findRoot } from "./roots";
import { mean, standardDeviation } from "./statistics";

/**
 * P(|T| < √degrees · tan(angle)) for Student's T, a finite series when the degrees are whole.
 * With c = cos(angle), it is sin(angle) (1 + c²/2 + 3c⁴/8 + …) for even degrees, and
 * (2/π) [angle + sin(angle) (c + 2c³/3 + …)] for odd. Each series ends at the power degrees − 2.
 * stdlib's quantile would add 400 modules to every import of this package.
 */
function centralChance(angle: number, degrees: number): number {
  const cosine = Math.cos(angle);
  const isOdd = degrees % 2 === 1;
  let series = 0;
  for (let power = degrees % 2, term = isOdd ? cosine : 1; power < degrees - 1; power += 2) {
    series += term;
    term *= (cosine * cosine * (power + 1)) / (power + 2);
  }
  return isOdd ? (angle + Math.sin(angle) * series) / (Math.PI / 2) : Math.sin(angle) * series;
}

/** How many standard errors a two-sided interval reaches, for a whole number of degrees of freedom. */
export function studentReach(level: number, degrees: number): number {
  const angle = findRoot((x) => centralChance(x, degrees) - level, {
    lower: 0,
    upper: Math.PI / 2,
  });
  return Math.sqrt(degrees) * Math.tan(angle);
}

/**
 * The mean of n independent replicates, with Student's interval: mean ± t · s / √n, where s is their
 * standard deviation and t has n − 1 degrees of freedom. For paired runs, pass differences.
 * @param level the interval's coverage, 0.95 by default
 */
export function meanInterval(values: ArrayLike<number>, level = 0.95): Interval {
  if (!(level > 0 && level < 1)) {
    throw new TwosidedError(
      "invalid-option",
      `meanInterval: the level, ${level}, is not in (0, 1).`,
    );
  }
  const degrees = values.length - 1;
  if (!(degrees > 0)) {
    throw new TwosidedError("invalid-data", "meanInterval needs at least two values.");
  }
  const estimate = mean(values);
  const stdError = standardDeviation(values) / Math.sqrt(values.length);
  const margin = studentReach(level, degrees) * stdError;
  return { estimate, stdError, lower: estimate - margin, upper: estimate + margin };
}
