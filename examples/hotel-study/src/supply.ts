import { median, quantiles, type Id } from "@twosided/core-math";
import { recoverCosts } from "@twosided/welfare";
import { costClasses, hotelRows, type HotelMarket, type MarketSample } from "./markets";
import { solveOptions, type Settings } from "./options";
import { percent } from "./report/labels";
import { doubtsFrom, type Step } from "./step";

/** Costs outside the repriced markets only feed a regression, which averages their noise away. */
const DRAWS_PER_MARKET = 256;

/** One hotel in one market. */
export interface Cell {
  market: string;
  hotel: Id;
  costClass: string;
  /** One of the sample's rows that show the hotel. */
  row: number;
  searches: number;
  roomNightsSought: number;
  price: number;
  quantity: number;
  /** NaN where no cost explains the price, because demand is zero or slopes upward. */
  cost: number;
  /** The share of the slope of demand that comes through rank. */
  rankShare: number;
}

export function shareSeenOnce(cells: Cell[]): number {
  return cells.filter(({ searches }) => searches === 1).length / cells.length;
}

/** Reads each hotel's marginal cost off its first-order condition. No cost is clipped. */
export async function recoverCells(
  sample: MarketSample,
  markets: HotelMarket[],
  settings: Settings,
): Promise<Step<Cell[]>> {
  const recovered = await recoverCosts(markets, {
    ...solveOptions(settings),
    draws: DRAWS_PER_MARKET,
  });
  const cells = markets.flatMap((market, m) => {
    const { costs, quantities, directSlope, rankSlope, upwardSloping } = recovered.markets[m];
    const shown = hotelRows(sample, market);
    const { roomNightsSought = 0 } = sample.markets.get(market.id) ?? {};
    return costClasses(sample, market).map((costClass, j): Cell => {
      const [row] = shown[j];
      return {
        ...{ market: market.id, hotel: sample.log.product[row] as Id, costClass, row },
        ...{
          searches: shown[j].length,
          roomNightsSought,
        },
        ...{
          price: market.prices[j],
          quantity: quantities[j],
          cost: upwardSloping[j] ? NaN : costs[j],
        },
        rankShare: rankSlope[j] / (directSlope[j] + rankSlope[j]),
      };
    });
  });
  const implausible = cells.filter(({ cost }) => !(cost >= 0)).length / cells.length;
  const seenOnce = shareSeenOnce(cells);
  const { product } = sample.log.design.config.words;
  const doubts = doubtsFrom(
    implausible > 0.1 &&
      `${percent(implausible, 0)} of the implied marginal costs are negative or undefined.`,
    seenOnce > 0.5 &&
      `${percent(seenOnce, 0)} of ${product[1]} are seen in only one search of their sub-period.`,
  );
  return { value: cells, doubts, source: { provenance: recovered.provenance } };
}

export interface ClassCosts {
  costClass: string;
  cells: number;
  medianPrice: number;
  lowerQuartile: number;
  medianCost: number;
  upperQuartile: number;
  negative: number;
  undefined: number;
}

export function costsByClass(cells: Cell[], classes: string[]): ClassCosts[] {
  return classes.flatMap((costClass) => {
    const members = cells.filter((cell) => cell.costClass === costClass);
    if (members.length === 0) return [];
    const costs = members.map(({ cost }) => cost).filter(Number.isFinite);
    const [lowerQuartile, medianCost, upperQuartile] = quantiles(costs, [0.25, 0.5, 0.75]);
    const medianPrice = median(members.map(({ price }) => price));
    const negative = costs.filter((cost) => cost < 0).length;
    return {
      costClass,
      cells: members.length,
      medianPrice,
      lowerQuartile,
      medianCost,
      upperQuartile,
      negative,
      undefined: members.length - costs.length,
    };
  });
}
