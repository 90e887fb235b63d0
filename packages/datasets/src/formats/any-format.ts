import { listFolder } from "#files";
import { TwosidedError, type RunOptions, type Table } from "@twosided/core-math";
import { readCsv } from "../csv/read-csv";
import { checkLimit, MAX_ARCHIVE_DEPTH, MAX_BYTES } from "../limits";
import type { Request } from "../request";
import {
  allBytes,
  namingFile,
  openBytes,
  rawChunks,
  sizeOf,
  type Bytes,
  type Source,
} from "../source";
import { readArrow } from "./arrow";
import { readJsonArray, readJsonLines } from "./json";
import { partPaths, readParquet, type Part } from "./parquet";
import { formatOf } from "./signatures";
import { readZip } from "./zip";

// Each format's library loads on demand, so that reading a CSV file does not pay for them.
async function readFile(
  raw: AsyncIterable<Uint8Array>,
  request: Request,
  { size = 0, depth = 0 },
): Promise<Table> {
  checkLimit(depth, "archives inside one another", MAX_ARCHIVE_DEPTH);
  async function read(bytes: Bytes): Promise<Table> {
    const format = formatOf(bytes.head);
    if (format === "text") return readCsv(bytes, request);
    if (format === "json-lines") return readJsonLines(bytes, request);
    if (format === "json-array") return readJsonArray(bytes, request);
    const file = await allBytes(bytes.chunks);
    if (format === "parquet") return readParquet([{ path: "", file }], request);
    if (format !== "zip") return readArrow(file, format === "arrow-stream", request);
    return readZip(file, request, (member, asked) => readFile(member, asked, { depth: depth + 1 }));
  }
  return openBytes(raw, read, size);
}

async function readFolder(
  folder: string,
  paths: string[],
  request: Request & RunOptions,
): Promise<Table> {
  const parts: Part[] = [];
  let length = 0;
  for (const path of partPaths(paths)) {
    const file = await allBytes(rawChunks(`${folder}/${path}`, request));
    checkLimit((length += file.byteLength), "bytes", MAX_BYTES);
    parts.push({ path, file });
  }
  if (parts.length > 0) return readParquet(parts, request);
  throw new TwosidedError(
    "unreadable-file",
    "This is a folder with no Parquet parts. Name a file.",
  );
}

/** Reads a table in any supported format, and hands it to `finish`. Errors of both name the file. */
export function readAnyFormat<Result>(
  source: Source,
  request: Request & RunOptions,
  finish: (table: Table) => Result,
): Promise<Result> {
  return namingFile(source, request, async () => {
    const paths = typeof source === "string" ? await listFolder(source) : undefined;
    return finish(
      await (paths
        ? readFolder(source as string, paths, request)
        : readFile(rawChunks(source, request), request, { size: await sizeOf(source) })),
    );
  });
}
