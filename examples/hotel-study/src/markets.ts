import { Random, takeRows, type Ranker, type Table } from "@twosided/core-math";
import { curveRanker, type ScoreCurves } from "@twosided/learning-to-rank";
import type { SearchDemand, SearchMarket } from "@twosided/search-demand";
import type { Market } from "@twosided/welfare";
import { categoriesIn, categoryOf } from "./config/features";
import { demandColumns } from "./demand-model";
import { featureColumns, takeLog, type Log } from "./log";
import { rowsOf, sampleSearches, type Search } from "./searches";

/** The searches that stand for some markets. A market is one destination in one sub-period. */
export interface MarketSample {
  /** The sampled rows of the log, market by market. */
  log: Log;
  /** The same rows as demand columns, with the `weight` that scales them up to their market. */
  columns: Table;
  /** Where each row stands in the whole log. */
  logRows: Int32Array;
  /** The cost class of each row, and the classes that there are. */
  classOf: ArrayLike<unknown>;
  classes: string[];
  markets: Map<string, { rows: Int32Array; roomNightsSought: number }>;
}

/** A market of a sample, as the welfare package takes it. */
export interface HotelMarket extends Market {
  id: string;
  demand: SearchMarket;
  prices: Float64Array;
}

export function groupBy<Item>(
  items: Item[],
  keyOf: (item: Item, index: number) => string,
): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const [index, item] of items.entries()) {
    const key = keyOf(item, index);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return groups;
}

/** Splits searches into markets, each named by its destination and its period. */
export function byMarket(log: Log, searches: Search[]): Map<string, Search[]> {
  const tops = takeLog(
    log,
    searches.map(([row]) => row),
  );
  const parts = [tops.market, ...Object.values(featureColumns(tops, log.design.periods))];
  return groupBy(searches, (_, search) => parts.map((part) => categoryOf(part[search])).join(" "));
}

function costClassesOf(log: Log): Pick<MarketSample, "classOf" | "classes"> {
  const feature = log.design.costs.class;
  if (!feature) return { classOf: Array.from(log.price, () => "all"), classes: ["all"] };
  const classOf = featureColumns(log, [feature])[feature.name];
  return { classOf, classes: categoriesIn(feature.name, classOf) };
}

/** Splits searches into markets, and keeps up to `listLimit` of each, weighted to its room-nights. */
export function sampleMarkets(
  log: Log,
  searches: Search[],
  listLimit: number,
  random: Random,
): MarketSample {
  const rooms = log.quantity;
  const roomNights = (some: Search[]): number =>
    some.reduce((total, [row]) => total + rooms[row] * log.nights[row], 0);
  const kept: Search[] = [];
  const weights: number[] = [];
  const markets = [...byMarket(log, searches)].map(([id, all]) => {
    const sampled = sampleSearches(all, listLimit, random);
    const scale = roomNights(all) / roomNights(sampled);
    const first = weights.length;
    kept.push(...sampled);
    for (const row of rowsOf(sampled)) weights.push(scale * rooms[row]);
    const rows = Int32Array.from({ length: weights.length - first }, (_, i) => first + i);
    return [id, { rows, roomNightsSought: roomNights(all) }] as const;
  });
  const logRows = rowsOf(kept);
  const sample = takeLog(log, logRows);
  return {
    log: sample,
    columns: { ...demandColumns(sample), weight: Float64Array.from(weights) },
    logRows,
    ...costClassesOf(sample),
    markets: new Map(markets),
  };
}

type Located = Pick<HotelMarket, "id" | "demand">;

/** The sample's row for each row of the market's lists. */
export function listRows(sample: MarketSample, { id, demand }: Located): Int32Array {
  const [first] = sample.markets.get(id)?.rows ?? [];
  return demand.rows.map((row) => first + row);
}

/** For each of the market's hotels, the sample's rows that show it. */
export function hotelRows(sample: MarketSample, market: Located): number[][] {
  const rows = market.demand.productIds.map((): number[] => []);
  listRows(sample, market).forEach((row, i) => rows[market.demand.lists.product[i]].push(row));
  return rows;
}

export interface MarketOptions {
  commission: number;
  /** Whether each search stands for the clickless ones that the log left out. */
  perClick?: boolean;
  showFees?: boolean;
}

/** Gives each market its demand. A hotel's price is its mean over the market's searches. */
export function buildMarkets(
  sample: MarketSample,
  model: SearchDemand,
  options: MarketOptions,
): HotelMarket[] {
  const { commission, ...demandOptions } = options;
  return [...sample.markets].map(([id, { rows }]) => {
    const demand = model.marketDemand(takeRows(sample.columns, rows), {
      product: "product",
      weight: "weight",
      ...demandOptions,
    });

    return { id, demand, products: demand.productIds, prices: demand.prices, commission };
  });
}

/** Scores as curves in own price, for every row of a sample, and how closely the slots follow them. */
export interface Ranking {
  sample: MarketSample;
  curves: ScoreCurves;
  slotCoefficients: Float64Array;
}

export function rankerOf(
  market: HotelMarket,
  { sample, curves, slotCoefficients }: Ranking,
): Ranker {
  return curveRanker(curves, {
    rows: listRows(sample, market),
    product: market.demand.lists.product,
    slotCoefficients,
  });
}

/** The cost class of each of the market's products. */
export function costClasses(sample: MarketSample, market: HotelMarket): string[] {
  return hotelRows(sample, market).map(([row]) => categoryOf(sample.classOf[row]));
}
