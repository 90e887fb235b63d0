// The sandwich estimate, clustered by search. With H the click model's information, a search adds
//   Σ over its rows of (click − fitted clicks) · (x − x̄)ᵀ H⁻¹ c
// to the error in c·β, where x̄ is the mean x of the row's stratum, weighted by the shares.
// Symbols: docs/notation.md#rankings.
import { rowsOfGroup, type Groups } from "@twosided/core-math";
import { bilinear, multiply } from "@twosided/core-math/internal";
import type { ClickModel } from "./click-model";
import { sumTerms } from "./terms";

/** A vector over the slots, with zeros for the features. */
function padded({ coefficients }: ClickModel, bySlot: ArrayLike<number>): Float64Array {
  const vector = new Float64Array(coefficients.length);
  vector.set(bySlot);
  return vector;
}

/**
 * What each search adds to the error in Σ weight · log(propensity / the first slot's), to first order.
 * Searches are independent, so the sum of their squares is that error's variance.
 */
export function errorsBySearch(
  model: ClickModel,
  searches: Groups,
  weights: ArrayLike<number>,
): Float64Array {
  const { strata, terms, inverse, shares, residuals } = model;
  const contrast = padded(model, weights);
  contrast[0] -= contrast.reduce((total, weight) => total + weight, 0);
  const pulls = sumTerms(terms, multiply(inverse, contrast));
  const errors = new Float64Array(searches.ids.length);
  for (let stratum = 0; stratum < strata.ids.length; stratum++) {
    const rows = rowsOfGroup(strata, stratum);
    let average = 0;
    for (const row of rows) average += shares[row] * pulls[row];
    for (const row of rows) {
      if (residuals[row] === 0 || shares[row] >= 1) continue;
      // A product's rate is fitted to its own few rows, which leaves their residuals too small by this factor.
      const shrinkage = strata === searches ? 1 : Math.sqrt(1 - shares[row]);
      errors[searches.groupOf[row]] += (residuals[row] * (pulls[row] - average)) / shrinkage;
    }
  }
  return errors;
}

/** By slot: the variance of its log propensity, were the clicks independent and rare. */
export function plainVariances({ inverse, coefficients, terms }: ClickModel): number[] {
  const size = coefficients.length;
  return Array.from(
    { length: terms[0].size },
    (_, slot) => inverse[slot * size + slot] - 2 * inverse[slot] + inverse[0],
  );
}

/** The share of the variation in `bySlot`, within strata, that the features leave unexplained. */
export function unexplainedShare(model: ClickModel, bySlot: number[]): number {
  const trend = padded(
    model,
    bySlot.map((value) => value - bySlot[0]),
  );
  const pull = multiply(model.information, trend).fill(0, bySlot.length);
  return bilinear(model.information, trend, trend) / bilinear(model.inverse, pull, pull);
}
