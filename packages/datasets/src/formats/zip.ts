import { isTwosidedError, sum, TwosidedError, type Table } from "@twosided/core-math";
import type { FileEntry } from "@zip.js/zip.js";
import { checkLimit, MAX_BYTES, MAX_WORKBOOK_BYTES } from "../limits";
import type { Request } from "../request";
import { allBytes } from "../source";
import { named, readOnly, type Candidate } from "./candidates";
import { partPaths, readParquet } from "./parquet";
import { readWorkbook } from "./workbook";

type ReadMember = (chunks: AsyncIterable<Uint8Array>, request: Request) => Promise<Table>;

const TABLE = /\.(csv|tsv|tab|jsonl|ndjson|parquet|feather|arrows?|xlsx|zip)(\.gz)?$/i;
/** What macOS and publishers add. */
const ASIDE = /(^|\/)(\.|__MACOSX\/|readme|licen[cs]e)/i;

async function listEntries(file: ArrayBuffer): Promise<FileEntry[]> {
  const { Uint8ArrayReader, ZipReader } = await import("@zip.js/zip.js");
  const options = { useWebWorkers: false, checkCrc32: true };
  try {
    const entries = await new ZipReader(
      new Uint8ArrayReader(new Uint8Array(file)),
      options,
    ).getEntries();
    return entries.filter((entry) => !entry.directory);
  } catch (cause) {
    const problem = `The zip archive or workbook is cut short or damaged. ${(cause as Error).message}.`;
    throw new TwosidedError("unreadable-file", problem, { cause });
  }
}

async function* unzipped(entry: FileEntry): AsyncGenerator<Uint8Array> {
  let fail: (error: unknown) => void;
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => (fail = (error) => controller.error(error)),
  });
  const written = entry.getData(writable);
  written.catch((error) => fail(error));
  yield* readable as unknown as AsyncIterable<Uint8Array>;
  await written;
}

function bytesIn(entries: FileEntry[]): number {
  return sum(entries.map(({ uncompressedSize }) => uncompressedSize));
}

/** Parts are numbered by their writer, or lie in folders such as market=NA. */
function partsIn(entries: FileEntry[]): FileEntry[] {
  const byPath = new Map(entries.map((entry) => [entry.filename, entry]));
  const paths = partPaths([...byPath.keys()]).filter((path) =>
    /=.*\/|(^|\/)part[-._]?\d|\.parquet\//.test(path),
  );
  const folders = new Set(paths.map((path) => path.replace(/([^/]*=[^/]*\/)*[^/]*$/, "")));
  return folders.size === 1 ? paths.map((path) => byPath.get(path) as FileEntry) : [];
}

async function readParts(entries: FileEntry[], request: Request): Promise<Table> {
  checkLimit(bytesIn(entries), "bytes", MAX_BYTES);
  const parts = [];
  for (const entry of entries)
    parts.push({ path: entry.filename, file: await allBytes(unzipped(entry)) });
  return readParquet(parts, request);
}

/** Reads a workbook, which is a zip archive too, or the table in an archive. */
export async function readZip(
  file: ArrayBuffer,
  request: Request,
  readMember: ReadMember,
): Promise<Table> {
  const entries = await listEntries(file);
  const has = (path: string): boolean => entries.some(({ filename }) => filename === path);
  if (has("xl/workbook.xml")) {
    checkLimit(bytesIn(entries), "bytes when unzipped", MAX_WORKBOOK_BYTES);
    return readWorkbook(file, request);
  }
  if (has("xl/workbook.bin") || has("content.xml"))
    throw new TwosidedError("unsupported", "This is an .xlsb or .ods workbook. Save it as .xlsx.");

  const toCandidate = (entry: FileEntry): Candidate => ({
    name: entry.filename,
    read: (asked) =>
      readMember(unzipped(entry), { ...asked, member: undefined }).catch((error) => {
        if (!isTwosidedError(error)) throw error;
        throw new TwosidedError(error.code, `${entry.filename}: ${error.message}`);
      }),
  });
  if (request.member !== undefined)
    return named(entries.map(toCandidate), "member", request.member).read(request);
  const parts = new Set(partsIn(entries));
  const others = entries.filter((entry) => !parts.has(entry) && !ASIDE.test(entry.filename));
  const tables = others.filter(({ filename }) => TABLE.test(filename)).map(toCandidate);
  if (parts.size > 0)
    tables.push({ name: "Parquet parts", read: (asked) => readParts([...parts], asked) });
  return readOnly(tables.length > 0 ? tables : others.map(toCandidate), "member", request);
}
