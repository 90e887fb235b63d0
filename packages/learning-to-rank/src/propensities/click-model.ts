// A row's chance of a click is exp(α + x·β). Here α belongs to its stratum, which is its search or its
// product, and x marks its slot and holds its features. Given a stratum's total of clicks, α drops out:
//
//   log L = Σ click · log(share),   share = exp(x·β) / Σ over the stratum of exp(x·β).
//
// This is Poisson's likelihood, whose top is consistent whenever the mean is right, however small the
// strata are and however the clicks of one search depend on each other.
// Symbols: docs/notation.md#rankings.
import { rowsOfGroup, TwosidedError, type Groups } from "@twosided/core-math";
import { invertPositive, maximise, mirrorLower } from "@twosided/core-math/internal";
import { RowSum, sumTerms, type Term } from "./terms";

export interface ClickData {
  clicked: Uint8Array;
  strata: Groups;
  /** The slots come first. */
  terms: Term[];
}

export interface ClickModel extends ClickData {
  /** The first slot's is 0. */
  coefficients: Float64Array;
  /** Minus the Hessian, and its inverse. */
  information: Float64Array;
  inverse: Float64Array;
  /** By row: its share of its stratum's clicks, and its click less what that share comes to. */
  shares: Float64Array;
  residuals: Float64Array;
}

/** Penalties on squared coefficients. They keep the top finite, and are too slight to move a slot that has clicks. */
const SLOT_PENALTY = 1e-4;
const FEATURE_PENALTY = 1e-2;

type Likelihood = Pick<ClickModel, "information" | "shares" | "residuals"> & {
  logLikelihood: number;
  gradient: Float64Array;
};

function likelihoodAt({ clicked, strata, terms }: ClickData, point: Float64Array): Likelihood {
  const size = point.length;
  const index = sumTerms(terms, point);
  const shares = new Float64Array(index.length);
  const residuals = new Float64Array(index.length);
  const information = new Float64Array(size * size);
  const score = new RowSum(terms);
  const own = new RowSum(terms);
  const average = new RowSum(terms);
  let logLikelihood = 0;
  for (let stratum = 0; stratum < strata.ids.length; stratum++) {
    const rows = rowsOfGroup(strata, stratum);
    let clicks = 0;
    let total = 0;
    for (const row of rows) clicks += clicked[row];
    if (clicks === 0) continue;
    for (const row of rows) total += shares[row] = Math.exp(index[row]);
    for (const row of rows) {
      const share = (shares[row] /= total);
      if (clicked[row]) logLikelihood += Math.log(share);
      residuals[row] = clicked[row] - clicks * share;
      score.add(row, residuals[row]);
      average.add(row, share);
      own.add(row, 1);
      own.moveOuterTo(information, clicks * share);
    }
    average.moveOuterTo(information, -clicks);
  }
  const gradient = score.values;
  point.forEach((value, at) => {
    // Only ratios between slots matter, so a firm penalty holds the first at 0 and costs nothing.
    const penalty = at === 0 ? 1 : at < terms[0].size ? SLOT_PENALTY : FEATURE_PENALTY;
    logLikelihood -= (penalty * value * value) / 2;
    gradient[at] -= penalty * value;
    information[at * size + at] += penalty;
  });
  return { logLikelihood, gradient, information, shares, residuals };
}

/** @param known starting values for the first coefficients */
export function fitClickModel(data: ClickData, known: ArrayLike<number>): ClickModel {
  const start = new RowSum(data.terms).values;
  start.set(known);
  const { point, converged, information, shares, residuals } = maximise(
    (at) => likelihoodAt(data, at),
    start,
    { steps: 60, tolerance: 1e-5 },
  );
  const inverse = converged && invertPositive(information, start.length);
  if (!inverse)
    throw new TwosidedError("not-converged", "The estimate of the propensities did not converge.");
  return {
    ...data,
    coefficients: point.map((value, at) => (at < data.terms[0].size ? value - point[0] : value)),
    information: mirrorLower(information),
    inverse,
    shares,
    residuals,
  };
}
