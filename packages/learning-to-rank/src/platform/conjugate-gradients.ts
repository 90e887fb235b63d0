import { addScaled, dot } from "@twosided/core-math/internal";

type Operator = (vector: Float64Array) => Float64Array;

const MAX_ITERATIONS = 200;

/**
 * Solves A · x = b for a positive A that is known only by its products.
 * @param precondition multiplies by a rough inverse of A
 * @param tolerance the share of the first residual, in that inverse's norm, that may be left
 */
export function conjugateGradients(
  times: Operator,
  precondition: Operator,
  b: Float64Array,
  tolerance: number,
): Float64Array {
  const solution = new Float64Array(b.length);
  const residual = b.slice();
  let direction = precondition(residual);
  let size = dot(residual, direction);
  const enough = tolerance ** 2 * size;
  for (let iteration = 0; iteration < MAX_ITERATIONS && size > enough; iteration++) {
    const image = times(direction);
    const curvature = dot(direction, image);
    if (!(curvature > 0)) break;
    addScaled(solution, direction, size / curvature);
    addScaled(residual, image, -size / curvature);
    const next = precondition(residual);
    const before = size;
    size = dot(residual, next);
    addScaled(next, direction, size / before);
    direction = next;
  }
  return solution;
}
