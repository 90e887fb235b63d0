// A likelihood is flat in a spread at zero, so its gradient cannot tell a maximum there from a minimum.
import type { Minimum, ObjectiveValue } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";

interface Box {
  lower: ArrayLike<number>;
  upper: ArrayLike<number>;
  maxStep: ArrayLike<number>;
  tolerance: number;
  noise: number;
}

type Reader = (point: Float64Array) => Promise<ObjectiveValue>;

/** Shares of a coordinate's longest step. */
const PROBES = [0.02, 0.06, 0.15, 0.4, 1];
/** Once the log-likelihood has fallen by this much, the bound has passed its check. */
const CLEAR_FALL = 2;
const MAX_RESTARTS = 10;

/** Moves each coordinate that is on a bound inward, and returns the best point if that is better. */
async function probeInside(
  read: Reader,
  { point, atBound }: Minimum,
  { lower, upper, maxStep, tolerance, noise }: Box,
  scale: number,
): Promise<Float64Array | undefined> {
  if (!atBound.includes(true)) return undefined;
  let best = point;
  let { value: least } = await read(point);
  for (const i of point.keys()) {
    if (!atBound[i]) continue;
    const from = best;
    const inward = point[i] === lower[i] ? maxStep[i] : -maxStep[i];
    for (const share of PROBES) {
      const probe = from.with(i, clamp(point[i] + share * inward, lower[i], upper[i]));
      const { value } = await read(probe);
      if (value < least - tolerance - noise) [best, least] = [probe, value];
      else if (!(value < least + CLEAR_FALL * scale)) break;
    }
  }
  return best === point ? undefined : best;
}

/**
 * Climbs, checks each bound at which the climb ended from the inside, and climbs again from any better point.
 * @param scale the mean weight of a unit, by which the likelihood is multiplied
 */
export async function climbFromInside(
  climb: (start: Float64Array) => Promise<Minimum>,
  read: Reader,
  start: Float64Array,
  box: Box,
  scale = 1,
): Promise<Minimum> {
  let found = await climb(start);
  for (let restarts = 0; found.converged; restarts++) {
    const inside = await probeInside(read, found, box, scale);
    if (!inside) break;
    if (restarts === MAX_RESTARTS) return { ...found, converged: false };
    found = await climb(inside);
  }
  return found;
}
