import { sum, TwosidedError, type Column, type Table } from "@twosided/core-math";
import { bytesToInteger, decimalValues } from "@twosided/core-math/internal";
import type { ColumnChunk, FileMetaData, SchemaElement, SchemaTree } from "hyparquet";
import { joinPieces } from "../cells/join";
import { pieceOf } from "../cells/pieces";
import { checkSize } from "../limits";
import { requireDistinct } from "../names";
import type { Request } from "../request";
import { decodeLz4Block } from "./lz4";
import { plainColumn, requireEnding } from "./typed";

/** A Parquet file, which may be one of a table's parts. */
export interface Part {
  /** Within the folder or archive. */
  path: string;
  file: ArrayBuffer;
}

interface OpenPart {
  path: string;
  rows: number;
  /** The values that folders such as market=NA give to all of the part's rows. */
  partitions: Map<string, string>;
  columns: Map<string, () => Promise<Column[]>>;
}

function partitionsOf(path: string): Map<string, string> {
  const folders = path.matchAll(/([^/=]+)=([^/]*)\//g);
  return new Map(
    Array.from(folders, ([, name, value]) => [
      decodeURIComponent(name),
      value === "__HIVE_DEFAULT_PARTITION__" ? "" : decodeURIComponent(value),
    ]),
  );
}

function elementsOf({ element, children }: SchemaTree): SchemaElement[] {
  return [element, ...children.flatMap(elementsOf)];
}

function decimalScale({
  converted_type,
  logical_type,
  scale = 0,
}: SchemaElement): number | undefined {
  if (logical_type?.type === "DECIMAL") return logical_type.scale;
  return converted_type === "DECIMAL" ? scale : undefined;
}

function toUnits(cell: unknown): bigint | null {
  if (cell === null || cell === undefined) return null;
  return cell instanceof Uint8Array ? bytesToInteger(cell) : BigInt(cell as number | bigint);
}

/** @param metadata of this column alone, since hyparquet goes through all of it at each call */
async function readColumn(file: ArrayBuffer, metadata: FileMetaData): Promise<Column[]> {
  const { parquetRead } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const [root, element, ...nested] = metadata.schema;
  // hyparquet would round a decimal twice, and decode any bytes as text, so both are taken raw.
  const scale = decimalScale(element);
  const raw = { ...element, converted_type: undefined, logical_type: undefined };
  const chunks: { columnData: Column; rowStart: number }[] = [];
  await parquetRead({
    file,
    metadata: scale === undefined ? metadata : { ...metadata, schema: [root, raw] },
    compressors: { ...compressors, LZ4_RAW: decodeLz4Block },
    utf8: nested.length > 0,
    onChunk: (chunk) => chunks.push(chunk),
  });
  const inOrder = chunks.sort((a, b) => a.rowStart - b.rowStart).map((chunk) => chunk.columnData);
  if (scale === undefined) return inOrder;
  return [
    decimalValues(
      inOrder.flatMap((chunk) => Array.from(chunk, toUnits)),
      scale,
    ),
  ];
}

function byColumn(chunks: ColumnChunk[]): Map<string | undefined, ColumnChunk[]> {
  const found = new Map<string | undefined, ColumnChunk[]>();
  for (const chunk of chunks) {
    const name = chunk.meta_data?.path_in_schema[0];
    found.set(name, [...(found.get(name) ?? []), chunk]);
  }
  return found;
}

async function openPart({ path, file }: Part): Promise<OpenPart> {
  const { parquetMetadata, parquetSchema } = await import("hyparquet");
  requireEnding(file, path ? `part "${path}" of the Parquet` : "Parquet", "PAR1");
  const metadata = parquetMetadata(file);
  const { element: root, children } = parquetSchema(metadata);
  requireDistinct(children.map(({ element }) => element.name));
  const groups = metadata.row_groups.map((group) => ({ group, chunks: byColumn(group.columns) }));
  const read = (tree: SchemaTree): Promise<Column[]> =>
    readColumn(file, {
      ...metadata,
      schema: [{ ...root, num_children: 1 }, ...elementsOf(tree)],
      row_groups: groups.map(({ group, chunks }) => ({
        ...group,
        columns: chunks.get(tree.element.name) ?? [],
      })),
    });
  return {
    path,
    rows: Number(metadata.num_rows),
    partitions: partitionsOf(path),
    columns: new Map(children.map((tree) => [tree.element.name, () => read(tree)])),
  };
}

function namesIn({ columns, partitions }: OpenPart): string[] {
  return [...new Set([...columns.keys(), ...partitions.keys()])];
}

function requireSameColumns(a: OpenPart, b: OpenPart): void {
  for (const [one, other] of [
    [a, b],
    [b, a],
  ]) {
    const absent = namesIn(one).find(
      (name) => !(one.columns.has(name) ? other.columns : other.partitions).has(name),
    );
    if (absent === undefined) continue;
    const problem = `Column "${absent}" is in the part "${one.path}", but not in "${other.path}".`;
    throw new TwosidedError("invalid-data", problem);
  }
}

/** Reads the parts, in order, as one table. */
export async function readParquet(files: Part[], request: Request): Promise<Table> {
  const parts = await Promise.all(files.map(openPart));
  for (const part of parts) requireSameColumns(parts[0], part);
  const kinds = request.choose(namesIn(parts[0]));
  checkSize(sum(parts.map(({ rows }) => rows)), kinds.size);
  const entries = [];
  for (const [name, kind] of kinds) {
    if (parts[0].columns.has(name)) {
      const chunks = [];
      for (const { columns } of parts) chunks.push((await columns.get(name)?.()) ?? []);
      entries.push([name, plainColumn(name, kind, chunks.flat(), request.compact)]);
    } else {
      const pieces = parts.map(({ rows, partitions }) =>
        pieceOf(new Array(rows).fill(partitions.get(name)), ["."]),
      );
      entries.push([name, joinPieces(name, kind === "any" ? "label" : kind, pieces, request)]);
    }
  }
  return Object.fromEntries(entries);
}

/** Of the files in a folder or archive, those that are a table's parts, in their natural order. */
export function partPaths(paths: string[]): string[] {
  if (paths.some((path) => /(^|\/)_delta_log\//.test(path))) {
    const problem =
      "This is a Delta Lake table, whose files also hold deleted rows. Export it as Parquet.";
    throw new TwosidedError("unsupported", problem);
  }
  // Spark and Hive leave markers that start with _ or a point. Athena's parts have no extension.
  const visible = paths.filter((path) => !/(^|\/)[._][^=/]*(\/|$)/.test(path));
  const named = visible.filter((path) => /\.(parquet|parq|pq)$/i.test(path));
  const parts = named.length > 0 ? named : visible.filter((path) => !/\.[^/]*$/.test(path));
  return parts.sort(new Intl.Collator("en", { numeric: true }).compare);
}
