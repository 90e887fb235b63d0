import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { takeRows } from "@twosided/core-math";
import { formatTable } from "@twosided/report";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { checkMarketplace } from "../src/check";
import { CONFIG_HELP } from "../src/config/help";
import { readConfig } from "../src/config/read-config";
import { featureColumns, toLog } from "../src/log/log";
import { byMarket } from "../src/markets/sample";
import { listSearches } from "../src/log/searches";
import { BOOKSHOP, simulateBookshop } from "./bookshop";

const folder = mkdtempSync(join(tmpdir(), "study-config-"));
afterAll(() => rmSync(folder, { recursive: true }));

function fromFile(text) {
  writeFileSync(join(folder, "config.yaml"), text);
  return readConfig(join(folder, "config.yaml"));
}

describe("a config file", () => {
  it("may be YAML, or JSON as Windows saves it", async () => {
    const expected = await readConfig(BOOKSHOP);
    expect(await fromFile(stringify(BOOKSHOP))).toEqual(expected);
    const windows = `\ufeff${JSON.stringify(BOOKSHOP, null, "\t").replaceAll("\n", "\r\n")}`;
    expect(await fromFile(windows)).toEqual(expected);
  });

  it("may be the example in the help", async () => {
    const config = await fromFile(CONFIG_HELP.split("\n\n")[1]);
    expect(config.words.unit).toEqual(["copy", "copies"]);
  });

  it("may not give a key twice", async () => {
    await expect(fromFile('{"columns": {},\n"columns": {}}')).rejects.toThrow(/unique at line 2/);
  });

  it.each([
    [{ colums: {} }, 'unknown option "colums"'],
    [{ columns: { search: "query" } }, '"columns.product" must be given'],
    [{ features: { logPages: "ln(pages)" } }, 'In features.logPages: "ln" is none of log'],
    [{ features: { logPages: "log(pages" } }, "In features.logPages: Expected )"],
    [{ levels: { query: ["Opened"] } }, '"Opened" is an outcome'],
    [{ demand: { visible: ["price_eur"] } }, '"price_eur" depends on the price'],
    [{ demand: { visible: ["rating"], hidden: ["rating"] } }, '"rating" is named twice'],
    [{ demand: { priceShifters: ["member", "member"] } }, '"member" is named twice'],
    [{ demand: { hidden: ["rating"], beliefs: ["rating"] } }, '"rating" is hidden until a click'],
    [{ demand: { random: ["binding"] } }, '"binding" is a category'],
    [{ demand: { random: ["price"], correlated: [["price", "outside"]] } }, '"outside" is not in'],
    [{ method: { slotKnots: [8, 3] } }, "knots must rise"],
    [
      { features: { perPage: "price_eur / pages" }, levels: { features: ["perPage"] } },
      'how "perPage" moves with the price',
    ],
    [
      { features: { saving: "log(list) - logPrice" }, levels: { features: ["saving"] } },
      'how "saving" moves with the price',
    ],
  ])("is refused for %j", async (changes, message) => {
    await expect(readConfig({ ...BOOKSHOP, ...changes })).rejects.toThrow(message);
  });
});

describe("formulas", () => {
  const table = {
    query: [1, 1, 2, 2],
    isbn: [1, 2, 1, 2],
    rank: [1, 2, 1, 2],
    "Price EUR": [1, 4, 2, 2],
    opened: [0, 0, 0, 0],
    ordered: [0, 0, 0, 0],
    x: [0, 2, NaN, -3],
    "Cover Type": ["hard", "paper", null, "paper"],
    day: ["2024-03-31 23:00", "2024-03-31 23:00", "2024-04-01", "2024-04-01"],
  };
  const logFor = async (changes) =>
    toLog(table, await readConfig({ columns: BOOKSHOP.columns, demand: {}, ...changes }));

  it.each([
    ["1 - x * 2", [1, -3, NaN, 7]],
    ["x > 0 || x < -1", [0, 1, NaN, 1]],
    ["fill(log(x), 9)", [9, Math.LN2, 9, 9]],
    ["x != 2 && -x >= 0", [1, 0, NaN, 1]],
    ["min(x, 1) + max(x, 1) + abs(x) + floor(x / 4)", [1, 5, NaN, 0]],
    ["1 / x", [NaN, 0.5, NaN, -1 / 3]],
    ["isMissing(unlessZero(x))", [1, 0, 1, 0]],
    ["cover_type == 'paper' ? x : 5", [5, 2, NaN, -3]],
    ["(x > 0) == 'True'", [0, 1, NaN, 0]],
    ["'FALSE' != (x > 0)", [0, 1, NaN, 0]],
    ["zScore(x)", [-1, 1, NaN, 0]],
    ["anyInSearch(column('x') > 1)", [1, 1, 0, 0]],
    ["logPriceOverList", [-Math.LN2, Math.LN2, 0, 0]],
  ])("%s", async (formula, expected) => {
    const log = await logFor({ features: { f: formula }, levels: { query: ["f"] } });
    expect([...featureColumns(log, log.design.levels.query).f]).toEqual(expected);
  });

  it.each([
    // 31 March 2024 was a Sunday.
    ["dayOfWeek(day)", [7, 7, 1, 1]],
    ["monthOfYear(day)", [3, 3, 4, 4]],
    ["monthOfYear(day + 275)", [12, 12, 1, 1]],
    ["hour(day)", [23, 23, 0, 0]],
    ["hour(day + x)", [23, 23, NaN, 0]],
  ])("%s", async (f, expected) => {
    const columns = { ...BOOKSHOP.columns, date: "day" };
    const log = await logFor({ columns, features: { f }, levels: { query: ["f"] } });
    expect([...featureColumns(log, log.design.levels.query).f]).toEqual(expected);
  });

  it("split markets by month, or as the config says", async () => {
    const columns = { ...BOOKSHOP.columns, date: "day" };
    const weekly = { columns, features: { week: "week(day)" }, periods: ["week"] };
    const names = (log) => [...byMarket(log, listSearches(log)).keys()];
    expect(names(await logFor({ columns }))).toEqual(["all 2024-03", "all 2024-04"]);
    expect(names(await logFor(weekly))).toEqual(["all 2024-03-25", "all 2024-04-01"]);
  });
});

describe("the check", () => {
  let log;
  beforeAll(async () => ({ log } = await simulateBookshop(100)));
  const check = (columns, changes) =>
    checkMarketplace({ ...log, ...columns }, { config: { ...BOOKSHOP, ...changes } });
  const withCell = (name, row, value) => ({ [name]: Array.from(log[name]).with(row - 1, value) });

  it("says what each step has, and what it cannot do", async () => {
    const { steps, absent } = await checkMarketplace(takeRows(log, [...Array(160).keys()]), {
      config: BOOKSHOP,
    });
    expect(steps.map(({ step, status, searches }) => [step, status, searches])).toEqual([
      ["demand", "unidentified", 0],
      ["platform", "weak", 20],
      ["costs", "unidentified", 20],
      ["rankers", "unidentified", 0],
      ["welfare", "unidentified", 20],
    ]);
    expect(steps[0].reason).toContain("at least 30 orders");
    expect(absent).toHaveLength(8);
  });

  it("finds the same in CSV, Parquet and Arrow, and says so on the command line", async () => {
    const columnData = Object.entries(log).map(([name, data]) => ({
      name: name.toUpperCase(),
      data: Array.from(data),
    }));
    const columns = Object.fromEntries(columnData.map(({ name, data }) => [name, data]));
    const files = {
      "log.csv": formatTable(columns, { format: "csv" }),
      "log.parquet": new Uint8Array(parquetWriteBuffer({ columnData })),
      "log.arrow": tableToIPC(tableFromArrays(columns), { format: "file" }),
      "books.yaml": stringify(BOOKSHOP),
    };
    for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
    const expected = await check();
    for (const source of ["log.csv", "log.parquet", "log.arrow"]) {
      const found = await checkMarketplace(join(folder, source), {
        config: join(folder, "books.yaml"),
      });
      expect(found).toEqual({ ...expected, data: { ...expected.data, source } });
    }
    const command = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
    const flags = [command, "check", "log.parquet", "--config", "books.yaml"];
    expect(String(execFileSync(process.execPath, flags, { cwd: folder }))).toContain(
      "The default ranking: will be weak, with 100 searches",
    );
  });

  it("marks a term's gaps, and keeps a feature apart from the study's own columns", async () => {
    const { steps } = await check(
      { ...withCell("rating", 3, null), weight: log.pages },
      { demand: { visible: ["rating", "weight"] } },
    );
    expect(steps[0].notes).toContain("Seen on the list: rating, rating:missing, weight (feature).");
  });

  it("sets an absurd price aside without being given a range", async () => {
    const { data } = await check(withCell("Price EUR", 9, 99_999));
    expect(data.setAside).toMatchObject({ searches: 1, rows: 8 });
  });

  it("takes slots from 0 only when told", async () => {
    const rank = log.rank.map((slot) => slot - 1);
    await expect(check({ rank })).rejects.toThrow(/"rank", row \d: 0 is less than 1.*firstSlot/);
    expect(await check({ rank }, { firstSlot: 0 })).toEqual(await check());
    await expect(check({}, { firstSlot: 0 })).rejects.toThrow('"rank" has no slot 0');
  });

  it("refuses long ids that Excel has rounded, and takes whole ones", async () => {
    const isbn = Array.from(log.isbn, (id) => 9.78e12 + 1e7 * id);
    await expect(check({ isbn })).rejects.toThrow(/"isbn", row 1: the id \d+ has lost digits/);
    expect(await check({ isbn: isbn.map((id, row) => id + (log.isbn[row] % 2)) })).toEqual(
      await check(),
    );
  });

  it("refuses a misspelt category, whose codes would pass for a number", async () => {
    const binding = log.binding.map((name) => name.length);
    await expect(check({ binding }, { categories: ["bindng"] })).rejects.toThrow(
      '"bindng" is missing',
    );
  });

  it.each([
    ["pages", 4, null, 'Column "pages", row 4: the value is missing'],
    ["pages", 4, 0, /"logPages" has no value for book 0\d+ in search q0/],
    ["isbn", 4, 9.1e15, 'Column "isbn", row 4: the id 9100000000000000 has lost digits'],
    ["isbn", 4, "#REF!", "row 4: #REF! is a spreadsheet's error"],
    ["isbn", 4, "9,78014E+12", "row 4: the id 9,78014E+12 has lost digits"],
    ["binding", 4, "Paper", "may be one category"],
    ["member", 2, 7, 'Column "member", row 2: it differs from row 1'],
    ["rating", 5, "good", 'Column "rating", row 5: "good" is not a number'],
  ])("names a bad cell of %s", async (name, row, value, message) => {
    await expect(check(withCell(name, row, value))).rejects.toThrow(message);
  });

  it("does not make two categories of 4 and 4.0", async () => {
    const binding = log.binding.map((name, row) => (row < 9 ? "4" : name.replace("hard", "4.0")));
    await expect(check({ binding })).rejects.toThrow("may be one category");
  });

  it("suggests categories for a column of text", async () => {
    await expect(check({}, { categories: [] })).rejects.toThrow(/"binding", row 1.*"categories"/);
  });
});
