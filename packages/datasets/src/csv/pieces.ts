import type { Column } from "@twosided/core-math";
import { compacted, joinNumbers, type Numbers } from "../compact";
import { parseNumber, spellsMissing, type Mark } from "./numbers";

/** A block's part of one column, in a form that is small and quick to send between threads. */
export type Piece = Numbers | TextPiece;

interface TextPiece {
  distinct: string[];
  /** By row, an index into `distinct`. */
  codes: Int32Array;
}

const TWO_LETTER_CODE = /^[A-Z]{2}$/;

/** Fills `values` from a cell of each row. False if one is not a number. */
function parseCells(rows: string[][], cell: number, mark: Mark, values: Float64Array): boolean {
  if (mark === "text") return false;
  for (let row = 0; row < rows.length; row++) {
    const value = parseNumber(rows[row][cell], mark === "," ? mark : ".");
    if (value === undefined) return false;
    values[row] = value;
  }
  return true;
}

/** A piece for each of the cells: numbers if they all are, and else text. */
export function piecesOf(rows: string[][], cells: number[], marks: Mark[]): Piece[] {
  const all = new Float64Array(rows.length * cells.length);
  const columns = cells.map((_, i) => all.subarray(i * rows.length, (i + 1) * rows.length));
  const areNumbers = cells.map((cell, i) => parseCells(rows, cell, marks[i], columns[i]));
  const numbers = compacted(columns.filter((_, i) => areNumbers[i])).values();
  return cells.map((cell, i) =>
    areNumbers[i] ? (numbers.next().value as Numbers) : textPiece(rows, cell),
  );
}

function textPiece(rows: string[][], cell: number): TextPiece {
  const codeOf = new Map<string, number>();
  const codes = new Int32Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    const text = rows[row][cell];
    if (row > 0 && text === rows[row - 1][cell]) codes[row] = codes[row - 1];
    else codeOf.set(text, (codes[row] = codeOf.get(text) ?? codeOf.size));
  }
  // A cell is a slice that would keep its whole block in memory, so it is copied.
  return { distinct: structuredClone([...codeOf.keys()].map((text) => text.trim())), codes };
}

export function isNumbers(piece: Piece): piece is Numbers {
  return ArrayBuffer.isView(piece);
}

function asText(piece: Piece): TextPiece {
  if (!isNumbers(piece)) return piece;
  return textPiece(
    Array.from(piece, (value) => [Number.isNaN(value) ? "" : `${value}`]),
    0,
  );
}

/** Numbers with NaN for missing, or, if any piece is text, text with null. */
export function joinPieces(pieces: Piece[], isCompact: boolean): Column {
  if (pieces.every(isNumbers)) return joinNumbers(pieces, isCompact);
  const texts = pieces.map(asText);
  // Among two-letter codes, NA is Namibia or North America.
  const holdsCodes = texts.every(({ distinct }) =>
    distinct.every((text) => TWO_LETTER_CODE.test(text) || spellsMissing(text)),
  );
  const column = new Array(texts.reduce((rows, { codes }) => rows + codes.length, 0)).fill(null);
  let row = 0;
  for (const { distinct, codes } of texts) {
    const values = distinct.map((text) =>
      spellsMissing(text) && !(holdsCodes && text === "NA") ? null : text,
    );
    for (let i = 0; i < codes.length; i++) column[row++] = values[codes[i]];
  }
  return column;
}
