import type { DecimalMark } from "../request";

/** Only programs write these, so they are missing among words too. */
const NULLS = new Set(["", "NULL", "\\N", "<NA>", "#N/A"]);
/** These could be names. Stata writes a point, and a point with a letter. */
const MISSING_NUMBER = /^(NA|N\/A|n\/a|NaN|nan|None|null|Null|\.[a-z]?)$/;

export function isNull(cell: string): boolean {
  return NULLS.has(cell);
}

export function isMissingNumber(cell: string): boolean {
  return NULLS.has(cell) || MISSING_NUMBER.test(cell);
}

// A leading zero marks an id, such as 007, and so is left to be text.
const NUMBER: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?(?=\.?\d)(0|[1-9]\d*|[1-9]\d{0,2}([,'\s]\d{3})+)?(\.\d*)?(e[+-]?\d+)?$/i,
  ",": /^[+-]?(?=,?\d)(0|[1-9]\d*|[1-9]\d{0,2}([.'\s]\d{3})+)?(,\d+)?(e[+-]?\d+)?$/i,
};
const GROUPING: Record<DecimalMark, RegExp> = { ".": /[,'\s]/g, ",": /[.'\s]/g };
/** Enough to write any double without an exponent. */
const LONGEST = 1100;

/** The number that a trimmed cell spells: NaN if it is missing, and undefined if it is text. */
export function parseNumber(cell: string, mark: DecimalMark): number | undefined {
  if (cell.length > LONGEST) return undefined;
  if (!NUMBER[mark].test(cell)) {
    if (isMissingNumber(cell)) return NaN;
    if (/^[+-]?inf(inity)?$/i.test(cell)) return cell[0] === "-" ? -Infinity : Infinity;
    return undefined;
  }
  let value = mark === "." ? +cell : NaN;
  if (Number.isNaN(value)) value = +cell.replace(GROUPING[mark], "").replace(",", ".");
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  // Only an exponent says that a number so large is meant to be rounded. Any other is an id.
  return Number.isFinite(value) && /e/i.test(cell) ? value : undefined;
}

/** The shortest spelling of a number, padded with zeros to at least `decimals` places. */
export function spellNumber(value: number, mark: DecimalMark, decimals: number): string {
  const [whole, fraction = ""] = (Object.is(value, -0) ? "-0" : String(value)).split(".");
  const places = fraction.padEnd(decimals, "0");
  return places ? whole + mark + places : whole;
}
