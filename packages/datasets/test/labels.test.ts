import { flagColumn, numberColumn } from "@twosided/core-math";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { joinPieces } from "../src/cells/join";
import { pieceOf } from "../src/cells/pieces";
import { readExpedia, readTable, readTrivago, toParquet } from "../src";

const column = async (cells, options?) =>
  (await readTable(Buffer.from(`id\tx\n${cells.map((cell) => `${cell}\t1\n`).join("")}`), options))
    .id;

describe("with no options", () => {
  it.each([
    [["1.1", "1.10", "2"]],
    [["1", "1.0"]],
    [["1e3", "1000"]],
    [["12E3", "12e3"]],
    [["+44", "44"]],
    [["1,5", "1,50"]],
    [["0.12345678901234566", "0.123456789012345661"]],
    [["1234567890.12345678901", "1234567890.12345678902"]],
    [["12E345", "13E345"]],
    [["NA", "EMEA", "None", "null", "N/A", "nan", "."]],
    [["NO", "NA"]],
    [["yes", "no"]],
  ])("%j keep their spelling", async (cells) => {
    expect(await column(cells)).toEqual(cells);
  });

  it.each([
    [
      ["1.10", "1.25", "3"],
      [1.1, 1.25, 3],
    ],
    [
      ["0.0", "-0.0", "1e-05"],
      [0, -0, 1e-5],
    ],
    [
      [".", ".a", "NA", "2"],
      [NaN, NaN, NaN, 2],
    ],
    [
      ["TRUE", "true", "NA"],
      [1, 1, NaN],
    ],
  ])("%j are numbers", async (cells, values) => {
    expect(await column(cells)).toEqual(Float64Array.from(values));
  });

  it("marks of a gap are missing among numerals, and NULL among words too", async () => {
    expect(await column(["007", "NA", "."])).toEqual(["007", null, null]);
    expect(await column(["a", "NULL", "\\N", ""])).toEqual(["a", null, null, null]);
  });

  it("a word in the last block leaves the first as it was written", async () => {
    const cells = [...Array.from({ length: 50_000 }, (_, row) => (row / 8).toFixed(3)), "x"];
    cells.splice(1, 3, "NA", "1e3", "-0.000");
    expect((await column(cells)).join()).toBe(cells.join());
  });
});

it("gives one column wherever the blocks are cut, and merges no two spellings", () => {
  const numeral = fc.stringMatching(/^[-+]?[0-2]{1,2}([.,][01]{1,3})?(e[01])?$/);
  const long = fc.stringMatching(/^[01]\.(0{6,7}|9{15,17})[0-2]$/);
  const cell = fc.oneof(
    { arbitrary: fc.stringMatching(/^[12](\.[01]{1,2})?$/), weight: 12 },
    { arbitrary: numeral, weight: 4 },
    long,
    fc.constantFrom("", "NA", "NULL", "x", "true"),
  );
  const outcome = (kind, blocks) => {
    const marks = kind === "label" ? ["."] : [".", ","];
    try {
      return joinPieces(
        "a",
        kind,
        blocks.map((cells) => pieceOf(cells, marks)),
        {},
      );
    } catch (error) {
      return error.message;
    }
  };
  const blocksOfCells = fc.array(fc.array(cell, { minLength: 1, maxLength: 3 }), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.property(blocksOfCells, fc.constantFrom("any", "label"), (blocks, kind) => {
    const cells = blocks.flat();
    const joined = outcome(kind, blocks);
    expect(joined).toEqual(outcome(kind, [cells]));
    if (typeof joined === "string") return;
    const rows = [...cells.keys()].filter((row) => /\d/.test(cells[row]));
    const spelt = rows.map((row) => (Object.is(joined[row], -0) ? "-0" : String(joined[row])));
    const written = rows.map((row) => cells[row]);
    if (kind === "label" || Array.isArray(joined)) expect(spelt).toEqual(written);
    else expect(new Set(spelt).size).toBe(new Set(written).size);
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

it("labels are numbers only if they print as they were written", async () => {
  const labels = (cells) => column(cells, { labels: ["id"] });
  expect(await labels(["7", "1.5", "NA"])).toEqual(Float64Array.of(7, 1.5, NaN));
  for (const cells of [["1.10", "1.20"], ["NA"], ["1,234"], ["TRUE"], ["1e5"], ["inf"]])
    expect(await labels(cells)).toEqual(cells);
});

it("numbers are numbers however they are written, or an error", async () => {
  const numbers = (cells) => column(cells, { numbers: ["id"] });
  expect(await numbers(["1,5", "1,50"])).toEqual(Float64Array.of(1.5, 1.5));
  expect(await numbers(["Y", "n", "."])).toEqual(Float64Array.of(1, 0, NaN));
  await expect(numbers(["1", "NA", "free"])).rejects.toThrow('row 3: "free" is not a number');
});

it("flags in words are flags wherever they are used as such", async () => {
  for (const words of [
    ["t", "f"],
    ["Y", "N"],
    ["Yes", "no"],
  ])
    expect([...flagColumn({ id: await column(words) }, "id")]).toEqual([1, 0]);
  expect(() => numberColumn({ size: ["F", "N"] }, "size")).toThrow("is not a number");
});

it("the option text holds in a typed file too", async () => {
  const file = await toParquet({ id: [7, null] });
  expect(await readTable(file, { text: ["id"] })).toEqual({ id: ["7", null] });
});

it("Expedia's ids are labels, and its numbers and flags may be written in any way", async () => {
  const log = await readExpedia(
    Buffer.from(
      [
        "srch_id,prop_id,srch_destination_id,position,price_usd,srch_length_of_stay,click_bool,booking_bool,random_bool,date_time",
        "1,1.10,NA,1,80,2,t,yes,N,13jan2024",
        "1,1.20,NA,2,80.00,2,f,no,N,13jan2024",
      ].join("\n"),
    ),
  );
  expect(log).toMatchObject({
    search: Float64Array.of(1, 1),
    product: ["1.10", "1.20"],
    market: ["NA", "NA"],
    price: Float64Array.of(80, 80),
    relevance: Uint8Array.of(5, 0),
    searchTime: new Float64Array(2).fill(Date.UTC(2024, 0, 13)),
  });
});

it("trivago's ids keep their spelling, and R's NA is an empty list", async () => {
  const log = await readTrivago(
    Buffer.from(
      [
        "user_id,session_id,timestamp,step,action_type,reference,platform,impressions",
        "None,1.1,15,1,search,1.0,NA,NA",
        "null,1.10,16,1,clickout item,1,NA,1|1.0",
      ].join("\n"),
    ),
  );
  expect(log).toMatchObject({
    user_id: ["None", "null"],
    session_id: ["1.1", "1.10"],
    reference: ["1.0", "1"],
    platform: ["NA", "NA"],
    impressions: [null, "1|1.0"],
  });
});

it("keeps long decimal labels apart, however many came before", async () => {
  const ids = Array.from({ length: 100 }, (_, i) => String(1 + 1 / (i + 3)));
  ids.push("9.0000000000000101", "9.0000000000000102");
  const { id } = await readTable(Buffer.from(["id", ...ids].join("\n")), { labels: ["id"] });
  expect(id).toEqual(ids);
});
