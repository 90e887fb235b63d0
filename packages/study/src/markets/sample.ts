import { groupRows, sum, type Groups, type Id, type Random, type Table } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { categoriesIn, categoryOf } from "../config/features";
import { demandColumns } from "../demand/model";
import { featureColumns, takeLog, type Log } from "../log/log";
import { rowsOf, type Search } from "../log/searches";

/** The searches that stand for some markets. A market is one segment of the log in one period. */
export interface MarketSample {
  /** The sampled rows of the log, market by market. */
  log: Log;
  /** The same rows as demand columns, with the `weight` that scales them up to their market. */
  columns: Table;
  /** The cost class of each row, and the classes that there are. */
  classOf: ArrayLike<unknown>;
  classes: string[];
  markets: Map<string, MarketSize & { rows: Int32Array; productsPerSlot: number }>;
}

export interface MarketSize {
  /** Its searches in the whole log, and the units that they looked for. */
  searches: number;
  unitsSought: number;
  /** How many of the log's markets it stands for: one over its chance of being solved. */
  weight: number;
}

/** A market, and how many of its searches to keep. */
export interface WantedMarket {
  id: string;
  searches: Search[];
  limit: number;
  weight?: number;
}

/** The products in some rows, over the mean length of their lists. It is 1 if every list shows them all. */
export function productsPerSlot(log: Log, rows: ArrayLike<number>): number {
  const distinct = (column: ArrayLike<unknown>): number =>
    new Set(Array.from(rows, (row) => column[row])).size;
  return (distinct(log.product) * distinct(log.search)) / rows.length;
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

function topRows(log: Log, searches: Search[]): Log {
  return takeLog(
    log,
    searches.map(([row]) => row),
  );
}

/** Each row's market, named by its segment and its period. Quotes keep "a b" and "c" from "a" and "b c". */
export function marketNames(log: Log): string[] {
  const periods = Object.values(featureColumns(log, log.design.periods));
  const part = (label: string): string => (/[ "]/.test(label) ? JSON.stringify(label) : label);
  return Array.from(log.market, (segment, row) =>
    [categoryOf(segment), ...periods.map((labels) => part(categoryOf(labels[row])))].join(" "),
  );
}

export function byMarket(log: Log, searches: Search[]): Map<string, Search[]> {
  const names = marketNames(topRows(log, searches));
  return groupBy(searches, (_, search) => names[search]);
}

/** Groups a sample's rows by product within market. */
export function offersOf({ log, markets }: MarketSample): Groups {
  const { ids, groupOf } = groupRows({ product: log.product }, "product");
  const offer = new Float64Array(groupOf.length);
  [...markets.values()].forEach(({ rows }, market) => {
    for (const row of rows) offer[row] = market * ids.length + groupOf[row];
  });
  return groupRows({ offer }, "offer");
}

/** A sample from its rows, in which each market has `rowCount` of them in turn. */
export function assembleSample(
  log: Log,
  weight: Float64Array,
  markets: (MarketSize & { id: string; rowCount: number })[],
): MarketSample {
  const feature = log.design.costs.class;
  const classOf = feature
    ? featureColumns(log, [feature])[feature.name]
    : Array.from(log.price, () => "all");
  let next = 0;
  return {
    log,
    columns: { ...demandColumns(log), weight },
    classOf,
    classes: categoriesIn(feature?.name ?? "all", classOf),
    markets: new Map(
      markets.map(({ id, rowCount, ...size }) => {
        const rows = Int32Array.from({ length: rowCount }, () => next++);
        return [id, { ...size, rows, productsPerSlot: productsPerSlot(log, rows) }];
      }),
    ),
  };
}

/** The inverse of {@link assembleSample}'s last argument. */
export function marketSizes({ markets }: MarketSample): Parameters<typeof assembleSample>[2] {
  return [...markets].map(([id, { rows, searches, unitsSought, weight }]) => ({
    id,
    rowCount: rows.length,
    searches,
    unitsSought,
    weight,
  }));
}

/** The first markets of a sample. Their rows keep their numbers. */
export function firstMarkets(sample: MarketSample, count: number): MarketSample {
  if (count === sample.markets.size) return sample;
  const kept = marketSizes(sample).slice(0, count);
  const length = kept.reduce((total, { rowCount }) => total + rowCount, 0);
  const rows = Int32Array.from({ length }, (_, row) => row);
  const weight = (sample.columns.weight as Float64Array).slice(0, length);
  return assembleSample(takeLog(sample.log, rows), weight, kept);
}

/** A market has one price for each product, so one seller must set it. */
function requireOneSeller(log: Log, id: string, searches: Search[]): void {
  const { columns, words } = log.design.config;
  if (!columns.seller) return;
  const firstRows = new Map<unknown, number>();
  for (const row of rowsOf(searches)) {
    const first = firstRows.get(log.product[row]) ?? row;
    firstRows.set(log.product[row], first);
    if (log.seller[row] === log.seller[first]) continue;
    const problem = `${words.product[0]} ${log.product[row]} has another seller in row ${first + 1}, of the same market ${id}. Give each seller's offer its own product id`;
    throw cellError(columns.seller, row, problem);
  }
}

/** Every k-th search in the order of the price shifters, so that a few keep the market's mix of consumers. */
function representatives(log: Log, searches: Search[], limit: number, random: Random): Search[] {
  if (searches.length <= limit) return searches;
  const shifters = featureColumns(topRows(log, searches), log.design.demand.priceShifters);
  const traits = Object.values(shifters) as Float64Array[];
  const order = random
    .shuffle(Array.from(searches.keys()))
    .sort((a, b) => traits.reduce((gap, values) => gap || values[a] - values[b], 0));
  const step = searches.length / limit;
  const start = random.uniform();
  const chosen = Int32Array.from(
    { length: limit },
    (_, i) => order[Math.floor((start + i) * step)],
  );
  return Array.from(chosen.sort(), (index) => searches[index]);
}

/** Keeps up to `limit` searches of each market, weighted up to the units that all of its searches sought. */
export function sampleMarkets(log: Log, markets: WantedMarket[], random: Random): MarketSample {
  const units = (some: Search[]): number =>
    some.reduce((total, [row]) => total + log.quantity[row] * log.nights[row], 0);
  const kept: Search[] = [];
  const weights: number[] = [];
  const sizes = markets.map(({ id, searches, limit, weight = 1 }) => {
    requireOneSeller(log, id, searches);
    const sampled = representatives(log, searches, limit, random);
    const rows = rowsOf(sampled);
    const scale = units(searches) / units(sampled);
    kept.push(...sampled);
    for (const row of rows) weights.push(scale * log.quantity[row]);
    return {
      id,
      rowCount: rows.length,
      searches: searches.length,
      unitsSought: units(searches),
      weight,
    };
  });
  return assembleSample(takeLog(log, rowsOf(kept)), Float64Array.from(weights), sizes);
}

/** In the named markets, a random half of the searches weigh 1 + `tilt` times as much, and the others 1 − `tilt`. Each market keeps its size. */
export function tiltedSample(
  sample: MarketSample,
  ids: Id[],
  random: Random,
  tilt: number,
): MarketSample {
  const { log, columns, markets } = sample;
  const weight = (columns.weight as Float64Array).slice();
  for (const id of ids) {
    const rows = Array.from(markets.get(String(id))?.rows ?? []);
    const searches = [...groupBy(rows, (row) => String(log.search[row])).values()];
    const size = (): number => sum(searches.map(([row]) => weight[row] * log.nights[row]));
    const before = size();
    random.shuffle(searches).forEach((shown, place) => {
      for (const row of shown) weight[row] *= place % 2 ? 1 + tilt : 1 - tilt;
    });
    const scale = before / size();
    for (const row of rows) weight[row] *= scale;
  }
  return { ...sample, columns: { ...columns, weight } };
}
