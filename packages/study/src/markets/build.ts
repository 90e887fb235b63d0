import { takeRows, type Demand, type Id, type Ranker, type Table } from "@twosided/core-math";
import { gather } from "@twosided/core-math/internal";
import { curveRanker } from "@twosided/learning-to-rank";
import type { Ranking } from "../ranking/ranking";
import type { MarketSample } from "./sample";

/** The demand of some searches, which knows the products and the rows behind its lists. */
export interface MarketDemand extends Demand {
  productIds: Id[];
  /** Each product's mean price. */
  prices: Float64Array;
  /** The input row of each row of the lists. */
  rows: Int32Array;
  /** By list: how many searches it stands for. It is needed only if `perClick` changes that. */
  weights?: Float64Array;
}

/** What the study needs of a demand model. `SearchDemand` is one. */
export interface DemandModel {
  /** @param options the columns of product ids and of weights, and the two flags where they hold */
  marketDemand(
    lists: Table,
    options: { product: string; weight: string; perClick?: boolean; showFees?: boolean },
  ): MarketDemand;
}

export interface DemandInUse {
  model: DemandModel;
  /** Whether each search stands for the clickless ones that the log left out. */
  perClick: boolean;
  /** Whether the model is the caller's, and so reads the file's columns by their own names. */
  isOwn: boolean;
}

/** One market's demand, with its place in the sample. */
export interface Shelf {
  id: string;
  demand: MarketDemand;
  /** The sample's row for each row of the lists. */
  rows: Int32Array;
  /** For each product, the sample's rows that show it. */
  productRows: number[][];
}

const ROLES = { product: "study:product", weight: "study:weight" };

function listsOf({ log, columns }: MarketSample, rows: Int32Array, isOwn: boolean): Table {
  const roles = { [ROLES.product]: log.product, [ROLES.weight]: columns.weight };
  return takeRows({ ...columns, ...(isOwn && log.source), ...roles }, rows);
}

function shelve(id: string, demand: MarketDemand, sampleRows: Int32Array): Shelf {
  const rows = gather(sampleRows, demand.rows);
  const productRows = demand.productIds.map((): number[] => []);
  rows.forEach((row, i) => productRows[demand.lists.product[i]].push(row));
  return { id, demand, rows, productRows };
}

/** Gives each market of a sample its demand, or only the markets with these ids. */
export function shelvesOf(
  sample: MarketSample,
  { model, perClick, isOwn }: DemandInUse,
  ids?: Id[],
): Shelf[] {
  const wanted = [...sample.markets].filter(([id]) => ids?.includes(id) ?? true);
  return wanted.map(([id, { rows }]) => {
    const options = { ...ROLES, ...(perClick && { perClick }) };
    return shelve(id, model.marketDemand(listsOf(sample, rows, isOwn), options), rows);
  });
}

/**
 * The same searches with fees shown, or without some rows. The rest of a list then moves up the
 * page, and each search stands for as many consumers as it did.
 */
export function changedShelf(
  sample: MarketSample,
  { model, isOwn }: DemandInUse,
  { id, demand, rows }: Shelf,
  { removed, showFees }: { removed?: Uint8Array; showFees?: boolean },
): Shelf {
  const { start } = demand.lists;
  const [kept, places, weights]: number[][] = [[], [], []];
  for (let list = 0; list + 1 < start.length; list++) {
    const shown = rows.subarray(start[list], start[list + 1]);
    const left = shown.filter((row) => !removed?.[row]);
    left.forEach((row, place) => {
      kept.push(row);
      places.push(shown[place]);
      weights.push(demand.weights?.[list] ?? (sample.columns.weight[row] as number));
    });
  }
  const { slot } = sample.log.design.config.columns;
  const keptRows = Int32Array.from(kept);
  const lists = {
    ...listsOf(sample, keptRows, isOwn),
    ...takeRows(
      { slot: sample.log.slot, ...(isOwn && { [slot]: sample.log.source[slot] }) },
      places,
    ),
    [ROLES.weight]: Float64Array.from(weights),
  };
  return shelve(
    id,
    model.marketDemand(lists, { ...ROLES, ...(showFees && { showFees }) }),
    keptRows,
  );
}

export function rankerOn({ demand, rows }: Shelf, { curves, slotCoefficients }: Ranking): Ranker {
  return curveRanker(curves, { rows, product: demand.lists.product, slotCoefficients });
}

/** For each of a market's products, its value in a column of the sample. */
export function byProduct<Value>({ productRows }: Shelf, column: ArrayLike<Value>): Value[] {
  return productRows.map(([row]) => column[row]);
}
