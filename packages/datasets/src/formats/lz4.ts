// hyparquet's decoder cannot follow the linked blocks of Arrow's frames, and fails on the empty block
// that a column of nulls leaves in Parquet.
// The format: https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md

const MAGIC = 0x184d2204;
const HAS_BLOCK_CHECKSUMS = 0x10;
const HAS_CONTENT_SIZE = 0x08;
const IS_STORED = 0x80000000;
const SHORTEST_MATCH = 4;

function damaged(): Error {
  return new Error("Its LZ4 data are damaged.");
}

/** A block is a series of literal runs, each but the last followed by a copy of earlier output. */
function expandBlock(block: Uint8Array, output: Uint8Array, start: number): number {
  let from = 0;
  let to = start;
  function runLength(nibble: number): number {
    let length = nibble;
    for (let more = nibble === 15; more; more = block[from++] === 255) length += block[from];
    return length;
  }
  for (;;) {
    const token = block[from++];
    const literalsEnd = to + runLength(token >> 4);
    if (!(literalsEnd <= output.length)) throw damaged();
    while (to < literalsEnd) output[to++] = block[from++];
    if (from === block.length) return to;
    const offset = block[from++] | (block[from++] << 8);
    const matchEnd = to + runLength(token & 15) + SHORTEST_MATCH;
    if (!(offset > 0 && offset <= to && matchEnd <= output.length)) throw damaged();
    for (; to < matchEnd; to++) output[to] = output[to - offset];
  }
}

export function decodeLz4Block(block: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  if (length > 0 && expandBlock(block, output, 0) !== length) throw damaged();
  return output;
}

export function decodeLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const view = new DataView(frame.buffer, frame.byteOffset, frame.byteLength);
  if (view.getUint32(0, true) !== MAGIC) throw damaged();
  const flags = frame[4];
  const output = new Uint8Array(length);
  let from = flags & HAS_CONTENT_SIZE ? 15 : 7;
  let to = 0;
  for (let header; (header = view.getUint32(from, true)) !== 0;) {
    const block = frame.subarray(from + 4, from + 4 + (header & ~IS_STORED));
    if (header & IS_STORED) output.set(block, to);
    to = header & IS_STORED ? to + block.length : expandBlock(block, output, to);
    from += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  if (to !== length) throw damaged();
  return output;
}
