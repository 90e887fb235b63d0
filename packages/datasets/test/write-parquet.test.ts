import { expect, it } from "vitest";
import { readTable, toParquet } from "../src";

it("writes ids as text and missing values as null", async () => {
  const rows = [
    { id: "1.10", shop: 7, price: 1.5, sold: true, mixed: 1 },
    { id: "1.1", shop: 8, price: NaN, mixed: "b" },
  ];
  expect(await readTable(await toParquet(rows, { text: ["shop"] }))).toEqual({
    id: ["1.10", "1.1"],
    shop: ["7", "8"],
    price: Float64Array.of(1.5, NaN),
    sold: Float64Array.of(1, NaN),
    mixed: ["1", "b"],
  });
});

it("names a cell that Parquet would not give back", async () => {
  await expect(toParquet([{ a: 1 }, { a: [2] }])).rejects.toThrow('Column "a", row 2');
});
