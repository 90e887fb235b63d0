/** The arrays, in the kernels' memory, for one chunk of rows. Index 0 is the chunk's first row. */
export interface ChunkMemory {
  gradient: Float32Array;
  hessian: Float32Array;
  scores: Float64Array;
  gains: Float32Array;
  weights: Float32Array;
  records: Uint8Array;
  discounts: Float32Array;
  ranks: Int32Array;
}

export interface Objective {
  /** Turns to the chunk of `size` rows from `first`. */
  load(memory: ChunkMemory, first: number, size: number): void;
  /** Writes the derivatives of the loss of one of its queries, whose labels fall. False if it has none. */
  differentiate(first: number, size: number): boolean;
}

/** Writes the derivatives of the query of `size` rows from `first`, starting at index `at`. */
export type QueryLoss = (first: number, size: number, into: ChunkMemory, at: number) => void;

export function fromQueryLoss(loss: QueryLoss): Objective {
  let into: ChunkMemory;
  let origin = 0;
  return {
    load: (memory, first) => void ([into, origin] = [memory, first]),
    differentiate(first, size) {
      loss(first, size, into, first - origin);
      return true;
    },
  };
}
