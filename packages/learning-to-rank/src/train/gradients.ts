import { uniformAt } from "../data/hash";
import { scratch } from "../simd/scratch";
import { createObjective } from "./objectives/index";
import type { ChunkMemory } from "./objectives/objective";
import { priceStep } from "./price-sums";
import { ORDER, rangeIndex, SCALE, SUM, type Workspace } from "./workspace";

/** Bytes that the LambdaRank kernel keeps for each row of a query. */
const RECORD_BYTES = 44;

/**
 * Draws a tree's rows. A row's size is |gradient| + hessian. It is kept with chance `rowSample` ·
 * min(1, size / sure), and its derivatives are scaled to make up for the second factor. The chances are
 * added up along a query from a random start, and a row is kept where they pass a whole number.
 */
class Sampler {
  private readonly floats: Float32Array;

  constructor(private readonly work: Workspace) {
    this.floats = new Float32Array(work.packed.buffer);
  }

  /** Lists the rows kept among `from` to `to − 1`, from place `end`, and returns the list's new end. */
  draw(
    { gradient, hessian }: ChunkMemory,
    chunk: number,
    first: number,
    from: number,
    to: number,
    end: number,
  ): number {
    const { rows, orders, scales, settings, chunkSums } = this.work;
    const perSure = 1 / Math.max(scales[SCALE.sure], 1e-200);
    const share = settings.rowSample;
    let due = uniformAt(orders[ORDER.key], from);
    let sizes = 0;
    let squares = 0;
    for (let row = from; row < to; row++) {
      const size = Math.abs(gradient[(row - first) | 0]) + hessian[(row - first) | 0];
      sizes += size;
      squares += size * size;
      // Each row is written, and stays only if the count moves on. A branch would be mispredicted.
      rows[(end + (due | 0)) | 0] = row;
      const chance = size * perSure;
      due += share * (chance < 1 ? chance : 1);
    }
    chunkSums[chunk * SUM.size + SUM.sizes] += sizes;
    chunkSums[chunk * SUM.size + SUM.squares] += squares;
    return end + (due | 0);
  }

  /** Stores the scaled derivatives of the rows listed at `from` to `to − 1`. */
  store(
    { gradient, hessian }: ChunkMemory,
    chunk: number,
    first: number,
    from: number,
    to: number,
  ): void {
    const { floats } = this;
    const { rows, scales, chunkSums } = this.work;
    const sure = scales[SCALE.sure];
    let gradients = 0;
    let hessians = 0;
    for (let at = from; at < to; at++) {
      const row = rows[at];
      const slope = gradient[(row - first) | 0];
      const curvature = hessian[(row - first) | 0];
      const ratio = sure / (Math.abs(slope) + curvature);
      // The larger of 1 and the ratio, again without a branch.
      const boost = (ratio + 1 + Math.abs(ratio - 1)) / 2;
      gradients += Math.abs((floats[row << 1] = slope * boost));
      hessians += floats[(row << 1) | 1] = curvature * boost;
    }
    chunkSums[chunk * SUM.size + SUM.gradients] = gradients;
    chunkSums[chunk * SUM.size + SUM.hessians] = hessians;
  }
}

/** Makes the step that finds a part's gradients and hessians, and draws the next tree's rows. */
export function gradientStep(work: Workspace): (part: number) => void {
  const { chunkStart, partStart, chunkSums, isTrained, orders, settings, longestQuery } = work;
  const { start } = work.data;
  const objective = createObjective(work);
  const sampler = new Sampler(work);
  const turnToSlope = priceStep(work);
  const sumsPerChunk = work.priceSums.length / (chunkStart.length - 1);
  return (part) => {
    const memory = scratch({
      gradient: [Float32Array, work.longestChunk],
      hessian: [Float32Array, work.longestChunk],
      scores: [Float64Array, work.longestChunk],
      gains: [Float32Array, work.longestChunk],
      weights: [Float32Array, work.longestChunk],
      records: [Uint8Array, RECORD_BYTES * (longestQuery + 4)],
      discounts: [Float32Array, longestQuery],
      ranks: [Int32Array, longestQuery],
    });
    const key = orders[ORDER.key];
    const isForSlope = orders[ORDER.price] >= 0;
    work.priceSums.fill(0, partStart[part] * sumsPerChunk, partStart[part + 1] * sumsPerChunk);
    const from = start[chunkStart[partStart[part]]];
    let to = from;
    chunkSums.fill(0, partStart[part] * SUM.size, partStart[part + 1] * SUM.size);
    for (let chunk = partStart[part]; chunk < partStart[part + 1]; chunk++) {
      const first = start[chunkStart[chunk]];
      const listed = to;
      objective.load(memory, first, start[chunkStart[chunk + 1]] - first);
      for (let query = chunkStart[chunk]; query < chunkStart[chunk + 1]; query++) {
        if (!isTrained[query] || uniformAt(~key, query) >= settings.querySample) continue;
        if (!objective.differentiate(start[query], start[query + 1] - start[query])) continue;
        if (isForSlope) turnToSlope(memory, chunk, first, start[query], start[query + 1]);
        to = sampler.draw(memory, chunk, first, start[query], start[query + 1], to);
      }
      sampler.store(memory, chunk, first, listed, to);
    }
    work.ranges.set([from, to], rangeIndex(work, part, 0));
  };
}
