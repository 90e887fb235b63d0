// The covariance is the inverse of −∂² log L / ∂θ∂θᵀ, where θ holds q, s and the shared terms of λ.
// Symbols: docs/notation.md#multiple-purchases.
import { TwosidedError } from "@twosided/core-math";
import { invertPositive } from "@twosided/core-math/internal";
import type { PurchaseTerms, SharedFit } from "./terms";

const PROBE_STEP = 1e-3;
/** A term is not identified if the others inflate its variance by more than this. */
const LARGEST_INFLATION = 1e6;
/** Nor if its standard error exceeds this: for q or s, and per standard deviation of a feature. */
const LARGEST_PROBABILITY_ERROR = 0.5;
const LARGEST_FEATURE_ERROR = 30;

/** Inverts the observed information of the free terms, found by differences of the exact slopes. */
export function findCovariance(
  terms: PurchaseTerms,
  names: string[],
  point: Float64Array,
  free: number[],
  [lower, upper]: number[][],
): SharedFit {
  const size = free.length;
  const information = new Float64Array(size * size);
  const probes: SharedFit["probes"] = names.map(() => null);
  free.forEach((term, i) => {
    // The likelihood bends ever faster near a bound.
    const room = Math.min(point[term] - lower[term], upper[term] - point[term]);
    const step = Math.min(PROBE_STEP, room / 100) || PROBE_STEP;
    const below = point.with(term, Math.max(point[term] - step, lower[term]));
    const above = point.with(term, Math.min(point[term] + step, upper[term]));
    probes[term] = [below, above];
    const before = terms.evaluate(below).slopes;
    const after = terms.evaluate(above).slopes;
    free.forEach((other, j) => {
      const half = (0.5 * (before[other] - after[other])) / (above[term] - below[term]);
      information[i * size + j] += half;
      information[j * size + i] += half;
    });
  });
  const inverse = invertPositive(information, size);
  const doubtful = free.filter((term, i) => {
    const largestError = term < 2 ? LARGEST_PROBABILITY_ERROR : LARGEST_FEATURE_ERROR;
    const variance = inverse?.[i * size + i] ?? Infinity;
    return !(
      variance * information[i * size + i] < LARGEST_INFLATION &&
      variance < largestError ** 2 &&
      variance > 0
    );
  });
  if (!inverse || doubtful.length > 0) {
    throw new TwosidedError(
      "not-identified",
      `The log does not pin down all of ${doubtful.map((term) => `"${names[term]}"`).join(", ")}. Use longer or more varied lists, leave out a feature, or fix "continueViewing" or "continueBuying".`,
    );
  }
  const covariance = new Float64Array(point.length ** 2);
  free.forEach((term, i) =>
    free.forEach((other, j) => (covariance[term * point.length + other] = inverse[i * size + j])),
  );
  return { point, covariance, probes };
}
