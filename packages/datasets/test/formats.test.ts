import { absentRows } from "@twosided/core-math/internal";
import { describe, expect, it } from "vitest";
import { readExpedia, readSvmlight } from "../src";

describe("an Expedia log", () => {
  const HEADER =
    "srch_id,prop_id,srch_destination_id,position,price_usd,srch_length_of_stay,click_bool,booking_bool,random_bool";
  const ROWS = "\n1,7,3,2,99.5,2,1,1,0\n1,8,3,1,80,2,1,0,0\n1,9,3,4,70,2,0,0,0";
  const read = (text) => readExpedia(Buffer.from(text));

  it("gains the common names, whatever the case of its header", async () => {
    const log = await read(HEADER.toUpperCase().replaceAll("_", " ") + ROWS);
    expect(log).toEqual(await read(HEADER + ROWS));
    expect([...log.relevance]).toEqual([5, 1, 0]);
    expect([...log.slot]).toEqual([2, 1, 4]);
    expect([...log.price_usd]).toEqual([99.5, 80, 70]);
  });

  it.each([
    [HEADER, "The log is empty"],
    [HEADER.replace("position", "place") + ROWS, 'Column "position" is missing'],
    [HEADER + ROWS.replace("80", "free"), 'Column "price_usd", row 2: "free" is not a number'],
    [HEADER + ROWS.replace("70", "NULL"), 'Column "price_usd", row 3: the value is missing'],
  ])("is refused with the cause (%#)", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("an SVMlight file", () => {
  const read = (text, options?) => readSvmlight(Buffer.from(text), options);

  it("tells an absent entry from a written zero", async () => {
    const { f1, f2, f3 } = await read("1 qid:1 1:0 2:5\n0 qid:1 2:nan", { featureCount: 3 });
    expect([...f1]).toEqual([0, 0]);
    expect([f1, f2, f3].map(absentRows)).toEqual([
      Uint8Array.of(0, 1),
      undefined,
      Uint8Array.of(1, 1),
    ]);
    await expect(read("1 qid:1 1:1e999")).rejects.toThrow('Line 1: "1:1e999" is not finite');
  });

  it("has zeros where entries are absent", async () => {
    expect(
      await read("# title\r\n2 qid:7 3:0.5 1:-1e2 # a:b\r\n\r\n0 qid:9 2:4", { featureCount: 4 }),
    ).toEqual({
      query: Float64Array.of(7, 9),
      label: Float64Array.of(2, 0),
      f1: Float64Array.of(-100, 0),
      f2: Float64Array.of(0, 4),
      f3: Float64Array.of(0.5, 0),
      f4: Float64Array.of(0, 0),
    });
  });

  it("takes its queries from a file of sizes", async () => {
    const rows = "1 1:1\n0 1:2\n0 1:3";
    expect([...(await read(rows, { queries: Buffer.from("2\n1\n") })).query]).toEqual([1, 1, 2]);
    await expect(read(rows, { queries: Buffer.from("2\n2") })).rejects.toThrow("4 rows in all");
    await expect(read(rows)).rejects.toThrow('option "queries"');
  });

  it.each([
    ["1 qid:1 1:0,5", 'Line 1: "1:0,5"'],
    ["1 qid:1 1:1 1:2", "feature 1 appears twice"],
    ["1 qid:1 1:1\n0 1:1", "Line 2: some lines have a qid"],
    ["1 qid:1 999999999:1", "the limit is"],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});
