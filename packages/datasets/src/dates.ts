import { isMissing, type Table } from "@twosided/core-math";
import { cellError, requireColumn } from "@twosided/core-math/internal";

export type DateOrder = "day-first" | "month-first";

const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DATE =
  /^(\d{1,4}|[a-z]{3,9})([-/. ])\s*(\d{1,2}|[a-z]{3,9})[-/., ]+(\d{1,4})(?:[T, ]+(.+))?$/i;
const TIME =
  /^(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?\s*(?:z|utc|([+-])(\d\d):?(\d\d)?)?$/i;

function parseTime(text: string): number {
  const match = TIME.exec(text);
  if (!match) return NaN;
  const [, hour, minute, second = 0, half, sign, zoneHour = 0, zoneMinute = 0] = match;
  if (+hour > (half ? 12 : 23) || +minute > 59 || +second >= 61) return NaN;
  const hours = half ? (+hour % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : +hour;
  const zone = (sign === "-" ? -1 : 1) * (60 * +zoneHour + +zoneMinute);
  return 1000 * (60 * (60 * hours + +minute - zone) + +second);
}

/** Milliseconds since 1970, or NaN. `order` decides only what the spelling leaves open. */
function parseDate(text: string, order: DateOrder): number {
  const match = DATE.exec(text);
  if (!match) return NaN;
  const [, first, separator, second, third, time = "0:00"] = match;
  const isName = (part: string): boolean => Number.isNaN(+part);
  const isDayFirst =
    isName(second) || (!isName(first) && (separator === "." || order === "day-first"));
  let [year, month, day] = isDayFirst ? [third, second, first] : [third, first, second];
  if (/^\d{4}$/.test(first)) [year, month, day] = [first, second, third];
  const monthIndex = isName(month) ? MONTHS.indexOf(month.slice(0, 3).toLowerCase()) : +month - 1;
  const date = new Date(Date.UTC(year.length === 2 ? 2000 + +year : +year, monthIndex, +day));
  const exists = date.getUTCMonth() === monthIndex && date.getUTCDate() === +day;
  return exists ? +date + parseTime(time) : NaN;
}

/** Milliseconds from 1973 to 2286. Counts of days, seconds or microseconds fall outside. */
const [EARLIEST, LATEST] = [1e11, 1e13];

/** Rows in memory hold Dates, and Arrow tables give timestamps in milliseconds. */
function toTime(value: unknown, order: DateOrder): number {
  if (value instanceof Date) return +value;
  if (typeof value === "number") return value >= EARLIEST && value < LATEST ? value : NaN;
  return parseDate(String(value), order);
}

/**
 * A column of dates as milliseconds since 1970, taken as UTC unless they state a zone.
 * Whether 01/02/2024 is in January is settled by `order`, or else by the column's other dates.
 */
export function dateColumn(table: Table, name: string, order?: DateOrder): Float64Array {
  const column = requireColumn(table, name);
  const readings = (order ? [order] : (["month-first", "day-first"] as const)).map((tried) => {
    const times = new Float64Array(column.length);
    for (let row = 0; row < column.length; row++) {
      const repeats = row > 0 && column[row] === column[row - 1];
      times[row] = repeats ? times[row - 1] : toTime(column[row], tried);
    }
    return { times, firstBad: times.findIndex(Number.isNaN) };
  });
  const [chosen, other] = readings.filter(({ firstBad }) => firstBad < 0);
  if (!chosen) {
    const row = Math.max(...readings.map(({ firstBad }) => firstBad));
    const problem = isMissing(column[row])
      ? "the date is missing"
      : `"${column[row]}" is not a date like 2013-04-04 08:32:15`;
    throw cellError(name, row, problem);
  }
  const row = other?.times.findIndex((time, i) => time !== chosen.times[i]) ?? -1;
  if (row < 0) return chosen.times;
  throw cellError(
    name,
    row,
    `"${column[row]}" could have the day or the month first. Write dates like 2013-04-04, or set the option dateOrder`,
  );
}
