import fc from "fast-check";
import { expect, test } from "vitest";
import { distinctRows } from "../src/data/distinct-rows";
import { sortByKey, sortedNumbers } from "../src/data/sort";
import { scratch } from "../src/simd/scratch";

const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });
const listOf = (value) => fc.array(value, { maxLength: 150, size: "max" });

test("the radix sort orders numbers as the built-in one does, however close or extreme", () => {
  const close = fc.integer({ min: -9, max: 9 }).map((step) => 1.7e12 + step);
  check(listOf(fc.oneof(fc.double({ noNaN: true }), close)), (list) => {
    const values = Float64Array.from(list, (value) => value + 0);
    expect(sortedNumbers(values)).toEqual(values.toSorted());
  });
});

test("sorting by key is stable", () => {
  check(listOf(fc.constantFrom(-Infinity, 0, 1, 2, Infinity)), (list) => {
    const items = Int32Array.from(list.keys());
    const keys = Float64Array.from(list);
    sortByKey(items, keys, list.length);
    const expected = [...list.keys()].sort((a, b) => list[a] - list[b] || 0);
    expect([...items]).toEqual(expected);
    expect([...keys]).toEqual(expected.map((item) => list[item]));
  });
});

test("like rows, and only they, share a place", () => {
  const value = fc.constantFrom(NaN, 1, 1 + 2 ** -50, 2);
  check(listOf(fc.tuple(value, value)), (pairs) => {
    const { rows, placeOf } = distinctRows(
      [0, 1].map((k) => Float64Array.from(pairs, (pair) => pair[k])),
    );
    expect(rows.length).toBe(new Set(pairs.map(String)).size);
    expect(Array.from(placeOf, (place) => pairs[rows[place]])).toEqual(pairs);
  });
});

test("asking the kernels for more memory detaches no buffer, which would slow every typed array", () => {
  const { few } = scratch({ few: [Uint8Array, 1] });
  const { many } = scratch({ many: [Uint8Array, 2 * few.buffer.byteLength] });
  expect(many.buffer).not.toBe(few.buffer);
  expect(few.length).toBeGreaterThan(0);
});
