import { gather } from "@twosided/core-math/internal";

/** Up to this length, insertion beats the built-in sort, whose every call has a fixed cost. */
const SHORT = 64;

/** Sorts `items[from]` to `items[to − 1]` in place. The sort is stable. */
export function sortRange(
  items: Int32Array,
  from: number,
  to: number,
  compare: (a: number, b: number) => number,
): void {
  if (to - from > SHORT) {
    items.subarray(from, to).sort(compare);
    return;
  }
  for (let i = from + 1; i < to; i++) {
    const item = items[i];
    let place = i;
    for (; place > from && compare(items[place - 1], item) > 0; place--) {
      items[place] = items[place - 1];
    }
    items[place] = item;
  }
}

/**
 * Sorts the first `size` keys into ascending order, and the items with them. The sort is stable, and
 * for short lists several times faster than one that calls a function to compare.
 */
export function sortByKey(items: Int32Array, keys: Float64Array, size: number): void {
  if (size > SHORT) {
    const order = new Int32Array(size).map((_, i) => i).sort((a, b) => keys[a] - keys[b] || a - b);
    items.set(order.map((i) => items[i]));
    keys.set(gather(keys, order));
    return;
  }
  for (let i = 1; i < size; i++) {
    const item = items[i];
    const key = keys[i];
    let place = i;
    for (; place > 0 && keys[place - 1] > key; place--) {
      items[place] = items[place - 1];
      keys[place] = keys[place - 1];
    }
    items[place] = item;
    keys[place] = key;
  }
}

// Each loop below has a function to itself. V8 compiles a long loop while it runs, and must throw
// that code away if it then comes to lines that have never run.

const DIGIT_BITS = 11;
const DIGIT_VALUES = 2048;

/** The high word of a double, as a key that rises with the double when read without a sign. */
function keyAt(words: Int32Array, index: number): number {
  const high = words[2 * index + 1];
  return high ^ ((high >> 31) | (1 << 31));
}

function wordsOf(values: Float64Array): Int32Array {
  return new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
}

function countDigits(words: Int32Array, counts: Int32Array): void {
  for (let i = 0; 2 * i < words.length; i++) {
    const key = keyAt(words, i);
    counts[key & 2047]++;
    counts[2048 | ((key >>> 11) & 2047)]++;
    counts[4096 | (key >>> 22)]++;
  }
}

function countsToStarts(counts: Int32Array): void {
  for (let digit = 0, before = 0; digit < counts.length; digit++) {
    before += counts[digit];
    counts[digit] = before - counts[digit];
  }
}

function deal(
  values: Float64Array,
  words: Int32Array,
  shift: number,
  next: Int32Array,
  dealt: Float64Array,
): void {
  for (let i = 0; i < values.length; i++)
    dealt[next[(keyAt(words, i) >>> shift) & 2047]++] = values[i];
}

/** The first place from `from` on whose value is under the one before it, or else the length. */
function nextDescent(values: Float64Array, from: number): number {
  let at = from;
  while (at < values.length && values[at] >= values[at - 1]) at++;
  return at;
}

/** Orders each run of equal keys that is not in order already. */
function settleTies(values: Float64Array): void {
  const words = wordsOf(values);
  for (let to = 1; (to = nextDescent(values, to)) < values.length;) {
    const key = keyAt(words, to);
    let from = to;
    while (from > 0 && keyAt(words, from - 1) === key) from--;
    while (to < values.length && keyAt(words, to) === key) to++;
    values.subarray(from, to).sort();
  }
}

/**
 * The numbers, none of them NaN, in ascending order. A radix sort on their high words leaves little
 * for the built-in sort, which is several times slower.
 */
export function sortedNumbers(values: Float64Array): Float64Array {
  const counts = new Int32Array(3 * DIGIT_VALUES);
  countDigits(wordsOf(values), counts);
  const sorted = new Float64Array(values.length);
  const spare = new Float64Array(values.length);
  [sorted, spare, sorted].reduce((source, target, digit) => {
    const next = counts.subarray(digit * DIGIT_VALUES, (digit + 1) * DIGIT_VALUES);
    countsToStarts(next);
    deal(source, wordsOf(source), digit * DIGIT_BITS, next, target);
    return target;
  }, values);
  settleTies(sorted);
  return sorted;
}
