import { sharedArray, TwosidedError } from "@twosided/core-math";
import { CODES } from "../data/bundles";
import { BLOCK_WIDTH, type Dataset } from "../data/dataset";
import type { BoostSettings } from "./options";

/** The fields of a leaf's record. Sums are packed: see quantise.ts. */
export const LEAF = { sum: 0, rows: 1, lowest: 2, highest: 3, size: 4 } as const;

/** The fields of a candidate split. */
export const SPLIT = { gain: 0, feature: 1, bin: 2, missingLeft: 3, leftSum: 4, size: 5 } as const;

/** The fields of the orders for the current step. */
export const ORDER = {
  key: 0,
  /** The price feature whose slope the tree is for, or −1 for a plain tree. */
  price: 1,
  /** The leaf that is split, which becomes its own left child. */
  parent: 2,
  /** The new right child; 0 at the root. */
  child: 3,
  /** Of those two, the one whose histogram is built from its rows. */
  smaller: 4,
  /** The slot of the larger one's histogram, which holds the parent's until then. */
  largerSlot: 5,
  smallerSlot: 6,
  size: 7,
} as const;

/** The fields of the record of the split that made a leaf. */
export const MOVE = { parent: 0, column: 1, size: 2 } as const;

/** A chunk's sums: Σ size and Σ size² over all rows, and Σ |gradient| and Σ hessian over those kept. */
export const SUM = { sizes: 0, squares: 1, gradients: 2, hessians: 3, size: 4 } as const;

/** What derivatives are multiplied by before rounding, and the size that is sure to be sampled. */
export const SCALE = { gradient: 0, hessian: 1, sure: 2, size: 3 } as const;

/** Floating-point sums are taken over fixed chunks of about this many rows. */
const CHUNK_ROWS = 2048;
/** Sums within a query are taken in single precision. */
const MAX_QUERY = 1_000_000;
const QUADRATIC_OBJECTIVES = ["pairwise", "map", "mrr"];
const MAX_QUADRATIC_QUERY = 10_000;
const MAX_HISTOGRAM_CELLS = 2 ** 29;

/** All that one model's threads share. Each thread takes a part: a run of whole chunks. */
export interface Workspace {
  data: Dataset;
  settings: BoostSettings;
  /** By query. */
  isTrained: Uint8Array;
  longestQuery: number;
  longestChunk: number;
  /** Chunk c holds the queries from `chunkStart[c]` up to `chunkStart[c + 1]`. */
  chunkStart: Int32Array;
  partStart: Int32Array;
  scores: Float64Array;
  /** A gradient and a hessian for each row, as two floats until they are packed into one double. */
  packed: Float64Array;
  chunkSums: Float64Array;
  /** Each row's gain as a share of the most that its query can earn, or for pairs its label's level. */
  gains: Float32Array;
  /** Each part's sampled rows, leaf by leaf. */
  rows: Int32Array;
  /** By part and leaf: where its rows start and end. */
  ranges: Int32Array;
  partSums: Float64Array;
  /** By part, block, byte and code. */
  partHistograms: Float64Array;
  /** By slot, feature and bin, cumulative within a feature. */
  histograms: Float64Array;
  leaves: Float64Array;
  leafValues: Float64Array;
  /** The best split in each block, for the left child and then the right. */
  splits: Float64Array;
  /** By feature: whether this tree may use it. */
  isDrawn: Uint8Array;
  /** By part and leaf: its rows, sampled or not. */
  leafCounts: Int32Array;
  moves: Int32Array;
  /** By leaf and code: whether the split that made the leaf sends that code left, away from it. */
  goesLeft: Uint8Array;
  orders: Int32Array;
  scales: Float64Array;
  /** By part and position: the packed sum of the rows shown there. */
  positionSums: Float64Array;
  /** The latest change in each position's bias. */
  positionSteps: Float64Array;
  /** By chunk and price feature: its row of the Hessian's lower triangle, and last its gradient. */
  priceSums: Float64Array;
  /** The latest change in the constant of each price feature's slope. */
  priceSteps: Float64Array;
}

export function rangeIndex(work: Workspace, part: number, leaf: number): number {
  return 2 * (part * work.settings.leaves + leaf);
}

/** An equal share of all rows, from a multiple of 64: shared memory copies fast only when aligned. */
export function rowsOfPart({ scores, partSums }: Workspace, part: number): [number, number] {
  const share = 64 * Math.ceil(scores.length / partSums.length / 64);
  return [Math.min(scores.length, part * share), Math.min(scores.length, (part + 1) * share)];
}

/** Memory that is not shared is copied several times faster. */
const ownArray: typeof sharedArray = (type, length) =>
  new type(new ArrayBuffer(length * type.BYTES_PER_ELEMENT));

export function createWorkspace(
  data: Dataset,
  settings: BoostSettings,
  threads: number,
): Workspace {
  const { leaves } = settings;
  if (leaves * data.totalBins > MAX_HISTOGRAM_CELLS) {
    throw new TwosidedError(
      "too-large",
      `${leaves} leaves of ${data.totalBins} bins need over 4 GiB. Use fewer leaves, bins or features.`,
    );
  }
  const { start } = data;
  const isTrained = sharedArray(Uint8Array, start.length - 1);
  const chunkStart = [0];
  let longestQuery = 0;
  let longestChunk = 0;
  for (let query = 0; query < isTrained.length; query++) {
    const filled = start[query + 1] - start[chunkStart[chunkStart.length - 1]];
    longestQuery = Math.max(longestQuery, start[query + 1] - start[query]);
    longestChunk = Math.max(longestChunk, filled);
    if (filled >= CHUNK_ROWS || query + 1 === isTrained.length) chunkStart.push(query + 1);
  }
  const limit = QUADRATIC_OBJECTIVES.includes(settings.objective) ? MAX_QUADRATIC_QUERY : MAX_QUERY;
  if (longestQuery > limit) {
    throw new TwosidedError(
      "too-large",
      `A query has ${longestQuery} rows, and the limit for the objective "${settings.objective}" is ${limit}.`,
    );
  }
  const chunks = chunkStart.length - 1;
  const parts = Math.min(threads, chunks);
  const array = parts > 1 ? sharedArray : ownArray;
  const rowCount = data.label.length;
  const hasGains = !["sequential-logit", "binary", "squared-error"].includes(settings.objective);
  return {
    data,
    settings,
    isTrained,
    longestQuery,
    longestChunk,
    chunkStart: Int32Array.from(chunkStart),
    partStart: Int32Array.from({ length: parts + 1 }, (_, part) => (part * chunks) / parts),
    scores: array(Float64Array, rowCount),
    packed: array(Float64Array, rowCount),
    gains: array(Float32Array, hasGains ? rowCount : 0),
    rows: array(Int32Array, rowCount),
    chunkSums: array(Float64Array, SUM.size * chunks),
    ranges: array(Int32Array, 2 * parts * leaves),
    partSums: array(Float64Array, parts),
    partHistograms: array(Float64Array, parts * data.blocks * BLOCK_WIDTH * CODES),
    histograms: array(Float64Array, leaves * data.totalBins),
    leaves: array(Float64Array, leaves * LEAF.size),
    leafValues: array(Float64Array, leaves),
    splits: array(Float64Array, 2 * data.blocks * SPLIT.size),
    isDrawn: array(Uint8Array, data.features.length),
    leafCounts: array(Int32Array, parts * leaves),
    moves: array(Int32Array, leaves * MOVE.size),
    goesLeft: array(Uint8Array, leaves * CODES),
    orders: array(Int32Array, ORDER.size).fill(-1, ORDER.price, ORDER.price + 1),
    scales: array(Float64Array, SCALE.size),
    positionSums: array(Float64Array, parts * settings.positionCount),
    positionSteps: array(Float64Array, settings.positionCount),
    priceSums: array(Float64Array, chunks * data.prices.length * (data.prices.length + 1)),
    priceSteps: array(Float64Array, data.prices.length),
  };
}
