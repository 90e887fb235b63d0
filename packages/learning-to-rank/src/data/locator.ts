import { kernels, locatorMemory } from "../simd/scratch";
import type { FeatureColumn } from "./columns";

const CELLS_PER_EDGE = 8;

/**
 * Finds where values fall among up to 254 ascending edges. An even grid over the edges narrows the
 * search to a step or two, and those have no branches, which random values would mispredict.
 */
export class Locator {
  private readonly edges: Float64Array;
  private readonly edgesBefore: Uint8Array;
  private readonly low: number;
  private readonly scale: number;
  private readonly firstStep: number;

  constructor(edges: Float64Array) {
    const lastCell = CELLS_PER_EDGE * edges.length;
    const inner = edges.filter((edge) => Math.abs(edge) < 1e300);
    this.low = inner[0] ?? 0;
    const scale = lastCell / (inner[inner.length - 1] - this.low);
    this.scale = Number.isFinite(scale) ? scale : 1;
    this.edgesBefore = new Uint8Array(lastCell + 1).fill(edges.length);
    let fullest = 1;
    for (let i = 0, nextCell = 0, held = 0; i < edges.length; i++) {
      // Rounded as the kernel rounds, with halves going to the even cell.
      const cell =
        Math.max(0, Math.min(lastCell, (edges[i] - this.low) * this.scale)) + 2 ** 52 - 2 ** 52;
      held = cell < nextCell ? held + 1 : 1;
      fullest = Math.max(fullest, held);
      this.edgesBefore.fill(i, nextCell, (nextCell = cell + 1));
    }
    this.firstStep = 1 << (31 - Math.clz32(fullest));
    this.edges = new Float64Array(edges.length + 2 * this.firstStep).fill(Infinity);
    this.edges.set(edges);
  }

  /** For `size` values from `first`: 0 if missing, and otherwise 1 + the number of edges under it. */
  locate(column: FeatureColumn, first: number, size: number, bins: Uint8Array): void {
    const memory = locatorMemory();
    memory.edges.set(this.edges);
    memory.edgesBefore.set(this.edgesBefore);
    for (let done = 0; done < size; done += memory.values.length) {
      const count = Math.min(memory.values.length, size - done);
      memory.values.set(column.subarray(first + done, first + done + count));
      kernels().locate(
        memory.values.byteOffset,
        count,
        this.low,
        this.scale,
        this.edgesBefore.length - 1,
        memory.edges.byteOffset,
        memory.edgesBefore.byteOffset,
        this.firstStep,
        memory.bins.byteOffset,
      );
      bins.set(memory.bins.subarray(0, count), done);
    }
  }
}
