import { TwosidedError } from "@twosided/core-math";
import { MAX_LINE_LENGTH } from "./limits";
import { concatenate } from "./source";

export interface Block {
  bytes: Uint8Array;
  isLast: boolean;
}

const BLOCK_BYTES = 1 << 18;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

/** Just past the first line break after a block's worth of bytes, or −1. */
function blockEnd(bytes: Uint8Array): number {
  for (let at = BLOCK_BYTES; at + 1 < bytes.length; at++) {
    if (at > BLOCK_BYTES + MAX_LINE_LENGTH)
      throw new TwosidedError("too-large", `A line is longer than ${MAX_LINE_LENGTH} bytes.`);
    if (bytes[at] === LINE_FEED) return at + 1;
    if (bytes[at] === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED) return at + 1;
  }
  return -1;
}

/**
 * Cuts bytes into blocks of whole lines. The cuts depend on the bytes alone, and not on how they
 * arrive. The last block is never short, unless it is the only one.
 */
export async function* readBlocks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Block> {
  let [pending, length, wanted] = [[] as Uint8Array[], 0, 2 * BLOCK_BYTES];
  function* wholeBlocks(): Generator<Block> {
    let bytes: Uint8Array = pending.length === 1 ? pending[0] : concatenate(pending);
    for (let end; (end = blockEnd(bytes)) > 0 && bytes.length - end >= BLOCK_BYTES;) {
      yield { bytes: new Uint8Array(bytes.subarray(0, end)), isLast: false };
      bytes = bytes.subarray(end);
    }
    [pending, length, wanted] = [[bytes], bytes.length, bytes.length + BLOCK_BYTES];
  }
  for await (const chunk of chunks) {
    pending.push(chunk);
    if ((length += chunk.length) >= wanted) yield* wholeBlocks();
  }
  yield* wholeBlocks();
  yield { bytes: new Uint8Array(pending[0]), isLast: true };
}

/** The text of a block, with one kind of line break. */
export function decodeBlock(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
}
