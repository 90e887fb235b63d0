// A row's score ψ as a curve in its own log price x, held as the slopes ∂ψ/∂x on a grid.
// Symbols: docs/notation.md#rankings.
import { linearCurves, type ScoreCurves } from "@twosided/learning-to-rank";

/** Scores are traced this far in log price to each side, and their curves run straight beyond. */
const RANGE = 1.5;
/** Steps need no finer a grid than their smoothing, and each point of it is a prediction. */
const SPACING = { smooth: 0.05, stepped: 0.1 };

export interface Trace {
  curves: ScoreCurves;
  /** The width that shaped the curves; null if they are the score's own. */
  smoothing: number | null;
  /** The noise that belongs to the score, if a design chose the two together. */
  noise?: number | number[];
}

/**
 * The slope at one point of a grid, as weights on the values at all of them. It is that of a line
 * fitted with Gaussian weights w: Σ w (x − x̄) y / Σ w (x − x̄)².
 */
function slopeWeights(shifts: number[], at: number, width: number): number[] {
  const weights = shifts.map((shift) => Math.exp(-0.5 * ((shift - at) / width) ** 2));
  const total = (term: (shift: number) => number): number =>
    shifts.reduce((sum, shift, i) => sum + weights[i] * term(shift), 0);
  const centre = total((shift) => shift) / total(() => 1);
  const squares = total((shift) => (shift - centre) ** 2);
  return shifts.map((shift, i) => (weights[i] * (shift - centre)) / squares);
}

/**
 * Traces any score over each row's own price, by computing it on a grid of prices.
 * @param scoresAt the rows' scores when each charges the given price, and its rivals keep theirs
 * @returns the curves at any width of smoothing; a smooth score ignores the width
 */
export function traceScore(
  price: Float64Array,
  scoresAt: (ownPrices: Float64Array) => Float64Array,
  kind: keyof typeof SPACING,
): (width: number) => Trace {
  const spacing = SPACING[kind];
  const reach = Math.round(RANGE / spacing);
  const shifts = Array.from({ length: 2 * reach + 1 }, (_, knot) => (knot - reach) * spacing);
  const grid = shifts.map((shift) => scoresAt(price.map((value) => value * Math.exp(shift))));
  const score = grid[reach];

  const logPriceSlope = score.map((_, row) => (grid[2 * reach][row] - grid[0][row]) / (2 * RANGE));
  const isStraight = grid.every((scores, knot) =>
    scores.every(
      (value, row) =>
        Math.abs(value - score[row] - shifts[knot] * logPriceSlope[row]) <=
        1e-9 * (Math.abs(score[row]) + Math.abs(logPriceSlope[row])),
    ),
  );
  const lines = linearCurves({ score, price, logPriceSlope });
  if (isStraight) return () => ({ curves: lines, smoothing: null });

  return (width) => {
    const slopes = new Float64Array(score.length * shifts.length);
    shifts.forEach((at, knot) => {
      // A third of the spacing leaves a central difference.
      slopeWeights(shifts, at, kind === "stepped" ? width : spacing / 3).forEach((weight, i) => {
        if (Math.abs(weight) < 1e-12) return;
        const scores = grid[i];
        for (let row = 0; row < score.length; row++)
          slopes[row * shifts.length + knot] += weight * (scores[row] - score[row]);
      });
    });
    const curves = { ...lines, reach, spacing, slopes };
    return { curves, smoothing: kind === "stepped" ? width : null };
  };
}
