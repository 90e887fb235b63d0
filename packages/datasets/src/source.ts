import { fileSize, openFile } from "#files";
import { isTwosidedError, TwosidedError, type RunOptions } from "@twosided/core-math";
import { checkLimit, MAX_BYTES } from "./limits";

/** A path, the file's bytes, or a Node or web stream of them. Any of these may be gzipped. */
export type Source =
  string | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

export interface Bytes {
  /** The first bytes, a character for each, which tell the format. */
  head: string;
  /** All of the bytes, the head included. */
  chunks: AsyncIterable<Uint8Array>;
  /** A low guess at their number, or 0 for a stream. It only decides whether workers start. */
  size: number;
}

const HEAD_LENGTH = 264;
/** Gzip shrinks most tables by more than this. */
const GZIP_RATIO = 3;

export async function sizeOf(source: Source): Promise<number> {
  if (typeof source === "string") return fileSize(source);
  if (source instanceof Blob) return source.size;
  return source instanceof Uint8Array || source instanceof ArrayBuffer ? source.byteLength : 0;
}

export async function* rawChunks(source: Source, run: RunOptions): AsyncGenerator<Uint8Array> {
  let chunks = source;
  if (typeof chunks === "string") chunks = openFile(chunks);
  if (chunks instanceof Uint8Array || chunks instanceof ArrayBuffer)
    chunks = new Blob([chunks as BlobPart]);
  if (chunks instanceof Blob) chunks = chunks.stream();
  let done = 0;
  for await (const chunk of chunks as AsyncIterable<Uint8Array>) {
    run.signal?.throwIfAborted();
    run.onProgress?.({ stage: "bytes read", done: (done += chunk.length) });
    yield chunk;
  }
}

async function peek<Result>(
  source: AsyncIterable<Uint8Array>,
  size: number,
  read: (bytes: Bytes) => Promise<Result>,
): Promise<Result> {
  const rest = source[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  const head: number[] = [];
  for (let next; head.length < HEAD_LENGTH && !(next = await rest.next()).done;) {
    taken.push(next.value);
    head.push(...next.value.subarray(0, HEAD_LENGTH));
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield* taken;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  try {
    return await read({ head: String.fromCharCode(...head), chunks: chunks(), size });
  } finally {
    await rest.return?.();
  }
}

function gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const iterator = chunks[Symbol.asyncIterator]();
  const compressed = new ReadableStream({
    async pull(controller) {
      const { done, value } = await iterator.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await iterator.return?.()),
  });
  return compressed.pipeThrough(
    new DecompressionStream("gzip"),
  ) as unknown as AsyncIterable<Uint8Array>;
}

/** Hands the bytes to `read`, gunzipped if need be, and then closes their source. */
export function openBytes<Result>(
  chunks: AsyncIterable<Uint8Array>,
  read: (bytes: Bytes) => Promise<Result>,
  size = 0,
): Promise<Result> {
  return peek(chunks, size, (bytes) =>
    bytes.head.startsWith("\x1f\x8b")
      ? peek(gunzip(bytes.chunks), GZIP_RATIO * size, read)
      : read(bytes),
  );
}

/** Whatever goes wrong in `read`, the error names the file. */
export async function namingFile<Result>(
  source: Source,
  run: RunOptions,
  read: () => Promise<Result>,
): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    run.signal?.throwIfAborted();
    const file = typeof source === "string" ? `${source}: ` : "";
    if (isTwosidedError(error)) throw new TwosidedError(error.code, file + error.message);
    const message = `${file}The file cannot be read. ${(error as Error).message}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

export async function allBytes(
  chunks: AsyncIterable<Uint8Array>,
  limit = MAX_BYTES,
): Promise<ArrayBuffer> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    checkLimit((length += chunk.length), "bytes", limit);
    parts.push(chunk);
  }
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes.buffer;
}
