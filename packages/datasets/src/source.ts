import { openFile } from "#files";
import { isTwosidedError, TwosidedError, type RunOptions } from "@twosided/core-math";
import { MAX_COLUMNAR_BYTES } from "./limits";

/** A path, the file's bytes, or a Node or web stream of them. Any of these may be gzipped. */
export type Source =
  string | Uint8Array | ArrayBuffer | Blob | AsyncIterable<Uint8Array> | ReadableStream<Uint8Array>;

export interface Bytes {
  /** The first few bytes, which tell the format. */
  head: Uint8Array;
  /** All of the bytes, the head included. */
  chunks: AsyncIterable<Uint8Array>;
}

const HEAD_LENGTH = 8;

export function startsWith(head: Uint8Array, signature: string): boolean {
  return String.fromCharCode(...head).startsWith(signature);
}

async function* rawChunks(source: Source, run: RunOptions): AsyncGenerator<Uint8Array> {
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

async function peek(source: AsyncIterable<Uint8Array>): Promise<Bytes> {
  const rest = source[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  const head: number[] = [];
  for (let next; head.length < HEAD_LENGTH && !(next = await rest.next()).done;) {
    taken.push(next.value);
    head.push(...next.value.subarray(0, HEAD_LENGTH));
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* taken;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return { head: Uint8Array.from(head), chunks: chunks() };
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

/** Opens the source and hands its bytes to `read`. Whatever goes wrong, the error names the file. */
export async function readSource<Result>(
  source: Source,
  run: RunOptions,
  read: (bytes: Bytes) => Promise<Result>,
): Promise<Result> {
  try {
    const bytes = await peek(rawChunks(source, run));
    return await read(
      startsWith(bytes.head, "\x1f\x8b") ? await peek(gunzip(bytes.chunks)) : bytes,
    );
  } catch (error) {
    run.signal?.throwIfAborted();
    const file = typeof source === "string" ? `${source}: ` : "";
    if (isTwosidedError(error)) throw new TwosidedError(error.code, file + error.message);
    const message = `${file}The file cannot be read. ${(error as Error).message}`;
    throw new TwosidedError("unreadable-file", message, { cause: error });
  }
}

export async function allBytes({ chunks }: Bytes): Promise<ArrayBuffer> {
  const parts: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    if ((length += chunk.length) > MAX_COLUMNAR_BYTES) {
      throw new TwosidedError(
        "too-large",
        `A Parquet or Arrow file may have ${MAX_COLUMNAR_BYTES} bytes. Save fewer columns, or CSV.`,
      );
    }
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
