import type { Random } from "./random";

/** A unit of a sample, and how many units it stands for: one over its chance of being drawn. */
export interface SampledUnit {
  index: number;
  weight: number;
}

/**
 * Draws `count` units with chances in proportion to their sizes, from the largest down. One whose chance
 * would pass 1 is certain. The others are cut, by size, into strata of equal total size, and
 * equal steps from one random start take a unit from each (Madow's systematic sample).
 * A lone drawn unit would not show its variance, so the sample then has one unit more.
 * @param sizes none below 0. A unit of size 0 is drawn only if all are.
 */
export function sampleBySize(
  sizes: ArrayLike<number>,
  count: number,
  random: Random,
): SampledUnit[] {
  const all = Array.from({ length: sizes.length }, (_, index) => index);
  const order = random.shuffle(all).sort((a, b) => sizes[b] - sizes[a]);
  if (order.length <= count) return order.map((index) => ({ index, weight: 1 }));

  const sizeFrom = new Float64Array(order.length + 1);
  for (let at = order.length - 1; at >= 0; at--) sizeFrom[at] = sizeFrom[at + 1] + sizes[order[at]];
  const sample: SampledUnit[] = [];
  let at = 0;
  for (; at < count && sizes[order[at]] * (count - at) >= sizeFrom[at]; at++)
    sample.push({ index: order[at], weight: 1 });
  if (at === count - 1) return sampleBySize(sizes, count + 1, random);

  const step = sizeFrom[at] / (count - at);
  for (let reach = step * random.uniform(); sample.length < count; at++) {
    const size = sizes[order[at]];
    if ((reach -= size) > 0 && order.length - at > count - sample.length) continue;
    sample.push({ index: order[at], weight: step / size });
    reach += step;
  }
  return sample;
}

/**
 * The variance of Σ weight · value over the samples that `sampleBySize` could have drawn. Neighbours
 * come from neighbouring strata, so their differences measure it:
 * n / (2 (n − 1)) · Σ (1 − chance) (weight · value − the one before)², over the n units that were not certain.
 * It is NaN if there is just one of those.
 */
export function varianceOfSampledTotal(
  values: ArrayLike<number>,
  weights: ArrayLike<number>,
): number {
  const drawn = Array.from(weights, (weight, i) => ({
    total: weight * values[i],
    chance: 1 / weight,
  })).filter(({ chance }) => chance < 1);
  if (drawn.length === 0) return 0;
  let squares = 0;
  for (let i = 1; i < drawn.length; i++) {
    const before = drawn[i - 1];
    const unit = drawn[i];
    squares += (1 - (before.chance + unit.chance) / 2) * (unit.total - before.total) ** 2;
  }
  return (squares * drawn.length) / (2 * (drawn.length - 1));
}
