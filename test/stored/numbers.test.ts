import fc from "fast-check";
import { expect, test } from "vitest";
import { changesIn, numbersOf, requireSameOrNewer } from "./numbers.js";

const changes = (before, after) => changesIn(numbersOf(before), numbersOf(after));
const column = fc.array(fc.double({ min: 1, max: 2, noNaN: true }), {
  minLength: 1,
  maxLength: 300,
  size: "max",
});

test("one changed value shows in a column of any length, and the last bits do not", () => {
  const property = fc.property(column, fc.nat(), (values, index) => {
    const at = index % values.length;
    expect(changes({ values }, { values: values.map((x) => x * (1 + 1e-13)) })).toEqual([]);
    expect(changes({ values }, { values: values.with(at, values[at] + 1e-4) })).toHaveLength(1);
    expect(changes({ values }, { values: values.with(at, NaN) })).toHaveLength(1);
  });
  fc.assert(property, { seed: 1 });
});

test("a new order, a lost field and a flipped flag are changes, and a new field is not", () => {
  const ranks = Int32Array.from({ length: 100 }, (_, at) => at);
  expect(changes({ ranks }, { ranks: ranks.with(0, 12).with(12, 0) })).toHaveLength(1);
  expect(changes({ a: 0, b: Infinity }, { b: 1 })).toHaveLength(2);
  expect(changes({ converged: true }, { converged: false })).toHaveLength(1);
  expect(changes({ a: 1 }, { a: 1, b: 2 })).toEqual([]);
});

test("new numbers are recorded only under a higher version", () => {
  const stored = { version: 2, numbers: numbersOf({ price: 1 }) };
  const offer = (version, price, isRecording) => () =>
    requireSameOrNewer(stored, { version, numbers: numbersOf({ price }) }, { isRecording });
  for (const isRecording of [false, true]) {
    expect(offer(2, 1, isRecording)).not.toThrow();
    expect(offer(2, 1.001, isRecording)).toThrow(/raise the algorithm's version.*\nprice: was 1/);
    expect(offer(1, 1, isRecording)).toThrow(/may not fall/);
  }
  expect(offer(3, 1.001, false)).toThrow(/npm run record/);
  expect(offer(3, 1.001, true)).not.toThrow();
});

test("numbers that hang on the last bits are compared on the engine that stored them", () => {
  const record = (engine, cost, gain) => ({
    version: 1,
    engine,
    numbers: numbersOf({ cost, onOneEngine: { gain } }),
  });
  const offer = (current) => () => requireSameOrNewer(record("a", 1, 1), current, {});
  expect(offer(record("b", 1, 2))).not.toThrow();
  expect(offer(record("a", 1, 2))).toThrow(/gain/);
  expect(offer(record("b", 2, 1))).toThrow(/cost/);
});
