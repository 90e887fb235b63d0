import type { Groups } from "@twosided/core-math";
import type { FeatureColumn } from "./columns";
import { scramble } from "./hash";
import { sortedNumbers } from "./sort";

/** Bin 0 holds missing values. Bin b above it holds the values in (edges[b − 2], edges[b − 1]]. */
export interface Binning {
  edges: Float64Array;
  /** The 1st and 99th percentiles of the finite values: where the trees have something to go on. */
  support: [number, number];
}

/** Distinct values, ascending, and how often each occurs. */
interface Tally {
  values: Float64Array;
  counts: Int32Array;
  /** The sum of the counts. */
  size: number;
}

/** A column is tallied over this many rows, or if its values are too many, sorted over fewer. */
const TALLIED_ROWS = 100_000;
const SORTED_VALUES = 16_000;
const MIN_QUERIES = 1000;
const TALLY_BITS = 12;
/** A bin that is cut by frequency holds at least this many of the sampled values. */
const MIN_BIN_SIZE = 3;

/** Whole queries in a scrambled order, as only they have an identity that survives a shuffle. */
export function sampleQueries({ start, rows }: Groups): Pick<Groups, "start" | "rows"> {
  const count = start.length - 1;
  const order = Int32Array.from({ length: count }, (_, query) => query);
  const ends = [0];
  for (let i = 0; i < count && (i < MIN_QUERIES || ends[i] < TALLIED_ROWS); i++) {
    const other = i + ((scramble(0, i) >>> 1) % (count - i));
    [order[i], order[other]] = [order[other], order[i]];
    ends.push(ends[i] + start[order[i] + 1] - start[order[i]]);
  }
  const sampled = new Int32Array(ends[ends.length - 1]);
  for (let i = 0; i + 1 < ends.length; i++)
    sampled.set(rows.subarray(start[order[i]], start[order[i] + 1]), ends[i]);
  return { start: Int32Array.from(ends), rows: sampled };
}

// As in sort.ts, each long loop has a function to itself.

/** Copies the values of these rows that are not missing, and returns how many there are. */
function gatherPresent(column: FeatureColumn, rows: Int32Array, present: Float64Array): number {
  let size = 0;
  for (let i = 0; i < rows.length; i++) {
    const value = column[rows[i]] + 0;
    present[size] = value;
    size += +(value === value);
  }
  return size;
}

/** Counts values in a hash table. It gives up, and returns false, once `slots` lists half of it. */
function countInTable(
  values: Float64Array,
  keys: Float64Array,
  counts: Int32Array,
  slots: number[],
): boolean {
  const words = new Int32Array(values.buffer, 0, 2 * values.length);
  const size = keys.length;
  const shift = 32 - TALLY_BITS;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    let slot =
      Math.imul(Math.imul(words[2 * i], 0x85ebca6b) ^ words[2 * i + 1], 0x9e3779b1) >>> shift;
    while (keys[slot] !== value && counts[slot] > 0) slot = (slot + 1) & (size - 1);
    if (counts[slot]++ > 0) continue;
    keys[slot] = value;
    if (2 * slots.push(slot) > size) return false;
  }
  return true;
}

/** Null if the distinct values are too many for a small hash table. */
function tallyFew(column: FeatureColumn, rows: Int32Array): Tally | null {
  const cells = 1 << TALLY_BITS;
  const keys = new Float64Array(cells);
  const present = new Float64Array(cells);
  const counts = new Int32Array(cells);
  const slots: number[] = [];
  let size = 0;
  for (let first = 0; first < rows.length; first += cells) {
    const found = gatherPresent(column, rows.subarray(first, first + cells), present);
    size += found;
    if (!countInTable(present.subarray(0, found), keys, counts, slots)) return null;
  }
  slots.sort((a, b) => keys[a] - keys[b]);
  return {
    values: Float64Array.from(slots, (slot) => keys[slot]),
    counts: Int32Array.from(slots, (slot) => counts[slot]),
    size,
  };
}

function tallyMany(column: FeatureColumn, { start, rows }: Pick<Groups, "start" | "rows">): Tally {
  const present = new Float64Array(rows.length);
  const count = start.length - 1;
  let size = 0;
  for (let query = 0; query < count && (size < SORTED_VALUES || query < MIN_QUERIES / 2);) {
    // These queries are needed even if none of their values is missing.
    const first = start[query++];
    while (
      query < count &&
      (size + start[query] - first < SORTED_VALUES || query < MIN_QUERIES / 2)
    )
      query++;
    size += gatherPresent(column, rows.subarray(first, start[query]), present.subarray(size));
  }
  const values = sortedNumbers(present.subarray(0, size));
  const counts = new Int32Array(size);
  const distinct = countRuns(values, counts);
  return { values: values.subarray(0, distinct), counts: counts.subarray(0, distinct), size };
}

/** Moves the distinct values to the front, counts each, and returns how many there are. */
function countRuns(sorted: Float64Array, counts: Int32Array): number {
  let distinct = 0;
  for (let i = 0; i < sorted.length; i++) {
    if (i === 0 || sorted[i] !== sorted[distinct - 1]) sorted[distinct++] = sorted[i];
    counts[distinct - 1]++;
  }
  return distinct;
}

/** A finite threshold that `low` is at or under and `high` is over. */
function between(low: number, high: number): number {
  if (low === -Infinity) return -Number.MAX_VALUE;
  if (high === Infinity) return Number.MAX_VALUE;
  const middle = low / 2 + high / 2;
  return middle < high ? middle : low;
}

/** Bins of about equal size. A value that would fill a bin has one to itself. */
function cut({ values, counts, size }: Tally, maxBins: number): Float64Array {
  const heavy = size / maxBins;
  let lightValues = size;
  let lightBins = maxBins;
  for (let run = 0; run < counts.length; run++) {
    if (counts[run] < heavy) continue;
    lightValues -= counts[run];
    lightBins--;
  }
  const edges: number[] = [];
  for (let run = 0, filled = 0; run + 1 < counts.length && edges.length < maxBins - 1; run++) {
    if (counts[run] < heavy) filled += counts[run];
    const isFull = filled >= MIN_BIN_SIZE && filled * Math.max(lightBins, 1) >= lightValues;
    if (counts.length > maxBins && !isFull && counts[run] < heavy && counts[run + 1] < heavy)
      continue;
    edges.push(between(values[run], values[run + 1]));
    if (filled > 0) lightBins--;
    lightValues -= filled;
    filled = 0;
  }
  return Float64Array.from(edges);
}

/** The first finite value that lies over `tail` values in from one end. */
function valuePast({ values, counts }: Tally, tail: number, step: 1 | -1): number {
  for (let run = step > 0 ? 0 : values.length - 1, passed = 0; run in values; run += step) {
    passed += counts[run];
    if (passed > tail && Number.isFinite(values[run])) return values[run];
  }
  return 0;
}

export function chooseBins(
  column: FeatureColumn,
  sample: Pick<Groups, "start" | "rows">,
  maxBins: number,
): Binning {
  const tally = tallyFew(column, sample.rows) ?? tallyMany(column, sample);
  const tail = tally.size / 100;
  return {
    edges: cut(tally, maxBins),
    support: [valuePast(tally, tail, 1), valuePast(tally, tail, -1)],
  };
}
