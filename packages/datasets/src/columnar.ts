import { isMissing, type Column, type Table } from "@twosided/core-math";
import { checkSize } from "./limits";

function isExactNumber(value: unknown): boolean {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value));
  return (
    typeof value === "number" || typeof value === "boolean" || value === null || value === undefined
  );
}

/** Gives typed values the form that a CSV file's would have: doubles, or text with null. */
function plainColumn(values: unknown[]): Column {
  if (values.every(isExactNumber))
    return Float64Array.from(values, (value) => Number(value ?? NaN));
  return values.map((value) => {
    if (isMissing(value)) return null;
    if (value instanceof Date) return value.toISOString();
    return typeof value === "object" ? value : String(value);
  });
}

// The libraries load on demand, so that reading a CSV file does not pay for them.

export async function readParquet(
  file: ArrayBuffer,
  choose: (names: string[]) => string[],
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
    entries.push([name, plainColumn(values)]);
  }
  return Object.fromEntries(entries);
}

export async function readArrow(
  file: ArrayBuffer,
  choose: (names: string[]) => string[],
): Promise<Table> {
  const { tableFromIPC } = await import("@uwdata/flechette");
  const table = tableFromIPC(file, { useBigInt: true, useDate: true });
  const names = choose(table.schema.fields.map(({ name }) => name));
  checkSize(table.numRows, names.length);
  return Object.fromEntries(names.map((name) => [name, plainColumn([...table.getChild(name)])]));
}
