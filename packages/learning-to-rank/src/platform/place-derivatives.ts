// The sequential logit's derivatives in the score of each place. With odds o, and R the odds left at a
// choice, a row's hazard is Σ 1/R over the choices that it stood in.
// Symbols: docs/notation.md#rankings.
import { walk, type Bands } from "./likelihood";
import type { ShownLists } from "./shown-lists";

export interface PlaceDerivatives {
  /** β · ([chosen] − o · hazard). */
  pull: Float64Array;
  /** Minus the Hessian's diagonal: β² · Σ (o/R) (1 − o/R). */
  information: Float64Array;
}

export function placeDerivatives(
  lists: ShownLists,
  scores: Float64Array,
  bands: Bands,
): PlaceDerivatives {
  const pull = new Float64Array(scores.length);
  const information = new Float64Array(scores.length);
  const rests = new Float64Array(lists.longest);
  walk(lists, scores, bands, (band, from, to, end, odds) => {
    const beta = bands.coefficients[band];
    for (let i = end - from - 1, rest = 0; i >= 0; i--) rests[i] = rest += odds[i];
    // Taken over the latest R, as 1/R² itself can overflow.
    let hazard = 0;
    let squares = 0;
    let latest = rests[0];
    for (let at = from; at < end; at++) {
      if (at < to && lists.chosen[at] > 0) {
        const fall = rests[at - from] / latest;
        latest = rests[at - from];
        hazard = hazard * fall + lists.chosen[at];
        squares = squares * fall * fall + lists.chosen[at];
      }
      const share = odds[at - from] / latest;
      pull[at] += beta * (+(at < to) - share * hazard);
      information[at] += beta * beta * Math.max(0, share * (hazard - share * squares));
    }
  });
  return { pull, information };
}

/**
 * Minus the Hessian times a change δ in the scores: β² · Σ (o/R) (δ − m), where m is the mean δ of the
 * rows left, weighted by their odds.
 * @param residuals gets each place's share in the gradient along δ: β · Σ ([chosen] − o/R) (δ − m)
 */
export function informationTimes(
  lists: ShownLists,
  scores: Float64Array,
  bands: Bands,
  change: Float64Array,
  residuals?: Float64Array,
): Float64Array {
  const image = new Float64Array(scores.length);
  const rests = new Float64Array(lists.longest);
  const totals = new Float64Array(lists.longest);
  walk(lists, scores, bands, (band, from, to, end, odds) => {
    const beta = bands.coefficients[band];
    for (let i = end - from - 1, rest = 0, total = 0; i >= 0; i--) {
      rests[i] = rest += odds[i];
      totals[i] = total += odds[i] * change[from + i];
    }
    for (let at = from, hazard = 0, means = 0, mean = 0; at < end; at++) {
      if (at < to && lists.chosen[at] > 0) {
        mean = totals[at - from] / rests[at - from];
        hazard += lists.chosen[at] / rests[at - from];
        means += (lists.chosen[at] / rests[at - from]) * mean;
      }
      const expected = odds[at - from] * (change[at] * hazard - means);
      image[at] += beta * beta * expected;
      if (residuals) residuals[at] += beta * ((at < to ? change[at] - mean : 0) - expected);
    }
  });
  return image;
}
