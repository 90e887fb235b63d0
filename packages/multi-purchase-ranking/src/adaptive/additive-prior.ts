// The prior has βᵢ ~ N(b, (SLOPE_SPREAD · b)²), where b = level / Σ centreᵢ, and an intercept near 0.
// Its log evidence is that of the data and the imagined rows together, less that of the rows alone.
// Symbols: docs/notation.md#multiple-purchases.
import { sum } from "@twosided/core-math";
import { addObservation, fitRidge, type Regression, type RidgeFit } from "./shrinkage";

/** How far a slope may lie from the common one, as a share of it. */
const SLOPE_SPREAD = 0.7;
/** How far λ may lie from 0 where every term is 0, as a share of its mean. */
const ORIGIN_SPREAD = 0.03;
const NEARLY_FLAT = 1e-9;

/** How the terms after the constant were standardised: (value − centre) · scale. */
export interface Standardisation {
  termCentres: Float64Array;
  termScales: Float64Array;
}

/**
 * The fit under the paper's own model, in which λ has no intercept and each term, in the caller's
 * units, adds to it: λ = Σ βᵢ termᵢ, with each βᵢ near level / Σ centreᵢ. That prior enters as
 * imagined rows. Returns null unless the terms are mostly positive, as the model needs.
 * @param offset what the regression's outcomes have had taken off λ
 */
export function fitAdditive(
  data: Regression,
  { termCentres, termScales }: Standardisation,
  { level, offset }: { level: number; offset: number },
): RidgeFit | null {
  const { noise } = data;
  const terms = termCentres.length;
  const deviations = termScales.map((scale) => scale && 1 / scale);
  if (!(sum(termCentres) > sum(deviations) / 2)) return null;
  const slope = level / sum(termCentres);
  const products = new Float64Array(terms * terms);
  const moments = new Float64Array(terms);
  const origin = termCentres.map((centre, i) => (i === 0 ? 1 : -centre * termScales[i]));
  // A term that never varies acts as an intercept.
  let atOrigin = 0;
  let originVariance = (ORIGIN_SPREAD * level) ** 2;
  for (let i = 1; i < terms; i++) {
    const expected = slope * deviations[i];
    const weight = expected > 0 ? noise / (SLOPE_SPREAD * expected) ** 2 : 1;
    products[i * terms + i] = weight;
    moments[i] = weight * expected;
    if (expected > 0) continue;
    atOrigin += slope * termCentres[i];
    originVariance += (SLOPE_SPREAD * slope * termCentres[i]) ** 2;
  }
  addObservation(products, moments, origin, atOrigin - offset, noise / originVariance);
  const flat = new Float64Array(terms).fill(NEARLY_FLAT);
  const before = fitRidge({ products, moments, noise }, flat);
  data.products.forEach((value, i) => (products[i] += value));
  data.moments.forEach((value, i) => (moments[i] += value));
  const after = fitRidge({ products, moments, noise }, flat);
  return { ...after, logEvidence: after.logEvidence - before.logEvidence };
}
