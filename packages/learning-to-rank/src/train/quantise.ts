// A row's gradient and hessian are rounded to integers and packed as gradient · 2²⁶ + hessian. One
// addition then updates both, and sums are exact, so they do not depend on order or on threads.
import { scramble } from "../data/hash";
import { ORDER, rangeIndex, SCALE, SUM, type Workspace } from "./workspace";

export const SHIFT = 2 ** 26;

export function gradientOf(packed: number): number {
  return Math.floor(packed * (1 / SHIFT));
}

export function hessianOf(packed: number): number {
  return packed - gradientOf(packed) * SHIFT;
}

/**
 * Sets scales that fill the bits; the spare sixteenth takes up the noise of rounding. It also sets
 * the size from which the next tree is sure to keep a row. Sampling adds at most `sure` · Σ size to
 * the variance of a sum, which is then `samplingNoise` · Σ size².
 */
export function chooseScales({ chunkSums, scales, settings }: Workspace): void {
  const sums = new Float64Array(SUM.size);
  for (let at = 0; at < chunkSums.length; at++) sums[at % SUM.size] += chunkSums[at];
  const room = (15 / 16) * SHIFT;
  scales[SCALE.gradient] = sums[SUM.gradients] > 0 ? room / sums[SUM.gradients] : 1;
  scales[SCALE.hessian] = sums[SUM.hessians] > 0 ? room / sums[SUM.hessians] : 1;
  const sure = (settings.samplingNoise * sums[SUM.squares]) / sums[SUM.sizes];
  scales[SCALE.sure] = Number.isFinite(sure) ? sure : 0;
}

/** Packs the derivatives of a part's sampled rows, rounding without bias, and sums them. */
export function pack(work: Workspace, part: number): number {
  const { packed, rows, ranges, scales } = work;
  const floats = new Float32Array(packed.buffer);
  const key = work.orders[ORDER.key] ^ 0x55555555;
  const gradientScale = scales[SCALE.gradient];
  const hessianScale = scales[SCALE.hessian];
  const shift = SHIFT;
  const range = rangeIndex(work, part, 0);
  let total = 0;
  for (let at = ranges[range], end = ranges[range + 1]; at < end; at++) {
    const row = rows[at];
    const bits = scramble(key, row);
    const gradient = Math.floor(floats[row << 1] * gradientScale + (bits & 0xffff) / 0x10000);
    const hessian = Math.floor(floats[(row << 1) | 1] * hessianScale + (bits >>> 16) / 0x10000);
    total += packed[row] = gradient * shift + hessian;
  }
  return total;
}
