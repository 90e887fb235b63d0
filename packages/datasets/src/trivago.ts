import { isMissing, numberColumn, rowCount, TwosidedError, type Table } from "@twosided/core-math";
import { cellError, parseOptions, requireColumn } from "@twosided/core-math/internal";
import { z } from "zod";
import { readAnyFormat } from "./formats/any-format";
import { knownColumns, withStandardNames } from "./names";
import type { Source } from "./source";
import { formatOptions } from "./table";

type Text = (string | null)[];

/** A log in the format of the RecSys 2019 challenge, with a row for each event. */
export interface TrivagoLog extends Table {
  user_id: Text;
  session_id: Text;
  /** In seconds since 1970. */
  timestamp: Float64Array;
  step: Float64Array;
  action_type: Text;
  /** An item's id or other text; null in a clickout that is to be predicted. */
  reference: Text;
  platform: Text;
  city: Text;
  device: Text;
  /** These three are lists, with `|` between the entries. */
  current_filters: Text;
  impressions: Text;
  prices: Text;
}

/** The challenge's item metadata. */
export interface TrivagoItems extends Table {
  item_id: Text;
  /** With `|` between the entries. */
  properties: Text;
}

const schema = z.strictObject(formatOptions);
export type TrivagoOptions = z.input<typeof schema>;

interface Format {
  numbers: string[];
  /** Text that may not be missing. */
  keys: string[];
  texts: string[];
  /** Text that is all missing if the file lacks the column. */
  optional: string[];
  /** Text that is mostly missing. */
  sparse: string[];
  /** The column that names items. */
  items: string;
  checks: ((table: Table) => void)[];
}

function checkSeconds(table: Table): void {
  const { timestamp } = table as TrivagoLog;
  const row = timestamp.findIndex((time) => time > 1e11);
  if (row >= 0) throw cellError("timestamp", row, `${timestamp[row]} is not in seconds since 1970`);
}

/** Prices end a row, so a file that was cut inside them has fewer than its last row has impressions. */
function checkLastPrices(table: Table): void {
  const { impressions, prices } = table as TrivagoLog;
  const row = prices.length - 1;
  const [items, listed] = [impressions, prices].map(
    (lists) => lists[row]?.split("|").filter(Boolean).length ?? 0,
  );
  if (listed < items && prices.some(Boolean))
    throw cellError(
      "prices",
      row,
      `there are ${listed} for ${items} impressions, so the file is cut short`,
    );
}

const EVENTS: Format = {
  numbers: ["timestamp", "step"],
  keys: ["session_id", "action_type"],
  texts: ["user_id", "reference", "impressions"],
  optional: ["platform", "city", "device", "current_filters", "prices"],
  sparse: ["reference", "current_filters", "impressions", "prices"],
  items: "reference",
  checks: [checkSeconds, checkLastPrices],
};
const ITEMS: Format = {
  numbers: [],
  keys: ["item_id"],
  texts: ["properties"],
  optional: [],
  sparse: ["properties"],
  items: "item_id",
  checks: [],
};

/** Parquet and Arrow files may hold ids as numbers, and lists as arrays. */
function textColumn(table: Table, name: string): Text {
  const column = requireColumn(table, name);
  const isText = (cell: unknown): boolean =>
    cell === null || (typeof cell === "string" && cell !== "");
  if (Array.isArray(column) && column.every(isText)) return column;
  return Array.from(column, (cell) => {
    if (isMissing(cell)) return null;
    return typeof cell === "object" ? Array.from(cell as unknown[]).join("|") : String(cell);
  });
}

/** R writes an empty cell as NA, which no list or reference of the challenge is. */
function withoutRGaps(column: Text): Text {
  return column.includes("NA") ? column.map((cell) => (cell === "NA" ? null : cell)) : column;
}

/** Where a column of ids has gaps, pandas saves 123 as 123.0. Beside 12 or 1.5, that is its own id. */
function withoutPandasPoints(ids: Text): Text {
  const hasPoint = (id: string | null): id is string => id !== null && /^\d+\.0$/.test(id);
  if (ids.some((id) => id !== null && /^[\d.]+$/.test(id) && !hasPoint(id))) return ids;
  return ids.map((id) => (hasPoint(id) ? id.slice(0, -2) : id));
}

function readFormat(source: Source, options: TrivagoOptions, format: Format): Promise<Table> {
  const { numbers, keys, texts, optional } = format;
  const allText = [...keys, ...texts, ...optional];
  const choose = knownColumns([...numbers, ...keys, ...texts], { number: numbers, text: allText });
  return readAnyFormat(source, { ...options, choose }, (parsed) => {
    const table = withStandardNames(parsed, [...numbers, ...allText]);
    const rows = rowCount(table);
    for (const name of optional) table[name] ??= new Array(rows).fill(null);
    for (const name of allText) table[name] = textColumn(table, name);
    for (const name of numbers) table[name] = numberColumn(table, name);
    if (rows === 0) throw new TwosidedError("invalid-data", "The file has no rows.");
    for (const name of keys) {
      const row = (table[name] as Text).indexOf(null);
      if (row >= 0) throw cellError(name, row, "the value is missing");
    }
    for (const name of format.sparse) table[name] = withoutRGaps(table[name] as Text);
    table[format.items] = withoutPandasPoints(table[format.items] as Text);
    for (const check of format.checks) check(table);
    return table;
  });
}

/**
 * Reads every row of the challenge's training, test or ground-truth file. Ids stay text.
 * `platform`, `city`, `device`, `current_filters` and `prices` may be absent.
 */
export async function readTrivago(source: Source, options?: TrivagoOptions): Promise<TrivagoLog> {
  const format = parseOptions("readTrivago", schema, options);
  return (await readFormat(source, format, EVENTS)) as TrivagoLog;
}

/** Reads the challenge's file of item properties. */
export async function readTrivagoItems(
  source: Source,
  options?: TrivagoOptions,
): Promise<TrivagoItems> {
  const format = parseOptions("readTrivagoItems", schema, options);
  return (await readFormat(source, format, ITEMS)) as TrivagoItems;
}
