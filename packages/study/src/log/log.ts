import {
  flagColumn,
  isMissing,
  numberColumn,
  rowCount,
  sum,
  takeRows,
  TwosidedError,
  type Column,
  type Table,
} from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { dateColumn, selectColumns, standardName, type DateOrder } from "@twosided/datasets";
import { designOf } from "../config/design";
import { idColumns, isSameName, type Feature } from "../config/features";
import { evaluator } from "../config/formula";
import { DAY } from "../config/operations";
import { portableDesign, type PortableDesign } from "../config/portable-design";
import type { Config } from "../config/schema";

/** The market of every search, in a log without a column of markets. */
export const WHOLE_LOG = "all";

/** A log by the roles of its columns. A role that the file lacks has its neutral value. */
export interface Log {
  design: PortableDesign;
  /** The file's columns, under the config's names where it uses them. The date is in days since 1970. */
  source: Table;
  search: Column;
  product: Column;
  seller: Column;
  market: Column;
  slot: Float64Array;
  price: Float64Array;
  nights: ArrayLike<number>;
  quantity: ArrayLike<number>;
  clicked: Uint8Array;
  purchased: Uint8Array;
  randomOrder: Uint8Array;
}

/** Checks a column of numbers. A typed array stays as compact as it came. */
function checkedNumbers(table: Table, name: string): Column {
  const column = table[name];
  if (ArrayBuffer.isView(column) && typeof column[0] === "number") {
    const values = column as unknown as Float64Array;
    if (!values.includes(Infinity) && !values.includes(-Infinity)) return column;
  }
  return numberColumn(table, name, { allowMissing: true });
}

const SPREADSHEET_ERRORS = new Set("#DIV/0! #N/A #NAME? #NULL! #NUM! #REF! #VALUE!".split(" "));

function firstRowWhere<Value>(values: ArrayLike<Value>, test: (value: Value) => boolean): number {
  for (let row = 0; row < values.length; row++) if (test(values[row])) return row;
  return -1;
}

function requireComplete(table: Table, name: string): void {
  const row = firstRowWhere(table[name], isMissing);
  if (row >= 0) throw cellError(name, row, "the value is missing");
}

function isLongNumber(id: unknown): id is number {
  return typeof id === "number" && Math.abs(id) >= 1e11;
}

function hasLostDigits(id: unknown): boolean {
  if (typeof id === "string" && id.includes("E+")) {
    const [, decimals = "", exponent] = /^\d(?:[.,](\d+))?E\+(\d+)$/.exec(id) ?? [];
    return Number(exponent) >= 11 && decimals.length < Number(exponent);
  }
  return typeof id === "number" && Math.abs(id) >= 2 ** 53;
}

/** Excel saves an id of twelve digits or more with six, as 9.78014E+12, and so merges it with others. */
function requireExactIds(table: Table, name: string): void {
  const ids = table[name];
  const firstLong = firstRowWhere(ids, isLongNumber);
  const areRounded =
    firstLong >= 0 && firstRowWhere(ids, (id) => isLongNumber(id) && +id.toPrecision(6) !== id) < 0;
  const row = areRounded ? firstLong : firstRowWhere(ids, hasLostDigits);
  if (row >= 0) throw cellError(name, row, `the id ${ids[row]} has lost digits. Save ids as text`);
  // A typed array holds no text, and may have millions of rows.
  if (!Array.isArray(ids)) return;
  const broken = firstRowWhere(ids, (id) => SPREADSHEET_ERRORS.has(id as string));
  if (broken >= 0)
    throw cellError(name, broken, `${ids[broken]} is a spreadsheet's error, not an id`);
}

function atLeast(least: number, table: Table, name: string, advice = ""): ArrayLike<number> {
  const values = checkedNumbers(table, name) as ArrayLike<number>;
  requireComplete({ [name]: values }, name);
  const row = firstRowWhere(values, (value) => value < least);
  if (row >= 0) throw cellError(name, row, `${values[row]} is less than ${least}${advice}`);
  return values;
}

/**
 * Checks the columns that a config uses, and gives them their roles. The others are kept as they
 * are, for policies. No row is dropped or moved.
 */
export function toLog(table: Table, config: Config, dateOrder?: DateOrder): Log {
  const { columns: roles, firstSlot } = config;
  const { used, labels, numeric } = designOf(config).columns;
  const taken = new Set(used.map(standardName));
  const others = Object.entries(table).filter(([name]) => !taken.has(standardName(name)));
  const source = { ...selectColumns(table, used), ...Object.fromEntries(others) };
  const rows = rowCount(source);
  if (rows === 0) throw new TwosidedError("invalid-data", "The log is empty: it has no rows.");
  if (roles.date)
    source[roles.date] = dateColumn(source, roles.date, dateOrder).map((time) => time / DAY);
  for (const name of numeric) {
    const numbers = checkedNumbers(source, name);
    if (!labels.some((label) => isSameName(name, label))) source[name] = numbers;
  }
  const design = portableDesign(config, source);
  for (const name of design.columns.complete) requireComplete(source, name);

  for (const name of idColumns(config)) {
    requireExactIds(source, name);
    // JSON has no such numbers, and a saved marketplace must name products as the fresh one does.
    if (typeof source[name][0] === "bigint")
      source[name] = Array.from(source[name] as bigint[], String);
  }

  for (const name of [roles.nights, roles.quantity])
    if (name) source[name] = atLeast(1, source, name);
  const advice = firstSlot ? ". If slots count from 0, set firstSlot to 0 in the config" : "";
  const slots = atLeast(firstSlot, source, roles.slot, advice);
  if (firstSlot === 0 && firstRowWhere(slots, (slot) => slot === 0) < 0) {
    const problem = `The config's firstSlot is 0, but column "${roles.slot}" has no slot 0.`;
    throw new TwosidedError("invalid-data", problem);
  }
  return withRoles(design, source);
}

/** The log of columns that {@link toLog} has checked. */
export function withRoles(design: PortableDesign, source: Table): Log {
  const { columns: roles, firstSlot } = design.config;
  const rows = rowCount(source);
  const count = (name: string | undefined): ArrayLike<number> =>
    name ? (source[name] as ArrayLike<number>) : new Uint8Array(rows).fill(1);
  const slot = numberColumn(source, roles.slot);
  return {
    design,
    source,
    search: source[roles.search],
    product: source[roles.product],
    seller: source[roles.seller ?? roles.product],
    market: roles.market ? source[roles.market] : new Array(rows).fill(WHOLE_LOG),
    slot: firstSlot ? slot : slot.map((value) => value + 1),
    price: numberColumn(source, roles.price),
    nights: count(roles.nights),
    quantity: count(roles.quantity),
    clicked: flagColumn(source, roles.clicked),
    purchased: flagColumn(source, roles.purchased),
    randomOrder: roles.randomOrder ? flagColumn(source, roles.randomOrder) : new Uint8Array(rows),
  };
}

/** A copy of the given rows, in the given order. */
export function takeLog({ design, source, ...roles }: Log, rows: ArrayLike<number>): Log {
  return { design, source: takeRows(source, rows), ...takeRows(roles, rows) };
}

/** Computes features for all of a log's rows, so take the rows that are wanted first. */
export function featureColumns(log: Log, features: Feature[]): Table {
  const valueOf = evaluator(log);
  return Object.fromEntries(features.map(({ name, formula }) => [name, valueOf(formula)]));
}

/** The same, for features that enter a linear model, and so must have a value in every row. */
export function termColumns(log: Log, features: Feature[]): Table {
  const table = featureColumns(log, features);
  for (const [name, values] of Object.entries(table)) {
    if (!Number.isNaN(sum(values as Float64Array))) continue;
    const row = firstRowWhere(values, isMissing);
    throw new TwosidedError(
      "invalid-data",
      `The feature "${name}" has no value for ${log.design.config.words.product[0]} ${log.product[row]} in search ${log.search[row]}. Give it one with fill().`,
    );
  }
  return table;
}
