// A block is a symmetric 2 × 2 matrix over one product's two effects, kept as three numbers in a row.

/** Adds weight · vvᵀ to the block of product j, for v = (first, second). */
export function addOuter(
  blocks: Float64Array,
  j: number,
  weight: number,
  first: number,
  second: number,
): void {
  blocks[3 * j] += weight * first * first;
  blocks[3 * j + 1] += weight * first * second;
  blocks[3 * j + 2] += weight * second * second;
}

/** Clips each block, in place, so that it is positive semidefinite. */
export function clipBlocks(blocks: Float64Array): Float64Array {
  for (let at = 0; at < blocks.length; at += 3) {
    blocks[at] = Math.max(blocks[at], 0);
    blocks[at + 2] = Math.max(blocks[at + 2], 0);
    const most = Math.sqrt(blocks[at] * blocks[at + 2]);
    blocks[at + 1] = Math.max(-most, Math.min(blocks[at + 1], most));
  }
  return blocks;
}

/** (block + T⁻¹)⁻¹ for each, where T is diagonal with these variances, which may be zero. */
export function posteriorBlocks(blocks: Float64Array, [first, second]: number[]): Float64Array {
  const inverses = new Float64Array(blocks.length);
  for (let at = 0; at < blocks.length; at += 3) {
    const a = 1 + first * blocks[at];
    const d = 1 + second * blocks[at + 2];
    const cross = first * second * blocks[at + 1];
    const determinant = a * d - cross * blocks[at + 1];
    inverses[at] = (first * d) / determinant;
    inverses[at + 1] = -cross / determinant;
    inverses[at + 2] = (second * a) / determinant;
  }
  return inverses;
}

/** Writes each block times its product's two rows of `vectors`, which has `width` columns. */
export function multiplyBlocks(
  blocks: Float64Array,
  vectors: Float64Array,
  width: number,
  product: Float64Array,
): void {
  for (let at = 0, row = 0; at < blocks.length; at += 3, row += 2 * width) {
    const a = blocks[at];
    const b = blocks[at + 1];
    const d = blocks[at + 2];
    for (let i = row; i < row + width; i++) {
      product[i] = a * vectors[i] + b * vectors[i + width];
      product[i + width] = b * vectors[i] + d * vectors[i + width];
    }
  }
}
