import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { readSvmlight, readTable } from "../src";

it("refuses a line past the limit", async () => {
  const bytes = Buffer.from(`a,b\n1,${"x".repeat(5e6)}\n`);
  await expect(readTable(bytes)).rejects.toMatchObject({ code: "too-large" });
});

it.each([
  ["", readTable],
  ["a,b\n1,2\n", readTable],
  ['{"a":1}\n', readTable],
  ["1 qid:1 1:1\n", readSvmlight],
])("stops reading a gzip of %j and endless line breaks", async (start, read) => {
  async function* endless() {
    yield gzipSync(start);
    for (const member = gzipSync("\n".repeat(1e6)); ;) yield member;
  }
  await expect(read(endless(), {})).rejects.toThrow(/empty lines or more; the limit is/);
});

it.each(["9", "0.9", "-9"])("refuses %s and 100,000 digits more", async (start) => {
  const value = start + "9".repeat(1e5);
  await expect(readTable(Buffer.from(`a,b\n1,2\n3,${value}\n`))).rejects.toThrow(
    'Column "b", row 2: the value has over 10000 digits',
  );
  await expect(readTable(Buffer.from(`{"b":${value}}`))).rejects.toThrow("over 10000 digits");
  await expect(readSvmlight(Buffer.from(`1 qid:1 1:${value}`))).rejects.toThrow(
    "over 10000 digits",
  );
});
