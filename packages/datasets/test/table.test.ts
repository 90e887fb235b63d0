import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { numberColumn, toTable } from "@twosided/core-math";
import fc from "fast-check";
import { parquetWriteBuffer } from "hyparquet-writer";
import Papa from "papaparse";
import { describe, expect, it } from "vitest";
import { readTable } from "../src";

const read = (text, options?) => readTable(Buffer.from(text), options);
const CLEAN = "hotel,price,booked\nRitz,1234.5,1\nElvis,,0\n";
const EXPECTED = {
  hotel: ["Ritz", "Elvis"],
  price: Float64Array.of(1234.5, NaN),
  booked: Float64Array.of(1, 0),
};

describe("a table", () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      semicolons: "hotel;price;booked\nRitz;1.234,5;1\nElvis;NA;0",
      tabs: CLEAN.replaceAll(",", "\t"),
      windows: `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`,
      titled: `Bookings, by hotel\n\n${CLEAN}\n,,\n`,
      paddedTitle: `Bookings,,\n,,\n${CLEAN}`,
      words: 'hotel , price , booked\nRitz,"1,234.50",TRUE\nElvis, NULL ,false',
      pandas: ",hotel,price,booked\n0,Ritz,1234.5,1.0\n1,Elvis,,0.0",
      rowNames: '"hotel","price","booked"\n"1","Ritz",1234.5,1\n"2","Elvis",NA,0',
      trailingDelimiter: "hotel,price,booked\nRitz,1234.5,1,\nElvis,,0,",
    }),
  )("reads the same however it was saved: %s", async (_, text) => {
    expect(await read(text)).toEqual(EXPECTED);
  });

  it("reads gzip, streams, Parquet and Arrow", async () => {
    const columns = { hotel: ["Ritz", "Elvis"], price: [1234.5, null], booked: [true, false] };
    const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
    const oneByteAtATime = Readable.from([...gzipSync(CLEAN)].map((byte) => Uint8Array.of(byte)));
    const arrow = tableFromArrays(columns);
    const sources = [
      oneByteAtATime,
      new Blob([CLEAN]).stream(),
      parquetWriteBuffer({ columnData }),
      tableToIPC(arrow, { format: "file" }),
      tableToIPC(arrow, { format: "stream" }),
    ];
    for (const source of sources) expect(await readTable(source)).toEqual(EXPECTED);
    expect(toTable(arrow)).toEqual(columns);
  });

  // Written by pyarrow 25.
  it.each(["lz4", "zstd"])("reads Arrow that is compressed by %s", async (codec) => {
    const { price } = await readTable(readFileSync(new URL(`${codec}.arrows`, import.meta.url)));
    expect(price).toEqual(new Float64Array(100).map((_, row) => (row % 2 ? NaN : 1.5)));
  });

  it("keeps ids and country codes as they are written", async () => {
    expect(await read("a,b,c,d\n007,9007199254740993,NA,NA\n8,2,US,Ritz")).toEqual({
      a: ["007", "8"],
      b: ["9007199254740993", "2"],
      c: ["NA", "US"],
      d: ["NA", "Ritz"],
    });
  });

  it.each(["-9007199254740993", "9007199254740993.0"])("keeps the id %s", async (id) => {
    expect((await read(`a,b\n${id},1\n`)).a).toEqual([id]);
  });

  it("finds the requested columns whatever their case and spacing, unless two fit", async () => {
    const table = await read("Hotel Name,PRICE,x\nRitz,2,3\n", {
      columns: ["price", "hotel_name"],
    });
    expect(table).toEqual({ price: Float64Array.of(2), hotel_name: ["Ritz"] });
    await expect(read("A,a b,A_B\n1,2,3\n", { columns: ["a_b"] })).rejects.toThrow("could be");
  });

  it("returns what was written, across the pieces of a long file", async () => {
    const row = fc.record({
      note: fc
        .string({ unit: fc.constantFrom('"', ",", "\n", "é", ";") })
        .map((text) => `<${text}>`),
      value: fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0 || 0),
    });
    const rows = fc.sample(row, { seed: 1, numRuns: 110_000 });
    const table = await read(Papa.unparse(rows));
    expect(
      rows.findIndex(({ note, value }, i) => table.note[i] !== note || table.value[i] !== value),
    ).toBe(-1);
    expect(table.note).toHaveLength(rows.length);
  });

  it.each([
    ["", "The file is empty"],
    ["1,2\n3,4", "no header"],
    ["a,a\n1,2", 'names "a" twice'],
    ["a,b,c\n1,2,3\n\n4,5", "Row 2 (line 4) has 2 cells, but the header has 3"],
    ["a,b\n1,2\n3,4\n5,6,7", "Row 3 (line 4) has 3 cells"],
    ['a,b\n1,2\n3,"4\n5,6', "Line 3 has a stray or unclosed quote"],
    ["a;b\n1;2\n1,234;3", 'Column "a", row 2: "1,234" could have a decimal mark'],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });

  it("settles a doubtful decimal mark by option or by its own column, and by no other", async () => {
    expect((await read("a;b\n1,234;3", { decimal: "," })).a[0]).toBe(1.234);
    expect((await read("a;b\n1,234;3\n0,5;4")).a[0]).toBe(1.234);
    await expect(read("a;b\n1,234;3.5")).rejects.toThrow('Column "a", row 1: "1,234" could');
    await expect(read("a;b\n1.234;3,5")).rejects.toThrow('Column "a", row 1: "1.234" could');
  });

  it("names a file or column that is not there, and a cut archive", async () => {
    await expect(readTable("absent.csv")).rejects.toThrow(/^absent\.csv: The file cannot be read/);
    await expect(read(CLEAN, { columns: ["stars"] })).rejects.toThrow('Column "stars" is missing');
    await expect(readTable(gzipSync(CLEAN).subarray(0, -12))).rejects.toMatchObject({
      code: "unreadable-file",
    });
  });
});

it.each(["104,77", "TRUE"])("blames a stray word, and not the %s above it", async (cell) => {
  const table = await read(`id;value\n1;${cell}\n2;abc\n`);
  expect(() => numberColumn(table, "value")).toThrow('row 2: "abc" is not a number');
});

it("says how to save a file that Excel wrote in Windows' own encoding", async () => {
  await expect(readTable(Buffer.from("name,price\r\nCafé,3\r\n", "latin1"))).rejects.toThrow(
    'save it as "CSV UTF-8"',
  );
});
