import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { groupRows, toTable } from "../src";
import { decimalValues } from "../src/internal";

const WIDE = 2n ** 60n;

describe.each([
  ["apache-arrow", arrow.tableFromIPC],
  ["flechette", flechette.tableFromIPC],
])("an Arrow table of %s", (_, open) => {
  const read = (values, type) => {
    const column = flechette.columnFromArray(values, type, {
      maxBatchRows: 2,
      useDecimalInt: true,
      useBigInt: true,
    });
    return toTable(open(flechette.tableToIPC(flechette.tableFromColumns({ column }), {}))).column;
  };

  it("scales its decimals", () => {
    for (const bits of [64, 128, 256]) {
      const type = flechette.decimal(18, 4, bits);
      expect(read([199900n, null, 10000n, -1n], type)).toEqual([19.99, null, 1, -0.0001]);
    }
    const coded = flechette.dictionary(flechette.decimal(18, 2));
    expect(read([1999n, null, 1999n], coded)).toEqual([19.99, null, 19.99]);
  });

  it("keeps wide ids apart", () => {
    for (const type of [flechette.decimal(38, 0), flechette.int64(), flechette.uint64()])
      expect(read([WIDE, null, WIDE + 1n], type)).toEqual([`${WIDE}`, null, `${WIDE + 1n}`]);
    expect(read([-3n, null, 4n], flechette.int64())).toEqual([-3, null, 4]);
  });

  it("spells bytes as their text, or else in hexadecimal", () => {
    const bytes = (...lists) => lists.map((list) => new Uint8Array(Buffer.from(list)));
    expect(read(bytes("é", "b"), flechette.binary())).toEqual(["é", "b"]);
    expect(read(bytes([128], [129], "b"), flechette.binary())).toEqual(["80", "81", "62"]);
  });
});

it("gives each decimal as the double that its text would be", () => {
  const units = fc.bigInt({ min: -(10n ** 15n), max: 10n ** 15n });
  const property = fc.property(units, fc.integer({ min: 0, max: 30 }), (value, scale) => {
    expect(decimalValues([value], scale)).toEqual([Number(`${value}e-${scale}`)]);
  });
  fc.assert(property, { seed: 1 });
  expect(decimalValues([1999n * 10n ** 16n, 1n], 18)).toEqual([19.99, 1e-18]);
  expect(decimalValues([10n ** 18n, 10n ** 18n + 1n], 18)).toEqual(["1", "1.000000000000000001"]);
});

it.each([
  ["bytes", [Buffer.of(128), Buffer.of(129), Buffer.of(128)]],
  ["big integers", [WIDE, WIDE + 1n, WIDE]],
  ["records", [{ $oid: "a" }, { $oid: "b" }, { $oid: "a" }]],
  ["numerals", ["1.1", "1.10", "1.1"]],
])("groups rows and columns by ids that are %s", (_, ids) => {
  for (const data of [{ id: ids }, ids.map((id) => ({ id }))])
    expect([...groupRows(toTable(data), "id").groupOf]).toEqual([0, 1, 0]);
});
