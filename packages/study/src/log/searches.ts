import { groupRows, rowsOfGroup, type Groups } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { refuseLookalikes } from "../config/features";
import type { Log } from "./log";

/** One search: its rows in the log, from the top of the page down. */
export type Search = Int32Array;

export interface PriceRange {
  minPrice: number;
  maxPrice: number;
}

function checkSearches({ design, source }: Log, searches: Groups, products: Groups): void {
  const { columns, words } = design.config;
  const { ids, start, rows, groupOf } = searches;
  const lastRowOf = new Int32Array(products.ids.length).fill(-1);
  for (const row of rows) {
    const product = products.groupOf[row];
    const earlier = lastRowOf[product];
    if (earlier >= 0 && groupOf[earlier] === groupOf[row]) {
      const problem = `search ${ids[groupOf[row]]} already shows ${words.product[0]} ${products.ids[product]}, in row ${earlier + 1}`;
      throw cellError(columns.product, row, problem);
    }
    lastRowOf[product] = row;
  }
  for (const name of design.columns.sameInSearch) {
    const values = source[name];
    for (let row = 0; row < values.length; row++) {
      const first = rows[start[groupOf[row]]];
      if (values[row] === values[first] || Object.is(values[row], values[first])) continue;
      const problem = `it differs from row ${first + 1} of the same search, ${ids[groupOf[row]]}`;
      throw cellError(name, row, problem);
    }
  }
}

/** Checks the log's ids, and returns its searches in the order of their ids. */
export function listSearches(log: Log): Search[] {
  const { search, product, seller, market } = log.design.config.columns;
  const searches = groupRows(log.source, search);
  const products = groupRows(log.source, product);
  const { words } = log.design.config;
  const namesIn = (column: string): string[] =>
    groupRows(log.source, column).ids.filter((id) => typeof id === "string");
  if (market) refuseLookalikes(market, namesIn(market), words.market[0]);
  // Codes such as aB3 and Ab3 do differ by case alone.
  if (seller && seller !== product)
    refuseLookalikes(
      seller,
      namesIn(seller).filter((id) => !/\d/.test(id)),
      words.seller[0],
    );
  checkSearches(log, searches, products);
  const { slot } = log;
  return searches.ids.map((_, group) =>
    rowsOfGroup(searches, group).sort(
      (a, b) => slot[a] - slot[b] || products.groupOf[a] - products.groupOf[b],
    ),
  );
}

export function countRows(searches: Search[]): number {
  return searches.reduce((count, search) => count + search.length, 0);
}

export function rowsOf(searches: Search[]): Int32Array {
  const rows = new Int32Array(countRows(searches));
  let next = 0;
  for (const search of searches) {
    rows.set(search, next);
    next += search.length;
  }
  return rows;
}

export function withinPrices(
  log: Log,
  searches: Search[],
  { minPrice, maxPrice }: PriceRange,
): Search[] {
  return searches.filter((rows) =>
    rows.every((row) => log.price[row] >= minPrice && log.price[row] <= maxPrice),
  );
}

/** Below this share, clickless searches are the debris of a log that was meant to have none. */
const STRAY_CLICKLESS = 0.05;

/** The searches, less any few clickless ones, which would pass for a log of everyone who came. */
export function withoutStrayClickless(log: Log, searches: Search[]): Search[] {
  const clicked = having(log.clicked, searches);
  return clicked.length > (1 - STRAY_CLICKLESS) * searches.length ? clicked : searches;
}

/** The searches in which some row has the flag. */
export function having(flag: Uint8Array, searches: Search[]): Search[] {
  return searches.filter((rows) => rows.some((row) => flag[row] === 1));
}
