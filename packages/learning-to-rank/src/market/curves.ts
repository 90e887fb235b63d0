// ψ(log p) = ψ(log p₀) + ∫ slope, from log p₀ to log p, where p₀ is the row's current price.
// Symbols: docs/notation.md#rankings.
import { numberColumn, toTable, type Scores, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";

/**
 * Each row's score as a smooth curve over the log of its own price. The curve's slope is given at
 * evenly spaced knots, the middle one at the current price. It is linear between them and constant
 * beyond, so the curve has a continuous derivative and straight ends.
 */
export interface ScoreCurves {
  /** The log of each row's current price. */
  logPrice: Float64Array;
  /** The score at that price. */
  score: Float64Array;
  /** Knots on each side of the middle one. */
  reach: number;
  /** The distance between knots, in log price. */
  spacing: number;
  /** ∂score/∂log price, by row and then by knot. */
  slopes: Float64Array;
}

/** ∂score/∂log price of each row, at its current price. */
export function logPriceSlopes({ score, slopes, reach }: ScoreCurves): Float64Array {
  return score.map((_, row) => slopes[row * (2 * reach + 1) + reach]);
}

/** Writes a row's score at a log price, and its slope in log price, to that row of `into`. */
export function evaluateCurve(
  curves: ScoreCurves,
  row: number,
  logPrice: number,
  into: Scores,
): void {
  const { reach, spacing, slopes } = curves;
  const shift = logPrice - curves.logPrice[row];
  const side = shift < 0 ? -1 : 1;
  let knot = row * (2 * reach + 1) + reach;
  let slope = slopes[knot];
  let left = Math.abs(shift);
  let area = 0;
  for (let passed = 0; passed < reach && left > 0; passed++) {
    knot += side;
    const length = Math.min(left, spacing);
    const next = slope + ((slopes[knot] - slope) * length) / spacing;
    area += (length * (slope + next)) / 2;
    slope = next;
    left -= length;
  }
  into.score[row] = curves.score[row] + side * (area + left * slope);
  into.slope[row] = slope;
}

export function readLogPrices(table: Table, name: string): Float64Array {
  return numberColumn(table, name).map((price, row) => {
    if (price <= 0) throw cellError(name, row, `the price ${price} is not above 0`);
    return Math.log(price);
  });
}

/** Curves that are straight lines in log price, through each row's score at its price. */
export function linearCurves(lines: {
  score: ArrayLike<number>;
  price: ArrayLike<number>;
  logPriceSlope: ArrayLike<number> | number;
}): ScoreCurves {
  const { score, price, logPriceSlope: slope } = lines;
  const logPriceSlope =
    typeof slope === "number" ? new Float64Array(price.length).fill(slope) : slope;
  const table = toTable({ score, price, logPriceSlope });
  return {
    logPrice: readLogPrices(table, "price"),
    score: numberColumn(table, "score"),
    reach: 0,
    spacing: 1,
    slopes: numberColumn(table, "logPriceSlope"),
  };
}
