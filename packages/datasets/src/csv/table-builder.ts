import { isMissing, type Column, type Table } from "@twosided/core-math";
import { decodeBlock, type Block } from "../blocks";
import { joinPieces } from "../cells/join";
import { isNumbers, type Piece } from "../cells/pieces";
import { checkEmptyLines, checkSize } from "../limits";
import type { DecimalMark, Kind, Request } from "../request";
import { findHeader } from "./header";
import { parseBlock, START, toPieces, type Layout, type ParsedBlock } from "./parse-block";
import { isBlank, sniffDelimiter, splitRecords, type Records } from "./records";

interface Gathered {
  name: string;
  kind: Kind;
  cell: number;
  isUnnamed: boolean;
  pieces: Piece[];
}

/** pandas and R save the row number in a first column without a name. */
function isRowNumber(column: Column): boolean {
  const first = column[0];
  return (
    (first === 0 || first === 1) &&
    (column as Float64Array).every((value, row) => value === first + row)
  );
}

/** Gathers a file's blocks, or a sheet's records, into columns. */
export class TableBuilder {
  layout: Layout | undefined;
  private columns: Gathered[] = [];
  private readonly position = { ...START };
  private readonly withText = new Set<Gathered>();

  constructor(private readonly request: Request) {}

  /** @param guess the block as a worker parsed it, taking it to start a record */
  add(block: Block, guess?: ParsedBlock | null): void {
    const { layout, position, request } = this;
    if (layout)
      return this.append((position.rest === "" && guess) || parseBlock(block, layout, position));
    const text = position.rest + decodeBlock(block.bytes);
    const delimiter = request.delimiter ?? sniffDelimiter(text);
    const records = splitRecords(text, delimiter, block.isLast, position.lines);
    if (!block.isLast && records.records.every(isBlank))
      return this.append({
        pieces: [],
        rows: 0,
        lines: records.records.length,
        rest: records.rest,
      });
    this.start(records, delimiter);
  }

  /**
   * Takes the records that hold the header.
   * @param markOf the decimal mark in a cell of each record, where the format knows it
   */
  start(
    { records, rest }: Records,
    delimiter: string,
    markOf: (cell: number) => DecimalMark | undefined = () => this.request.decimal,
  ): void {
    const { index, names } = findHeader(records);
    checkSize(0, names.length);
    const labels = names.map((name, cell) => name || `column${cell + 1}`);
    const kinds = this.request.choose(labels);
    this.columns = labels.flatMap((name, cell) => {
      const kind = kinds.get(name);
      return kind ? { name, kind, cell, isUnnamed: names[cell] === "", pieces: [] } : [];
    });
    const places = this.columns.map(({ kind, cell }) => {
      const mark = markOf(cell);
      const marks: DecimalMark[] = mark ? [mark] : [".", ","];
      if (kind === "label") return { cell, marks: ["." as const], isLabel: true };
      return { cell, marks: kind === "text" ? [] : marks };
    });
    this.layout = { delimiter, width: names.length, places };
    this.position.lines += index + 1;
    this.append(toPieces({ records: records.slice(index + 1), rest }, this.layout, this.position));
  }

  private append({ pieces, rows, lines, rest }: ParsedBlock): void {
    const { position, columns, withText } = this;
    Object.assign(position, { rows: position.rows + rows, lines: position.lines + lines, rest });
    pieces.forEach((piece, i) => {
      columns[i].pieces.push(piece);
      if (!isNumbers(piece)) withText.add(columns[i]);
    });
    checkEmptyLines(position.lines, position.rows);
    checkSize(position.rows, columns.length, withText.size);
  }

  finish(): Table {
    const options = { compact: this.request.compact, doubtsPoints: this.layout?.delimiter === ";" };
    const entries = this.columns.flatMap(({ name, kind, cell, isUnnamed, pieces }) => {
      const column = joinPieces(name, kind, pieces.splice(0), options);
      const isPadding =
        isUnnamed &&
        ((cell === 0 && isRowNumber(column)) || Array.prototype.every.call(column, isMissing));
      return isPadding ? [] : [[name, column]];
    });
    return Object.fromEntries(entries);
  }
}
