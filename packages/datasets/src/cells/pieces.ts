import { compacted, type Numbers } from "../compact";
import type { DecimalMark } from "../request";
import { reusedBuffer } from "../reused";
import { gridOfRecords, repeatsAbove, type Cells, type Grid } from "./cells";
import { parseNumber, spellNumber } from "./numerals";
import { scanNumbers, type Style } from "./scan";

/**
 * A block's part of one column, in a form that is small and quick to send between threads. It loses
 * no spelling, so the column's type can wait until every block is read.
 */
export type Piece = NumberPiece | TextPiece;

export interface NumberPiece extends Style {
  values: Numbers;
  /** Whether the other mark would leave some cell no number. */
  showsMark: boolean;
  /** Otherwise, the first row to which it would give another value, or −1. */
  doubtfulRow: number;
}

export interface TextPiece {
  distinct: string[];
  /** By row, an index into `distinct`. */
  codes: Uint8Array | Int32Array;
}

/** Where a column stands in the records, and the marks to try. With none, it is text. */
export interface Place {
  cell: number;
  marks: DecimalMark[];
  isLabel?: boolean;
}

export function isNumbers(piece: Piece): piece is NumberPiece {
  return "values" in piece;
}

export function rowsIn(piece: Piece): number {
  return (isNumbers(piece) ? piece.values : piece.codes).length;
}

type Evidence = Pick<NumberPiece, "showsMark" | "doubtfulRow">;

function evidenceOf(cells: Cells, { marks }: Place, style: Style, values: Float64Array): Evidence {
  if (marks.length === 1) return { showsMark: true, doubtfulRow: -1 };
  let doubtfulRow = -1;
  if (!style.hasFractions && !style.odd) return { showsMark: false, doubtfulRow };
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (!style.odd && !style.isPadded && (Math.floor(value) === value || value !== value)) continue;
    const other = parseNumber(cells.textAt(row).trim(), style.mark === "." ? "," : ".");
    if (other === undefined) return { showsMark: true, doubtfulRow: -1 };
    if (doubtfulRow < 0 && !Object.is(other, value)) doubtfulRow = row;
  }
  return { showsMark: false, doubtfulRow };
}

const lendValues = reusedBuffer();

/** A piece for each place: numbers if its cells all are, and else text. */
export function piecesOf(grid: Grid, places: Place[]): Piece[] {
  const { rows } = grid;
  const all = new Float64Array(lendValues(8 * rows * places.length), 0, rows * places.length);
  const numeric: Float64Array[] = [];
  const styles = places.map((place, i) => {
    const values = all.subarray(i * rows, (i + 1) * rows);
    const cells = grid.column(place.cell);
    for (const mark of place.marks) {
      const style = scanNumbers(cells, place, mark, values);
      if (!style) continue;
      numeric.push(values);
      return Object.assign(style, evidenceOf(cells, place, style, values));
    }
    return undefined;
  });
  const numbers = compacted(numeric).values();
  return styles.map((style, i) =>
    style
      ? Object.assign(style, { values: numbers.next().value as Numbers })
      : textPiece(grid.column(places[i].cell)),
  );
}

/** The same for one list of cells, with every spelling checked. */
export function pieceOf(cells: string[], marks: DecimalMark[]): Piece {
  return piecesOf(gridOfRecords(cells.map((cell) => [cell])), [
    { cell: 0, marks, isLabel: true },
  ])[0];
}

function textPiece(cells: Cells): TextPiece {
  const codeOf = new Map<string, number>();
  const codes = new Int32Array(cells.ends.length);
  for (let row = 0; row < codes.length; row++) {
    if (row > 0 && repeatsAbove(cells, row)) codes[row] = codes[row - 1];
    else {
      const text = cells.textAt(row);
      codes[row] = codeOf.get(text) ?? codeOf.size;
      if (codes[row] === codeOf.size) codeOf.set(text, codes[row]);
    }
  }
  // An accent is one spelling whether or not it is stored apart from its letter, as macOS does.
  const distinct = [...codeOf.keys()].map((text) => text.trim().normalize());
  return {
    // A cell is a slice that would keep its whole block in memory, so it is copied.
    distinct: structuredClone(distinct),
    codes: distinct.length <= 256 ? new Uint8Array(codes) : codes,
  };
}

/** By row, the cells that their value and the piece's style do not give. The others are empty. */
export function oddCells({ odd }: NumberPiece): string[] {
  return odd ? new TextDecoder().decode(odd).split("\n") : [];
}

/** Gives the cell that stood in a row. */
export function speller(piece: NumberPiece): (row: number) => string {
  const { values, mark, decimals, missing } = piece;
  let odd: string[] | undefined;
  return (row) => {
    const cell = (odd ??= oddCells(piece))[row];
    if (cell) return cell.trim();
    return Number.isNaN(values[row]) ? missing : spellNumber(values[row], mark, decimals);
  };
}

/** The cells of a piece of numbers, read again under other marks. */
export function readAgain(piece: NumberPiece, marks: DecimalMark[]): Piece {
  const spell = speller(piece);
  return pieceOf(
    Array.from(piece.values, (_, row) => spell(row)),
    marks,
  );
}
