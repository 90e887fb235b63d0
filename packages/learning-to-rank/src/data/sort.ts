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

const [DIGIT_BITS, DIGITS] = [11, 3];

/** One pass of a radix sort: deals `order` into `dealt` by a digit of the keys. */
function dealByDigit(keys: Int32Array, shift: number, order: Int32Array, dealt: Int32Array): void {
  const next = new Int32Array(1 << DIGIT_BITS);
  const mask = next.length - 1;
  for (let i = 0; i < keys.length; i++) next[(keys[i] >>> shift) & mask]++;
  for (let digit = 0, before = 0; digit <= mask; digit++) {
    before += next[digit];
    next[digit] = before - next[digit];
  }
  for (let i = 0; i < keys.length; i++) dealt[next[(keys[order[i]] >>> shift) & mask]++] = order[i];
}

/**
 * The numbers, none of them NaN, in ascending order. A radix sort in single precision leaves little
 * for the built-in sort, which is several times slower.
 */
export function sortedNumbers(values: Float64Array): Float64Array {
  const keys = new Int32Array(new Float32Array(values).buffer);
  let [order, dealt] = [new Int32Array(keys.length), new Int32Array(keys.length)];
  for (let i = 0; i < keys.length; i++) {
    keys[i] ^= (keys[i] >> 31) | (1 << 31);
    order[i] = i;
  }
  for (let digit = 0; digit < DIGITS; digit++) {
    dealByDigit(keys, digit * DIGIT_BITS, order, dealt);
    [order, dealt] = [dealt, order];
  }
  return settleTies(values, keys, order);
}

function settleTies(values: Float64Array, keys: Int32Array, order: Int32Array): Float64Array {
  const sorted = new Float64Array(values.length);
  for (let from = 0, to = 0; from < order.length; from = to) {
    let isSorted = true;
    for (; to < order.length && keys[order[to]] === keys[order[from]]; to++) {
      sorted[to] = values[order[to]];
      if (to > from && sorted[to] < sorted[to - 1]) isSorted = false;
    }
    if (!isSorted) sorted.subarray(from, to).sort();
  }
  return sorted;
}
