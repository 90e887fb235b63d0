import type { DecimalMark } from "../request";
import { parseNumber, spellNumber } from "./numerals";

/**
 * How some numbers were written, in a few bytes. With the values it gives back every cell, should
 * the column turn out to be text.
 */
export interface Style {
  mark: DecimalMark;
  /** The fewest decimal places of a plain numeral, or Infinity if there is none. */
  decimals: number;
  /** Whether some numeral ends in a zero to reach them. */
  isPadded: boolean;
  missing: string;
  /** The cells that the fields above do not give, a line for each row. Absent if there are none. */
  odd?: Uint8Array;
}

const [ZERO, MINUS] = ["0".charCodeAt(0), "-".charCodeAt(0)];
/** Up to this many digits, digits ÷ 10^places is the nearest double, and spells the same again. */
const EXACT_DIGITS = 15;
const POWERS = Array.from({ length: EXACT_DIGITS + 1 }, (_, places) => Number(`1e${places}`));
/** JavaScript spells smaller numbers with an exponent. */
const SMALLEST_PLAIN = 1e-6;
/** A double's shortest spelling has at most 17 digits, besides a sign, a mark and leading zeros. */
const [MOST_UNITS, LONGEST_PLAIN] = [1e17, 25];
/**
 * Spelling a long fraction again costs more than reading it. Once so many in a block have proved
 * to be a double's shortest spelling, a program printed them, and the rest are taken to be so too.
 * Labels are all checked.
 */
const LONG_FRACTIONS_CHECKED = 32;
/** A cell's shape is this, or the places of a numeral that ends in a zero, or else 0. */
const ODD = 255;

/** Reads the cells of one column of a block, and learns their style. */
class Scanner {
  decimals = Infinity;
  missing: string | undefined;
  /** Of the last cell read. */
  shape = 0;
  private longFractions = 0;
  private readonly point: number;

  constructor(
    private readonly mark: DecimalMark,
    private readonly isLabel: boolean,
  ) {
    this.point = mark.charCodeAt(0);
  }

  /** NaN if the cell is missing, and undefined if it is text. */
  read(text: string): number | undefined {
    this.shape = 0;
    if (text === this.missing) return NaN;
    const value = text.length > LONGEST_PLAIN ? NaN : this.readPlain(text);
    return Number.isNaN(value) ? this.readOther(text) : value;
  }

  /** NaN unless the text is a plain numeral that its value can spell again. */
  private readPlain(text: string): number {
    const { length } = text;
    const start = length > 0 && text.charCodeAt(0) === MINUS ? 1 : 0;
    let units = 0;
    let pointAt = length;
    for (let at = start; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) units = 10 * units + (code - ZERO);
      else if (code === this.point && pointAt === length && at < length - 1) pointAt = at;
      else return NaN;
    }
    const wholeDigits = pointAt - start;
    const places = Math.max(length - pointAt - 1, 0);
    if (wholeDigits === 0 || wholeDigits > EXACT_DIGITS) return NaN;
    if (wholeDigits > 1 && text.charCodeAt(start) === ZERO) return NaN;
    const endsInZero = text.charCodeAt(length - 1) === ZERO;
    const isLong = wholeDigits + places > EXACT_DIGITS;
    if (isLong && (endsInZero || units >= MOST_UNITS)) return NaN;
    const size = isLong ? Math.abs(this.readLong(text)) : units / POWERS[places];
    if (Number.isNaN(size) || (size > 0 && size < SMALLEST_PLAIN)) return NaN;
    if (places < this.decimals) this.decimals = places;
    if (endsInZero) this.shape = places;
    return start ? -size : size;
  }

  /** NaN unless the text is its value's shortest spelling. */
  private readLong(text: string): number {
    const value = +(this.mark === "." ? text : text.replace(",", "."));
    if (this.longFractions < 0) return NaN;
    if (this.longFractions >= LONG_FRACTIONS_CHECKED && !this.isLabel) return value;
    this.longFractions = spellNumber(value, this.mark, 0) === text ? this.longFractions + 1 : -1;
    return this.longFractions > 0 ? value : NaN;
  }

  private readOther(text: string): number | undefined {
    const value = parseNumber(text, this.mark);
    if (value === undefined) return undefined;
    if (Number.isNaN(value) && this.missing === undefined) this.missing = text;
    else if (Number.isSafeInteger(value) && String(value) === text) this.decimals = 0;
    else this.shape = ODD;
    return value;
  }
}

/** Fills `values` from a cell of each row. Undefined if one is not a number. */
export function scanNumbers(
  rows: string[][],
  { cell, isLabel = false }: { cell: number; isLabel?: boolean },
  mark: DecimalMark,
  values: Float64Array,
): Style | undefined {
  const scanner = new Scanner(mark, isLabel);
  let shapes: Uint8Array | undefined;
  for (let row = 0; row < rows.length; row++) {
    const text = rows[row][cell];
    // Most cells of a click log are one digit, or missing.
    const digit = text.length === 1 ? text.charCodeAt(0) - ZERO : -1;
    if (digit >= 0 && digit <= 9) {
      values[row] = digit;
      scanner.decimals = 0;
    } else if (text === scanner.missing) values[row] = NaN;
    else {
      const value = scanner.read(text.trim());
      if (value === undefined) return undefined;
      values[row] = value;
      if (scanner.shape) (shapes ??= new Uint8Array(rows.length))[row] = scanner.shape;
    }
  }
  const { decimals, missing = "" } = scanner;
  const isPadded = decimals > 0 && (shapes?.includes(decimals) ?? false);
  const style = { mark, decimals, isPadded, missing };
  const isOdd = (shape: number): boolean => shape > 0 && shape !== decimals;
  if (!shapes?.some(isOdd)) return style;
  // A space stands for an empty cell, since an empty line is a cell that is not odd.
  const lines = rows.map((record, row) => (isOdd(shapes[row]) ? record[cell].trim() || " " : ""));
  return { ...style, odd: new TextEncoder().encode(lines.join("\n")) };
}
