import type { DecimalMark } from "../request";
import { isVisible, LONGEST_CODED, writeCodes, type Cells } from "./cells";
import { parseNumber, spellNumber } from "./numerals";
import { nearestQuotient } from "./quotient";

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
  /** Whether some plain numeral has decimal places. */
  hasFractions: boolean;
  /** The cells that the fields above do not give, a line for each row. Absent if there are none. */
  odd?: Uint8Array;
}

const ZERO = "0".charCodeAt(0);
const MINUS = "-".charCodeAt(0);
/** Up to this many digits, digits ÷ 10^places is the nearest double, and spells the same again. */
const EXACT_DIGITS = 15;
/** Those that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, places) => Number(`1e${places}`));
/** JavaScript spells smaller numbers with an exponent. */
const SMALLEST_PLAIN = 1e-6;
/**
 * A double's shortest spelling has at most 17 digits, besides leading zeros. They are read as two
 * integers, of nine digits and of eight. The first is still exact when shifted past the second.
 */
const FULL_HEAD = 1e8;
const MOST_TAIL_DIGITS = 8;
/**
 * Spelling a long fraction again costs more than reading it. Once so many in a block have proved
 * to be a double's shortest spelling, a program printed them, and the rest are taken to be so too.
 * Labels are all checked.
 */
const LONG_FRACTIONS_CHECKED = 32;
/** A cell's shape is this, or the places of a numeral that ends in a zero, or else 0. */
const ODD = 255;

/** For the codes of a cell that had spaces round it. */
const TRIMMED = new Uint8Array(LONGEST_CODED);

/** Reads the cells of one column of a block, and learns their style. */
class Scanner {
  decimals = Infinity;
  hasFractions = false;
  missing: string | undefined;
  /** By row. Absent while all are 0. */
  shapes: Uint8Array | undefined;
  /** Of the last cell read. */
  private shape = 0;
  private longFractions = 0;
  private readonly point: number;
  /** Those of `missing`. Until it is known, they match no cell. */
  private readonly missingCodes = new Uint8Array(LONGEST_CODED);
  private missingLength = -1;

  constructor(
    private readonly cells: Cells,
    private readonly mark: DecimalMark,
    private readonly isLabel: boolean,
  ) {
    this.point = mark.charCodeAt(0);
  }

  /** Fills `values`, with NaN for missing, and says whether every cell was a number. */
  readAll(values: Float64Array): boolean {
    const { codes, starts, ends } = this.cells;
    for (let row = 0; row < values.length; row++) {
      const from = starts[row];
      const to = ends[row];
      // Most cells of a click log are one digit, or missing.
      const digit = to - from === 1 ? codes[from] - ZERO : -1;
      if (digit >= 0 && digit <= 9) {
        values[row] = digit;
        this.decimals = 0;
      } else if (this.isMissing(codes, from, to)) values[row] = NaN;
      else {
        this.shape = 0;
        const isTrimmed = to > from && isVisible(codes[from]) && isVisible(codes[to - 1]);
        const value = isTrimmed ? this.readPlain(codes, from, to, row) : NaN;
        if (value === value) values[row] = value;
        else if (!this.readText(row, isTrimmed, values)) return false;
        if (this.shape) (this.shapes ??= new Uint8Array(values.length))[row] = this.shape;
      }
    }
    return true;
  }

  private isMissing(codes: Uint8Array, from: number, to: number): boolean {
    if (to - from !== this.missingLength) return false;
    for (let at = from; at < to; at++) if (codes[at] !== this.missingCodes[at - from]) return false;
    return true;
  }

  /** @param wasTried whether the cell is known not to be plain */
  private readText(row: number, wasTried: boolean, values: Float64Array): boolean {
    const text = this.cells.textAt(row).trim();
    let value: number | undefined = NaN;
    if (text !== this.missing) {
      if (!wasTried) value = this.readPlain(TRIMMED, 0, writeCodes(text, TRIMMED, 0), row);
      if (Number.isNaN(value)) value = this.readOther(text);
    }
    values[row] = value ?? NaN;
    return value !== undefined;
  }

  /** NaN unless the codes are a plain numeral that its value can spell again. */
  private readPlain(codes: Uint8Array, from: number, to: number, row: number): number {
    if (to === from || to - from > LONGEST_CODED) return NaN;
    const isNegative = codes[from] === MINUS;
    const start = isNegative ? from + 1 : from;
    let head = 0;
    let tail = 0;
    let tailDigits = 0;
    let pointAt = to;
    for (let at = start; at < to; at++) {
      const digit = codes[at] - ZERO;
      if (digit < 0 || digit > 9) {
        if (codes[at] !== this.point || pointAt < to || at === to - 1) return NaN;
        pointAt = at;
      } else if (head < FULL_HEAD) head = (Math.imul(head, 10) + digit) | 0;
      else if (tailDigits++ < MOST_TAIL_DIGITS) tail = (Math.imul(tail, 10) + digit) | 0;
      else return NaN;
    }
    const wholeDigits = pointAt - start;
    const places = Math.max(to - pointAt - 1, 0);
    if (wholeDigits === 0 || wholeDigits > EXACT_DIGITS) return NaN;
    if (wholeDigits > 1 && codes[start] === ZERO) return NaN;
    const endsInZero = codes[to - 1] === ZERO;
    const isLong = wholeDigits + places > EXACT_DIGITS;
    if (isLong && endsInZero) return NaN;
    const high = head * POWERS[tailDigits];
    const size = isLong ? this.readLong(high, tail, places, row) : (high + tail) / POWERS[places];
    if (Number.isNaN(size) || (size > 0 && size < SMALLEST_PLAIN)) return NaN;
    if (places < this.decimals) this.decimals = places;
    if (places > 0) this.hasFractions = true;
    if (endsInZero) this.shape = places;
    return isNegative ? -size : size;
  }

  /** The size of a long numeral, or NaN unless it is its value's shortest spelling. */
  private readLong(high: number, low: number, places: number, row: number): number {
    if (this.longFractions < 0) return NaN;
    const isTrusted = this.longFractions >= LONG_FRACTIONS_CHECKED && !this.isLabel;
    const size =
      isTrusted && places < POWERS.length ? nearestQuotient(high, low, POWERS[places]) : NaN;
    return size === size ? size : this.readLongText(row, isTrusted);
  }

  private readLongText(row: number, isTrusted: boolean): number {
    const text = this.cells.textAt(row).trim();
    const value = +(this.mark === "." ? text : text.replace(",", "."));
    if (!isTrusted)
      this.longFractions = spellNumber(value, this.mark, 0) === text ? this.longFractions + 1 : -1;
    return this.longFractions > 0 ? Math.abs(value) : NaN;
  }

  private readOther(text: string): number | undefined {
    const value = parseNumber(text, this.mark);
    if (value === undefined) return undefined;
    if (Number.isNaN(value) && this.missing === undefined) {
      this.missing = text;
      this.missingLength = writeCodes(text, this.missingCodes, 0);
    } else if (Number.isSafeInteger(value) && String(value) === text) this.decimals = 0;
    else this.shape = ODD;
    return value;
  }
}

/** Fills `values` from the cells. Undefined if one is not a number. */
export function scanNumbers(
  cells: Cells,
  { isLabel = false }: { isLabel?: boolean },
  mark: DecimalMark,
  values: Float64Array,
): Style | undefined {
  const scanner = new Scanner(cells, mark, isLabel);
  if (!scanner.readAll(values)) return undefined;
  const { decimals, hasFractions, shapes, missing = "" } = scanner;
  const isPadded = decimals > 0 && (shapes?.includes(decimals) ?? false);
  const style = { mark, decimals, isPadded, missing, hasFractions };
  const isOdd = (shape: number): boolean => shape > 0 && shape !== decimals;
  if (!shapes?.some(isOdd)) return style;
  // A space stands for an empty cell, since an empty line is a cell that is not odd.
  const lines = Array.from(shapes, (shape, row) =>
    isOdd(shape) ? cells.textAt(row).trim() || " " : "",
  );
  return { ...style, odd: new TextEncoder().encode(lines.join("\n")) };
}
