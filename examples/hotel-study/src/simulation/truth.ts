import { numberColumn } from "@twosided/core-math";
import { linearCurves } from "@twosided/learning-to-rank";
import type { SearchDemand } from "@twosided/search-demand";
import type { Log } from "../log";
import {
  buildMarkets,
  costClasses,
  hotelRows,
  rankerOf,
  type HotelMarket,
  type MarketSample,
  type Ranking,
} from "../markets";
import { COSTS, DEFAULT_RANKING } from "./parameters";

/** What a simulated log hides from the study. */
export interface Truth {
  demand: SearchDemand;
  /** By row of the log: the hotel's cost of its first room-night in that sub-period. */
  baseCost: Float64Array;
  /** By row of the log: the hotel's marginal cost in equilibrium. */
  marginalCost: Float64Array;
  /** The room-nights in one unit of the cost curves' quantity. */
  quantityUnit: number;
  /** Multiplies the default ranking's weight on price. */
  priceWeight: number;
  commission: number;
}

const LONGEST_LIST = 40;

export function trueRanking(log: Log, priceWeight: number): Omit<Ranking, "sample"> {
  const { weights, withoutLocation2, logPrice, slotDecay } = DEFAULT_RANKING;
  const logPriceSlope = priceWeight * logPrice;
  const score = log.price.map((price) => logPriceSlope * Math.log(price));
  for (const [name, weight] of Object.entries(weights)) {
    // Only the second location score can be missing.
    numberColumn(log.source, name, { allowMissing: true }).forEach((value, row) => {
      score[row] += Number.isNaN(value) ? withoutLocation2 : weight * value;
    });
  }
  return {
    curves: linearCurves({ score, price: log.price, logPriceSlope }),
    slotCoefficients: Float64Array.from(
      { length: LONGEST_LIST },
      (_, slot) => (slot + 1) ** -slotDecay,
    ),
  };
}

export function trueCostCurve(
  starClass: string,
  { quantityUnit }: Truth,
): { linear: number; quadratic: number } {
  const { linear, quadratic } = COSTS[starClass];
  return { linear: linear / quantityUnit, quadratic: quadratic / quantityUnit ** 2 };
}

/** A sample's markets with the true demand, costs and default ranker. */
export function trueMarkets(sample: MarketSample, truth: Truth, showFees = false): HotelMarket[] {
  const ranking = { sample, ...trueRanking(sample.log, truth.priceWeight) };
  return buildMarkets(sample, truth.demand, { commission: truth.commission, showFees }).map(
    (market) => {
      const curves = costClasses(sample, market).map((starClass) =>
        trueCostCurve(starClass, truth),
      );
      return {
        ...market,
        ranker: rankerOf(market, ranking),
        costs: hotelRows(sample, market).map(([row]) => truth.baseCost[sample.logRows[row]]),
        costCurve: {
          linear: curves.map(({ linear }) => linear),
          quadratic: curves.map(({ quadratic }) => quadratic),
        },
      };
    },
  );
}
