import { isMissing, sum, type Column, type Table } from "@twosided/core-math";
import type { Codec } from "@uwdata/flechette";
import { compacted } from "./compact";
import type { CsvOptions } from "./csv/read-csv";
import { checkSize } from "./limits";

/** Undefined if some value is not a number that a double holds exactly. */
function asNumbers(chunks: Column[]): Float64Array | undefined {
  const numbers = new Float64Array(sum(chunks.map(({ length }) => length)));
  let row = 0;
  for (const chunk of chunks) {
    if (ArrayBuffer.isView(chunk) && typeof chunk[0] === "number") {
      numbers.set(chunk as ArrayLike<number>, row);
      row += chunk.length;
      continue;
    }
    for (let i = 0; i < chunk.length; i++, row++) {
      const value = chunk[i] ?? NaN;
      if (typeof value === "string" || typeof value === "object") return undefined;
      numbers[row] = Number(value);
      if (typeof value === "bigint" && !Number.isSafeInteger(numbers[row])) return undefined;
    }
  }
  return numbers;
}

/** Gives typed values the form that a CSV file's would have: doubles, or text with null. */
function plainColumn(chunks: Column[], isCompact: boolean): Column {
  const numbers = asNumbers(chunks);
  if (numbers) return isCompact ? compacted([numbers])[0] : numbers;
  const values = chunks.flatMap((chunk) => Array.from(chunk));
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
    const chunks: { columnData: Column; rowStart: number }[] = [];
    await parquetRead({
      file,
      metadata,
      compressors,
      columns: [name],
      onChunk: (chunk) => chunks.push(chunk),
    });
    const inOrder = chunks.sort((a, b) => a.rowStart - b.rowStart).map((chunk) => chunk.columnData);
    entries.push([name, plainColumn(inOrder, compact)]);
  }
  return Object.fromEntries(entries);
}

/** pandas and R compress Arrow files by default, and flechette leaves the codecs to its user. */
async function loadArrow(): Promise<typeof import("@uwdata/flechette")> {
  const arrow = await import("@uwdata/flechette");
  const { default: lz4 } = await import("lz4js");
  const { decompressZstd } = await import("hyparquet-compressors");
  const decoders = [
    [arrow.CompressionType.LZ4_FRAME, (bytes: Uint8Array) => lz4.decompress(bytes)],
    // A copy, since the result can be a view at an offset that typed arrays do not allow.
    [arrow.CompressionType.ZSTD, (bytes: Uint8Array) => decompressZstd(bytes).slice()],
  ] as const;
  for (const [type, decode] of decoders) {
    if (!arrow.getCompressionCodec(type))
      arrow.setCompressionCodec(type, { decode } as unknown as Codec);
  }
  return arrow;
}

export async function readArrow(
  file: ArrayBuffer,
  { choose, compact = false }: CsvOptions,
): Promise<Table> {
  const { tableFromIPC } = await loadArrow();
  const table = tableFromIPC(file, { useBigInt: true, useDate: true });
  const names = choose(table.schema.fields.map(({ name }) => name));
  checkSize(table.numRows, names.length);
  return Object.fromEntries(
    names.map((name) => [name, plainColumn([table.getChild(name).toArray()], compact)]),
  );
}
