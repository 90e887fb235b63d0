import { scramble } from "../../data/hash";
import { discountAt } from "../../measure/gain";
import { kernels } from "../../simd/scratch";
import { ORDER, type Workspace } from "../workspace";
import type { ChunkMemory, Objective } from "./objective";

/** In the order of the kernel's codes for them. */
const PAIR_OBJECTIVES = ["ndcg", "map", "mrr", "pairwise"];

/** The kernel counts ranks, which takes time in the square of a list's length. Longer ones are sorted. */
const LONGEST_COUNTED = 1000;

function writeRanks(scores: Float64Array, salt: number, ranks: Int32Array): void {
  const order = new Int32Array(scores.length).map((_, row) => row);
  order.sort((a, b) => scores[b] - scores[a] || scramble(salt, a) - scramble(salt, b));
  order.forEach((row, rank) => (ranks[row] = rank));
}

/** Feeds the kernel in assembly/lambda-rank.ts. */
export function lambdaRank({
  scores,
  gains,
  data,
  settings,
  orders,
  longestQuery,
}: Workspace): Objective {
  const metric = PAIR_OBJECTIVES.indexOf(settings.objective);
  const truncation = Math.min(settings.truncation, longestQuery);
  const discounts = new Float32Array(longestQuery).map((_, rank) => discountAt(rank));
  let kernel = kernels().lambdaRank;
  let memory: ChunkMemory | undefined;
  // Addresses, less the offset of the chunk's first row where they are by row.
  let recordsAt = 0;
  let discountsAt = 0;
  let scoresAt = 0;
  let gainsAt = 0;
  let weightsAt = 0;
  let gradientAt = 0;
  let hessianAt = 0;
  return {
    load(chunk, first, size) {
      if (chunk !== memory) chunk.discounts.set(discounts);
      memory = chunk;
      kernel = kernels().lambdaRank;
      chunk.scores.set(scores.subarray(first, first + size));
      // Shared memory is copied a byte at a time unless the source starts on a whole word.
      chunk.gains.set(gains.subarray(first & ~1, first + size));
      if (data.weight) chunk.weights.set(data.weight.subarray(first, first + size));
      [recordsAt, discountsAt] = [chunk.records.byteOffset, chunk.discounts.byteOffset];
      scoresAt = chunk.scores.byteOffset - 8 * first;
      gainsAt = chunk.gains.byteOffset - 4 * (first & ~1);
      weightsAt = chunk.weights.byteOffset - 4 * first;
      gradientAt = chunk.gradient.byteOffset - 4 * first;
      hessianAt = chunk.hessian.byteOffset - 4 * first;
    },
    differentiate(first, size) {
      if (gains[first] === gains[first + size - 1]) return false;
      const salt = scramble(orders[ORDER.key], first);
      const ranks = size > LONGEST_COUNTED ? memory?.ranks : undefined;
      if (ranks) writeRanks(scores.subarray(first, first + size), salt, ranks);
      kernel(
        metric,
        truncation,
        size,
        salt,
        settings.rankBlur,
        recordsAt,
        discountsAt,
        ranks ? ranks.byteOffset : 0,
        scoresAt + 8 * first,
        gainsAt + 4 * first,
        data.weight ? weightsAt + 4 * first : 0,
        gradientAt + 4 * first,
        hessianAt + 4 * first,
      );
      return true;
    },
  };
}
