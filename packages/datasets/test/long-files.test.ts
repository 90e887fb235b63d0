import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readTable } from "../src";
import { compacted, joinNumbers } from "../src/compact";

const ROWS = 13_000;
const LATE = 11_000;
const FILLER = "x".repeat(500);

function file(changes = {}) {
  const lines = Array.from({ length: ROWS }, (_, row) => {
    // Lines inside the quotes look like rows, so that a worker that starts among them is misled.
    const note = row % 3 ? FILLER : `"${FILLER}\n1;2;3;4\n5;6;7;8\n""é"`;
    const cells = { id: row, code: row % 7, amount: row % 5, note, ...changes[row] };
    return Object.values(cells).join(";");
  });
  return Buffer.from(`id;code;amount;note\r\n${lines.join("\r\n")}\r\n`);
}

/** Workers start only for a large file, so this one says that it is. */
const large = (bytes) => Object.defineProperty(new Blob([bytes]), "size", { value: 1e9 });

describe("a long file, on any number of threads", () => {
  it("gives what was written, though its types show late", async () => {
    const bytes = file({ [LATE]: { code: "007", amount: "1,5" }, [ROWS - 1]: { code: "1.50" } });
    for (const threads of [1, 3]) {
      const { id, code, amount, note } = await readTable(large(bytes), { threads });
      expect(id.length === ROWS && id.every((value, row) => value === row)).toBe(true);
      expect([code[8], code[LATE], code[ROWS - 1]]).toEqual(["1", "007", "1.50"]);
      expect([amount[8], amount[LATE]]).toEqual([3, 1.5]);
      expect([...new Set(note)]).toEqual([`${FILLER}\n1;2;3;4\n5;6;7;8\n"é`, FILLER]);
    }
  });

  it("takes a column's decimal mark from any block, and names a doubt by its row", async () => {
    const doubt = { [LATE]: { amount: "1,234" } };
    await expect(readTable(large(file(doubt)))).rejects.toThrow(
      `"amount", row ${LATE + 1}: "1,234"`,
    );
    expect((await readTable(file({ ...doubt, 5: { amount: "0.5" } }))).amount[LATE]).toBe(1234);
    const late = { 5: { amount: "1,234" }, [LATE]: { amount: "0,5" } };
    expect((await readTable(file(late))).amount[5]).toBe(1.234);
  });

  it("names the first fault", async () => {
    const message = `Row ${LATE + 1} (line ${LATE + 2}) has 5 cells`;
    const bytes = file({ [LATE]: { note: "a;b" }, [LATE + 900]: { note: "c;d;e" } });
    const cutArchive = gzipSync(bytes, { level: 1 }).subarray(0, -20);
    await expect(readTable(bytes, { threads: 1 })).rejects.toThrow(message);
    await expect(readTable(large(cutArchive), { threads: 2 })).rejects.toThrow(message);
  });
});

it("keeps every number exactly in compact columns", async () => {
  const value = [fc.integer({ min: -200, max: 200 }), fc.integer(), fc.float(), fc.double()];
  const pieces = fc.array(fc.oneof(...value.map((each) => fc.array(each, { maxLength: 3 }))));
  fc.assert(
    fc.property(pieces, (lists) => {
      const compact = compacted(lists.map((list) => Float64Array.from(list)));
      expect([...joinNumbers(compact, true)]).toEqual(lists.flat());
    }),
    { seed: 1, numRuns: 300 },
  );
  const table = await readTable(Buffer.from("a,b,c\n1,NA,0.1\n-3,2.5,1\n"), { compact: true });
  expect(Object.values(table).map((column) => column.BYTES_PER_ELEMENT)).toEqual([1, 4, 8]);
});
