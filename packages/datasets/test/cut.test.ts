import { describe, expect, it } from "vitest";
import { readSvmlight, readTable, readTrivago } from "../src";

const repeated = (values) => Array.from({ length: 30 }, (_, row) => values[row % values.length]);

describe("a file that is cut inside its last cell", () => {
  const csv = (values) => `id,value\n${values.map((value, row) => `${row},${value}`).join("\n")}`;

  it.each([
    ["NULL", ["1.5", "NULL", "12"]],
    ["104.70", ["1.50", "12.25", "104.70"]],
    ["FALSE", ["TRUE", "FALSE"]],
    ["1", ["0", "1"]],
    ["2013-04-25 20:32:10", ["2013-04-25 20:32:10", "2012-01-01 00:00:00"]],
    ["desktop", ["desktop", "mobile", "tablet"]],
  ])("is refused at every cut of %s, and read if it is whole", async (last, values) => {
    const text = csv([...repeated(values), last]);
    expect(await readTable(Buffer.from(text))).toEqual(await readTable(Buffer.from(`${text}\n`)));
    for (let cut = 1; cut <= last.length; cut++) {
      await expect(readTable(Buffer.from(text.slice(0, -cut)))).rejects.toThrow(
        /"value", row 31: .* looks cut short/,
      );
    }
  });

  it("is believed once it ends in a line break", async () => {
    const { value } = await readTable(Buffer.from(`${csv([...repeated(["1.50"]), "1.5"])}\n`));
    expect(value[30]).toBe(1.5);
  });

  it("is known in Trivago's prices by their count", async () => {
    const text = [
      "user_id,session_id,timestamp,step,action_type,reference,impressions,prices",
      "u,s,15,1,clickout item,3,3|4,70|80",
      "u,s,16,2,clickout item,3,3|4,70",
    ].join("\n");
    await expect(readTrivago(Buffer.from(text))).rejects.toThrow("1 for 2 impressions");
  });

  it("is known at every cut of a dense SVMlight line", async () => {
    const lines = repeated(["2 qid:10 1:0.25 2:0.50", "0 qid:10 1:1.00 2:0.75"]);
    const text = lines.join("\n");
    expect((await readSvmlight(Buffer.from(text))).f2[29]).toBe(0.75);
    for (let cut = 1; cut < lines[29].length; cut++)
      await expect(readSvmlight(Buffer.from(text.slice(0, -cut)))).rejects.toThrow("Line 30");
  });
});
