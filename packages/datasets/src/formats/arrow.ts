import { TwosidedError, type Column, type Table } from "@twosided/core-math";
import { arrowCells } from "@twosided/core-math/internal";
import type * as Flechette from "@uwdata/flechette";
import { checkSize } from "../limits";
import { requireDistinct } from "../names";
import type { Request } from "../request";
import { decodeLz4Frame } from "./lz4";
import { plainColumn, requireEnding } from "./typed";

/** pandas and R compress Arrow files by default, and flechette leaves the codecs to its user. */
async function loadArrow(): Promise<typeof Flechette> {
  const arrow = await import("@uwdata/flechette");
  const { decompressZstd } = await import("hyparquet-compressors");
  const decoders = [
    [arrow.CompressionType.LZ4_FRAME, decodeLz4Frame],
    // A copy, since the result can be a view at an offset that typed arrays do not allow.
    [arrow.CompressionType.ZSTD, (bytes: Uint8Array) => decompressZstd(bytes).slice()],
  ] as const;
  for (const [type, decode] of decoders) {
    if (!arrow.getCompressionCodec(type))
      arrow.setCompressionCodec(type, { decode } as unknown as Flechette.Codec);
  }
  return arrow;
}

export async function readArrow(
  file: ArrayBuffer,
  isStream: boolean,
  request: Request,
): Promise<Table> {
  if (!isStream) requireEnding(file, "Arrow", "ARROW1");
  const { tableFromIPC, Type } = await loadArrow();
  let table: Flechette.Table;
  try {
    table = tableFromIPC(file, { useBigInt: true, useDate: true });
  } catch (cause) {
    const problem = `The Arrow file is cut short or damaged. ${(cause as Error).message}`;
    throw new TwosidedError("unreadable-file", problem, { cause });
  }
  const names = table.schema.fields.map(({ name }) => name);
  const kinds = request.choose(requireDistinct(names));
  checkSize(table.numRows, kinds.size);
  const entries = names.flatMap((name, index) => {
    const kind = kinds.get(name);
    if (!kind) return [];
    const column = table.getChildAt(index);
    const { typeId } =
      column.type.typeId === Type.Dictionary ? column.type.dictionary : column.type;
    const cells = (typeId === Type.Decimal ? arrowCells(column) : column.toArray()) as Column;
    return [[name, plainColumn(name, kind, [cells], request.compact)]];
  });
  return Object.fromEntries(entries);
}
