import {
  isMissing,
  toTable,
  TwosidedError,
  type Column,
  type TableInput,
} from "@twosided/core-math";
import { cellError, parseOptions, requireColumn } from "@twosided/core-math/internal";
import type { ColumnSource } from "hyparquet-writer";
import { z } from "zod";

const schema = z.strictObject({
  /** Columns to write as text even if they hold only numbers, such as ids. */
  text: z.array(z.string()).default([]),
});

export type ParquetOptions = z.input<typeof schema>;

type ParquetType = NonNullable<ColumnSource["type"]>;

function typeOfCell(cell: unknown): ParquetType | undefined {
  if (cell instanceof Date) return "TIMESTAMP";
  if (typeof cell === "number") return "DOUBLE";
  if (typeof cell === "boolean") return "BOOLEAN";
  return typeof cell === "string" || typeof cell === "bigint" ? "STRING" : undefined;
}

/** A column of mixed kinds, as ids can be, is text. One with no values is of numbers. */
function typeOfColumn(name: string, column: Column): ParquetType {
  const types = new Set<ParquetType>();
  for (let row = 0; row < column.length; row++) {
    if (isMissing(column[row])) continue;
    const type = typeOfCell(column[row]);
    if (!type) throw cellError(name, row, "only numbers, text, booleans and dates can be written");
    types.add(type);
  }
  return types.size > 1 ? "STRING" : ([...types][0] ?? "DOUBLE");
}

function toText(cell: unknown): string {
  return cell instanceof Date ? cell.toISOString() : String(cell);
}

/**
 * The bytes of a Parquet file that holds the table or rows. Numbers are written as doubles, text
 * and big integers as text, and missing values as null.
 */
export async function toParquet(data: TableInput, options?: ParquetOptions): Promise<Uint8Array> {
  const { text } = parseOptions("toParquet", schema, options);
  const table = toTable(data);
  if (Object.keys(table).length === 0)
    throw new TwosidedError("invalid-data", "toParquet: the data have no columns.");
  for (const name of text) requireColumn(table, name);
  const columnData = Object.entries(table).map(([name, column]): ColumnSource => {
    const found = typeOfColumn(name, column);
    const type = text.includes(name) ? "STRING" : found;
    const cells = Array.from(column, (cell) => {
      if (isMissing(cell)) return null;
      return type === "STRING" ? toText(cell) : cell;
    });
    return { name, type, data: cells };
  });
  const { parquetWriteBuffer } = await import("hyparquet-writer");
  return new Uint8Array(parquetWriteBuffer({ columnData }));
}
