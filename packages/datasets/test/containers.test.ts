import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { readTable, toParquet } from "../src";

const TRAIN = "hotel,clicked\nRitz,1\nElvis,0\n";
const EXPECTED = { hotel: ["Ritz", "Elvis"], clicked: Float64Array.of(1, 0) };

async function zip(files, options?) {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, data] of Object.entries(files))
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(data))));
  return writer.close();
}

function folder(files) {
  const root = mkdtempSync(join(tmpdir(), "parts-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [path, data] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), data);
  }
  return root;
}

describe("a zip archive", () => {
  it("gives its one table, whatever lies beside it", async () => {
    const files = { "README.txt": "Hotels", "__MACOSX/._a.csv": "\0", "about.json": "{}" };
    expect(await readTable(await zip({ ...files, "data/a.csv": TRAIN }))).toEqual(EXPECTED);
    expect(await readTable(await zip({ "a.csv.gz": gzipSync(TRAIN) }))).toEqual(EXPECTED);
  });

  it("gives the table with the wanted columns, or the named one, and never guesses", async () => {
    const file = await zip({ "test.csv": "hotel\nSavoy\n", "train.csv": TRAIN });
    const columns = ["hotel", "clicked"];
    expect(await readTable(file, { columns })).toEqual(EXPECTED);
    const nested = await zip({ "data.zip": file, "benchmark.csv": "a,b\n1,2\n" });
    expect(await readTable(nested, { columns })).toEqual(EXPECTED);
    expect(await readTable(file, { member: "test.csv" })).toEqual({ hotel: ["Savoy"] });
    await expect(readTable(file)).rejects.toThrow('several tables: "test.csv", "train.csv"');
    await expect(readTable(file, { member: "x" })).rejects.toThrow('There is no member "x"');
  });

  it("is refused if it is cut, altered, locked or nested too deep", async () => {
    const stored = Buffer.from(await zip({ "a.csv": TRAIN }, { level: 0 }));
    await expect(readTable(stored.subarray(0, -30))).rejects.toThrow("cut short");
    stored.write("Rats", stored.indexOf("Ritz"));
    await expect(readTable(stored)).rejects.toMatchObject({ code: "unreadable-file" });
    await expect(readTable(await zip({ "a.csv": TRAIN }, { password: "a" }))).rejects.toThrow(
      "encrypted",
    );
    let nested = Buffer.from(TRAIN);
    for (let depth = 0; depth < 4; depth++) nested = await zip({ "a.zip": nested });
    await expect(readTable(nested)).rejects.toMatchObject({ code: "too-large" });
  });
});

describe("Parquet parts", () => {
  it("are one table in their natural order, with their folders' values", async () => {
    const files = {
      _SUCCESS: "",
      "market=NA/.part-2.parquet.crc": "x",
      "market=NA/part-10.parquet": await toParquet({ id: ["b"] }),
      "market=NA/part-2.parquet": await toParquet({ id: ["a"] }),
      "market=Z%2F1/part-1.parquet": await toParquet({ id: [null, null] }),
    };
    const expected = { id: ["a", "b", null, null], market: ["NA", "NA", "Z/1", "Z/1"] };
    expect(await readTable(folder(files))).toEqual(expected);
    expect(await readTable(await zip(files))).toEqual(expected);
  });

  it("are refused if they differ, are absent or are Delta Lake's", async () => {
    const a = await toParquet({ a: [1] });
    const b = await toParquet({ a: [1], b: [2] });
    await expect(readTable(folder({ "1.parquet": a, "2.parquet": b }))).rejects.toThrow(
      'Column "b" is in the part "2.parquet", but not in "1.parquet"',
    );
    await expect(readTable(folder({ "a.csv": TRAIN }))).rejects.toThrow("no Parquet parts");
    await expect(readTable(folder({ "1.parquet": a, "_delta_log/0.json": "" }))).rejects.toThrow(
      "Delta Lake",
    );
  });
});

describe("JSON Lines", () => {
  it("keep long ids, spellings, lists and late keys", async () => {
    const first = '{"long":9007199254740993,"id":1.1,"code":"7","sold":true,"price":19.99}\n';
    const last = '\n{"long":1,"id":1.10,"code":null,"sold":false,"late":[3,4]}';
    const table = await readTable(Buffer.from(first.repeat(5000) + last));
    expect(Object.entries(table).map(([name, cells]) => [name, cells[0], cells[5000]])).toEqual([
      ["long", "9007199254740993", "1"],
      ["id", "1.1", "1.10"],
      ["code", "7", null],
      ["sold", 1, 0],
      ["price", 19.99, NaN],
      ["late", null, "3|4"],
    ]);
  });

  it("give the table that an array of the same objects does", async () => {
    const rows = ['{"id":1.1,"code":"","price":5}', '{"id":1.10,"code":null}', '{"code":"a"}'];
    for (const text of [rows.join("\n"), `[\n  ${rows.join(",\n  ")}\n]\n`]) {
      expect(await readTable(Buffer.from(text))).toEqual({
        id: ["1.1", "1.10", null],
        code: ["", null, "a"],
        price: Float64Array.of(5, NaN, NaN),
      });
    }
  });

  it("name a line that is cut", async () => {
    await expect(readTable(Buffer.from('{"a":1}\n{"a":'))).rejects.toThrow(
      "Line 2 is not one JSON",
    );
  });
});

it("says that a typed file is cut, wherever the cut is", async () => {
  const arrow = tableToIPC(tableFromArrays({ a: [1.5, 2] }), { format: "file" });
  for (const file of [arrow, await toParquet({ a: [1.5, 2] })]) {
    for (let length = 6; length < file.length; length++)
      await expect(readTable(file.subarray(0, length))).rejects.toThrow("is cut short");
  }
});

it.each([
  ["<stata_dta><header>", /Stata.*read_stata/],
  ["\x72\x02\x01\x00", /Stata/],
  ['{"a":{"0":1,"1":2},"b":{"0":3,"1":4}}', /one object.*orient="records"/],
  ['{"a":[1,2],"b":[3,4]}', /one object/],
  ["[[1,2],[3,4]]", /Row 1 of the JSON array is not an object/],
  ['[{"a":1},{"a"', /not one JSON array/],
  ['// exported\n{"a":1}\n{"a":2}', /Line 1 is not one JSON object/],
  ["\xd0\xcf\x11\xe0", /\.xls workbook/],
  ["\x89PNG\r\n\x1a\n\0\0\0\rIHDR", /^This is an image\. It holds no table/],
  ["\xff\xd8\xff\xe0\0\x10JFIF", /an image/],
  ["%PDF-1.7\n%\xe2\xe3", /a PDF document/],
  ["\x7fELF\x02\x01\x01\0\0\0\xb0", /binary data\. It holds no table/],
  ["\xff\xfea\0,\0\x10\x04 \0\0\x30", /not text in UTF-8/],
])("names a format that it cannot read: %j", async (start, message) => {
  await expect(readTable(Buffer.from(start, "latin1"))).rejects.toThrow(message);
});

it("takes Python's NaN in JSON Lines as missing, and leaves it alone in text", async () => {
  const lines = '{"a": NaN, "b": "say \\"NaN\\""}\n{"a": 2, "b": "NaN"}';
  expect(await readTable(Buffer.from(lines))).toEqual({
    a: Float64Array.of(NaN, 2),
    b: ['say "NaN"', "NaN"],
  });
});
