import { isMissing, type Column, type Table } from "@twosided/core-math";
import { cellError, quoteCell, requireColumn } from "@twosided/core-math/internal";
import { DATE_ORDERS, parseDay, parseTime, splitDate, type DateOrder } from "./spellings";

const LONGEST = 60;
const COUNT = /^\d+(\.\d+)?$/;
const DAY_COUNT = /^\d{5}(\.\d+)?$/;
const UNFORMATTED =
  ". Excel and Stata count days from different years, so format the column as dates before saving it";
/** 20240113, with or without hours, minutes and seconds. */
const PACKED = /^((?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)((?:\d\d){0,3})$/;
/** Milliseconds from 1973 to 2286. In that span, no two units of time give the same count. */
const EARLIEST = 1e11;
const LATEST = 1e13;
const TO_MILLISECONDS = [
  (seconds: number) => 1000 * seconds,
  (milliseconds: number) => milliseconds,
  (microseconds: number) => microseconds / 1e3,
  (nanoseconds: number) => nanoseconds / 1e6,
];

function isPlausible(time: number): boolean {
  return time >= EARLIEST && time < LATEST;
}

/** Reads counts since 1970 in the unit of the column's first. Null if they are packed dates. */
function countReader(column: Column): ((count: number) => number) | null {
  const cells = column as unknown[];
  const isCount = (cell: unknown): boolean => typeof cell !== "object" && COUNT.test(String(cell));
  const first = cells.find(isCount);
  if (first === undefined || Number(first) < 1e8) return null;
  if (cells.every((cell) => !isCount(cell) || PACKED.test(String(cell)))) return null;
  const convert = TO_MILLISECONDS.find((each) => isPlausible(each(Number(first))));
  return (count) => (convert && isPlausible(convert(count)) ? convert(count) : NaN);
}

interface Parts {
  /** The distinct spellings of days, with the first row of each. */
  days: Map<string, number>;
  /** By row, that first row, or −1 if `times` holds the whole date. */
  dayRows: Int32Array;
  times: Float64Array;
}

/** A log has few days, so each is parsed once for each order. */
function splitColumn(column: Column): Parts {
  const days = new Map<string, number>();
  const dayRows = new Int32Array(column.length).fill(-1);
  const times = new Float64Array(column.length);
  const clocks = new Map<string | undefined, number>([[undefined, 0]]);
  let readCount: ReturnType<typeof countReader> | undefined;
  for (let row = 0; row < column.length; row++) {
    const cell = column[row];
    if (row > 0 && cell === column[row - 1]) {
      dayRows[row] = dayRows[row - 1];
      times[row] = times[row - 1];
      continue;
    }
    const text = cell instanceof Date ? "" : String(cell).trim().slice(0, LONGEST);
    const isCount = COUNT.test(text);
    if (isCount && readCount === undefined) readCount = countReader(column);
    if (cell instanceof Date) times[row] = +cell;
    else if (isCount && readCount) times[row] = readCount(Number(text));
    else {
      const [day, time] = isCount ? (PACKED.exec(text)?.slice(1) ?? [""]) : splitDate(text);
      if (!days.has(day)) days.set(day, row);
      dayRows[row] = days.get(day) as number;
      times[row] = clocks.get(time || undefined) ?? parseTime(time as string);
      if (clocks.size < 1e5) clocks.set(time, times[row]);
    }
  }
  return { days, dayRows, times };
}

/** The start of each day by its first row, as far as the first that is no day in this order. */
function readDays(
  { days }: Parts,
  order: DateOrder,
  isStated: boolean,
): { starts: Map<number, number>; badRow: number } {
  const starts = new Map<number, number>();
  for (const [day, row] of days) {
    const start = parseDay(day, order, isStated);
    if (Number.isNaN(start)) return { starts, badRow: row };
    starts.set(row, start);
  }
  return { starts, badRow: Infinity };
}

/**
 * A column of dates as milliseconds since 1970, taken as UTC unless they state a zone. Whether
 * 01/02/2024 is in January is settled by `order`, or else by the column's other dates. Points, as
 * in 01.02.2024, put the day first unless `order` says otherwise. Years of two digits run from 1969
 * to 2068. A count since 1970 may be in seconds, milliseconds, microseconds or nanoseconds, for
 * dates from 1973 on.
 */
export function dateColumn(table: Table, name: string, order?: DateOrder): Float64Array {
  const column = requireColumn(table, name);
  const parts = splitColumn(column);
  const readings = (order ? [order] : DATE_ORDERS).map((tried) => ({
    order: tried,
    ...readDays(parts, tried, order !== undefined),
  }));
  const badTime = parts.times.findIndex(Number.isNaN);
  const bad = Math.min(
    Math.max(...readings.map(({ badRow }) => badRow)),
    badTime < 0 ? Infinity : badTime,
  );
  if (bad < Infinity) {
    const problem = isMissing(column[bad])
      ? "the date is missing"
      : `${quoteCell(column[bad])} is not a date like 2013-04-04 08:32:15${DAY_COUNT.test(String(column[bad])) ? UNFORMATTED : ""}`;
    throw cellError(name, bad, problem);
  }
  const [{ starts, order: chosen }, ...others] = readings.filter(
    ({ badRow }) => badRow === Infinity,
  );
  for (const other of others) {
    const [row] = [...starts].find(([at, start]) => other.starts.get(at) !== start) ?? [];
    if (row === undefined) continue;
    const [one, another] = [chosen, other.order].map((each) => each.replace("-first", ""));
    throw cellError(
      name,
      row,
      `${quoteCell(column[row])} could have the ${one} or the ${another} first. Write dates like 2013-04-04, or set the option dateOrder`,
    );
  }
  let dayRow = -1;
  let start = 0;
  return parts.times.map((time, row) => {
    if (parts.dayRows[row] !== dayRow) start = starts.get((dayRow = parts.dayRows[row])) ?? 0;
    return start + time;
  });
}
