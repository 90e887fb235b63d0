import { expect, test } from "vitest";
import { z } from "zod";
import { readSaved } from "../src/internal";

const format = "twosided/example";
const today = {
  format,
  formatVersion: 3,
  migrations: {
    1: ({ price }) => ({ prices: [price] }),
    2: ({ prices }) => ({ cents: prices.map((price) => 100 * price) }),
  },
};
const read = (saved) =>
  readSaved({ format, ...saved }, today, z.strictObject({ cents: z.array(z.number()) }));

test("each earlier version passes through every later migration", () => {
  expect(read({ formatVersion: 1, price: 2 })).toEqual({ cents: [200] });
  expect(read({ formatVersion: 2, prices: [2, 3] })).toEqual({ cents: [200, 300] });
  expect(read({ formatVersion: 3, cents: [5] })).toEqual({ cents: [5] });
});

test("only a later version is told to upgrade", () => {
  expect(() => read({ formatVersion: 4 })).toThrow(/reads up to version 3. Upgrade/);
  expect(() => read({ formatVersion: 0 })).toThrow(/its format version is 0/);
  expect(() => read({ formatVersion: 2 })).toThrow(/it is no valid version 2/);
});
