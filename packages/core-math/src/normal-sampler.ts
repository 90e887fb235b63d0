import { TwosidedError } from "./errors";
import { dot } from "./matrices";
import type { Random } from "./random";

/** How far rounding may take a correlation matrix from being symmetric and positive semidefinite. */
const ROUNDING = 1e-6;

/** The rows of R with RRᵀ = matrix, by Cholesky's method with pivoting, so that it may be singular. Null if there is none. */
function squareRoot(matrix: number[][]): number[][] | null {
  let rest = matrix;
  const root = matrix.map((): number[] => []);
  for (let step = 0; step < matrix.length; step++) {
    const diagonal = rest.map((row, i) => row[i]);
    const largest = Math.max(...diagonal);
    if (!(largest > 1e-13)) break;
    const column = rest[diagonal.indexOf(largest)].map((x) => x / Math.sqrt(largest));
    column.forEach((x, i) => root[i].push(x));
    rest = rest.map((row, i) => row.map((x, j) => x - column[i] * column[j]));
  }
  return rest.every((row) => row.every((x) => Math.abs(x) < ROUNDING)) ? root : null;
}

/**
 * Draws from a multivariate normal distribution, as centre + D R z: D holds the standard deviations,
 * RRᵀ is the correlation matrix, and z is standard normal. A part with a variance of zero stays at its centre.
 */
export function normalSampler(
  centre: ArrayLike<number>,
  covariance: readonly ArrayLike<number>[],
): (random: Random) => Float64Array {
  const refuse = (problem: string): TwosidedError =>
    new TwosidedError("invalid-option", `The "covariance" ${problem}.`);
  const size = centre.length;
  if (covariance.length !== size)
    throw refuse(`has ${covariance.length} rows for ${size} estimates`);
  const short = covariance.findIndex((row) => row.length !== size);
  if (short >= 0)
    throw refuse(
      `has ${covariance[short].length} values in row ${short + 1}, for ${size} estimates`,
    );
  // Working on correlations keeps parts of any scale accurate.
  const scales = covariance.map((row, i) => Math.sqrt(Math.abs(row[i])) || 1);
  const root = squareRoot(
    covariance.map((row, i) => Array.from(row, (x, j) => x / scales[i] / scales[j])),
  );
  if (!root) throw refuse("is not symmetric and positive semidefinite");
  return (random) => {
    const shocks = scales.map(() => random.normal());
    return Float64Array.from(centre, (value, i) => value + scales[i] * dot(root[i], shocks));
  };
}
