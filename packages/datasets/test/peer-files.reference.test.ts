import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { dateColumn, readTable, toParquet } from "../src";

const folder = mkdtempSync(join(tmpdir(), "peer-files-"));
const read = (name, options?) => readTable(join(folder, name), options);
let readByPandas;

beforeAll(async () => {
  const rows = [
    { id: "1.10", price: 1.5, sold: true },
    { id: "NA", price: NaN },
  ];
  writeFileSync(join(folder, "ours.parquet"), await toParquet(rows));
  const script = join(import.meta.dirname, "peer-files.py");
  readByPandas = JSON.parse(execFileSync(process.env.PEER_PYTHON ?? "python3", [script, folder]));
}, 120_000);
afterAll(() => rmSync(folder, { recursive: true }));

it("pandas reads our Parquet", () => {
  expect(readByPandas).toEqual([
    ["1.10", 1.5, true],
    ["NA", null, null],
  ]);
});

it.each(["exact.parquet", "exact-integers.parquet", "exact.feather"])(
  "%s keeps every value",
  async (name) => {
    expect(await read(name)).toEqual({
      price: Float64Array.of(19.99, NaN, -0.07),
      one: Float64Array.of(1, 2, 3),
      fine: Float64Array.of(19.99, 1, NaN),
      wide: ["1152921504606846976", "1152921504606846977", null],
      unsigned: ["18446744073709551615", "18446744073709551614", null],
      coded: ["1152921504606846976", "1152921504606846977", null],
      bytes: ["0080", "0081", null],
      fixed: ["ff80", "ff81", null],
      words: ["NA", "é", null],
      empty: ["", "a", null],
      lists: [["a", "b"], [], null],
    });
  },
);

it.each(["lz4.feather", "zstd.feather", "lz4.parquet"])(
  "%s has the long columns that were compressed",
  async (file) => {
    const table = await read(file);
    const plain = await read("uncompressed.feather");
    expect(table.nothing.filter(Number.isNaN)).toHaveLength(200_000);
    for (const name of ["cycle", "noise"])
      expect(Buffer.from(table[name].buffer).equals(Buffer.from(plain[name].buffer))).toBe(true);
  },
);

it.each([
  ["parts"],
  ["log.jsonl"],
  ["log.csv.zip"],
  ["log.xlsx"],
  ["sheets.xlsx", { sheet: "Log" }],
  ["sheets.xlsx", { columns: ["market", "id", "price", "sold", "time"] }],
])("%s gives the frame that was saved", async (name, options) => {
  const table = await read(name, options);
  expect({ ...table, time: [...dateColumn(table, "time")] }).toEqual({
    market: ["EMEA", "NA", "NA"],
    id: ["1.1", "1.10", "007"],
    price: Float64Array.of(19.99, NaN, 1.234),
    sold: Float64Array.of(1, 0, 1),
    time: [13, 14, 15].map((second) => Date.UTC(2024, 0, 13, 8, 32, second)),
  });
});

it("does not choose among a workbook's tables, and names Stata's files", async () => {
  await expect(read("sheets.xlsx")).rejects.toThrow('several tables: "Log", "Hotels"');
  for (const name of ["new.dta", "old.dta"]) await expect(read(name)).rejects.toThrow("Stata");
});
