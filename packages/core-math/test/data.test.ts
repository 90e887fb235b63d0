import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import {
  filterRows,
  flagColumn,
  groupRows,
  numberColumn,
  rowsOfGroup,
  takeRows,
  toTable,
} from "../src";
import { parseOptions, readSaved } from "../src/internal";

describe("tables", () => {
  it("are made from rows, with NaN where a row lacks a number", () => {
    const table = toTable([{ a: 1 }, { a: "2.5", b: true }]);
    expect([...numberColumn(table, "a")]).toEqual([1, 2.5]);
    expect([...numberColumn(table, "b", { allowMissing: true })]).toEqual([NaN, 1]);
  });

  it("keep the kind of each column when rows are taken", () => {
    const taken = takeRows({ a: Int32Array.of(1, 2, 3), b: ["x", "y", "z"] }, [2, 0]);
    expect(taken).toEqual({ a: Int32Array.of(3, 1), b: ["z", "x"] });
  });

  it("keep the rows that pass a test", () => {
    const table = { a: Int32Array.of(1, 2, 3), b: ["x", "y", "z"] };
    const odd = filterRows(table, (row) => table.a[row] % 2);
    expect(odd).toEqual({ a: Int32Array.of(1, 3), b: ["x", "z"] });
  });

  it("refuse data that were not awaited", () => {
    expect(() => toTable(Promise.resolve({ a: [1] }))).toThrow("await");
  });

  it("name the column and row of a bad value", () => {
    expect(() => toTable({ a: [1], b: [1, 2] })).toThrow('Column "b" has 2 rows, but "a" has 1');
    expect(() => numberColumn({ a: [1] }, "b")).toThrow('Column "b" is missing');
    expect(() => numberColumn({ a: [1, "0x10"] }, "a")).toThrow(
      '"a", row 2: "0x10" is not a number',
    );
    expect(() => numberColumn({ a: [1, null] }, "a")).toThrow("row 2: the value is missing");
    expect(() => numberColumn({ a: [Infinity] }, "a")).toThrow("row 1: Infinity is not finite");
    expect(() => flagColumn({ a: [0, 2] }, "a")).toThrow("row 2: 2 is neither 0 nor 1");
    expect(() => groupRows({ a: [1, NaN] }, "a")).toThrow("row 2: the id is missing");
  });

  it("group rows by id, in any order", () => {
    const id = fc.oneof(fc.integer({ min: 0, max: 5 }), fc.constantFrom("a", "b", "1.0", "01"));
    const property = fc.property(fc.array(id), (ids) => {
      const groups = groupRows({ ids }, "ids");
      expect(groups.ids).toEqual(groupRows({ ids: ids.toReversed() }, "ids").ids);
      expect(new Set(groups.ids)).toEqual(new Set(ids));
      groups.ids.forEach((value, group) => {
        const expected = [...ids.keys()].filter((row) => ids[row] === value);
        expect([...rowsOfGroup(groups, group)]).toEqual(expected);
      });
    });
    fc.assert(property, { seed: 1 });
  });

  it("group a number with the text that spells it", () => {
    const { ids, groupOf } = groupRows({ id: ["3", 1.1, "1.10", 3, "1.1", 3n, "4"] }, "id");
    expect(ids).toEqual([1.1, 3, "1.10", "4"]);
    expect([...groupOf]).toEqual([1, 0, 2, 1, 0, 1, 3]);
  });
});

it("names a wrong, absent or unknown option", () => {
  const schema = z.strictObject({ trees: z.int().min(1), rate: z.number().default(0.1) });
  expect(parseOptions("fit", schema, { trees: 2 })).toEqual({ trees: 2, rate: 0.1 });
  expect(() => parseOptions("fit", schema, undefined)).toThrow('fit: option "trees" must be given');
  expect(() => parseOptions("fit", schema, { trees: 0 })).toThrow('option "trees" is 0');
  expect(() => parseOptions("fit", schema, { trees: 1, tree: 1 })).toThrow('unknown option "tree"');
});

it("reads only its own saved format", () => {
  const format = { format: "model", formatVersion: 1 };
  const read = (saved) => readSaved(saved, format, z.object({ x: z.number() }));
  expect(read(JSON.stringify({ ...format, x: 2 }))).toEqual({ x: 2 });
  expect(() => read({ ...format, x: "2" })).toThrow('"x"');
  expect(() => read({ format: "policy" })).toThrow('its format is "policy"');
  expect(() => read({ ...format, formatVersion: 2 })).toThrow("format version 2");
  expect(() => read("{")).toThrow("not a saved");
});
