import { TwosidedError } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import { checkEmptyLines, MAX_LINE_LENGTH } from "./limits";

export interface Block {
  bytes: Uint8Array;
  isLast: boolean;
}

const BLOCK_BYTES = 1 << 18;
const LONGEST_BLOCK = 1 << 23;
const BYTES_PER_COLUMN = 512;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Just past the first line break after `size` bytes, or −1. */
function blockEnd(bytes: Uint8Array, size: number): number {
  for (let at = size; at + 1 < bytes.length; at++) {
    if (at > size + MAX_LINE_LENGTH)
      throw new TwosidedError("too-large", `A line is longer than ${MAX_LINE_LENGTH} bytes.`);
    if (bytes[at] === LINE_FEED) return at + 1;
    if (bytes[at] === CARRIAGE_RETURN && bytes[at + 1] !== LINE_FEED) return at + 1;
  }
  return -1;
}

/**
 * Cuts bytes into blocks of whole lines. The cuts depend on the bytes alone, and not on how they
 * arrive. All blocks are views of one buffer, so each is valid only until the next is asked for.
 * @param widthOf the cells in a row, once they are known. Each column costs a little in each block, so wide rows get longer blocks.
 */
export async function* readBlocks(
  chunks: AsyncIterable<Uint8Array>,
  widthOf: () => number = () => 0,
): AsyncGenerator<Block> {
  const buffer = new Uint8Array(MAX_LINE_LENGTH + LONGEST_BLOCK + 2 * BLOCK_BYTES);
  let size = BLOCK_BYTES;
  let length = 0;
  let wanted = 2 * BLOCK_BYTES;
  function* wholeBlocks(): Generator<Block> {
    for (let end; (end = blockEnd(buffer.subarray(0, length), size)) > 0;) {
      yield { bytes: buffer.subarray(0, end), isLast: false };
      buffer.copyWithin(0, end, length);
      length -= end;
      size = clamp(BYTES_PER_COLUMN * widthOf(), BLOCK_BYTES, LONGEST_BLOCK);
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

/** @param visit says whether the line held a row */
export async function forEachLine(
  chunks: AsyncIterable<Uint8Array>,
  visit: (text: string, line: number) => boolean,
): Promise<void> {
  let line = 0;
  let rows = 0;
  for await (const { bytes } of readBlocks(chunks)) {
    const lines = decodeBlock(bytes).split("\n");
    if (lines.at(-1) === "") lines.pop();
    for (const text of lines) if (visit(text, ++line)) rows++;
    checkEmptyLines(line, rows);
  }
}

/** The text of a block, with one kind of line break. */
export function decodeBlock(bytes: Uint8Array): string {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    const text = decoder.decode(bytes);
    return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
  } catch {
    const problem = 'The file is not text in UTF-8. In Excel, save it as "CSV UTF-8".';
    throw new TwosidedError("unreadable-file", problem);
  }
}
