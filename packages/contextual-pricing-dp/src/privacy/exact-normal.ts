// Karney (2016), "Sampling exactly from the normal distribution": only comparisons of random
// digits are used, so the result has no rounding error and no truncated tail.
import type { Words } from "./noise";

/** A uniform number in (0, 1), in base 2³². Digits are drawn when they are first needed. */
type Digits = number[];

function digit(number: Digits, place: number, words: Words): number {
  while (number.length <= place) number.push(words.next());
  return number[place];
}

function isLess(a: Digits, b: Digits, words: Words): boolean {
  let place = 0;
  while (digit(a, place, words) === digit(b, place, words)) place++;
  return a[place] < b[place];
}

function integerBelow(count: number, words: Words): number {
  const limit = 2 ** 32 - (2 ** 32 % count);
  for (;;) {
    const word = words.next();
    if (word < limit) return word % count;
  }
}

/** True with probability e^(−1/2): a falling run of uniforms that starts below 1/2 has even length. */
function halfExponentialTrial(words: Words): boolean {
  let last = [words.next()];
  if (last[0] >= 2 ** 31) return true;
  for (let even = false; ; even = !even) {
    const next = [words.next()];
    if (!isLess(next, last, words)) return even;
    last = next;
  }
}

/** True with probability exp(−x(2k + x)/(2k + 2)). */
function fractionTrial(k: number, x: Digits, words: Words): boolean {
  for (let last = x, even = true; ; even = !even) {
    const next = [words.next()];
    if (!isLess(next, last, words)) return even;
    const slot = integerBelow(2 * k + 2, words);
    if (slot > 2 * k || (slot === 2 * k && !isLess([words.next()], x, words))) return even;
    last = next;
  }
}

export const MAX_NORMAL_BITS = 44;

/** ⌊2^bits · Z⌋ for a standard normal Z, with exactly that distribution. */
export function flooredNormal(bits: number, words: Words): number {
  draw: for (;;) {
    let k = 0;
    while (halfExponentialTrial(words)) k++;
    for (let trial = k * (k - 1); trial > 0; trial--)
      if (!halfExponentialTrial(words)) continue draw;
    const x = [words.next()];
    for (let trial = 0; trial <= k; trial++) if (!fractionTrial(k, x, words)) continue draw;
    const low = bits > 32 ? digit(x, 1, words) >>> (64 - bits) : 0;
    const size = k * 2 ** bits + Math.floor(x[0] * 2 ** (bits - 32)) + low;
    return words.next() & 1 ? size : -size - 1;
  }
}
