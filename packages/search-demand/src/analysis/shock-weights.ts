// Sampling weights for the test of shocks, which needs the variance of a score to equal its information.
// With weights w and scores s, those are Σ w² s² and Σ w s². Dividing the weights by their ratio
//   ω = Σ w² s² / Σ w s²
// makes them equal. That is done for the whole log, and again within each period and each product, since
// those may have been sampled at rates of their own.
// Symbols: docs/notation.md#sequential-search.
import { power } from "@twosided/core-math/internal";

/** A group's ω counts for half at this Σ s², so that a thin group's own scores hardly move its weights. */
const HALF_TRUSTED = 20;

function rescale(
  weight: Float64Array,
  score: Float64Array,
  groupOf: Int32Array,
  halfTrusted: number,
): Float64Array {
  const count = 1 + groupOf.reduce((last, group) => Math.max(last, group), 0);
  const [plain, information, variance] = [0, 1, 2].map(() => new Float64Array(count));
  groupOf.forEach((group, row) => {
    const square = score[row] ** 2;
    plain[group] += square;
    information[group] += weight[row] * square;
    variance[group] += weight[row] ** 2 * square;
  });
  const ratio = plain.map((squares, group) => {
    if (squares === 0) return 1;
    return power(variance[group] / information[group], squares / (squares + halfTrusted));
  });
  return weight.map((value, row) => value / ratio[groupOf[row]]);
}

/** All by row. Weights of 1 stay exactly 1. */
export function effectiveWeights(
  weight: Float64Array,
  score: Float64Array,
  period: Int32Array,
  product: Int32Array,
): Float64Array {
  const overall = rescale(weight, score, new Int32Array(weight.length), 0);
  return rescale(rescale(overall, score, period, HALF_TRUSTED), score, product, HALF_TRUSTED);
}
