import type { Lists } from "@twosided/core-math";

/** Each product is given this share of a market's draws, where the lists that show it can make it up. */
const LEAST_SHARE = 1 / 16;
/** That may raise the market's draws by at most this factor. */
export const MOST_GROWTH = 6;

/** By list: the fewest lists that show any one of its products. */
export function fewestShowings({ productCount, start, product }: Lists): Int32Array {
  const showings = new Int32Array(productCount);
  for (let row = 0; row < product.length; row++) showings[product[row]]++;
  const fewest = new Int32Array(start.length - 1).fill(start.length - 1);
  for (let list = 0; list < fewest.length; list++) {
    for (let row = start[list]; row < start[list + 1]; row++)
      fewest[list] = Math.min(fewest[list], showings[product[row]]);
  }
  return fewest;
}

/**
 * By list: how often its draws are doubled. A seller's price rests only on the draws of the lists that
 * show it, so with even draws one that is seldom shown would price on noise, and fail the certificate.
 * @param fewest from {@link fewestShowings}
 * @param mostGrowth from 1 up
 */
export function allotDoublings(fewest: Int32Array, mostGrowth: number): Int32Array {
  const doublings = new Int32Array(fewest.length);
  for (let wanted = LEAST_SHARE * fewest.length; ; wanted *= 0.8) {
    let total = 0;
    for (let list = 0; list < fewest.length; list++) {
      doublings[list] = 0;
      while (fewest[list] << doublings[list] < wanted / Math.SQRT2) doublings[list]++;
      total += 1 << doublings[list];
    }
    if (total <= mostGrowth * fewest.length) return doublings;
  }
}
