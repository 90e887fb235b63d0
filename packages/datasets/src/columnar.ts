import { isMissing, type Column, type Table } from "@twosided/core-math";
import { compacted } from "./compact";
import type { CsvOptions } from "./csv/read-csv";
import { checkSize } from "./limits";

function isExactNumber(value: unknown): boolean {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value));
  return (
    typeof value === "number" || typeof value === "boolean" || value === null || value === undefined
  );
}

/** Gives typed values the form that a CSV file's would have: doubles, or text with null. */
function plainColumn(values: unknown[], isCompact: boolean): Column {
  if (values.every(isExactNumber)) {
    const numbers = new Float64Array(values.length).map((_, row) => Number(values[row] ?? NaN));
    return isCompact ? compacted([numbers])[0] : numbers;
  }
  // A search's rows share its time, and one string for them all keeps a long log small.
  let [time, date] = [NaN, ""];
  return values.map((value) => {
    if (isMissing(value)) return null;
    if (!(value instanceof Date)) return typeof value === "object" ? value : String(value);
    if (+value !== time) [time, date] = [+value, value.toISOString()];
    return date;
  });
}

// The libraries load on demand, so that reading a CSV file does not pay for them.

export async function readParquet(
  file: ArrayBuffer,
  { choose, compact = false }: CsvOptions,
): Promise<Table> {
  const { parquetMetadata, parquetRead, parquetSchema } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const metadata = parquetMetadata(file);
  const names = choose(parquetSchema(metadata).children.map(({ element }) => element.name));
  const rows = Number(metadata.num_rows);
  checkSize(rows, names.length);
  const entries = [];
  for (const name of names) {
    const values: unknown[] = new Array(rows).fill(null);
    await parquetRead({
      file,
      metadata,
      compressors,
      columns: [name],
      onChunk({ columnData, rowStart }) {
        for (let i = 0; i < columnData.length; i++) values[rowStart + i] = columnData[i];
      },
    });
    entries.push([name, plainColumn(values, compact)]);
  }
  return Object.fromEntries(entries);
}

export async function readArrow(
  file: ArrayBuffer,
  { choose, compact = false }: CsvOptions,
): Promise<Table> {
  const { tableFromIPC } = await import("@uwdata/flechette");
  const table = tableFromIPC(file, { useBigInt: true, useDate: true });
  const names = choose(table.schema.fields.map(({ name }) => name));
  checkSize(table.numRows, names.length);
  return Object.fromEntries(
    names.map((name) => [name, plainColumn([...table.getChild(name)], compact)]),
  );
}
