import { TwosidedError, type ModelBuilders, type Portable, type Ranker } from "@twosided/core-math";
import { gather } from "@twosided/core-math/internal";
import { evaluateCurve, type ScoreCurves } from "./curves";

interface CurveRankerState {
  curves: ScoreCurves;
  product: Int32Array;
  slotCoefficients: Float64Array | null;
}

const KIND = "curve-ranker";

function buildRanker(state: CurveRankerState): Ranker & Portable {
  const { curves, product, slotCoefficients } = state;
  const productCount = product.reduce((count, index) => Math.max(count, index + 1), 0);
  return {
    slotCoefficients,
    scores(prices) {
      if (prices.length < productCount) {
        throw new TwosidedError(
          "invalid-data",
          `There are ${productCount} products, but ${prices.length} prices.`,
        );
      }
      const logPrices = prices.map(Math.log);
      const scores = {
        score: new Float64Array(product.length),
        slope: new Float64Array(product.length),
      };
      for (let row = 0; row < product.length; row++) {
        evaluateCurve(curves, row, logPrices[product[row]], scores);
        scores.slope[row] /= prices[product[row]];
      }
      return scores;
    },
    toPortable: () => ({ kind: KIND, state }),
  };
}

export const curveRankerModels: ModelBuilders = { [KIND]: buildRanker };

export interface CurveRankerOptions {
  /** Which rows of the curves the market's lists hold, in list order. By default all, as they are. */
  rows?: ArrayLike<number>;
  /** The product of each of those rows. */
  product: ArrayLike<number>;
  /** Null sorts by score. */
  slotCoefficients: ArrayLike<number> | null;
}

function refuse(cause: string): TwosidedError {
  return new TwosidedError("invalid-option", `curveRanker: ${cause}.`);
}

function requireIndices(name: string, values: ArrayLike<number>, limit: number): Int32Array {
  const at = Array.from(values).findIndex(
    (value) => !(Number.isInteger(value) && value >= 0 && value < limit),
  );
  if (at >= 0) throw refuse(`${name}[${at}] is ${values[at]}, which is out of range`);
  return Int32Array.from(values);
}

/**
 * One market's `Ranker`, for prices above 0. It keeps a copy of only its own rows' curves. It
 * crosses to workers through {@link learningToRankModels}.
 */
export function curveRanker(curves: ScoreCurves, options: CurveRankerOptions): Ranker & Portable {
  const rows = requireIndices(
    "rows",
    options.rows ?? curves.score.map((_, row) => row),
    curves.score.length,
  );
  const product = requireIndices("product", options.product, 2 ** 31);
  if (product.length !== rows.length)
    throw refuse(`there are ${rows.length} rows, but "product" has ${product.length}`);
  const slotCoefficients =
    options.slotCoefficients === null ? null : Float64Array.from(options.slotCoefficients ?? []);
  if (
    slotCoefficients &&
    !(slotCoefficients.length > 0 && slotCoefficients.every(Number.isFinite))
  ) {
    throw refuse(`"slotCoefficients" must be finite numbers, or null to sort by score`);
  }
  const knots = 2 * curves.reach + 1;
  const slopes = new Float64Array(rows.length * knots);
  rows.forEach((row, at) =>
    slopes.set(curves.slopes.subarray(row * knots, (row + 1) * knots), at * knots),
  );
  const own = {
    ...curves,
    logPrice: gather(curves.logPrice, rows),
    score: gather(curves.score, rows),
    slopes,
  };
  return buildRanker({ curves: own, product, slotCoefficients });
}
