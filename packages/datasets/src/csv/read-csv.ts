import { isMissing, TwosidedError, type Column, type Table } from "@twosided/core-math";
import { checkSize } from "../limits";
import { decodeText, type Bytes } from "../source";
import { ColumnBuilder } from "./column-builder";
import { findHeader } from "./header";
import { findDecimalMarks, type DecimalMark } from "./numbers";
import { isBlank, readRecords } from "./records";

export interface CsvOptions {
  delimiter?: string;
  decimal?: DecimalMark;
  /** Of the file's columns, those to read. */
  choose(names: string[]): string[];
  /** Those to keep as text even if they hold only numbers. */
  chooseText(names: string[]): string[];
}

/** The header and each column's type are decided on the file's first cells. */
const SAMPLED_CELLS = 200_000;

interface TableBuilder {
  add(records: string[][]): void;
  finish(): Table;
}

/** pandas and R save the row number in a first column without a name. */
function isRowNumber(column: Column): boolean {
  const first = column[0];
  return (
    (first === 0 || first === 1) &&
    (column as Float64Array).every((value, row) => value === first + row)
  );
}

function startTable(sample: string[][], delimiter: string, options: CsvOptions): TableBuilder {
  const { index, names } = findHeader(sample);
  checkSize(0, names.length);
  const body = sample.slice(index + 1);
  const sampledRows = body.filter((record) => record.length >= names.length && !isBlank(record));
  const labels = names.map((name, cell) => name || `column${cell + 1}`);
  const [chosen, text] = [new Set(options.choose(labels)), new Set(options.chooseText(labels))];
  const cells = [...names.keys()].filter((cell) => chosen.has(labels[cell]));
  const columns = cells.map((cell) => ({
    name: labels[cell],
    cells: text.has(labels[cell]) ? ["text"] : sampledRows.map((record) => record[cell]),
  }));
  const builders = findDecimalMarks(columns, delimiter, options.decimal).map(
    (mark) => new ColumnBuilder(mark),
  );

  let line = index + 1;
  let rows = 0;
  function add(records: string[][]): void {
    for (const record of records) {
      line++;
      if (isBlank(record)) continue;
      rows++;
      if (
        record.length !== names.length &&
        (record.length < names.length || !isBlank(record.slice(names.length)))
      ) {
        throw new TwosidedError(
          "invalid-data",
          `Row ${rows} (line ${line}) has ${record.length} cells, but the header has ${names.length}. The line is cut short, or a cell that holds the separator lacks its quotes.`,
        );
      }
      for (let i = 0; i < cells.length; i++) builders[i].add(record[cells[i]]);
    }
    checkSize(rows, cells.length);
  }
  add(body);

  function finish(): Table {
    const entries = cells.flatMap((cell, i) => {
      const column = builders[i].finish();
      const isPadding =
        names[cell] === "" &&
        ((cell === 0 && isRowNumber(column)) || Array.from(column).every(isMissing));
      return isPadding ? [] : [[labels[cell], column]];
    });
    return Object.fromEntries(entries);
  }
  return { add, finish };
}

export async function readCsv(bytes: Bytes, options: CsvOptions): Promise<Table> {
  let table: TableBuilder | undefined;
  let sample: string[][] = [];
  let sampledCells = 0;
  let foundDelimiter = ",";
  for await (const { delimiter, records } of readRecords(decodeText(bytes), options.delimiter)) {
    foundDelimiter = delimiter;
    if (table) {
      table.add(records);
      continue;
    }
    sample = sample.concat(records);
    for (const record of records) sampledCells += record.length;
    if (sampledCells >= SAMPLED_CELLS) table = startTable(sample, delimiter, options);
  }
  return (table ?? startTable(sample, foundDelimiter, options)).finish();
}
