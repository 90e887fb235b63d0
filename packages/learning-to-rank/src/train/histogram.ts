import { CODES } from "../data/bundles";
import { BLOCK_WIDTH } from "../data/dataset";
import { ORDER, rangeIndex, type Workspace } from "./workspace";

export const BLOCK_CELLS = BLOCK_WIDTH * CODES;

/** Rows are taken in tiles that stay in cache from the first block to the last. */
const TILE = 4096;

/** The inner loops. V8 compiles a closure's constant arrays into them, with no checks of bounds. */
const tile = /* @__PURE__ */ (() => {
  const starts = new Int32Array(TILE);
  const values = new Float64Array(TILE);
  const cells = new Float64Array(BLOCK_CELLS);
  return {
    cells,

    /**
     * Gathers the derivatives. Touching the rows here, many at once, hides the wait for memory. The
     * result is of no use, but makes the compiler keep those loads.
     */
    fetch({ rows, packed, data }: Workspace, from: number, size: number): number {
      const { matrix } = data;
      const stride = 2 * data.blocks;
      let touched = 0;
      for (let i = 0; i < size; i++) {
        const row = rows[(from + i) | 0];
        const start = Math.imul(row, stride);
        starts[i] = start;
        values[i] = packed[row];
        touched ^= matrix[start] ^ matrix[(start + stride - 1) | 0];
      }
      return touched;
    },

    /** @param isFull whether the block has columns in its second word */
    accumulate(matrix: Int32Array, word: number, isFull: boolean, size: number): void {
      for (let i = 0; i < size; i++) {
        const at = (starts[i] + word) | 0;
        const value = values[i];
        const low = matrix[at];
        cells[low & 255] += value;
        cells[256 + ((low >>> 8) & 255)] += value;
        cells[512 + ((low >>> 16) & 255)] += value;
        cells[768 + (low >>> 24)] += value;
        if (!isFull) continue;
        const high = matrix[at | 1];
        cells[1024 + (high & 255)] += value;
        cells[1280 + ((high >>> 8) & 255)] += value;
        cells[1536 + ((high >>> 16) & 255)] += value;
        cells[1792 + (high >>> 24)] += value;
      }
    },
  };
})();

/** Makes the step that sums a part's rows of the smaller child, by column and code. */
export function histogramStep(work: Workspace): (part: number) => void {
  const { matrix, blocks, columns } = work.data;
  const sums = Array.from({ length: work.partSums.length * blocks }, (_, block) =>
    work.partHistograms.subarray(block * BLOCK_CELLS, (block + 1) * BLOCK_CELLS),
  );
  const touched = new Int32Array(1);
  return (part) => {
    const range = rangeIndex(work, part, work.orders[ORDER.smaller]);
    const first = work.ranges[range];
    const end = work.ranges[range + 1];
    for (let from = first; from < end || from === first; from += TILE) {
      const size = Math.min(TILE, end - from);
      touched[0] = tile.fetch(work, from, size);
      for (let block = 0; block < blocks; block++) {
        if (from === first) tile.cells.fill(0);
        else tile.cells.set(sums[part * blocks + block]);
        tile.accumulate(matrix, 2 * block, columns.length > block * BLOCK_WIDTH + 4, size);
        sums[part * blocks + block].set(tile.cells);
      }
    }
  };
}
