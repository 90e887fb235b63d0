import { TwosidedError, type Task } from "@twosided/core-math";
import { decodeBlock, type Block } from "../blocks";
import { gridOfRecords } from "../cells/cells";
import { piecesOf, type Piece, type Place } from "../cells/pieces";
import { plainGrid } from "./plain-lines";
import { isBlank, splitRecords, type Records } from "./records";

/** How to read the rows of a file. */
export interface Layout {
  delimiter: string;
  /** The cells in a row. */
  width: number;
  /** Those that are read. */
  places: Place[];
}

/** What stands before a block. */
export interface Position {
  rows: number;
  lines: number;
  /** The start of a record that the block goes on with, because a quoted cell holds a line break. */
  rest: string;
}

export const START: Position = { rows: 0, lines: 0, rest: "" };

export interface ParsedBlock extends Position {
  pieces: Piece[];
}

function wholeRows(records: string[][], width: number, before: Position): string[][] {
  const rows: string[][] = [];
  records.forEach((record, index) => {
    if (isBlank(record)) return;
    rows.push(record);
    if (record.length === width || (record.length > width && isBlank(record.slice(width)))) return;
    throw new TwosidedError(
      "invalid-data",
      `Row ${before.rows + rows.length} (line ${before.lines + index + 1}) has ${record.length} cells, but the header has ${width}. The line is cut short, or a cell that holds the separator lacks its quotes.`,
    );
  });
  return rows;
}

/** Turns records into pieces of columns. `before` serves only to place errors. */
export function toPieces(
  { records, rest }: Records,
  layout: Layout,
  before: Position,
): ParsedBlock {
  const rows = wholeRows(records, layout.width, before);
  const pieces = rows.length > 0 ? piecesOf(gridOfRecords(rows), layout.places) : [];
  return { pieces, rest, rows: rows.length, lines: records.length };
}

export function parseBlock(block: Block, layout: Layout, before: Position): ParsedBlock {
  const text = before.rest + decodeBlock(block.bytes);
  const grid = !block.isLast && plainGrid(text, layout.delimiter, layout.width);
  if (grid)
    return { pieces: piecesOf(grid, layout.places), rest: "", rows: grid.rows, lines: grid.rows };
  return toPieces(splitRecords(text, layout.delimiter, block.isLast, before.lines), layout, before);
}

/**
 * Parses a block on the guess that it starts a record. A failure gives null: it may come of a wrong
 * guess, and only the caller knows the row at which a true one stands.
 */
export const parseBlockTask: Task<{ block: Block; layout: Layout }, ParsedBlock | null> = {
  name: "datasets/parse-block",
  run({ block, layout }) {
    try {
      return parseBlock(block, layout, START);
    } catch {
      return null;
    }
  },
};
