import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readTable } from "../src";
import { nearestQuotient } from "../src/cells/quotient";
import { plainGrid } from "../src/csv/plain-lines";
import { isBlank, splitRecords } from "../src/csv/records";

it("finds the cells that Papa finds, or leaves the block to it", () => {
  const plain = fc.constantFrom("1", "-2.5", "", "é", "😀", "a b", '"x"', '"x,;y"');
  const awkward = fc.constantFrom(" ", '"', 'a"b', '"a""b"', '"a\nb"', '"a" ', ' "a"', ",", "\n");
  const cell = fc.oneof({ arbitrary: plain, weight: 9 }, { arbitrary: awkward, weight: 1 });
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 3 });
  let taken = 0;
  fc.assert(
    fc.property(rows, fc.constantFrom(",", ";", "\t"), (lines, delimiter) => {
      const text = lines.map((line) => `${line.join(delimiter)}\n`).join("");
      const grid = plainGrid(text, delimiter, 3);
      if (!grid) return;
      taken++;
      const records = Array.from({ length: grid.rows }, (_, row) =>
        [0, 1, 2].map((place) => grid.column(place).textAt(row)),
      );
      expect({ records, rest: "" }).toEqual(splitRecords(text, delimiter, false, 0));
      expect(records.some(isBlank)).toBe(false);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect(taken).toBeGreaterThan(1000);
});

it("reads back every bit of doubles that a program printed", async () => {
  const random = Random.fromSeed(1);
  const x = Float64Array.from({ length: 40_000 }, () => random.normal() * 10 ** random.integer(12));
  const y = x.map(() => random.uniform() / 10 ** random.integer(6));
  const lines = Array.from(x, (value, row) => `${value},${y[row]}\n`);
  const table = await readTable(Buffer.from(`x,y\n${lines.join("")}`));
  expect(x.findIndex((value, row) => value !== table.x[row])).toBe(-1);
  expect(y.findIndex((value, row) => value !== table.y[row])).toBe(-1);
});

it("leaves a quotient halfway between two doubles undecided", () => {
  // 2⁵² + ½, where doubles are whole numbers.
  expect(nearestQuotient(450_359_962e8, 73_704_965, 10)).toBeNaN();
  expect(nearestQuotient(450_359_962e8, 73_704_966, 10)).toBe(2 ** 52 + 1);
});

it("keeps apart neighbouring labels that differ only beyond ASCII, or far into the cell", async () => {
  const labels = ["é", "è", "è", `${"x".repeat(40)}a`, `${"x".repeat(40)}b`];
  const written = Array.from({ length: 40_000 }, (_, row) => labels[row % labels.length]);
  const { label } = await readTable(Buffer.from(`label\n${written.join("\n")}\n`));
  expect(written.findIndex((text, row) => text !== label[row])).toBe(-1);
});
