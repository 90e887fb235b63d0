// Sellers change prices in every counterfactual, and the study then recomputes the features that it
// knows to depend on price. A column that was computed from the price beforehand would stay put.
import { groupRows, TwosidedError, type Column } from "@twosided/core-math";
import { gather, groupMeans } from "@twosided/core-math/internal";
import { selectColumns } from "@twosided/datasets";
import { isSameName, MAX_CATEGORIES } from "../config/features";
import type { Formula } from "../config/formula";
import { exactFormula } from "./price-formulas";
import type { Log } from "./log";
import { countRows, rowsOf, type Search } from "./searches";
import { numbersIn } from "./try-column";

/** The columns that say which rows belong together. */
interface Showings {
  search: Column;
  product: Column;
  price: ArrayLike<number>;
}

/** A longer log is judged by this many of its rows. */
const ROWS_JUDGED = 50_000;
/** Different changes of price that a column must follow. By chance it would, once in 2¹⁹ times. */
const FEWEST_CHANGES = 20;
/** A few rows of a real file are always wrong. */
const STRAY_SHARE = 0.002;
const NAMES_A_PRICE =
  /pric|prc|disc|rebate|sav|off|deal|sale|mark(up|down)|margin|cheap|tax|vat|fee|total|gross|net|ratio|pct|percent|usd|eur|gbp/i;

/** The rows of searches from all over the log. */
export function rowsToJudge(searches: Search[]): Int32Array {
  const stride = Math.ceil(countRows(searches) / ROWS_JUDGED);
  return rowsOf(searches.filter((_, index) => index % stride === 0));
}

/** For each row, the last one before it in this order that has the same id, or −1. */
function earlierRows(ids: Column, order: Int32Array): Int32Array {
  const last = new Map<unknown, number>();
  const earlier = new Int32Array(order.length);
  for (const row of order) {
    earlier[row] = last.get(ids[row]) ?? -1;
    last.set(ids[row], row);
  }
  return earlier;
}

function differs(values: Float64Array, earlier: Int32Array, row: number): boolean {
  return earlier[row] >= 0 && Math.abs(values[row] - values[earlier[row]]) > 0;
}

/** Whether the values change only with the price, and always in one direction. */
function movesWithPrice(
  values: Float64Array,
  price: Float64Array,
  earlier: Int32Array,
  breaksTies: boolean,
): boolean {
  const counts = [0, 0, 0];
  const changes = new Set<string>();
  for (let row = 0; row < values.length; row++) {
    if (!differs(values, earlier, row)) continue;
    const now = price[row];
    const before = price[earlier[row]];
    const direction = Math.sign((values[row] - values[earlier[row]]) * (now - before));
    if (direction === 0 && breaksTies) continue;
    counts[direction + 1]++;
    if (changes.size < FEWEST_CHANGES)
      changes.add(`${Math.min(now, before)} ${Math.max(now, before)}`);
  }
  const [against, neither, along] = counts;
  const strays = neither + Math.min(against, along);
  return changes.size >= FEWEST_CHANGES && strays <= STRAY_SHARE * (against + along);
}

/**
 * Whether fixed prices rise in even steps, as plans of 10, 20 and 30 do. Any trait that rises in
 * even steps with them is then a function of the price, and only its name can tell a discount from it.
 */
function areTiers(price: Float64Array): boolean {
  const levels = [...new Set(price.toSorted())];
  const step = levels[1] - levels[0];
  return levels.every((level, i) => Math.abs(level - levels[0] - i * step) < 1e-6 * step);
}

/** Puts bands such as "cheap" and "dear" in order. */
function meanPrices(cells: Column, price: Float64Array): Float64Array | undefined {
  const groups = groupRows({ cells: Array.from(cells, (cell) => `=${cell}`) }, "cells");
  return groups.ids.length > MAX_CATEGORIES ? undefined : groupMeans(price, groups);
}

/**
 * Gives, for a column of the table, how it follows the price, or undefined if it does not.
 * @param rows those to judge by, from whole searches
 */
export function priceFollower(
  showings: Showings,
  table: Record<string, Column>,
  rows: ArrayLike<number>,
): (name: string) => string | undefined {
  const price = Float64Array.from(rows, (row) => showings.price[row]);
  const inLog = Int32Array.from(price.keys());
  const ofProduct = earlierRows(gather(showings.product, rows), inLog);
  const byPrice = inLog.toSorted((a, b) => price[a] - price[b]);
  const inSearch = earlierRows(gather(showings.search, rows), byPrice);
  const changes = (values: Float64Array, earlier: Int32Array): number =>
    values.filter((_, row) => differs(values, earlier, row)).length;
  const pricesMove = changes(price, ofProduct) >= FEWEST_CHANGES;
  const formulaOf = exactFormula(showings.price, rows, table);
  return (name) => {
    const cells = gather(table[name], rows);
    const values = numbersIn(cells) ?? meanPrices(cells, price);
    if (!values || changes(values, inSearch) === 0) return undefined;
    const isFixed = changes(values, ofProduct) === 0;
    if (isFixed && pricesMove) return undefined;
    const formula = formulaOf(name, isFixed && areTiers(price) && !NAMES_A_PRICE.test(name));
    if (formula) return `it is a function of ${formula}`;
    const count = new Set(values.filter(Number.isFinite)).size;
    // A flag that parts a product's low prices from its high ones is as likely the promotion that caused them.
    if (count > 2 && movesWithPrice(values, price, ofProduct, false))
      return "it changes only when a product's price does, and always in step";
    if (!isFixed && movesWithPrice(values, price, inSearch, true))
      return "it puts every list in the order of its prices";
    return undefined;
  };
}

/** Refuses the formulas' columns that are functions of the price. */
export function refusePriceFunctions(log: Log, formulas: Formula[], rows: ArrayLike<number>): void {
  const { config, demand } = log.design;
  const { price, search, product, seller, market, date, slot, clicked, purchased, paid } =
    config.columns;
  // An instrument moves the price, and not the other way round.
  const instruments = demand.instruments.flatMap(({ formula }) => formula.inputs);
  const roles = [price, search, product, seller, market, date, slot, clicked, purchased, paid];
  const isAmong = (names: (string | undefined)[], name: string): boolean =>
    names.some((other) => isSameName(name, other));
  const exempt = [...roles, ...config.notFromPrice, ...instruments.map(({ column }) => column)];
  const read = new Set(formulas.flatMap(({ inputs }) => inputs.map(({ column }) => column)));
  const names = [...read].filter((name) => !isAmong(exempt, name));
  if (names.length === 0) return;
  const others = Object.entries(log.source).filter(([name]) => !isAmong(roles, name));
  const follows = priceFollower(
    log,
    { ...selectColumns(log.source, names), ...Object.fromEntries(others) },
    rows,
  );
  for (const name of names) {
    const how = follows(name);
    if (how === undefined) continue;
    throw new TwosidedError(
      "invalid-data",
      `Column "${name}" seems to be computed from the price: ${how}. It would stay put when sellers change their prices. Leave it out, or write it under "features" as a formula of the price, such as logPrice - log(listPrice). If it does not follow the price, list it under "notFromPrice" in the config.`,
    );
  }
}
