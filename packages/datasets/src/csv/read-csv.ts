import { workerModule } from "#workers";
import { poolExecutor, type Executor, type Table } from "@twosided/core-math";
import { defaultThreads } from "@twosided/core-math/internal";
import { readBlocks, type Block } from "../blocks";
import type { Request } from "../request";
import type { Bytes } from "../source";
import { parseBlockTask, type ParsedBlock } from "./parse-block";
import { TableBuilder } from "./table-builder";

/**
 * Each worker loads and compiles the parser afresh, which only a file of this many bytes repays. A
 * stream may end at any moment, so it must first have run for twice as long.
 */
const BYTES_FOR_THREADS = 128e6;
/** One thread reads and gathers for all, and cannot feed more. */
const MAX_THREADS = 8;
const BLOCKS_AHEAD_PER_THREAD = 4;

/** Shared memory is used over and over, since fresh buffers keep the garbage collector busy. */
function copyToShare(bytes: Uint8Array, spare: ArrayBufferLike[]): Uint8Array {
  let buffer = spare.pop();
  if (!buffer || buffer.byteLength < bytes.length) buffer = new SharedArrayBuffer(2 * bytes.length);
  const copy = new Uint8Array(buffer, 0, bytes.length);
  copy.set(bytes);
  return copy;
}

function startPool(threads: number): Executor | undefined {
  const url = workerModule();
  return url && poolExecutor({ workerModule: url, threads, inlineBudget: 0 });
}

/**
 * Workers parse blocks ahead of the reader. A block that turns out to start inside a quoted
 * cell is parsed again, so the table and any error are those of one thread.
 */
export async function readCsv({ chunks, size }: Bytes, request: Request): Promise<Table> {
  const threads = Math.min(request.threads ?? defaultThreads(), MAX_THREADS);
  const table = new TableBuilder(request);
  const ahead: { block: Block; parsed: Promise<(ParsedBlock | null)[]> }[] = [];
  const spare: ArrayBufferLike[] = [];
  async function catchUp(allowed: number): Promise<void> {
    while (ahead.length > allowed) {
      const [{ block, parsed }, ...later] = ahead.splice(0);
      table.add(block, (await parsed)[0]);
      ahead.push(...later);
      spare.push(block.bytes.buffer);
    }
  }
  let pool: Executor | undefined;
  let bytesRead = 0;
  try {
    for await (const block of readBlocks(chunks, () => table.layout?.width ?? 0)) {
      const { layout } = table;
      bytesRead += block.bytes.length;
      if (threads > 1 && Math.max(size, bytesRead / 2) >= BYTES_FOR_THREADS)
        pool ??= startPool(threads);
      if (!pool || !layout) {
        table.add(block);
        continue;
      }
      const shared = { ...block, bytes: copyToShare(block.bytes, spare) };
      const parsed = pool.map(parseBlockTask, [{ block: shared, layout }]);
      // Its failure is thrown in its turn, unless an earlier one has been.
      parsed.catch(() => {});
      ahead.push({ block: shared, parsed });
      await catchUp(BLOCKS_AHEAD_PER_THREAD * threads);
    }
  } finally {
    // Even if the source has failed, since a fault in the rows before that point comes first.
    await catchUp(0).finally(() => pool?.close());
  }
  return table.finish();
}
