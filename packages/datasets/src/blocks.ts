import { TwosidedError } from "@twosided/core-math";
import { MAX_LINE_LENGTH } from "./limits";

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
 * arrive. The last block is never short, unless it is the only one. All blocks are views of one
 * buffer, so each is valid only until the next is asked for.
 */
export async function* readBlocks(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Block> {
  const buffer = new Uint8Array(MAX_LINE_LENGTH + 4 * BLOCK_BYTES);
  let [length, wanted] = [0, 2 * BLOCK_BYTES];
  function* wholeBlocks(): Generator<Block> {
    for (
      let end;
      (end = blockEnd(buffer.subarray(0, length))) > 0 && length - end >= BLOCK_BYTES;
    ) {
      yield { bytes: buffer.subarray(0, end), isLast: false };
      buffer.copyWithin(0, end, length);
      length -= end;
    }
    wanted = length + BLOCK_BYTES;
  }
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length;) {
      const part = chunk.subarray(from, (from += wanted - length));
      buffer.set(part, length);
      if ((length += part.length) === wanted) yield* wholeBlocks();
    }
  }
  yield* wholeBlocks();
  yield { bytes: buffer.subarray(0, length), isLast: true };
}

/** The text of a block, with one kind of line break. */
export function decodeBlock(bytes: Uint8Array): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    return decoder.decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    const problem = 'The file is not text in UTF-8. In Excel, save it as "CSV UTF-8".';
    throw new TwosidedError("unreadable-file", problem);
  }
}
