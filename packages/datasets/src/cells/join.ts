import { numberColumn, sum, TwosidedError, type Column } from "@twosided/core-math";
import { cellError } from "@twosided/core-math/internal";
import { compacted, joinNumbers } from "../compact";
import { MAX_DIGITS } from "../limits";
import type { DecimalMark, Kind } from "../request";
import { isMissingNumber, isNull } from "./numerals";
import {
  isNumbers,
  readAgain,
  rowsIn,
  speller,
  type NumberPiece,
  type Piece,
  type TextPiece,
} from "./pieces";
import { keepsSpellings, mergesSpellings } from "./spellings";

export interface JoinOptions {
  compact?: boolean;
  /** Whether the file's separator suggests a decimal comma, so that 1.234 is in doubt too. */
  doubtsPoints?: boolean;
  /** Whether the format has a null of its own, so that empty text is a label. */
  keepsEmpty?: boolean;
}

function rowsBefore(pieces: Piece[], index: number): number {
  return sum(pieces.slice(0, index).map(rowsIn));
}

/** The pieces under the one mark that the column itself shows. Undefined if it shows both. */
function underOneMark(
  name: string,
  pieces: NumberPiece[],
  doubtsPoints: boolean,
): NumberPiece[] | undefined {
  const shown = new Set<DecimalMark>(
    pieces.flatMap(({ showsMark, mark }) => (showsMark ? mark : [])),
  );
  if (shown.size > 1) return undefined;
  const [mark] = shown;
  return pieces.map((piece, index) => {
    const { doubtfulRow, odd } = piece;
    if (doubtfulRow < 0 || piece.mark === mark) return piece;
    if (mark) return readAgain(piece, [mark]) as NumberPiece;
    const cellAt = speller(piece);
    const row = doubtsPoints
      ? doubtfulRow
      : odd
        ? piece.values.findIndex((_, at) => cellAt(at).includes(","))
        : -1;
    if (row < 0) return piece;
    throw cellError(
      name,
      rowsBefore(pieces, index) + row,
      `"${cellAt(row)}" could have a decimal mark or a thousands separator. Set the option decimal to "." or ","`,
    );
  });
}

function asNumbers(
  name: string,
  kind: Kind,
  pieces: Piece[],
  options: JoinOptions,
): NumberPiece[] | undefined {
  if (kind === "text" || !pieces.every(isNumbers)) return undefined;
  if (kind === "label") return keepsSpellings(pieces) ? pieces : undefined;
  const settled = underOneMark(name, pieces, options.doubtsPoints ?? false);
  return settled && kind === "any" && mergesSpellings(settled) ? undefined : settled;
}

const NUMERAL = /^[+-]?[.,]?\d[\d.,]*(e[+-]?\d+)?$/i;
const TRUTH = /^(true|false)$/i;

function checkDigits(name: string, pieces: TextPiece[]): void {
  pieces.forEach(({ distinct, codes }, index) => {
    const code = distinct.findIndex(
      (text) =>
        text.length > MAX_DIGITS && /^[+-]?\d*([.,]\d*)?$/.test(text.slice(0, MAX_DIGITS + 1)),
    );
    if (code < 0) return;
    const row = rowsBefore(pieces, index) + codes.indexOf(code);
    const { message } = cellError(name, row, `the value has over ${MAX_DIGITS} digits`);
    throw new TwosidedError("too-large", message);
  });
}

/** Whether the column has values, and all of them match. */
function holdsOnly(pattern: RegExp, pieces: TextPiece[]): boolean {
  return (
    pieces.every(({ distinct }) =>
      distinct.every((text) => pattern.test(text) || isMissingNumber(text)),
    ) && pieces.some(({ distinct }) => distinct.some((text) => pattern.test(text)))
  );
}

function decode(pieces: TextPiece[], isGap: (text: string) => boolean): (string | null)[] {
  const column = new Array(sum(pieces.map(rowsIn))).fill(null);
  let row = 0;
  for (const { distinct, codes } of pieces) {
    const values = distinct.map((text) => (isGap(text) ? null : text));
    for (let i = 0; i < codes.length; i++) column[row++] = values[codes[i]];
  }
  return column;
}

/** Text or typed values as numbers, or an error that names the first that is none. */
export function requireNumbers(name: string, column: Column, isCompact = false): Column {
  const values = numberColumn({ [name]: column }, name, {
    allowMissing: true,
    allowInfinite: true,
  });
  return isCompact ? compacted([values])[0] : values;
}

/** A whole column, whose type rests on all of its cells: numbers with NaN, or text with null. */
export function joinPieces(
  name: string,
  kind: Kind,
  pieces: Piece[],
  options: JoinOptions,
): Column {
  const numbers = asNumbers(name, kind, pieces, options);
  if (numbers)
    return joinNumbers(
      numbers.map(({ values }) => values),
      options.compact ?? false,
    );
  const texts = pieces.map(
    (piece) => (isNumbers(piece) ? readAgain(piece, []) : piece) as TextPiece,
  );
  checkDigits(name, texts);
  if (kind === "number" || (kind === "any" && holdsOnly(TRUTH, texts)))
    return requireNumbers(name, decode(texts, isMissingNumber), options.compact);
  // Among words, NA is Namibia or North America, and None is a category.
  const isGap = holdsOnly(NUMERAL, texts) ? isMissingNumber : isNull;
  return decode(texts, (text) => isGap(text) && !(options.keepsEmpty && text === ""));
}
