import { UTCDateMini } from "@date-fns/utc/date/mini";
import { parse } from "date-fns/parse";
import { parseISO } from "date-fns/parseISO";

export const DATE_ORDERS = ["day-first", "month-first", "year-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** Years of two digits are those within fifty of this, so from 1969 to 2068, as in POSIX. */
const CENTURY_AROUND = Date.UTC(2019, 0, 1);
const IN_UTC = { in: (value: Date | number | string) => new UTCDateMini(+new Date(value)) };

function parseAs(text: string, format: string, reference: number): number {
  return +parse(text, format, reference, IN_UTC);
}

/** The parts of a day with a space between them: 13jan2024 and "Sat, 13th Jan. 2024" are alike. */
function partsOf(day: string): string[] {
  const plain = day
    .replace(/^(mon|tue|wed|thu|fri|sat|sun)[a-z]*/i, "")
    .replace(/(?<=\d)(st|nd|rd|th)\b|(?<=sep)t\b/i, "")
    .replace(/^(\d{4})(\d\d)(\d\d)$/, "$1 $2 $3");
  return /^[\da-z\s,./-]+$/i.test(plain) ? (plain.match(/\d+|[a-z]+/gi) ?? []) : [];
}

function formatOf(day: string, parts: string[], order: DateOrder, isStated: boolean): string {
  const [first, second, third] = parts;
  const year = third.length === 4 ? "yyyy" : "yy";
  const isName = (part: string): boolean => /^[a-z]{3}/i.test(part);
  const month = isName(second) ? "MMMM" : "M";
  if (first.length === 4 && !isName(first)) return `yyyy ${month} d`;
  if (isName(first)) return `MMMM d ${year}`;
  // Excel's 13-Jan-24 is never taken for the year 13, unless the caller says so.
  if (order === "year-first" && year === "yy" && (isStated || month === "M"))
    return `yy ${month} d`;
  // Points put the day before the month, unless the caller says otherwise.
  if (isName(second) || (day.includes(".") && !isStated)) return `d ${month} ${year}`;
  return { "day-first": `d M ${year}`, "month-first": `M d ${year}`, "year-first": "yyyy M d" }[
    order
  ];
}

/** The start of a day in milliseconds since 1970, or NaN. `order` decides only what the spelling leaves open. */
export function parseDay(day: string, order: DateOrder, isStated: boolean): number {
  const parts = partsOf(day);
  if (parts.length !== 3) return NaN;
  const format = formatOf(day, parts, order, isStated);
  const year = parts[format.startsWith("y") ? 0 : 2];
  const digits = format.includes("yyyy") ? 4 : 2;
  return year.length === digits ? parseAs(parts.join(" "), format, CENTURY_AROUND) : NaN;
}

const TIME = /^([\d:]+(?:[.,]\d+)?) ?([ap]m)? ?(?:z|utc|gmt)? ?([+-]\d\d(?::?\d\d)?)?$/i;

/** Milliseconds after midnight in UTC, or NaN. */
export function parseTime(time: string): number {
  const [, clock, half, zone = "Z"] = TIME.exec(time) ?? [];
  if (!clock) return NaN;
  const [hour] = clock.split(":", 1);
  const hours = half ? parseAs(`${hour} ${half}`, "h a", 0) / 3.6e6 : hour;
  return +parseISO(
    `1970-01-01T${String(hours).padStart(2, "0")}${clock.slice(hour.length)}${zone}`,
  );
}

/** A date's day, and its time if it has one. */
export function splitDate(text: string): [day: string, time?: string] {
  const found = /(?<=\d)T(?=\d\d)|[, ]+(?=\d\d?:\d\d)|(?<=\d{4}):(?=\d\d:)/.exec(text);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text];
}
