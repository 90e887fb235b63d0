import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { simulateMarket } from "../dist/index.js";
import { EXPEDIA } from "../src/expedia";
import { readStudyConfig } from "../src/options";
import { asCsv } from "./small-market";

const folder = mkdtempSync(join(tmpdir(), "hotel-study-"));
afterAll(() => rmSync(folder, { recursive: true }));

let log;
beforeAll(async () => {
  ({ log } = await simulateMarket({
    simulation: { market: "price-war", searches: 1200, destinations: 2, hotels: 8 },
    threads: 1,
  }));
});

function run(text, ...flags) {
  const file = join(folder, "log.csv");
  writeFileSync(file, text);
  const command = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [command, file, "--out", folder, ...flags],
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

describe("bad input gets its cause and row, no stack trace, and overwrites nothing", () => {
  const set = (changes) => (rows) => {
    for (const row of rows) Object.assign(row, { click_bool: 0, booking_bool: 0 });
    for (const [row, cells] of Object.entries(changes)) Object.assign(rows[row - 1], cells);
  };
  const without = (name) => (rows) => rows.forEach((row) => Reflect.deleteProperty(row, name));
  const booked = { click_bool: 1, booking_bool: 1 };
  it.each([
    ["a missing column", without("price_usd"), /"price_usd" is missing/],
    ["a missing feature", without("comp3_rate"), /"comp3_rate" is missing/],
    [
      "text for a number",
      set({ 12: { price_usd: "ask" } }),
      /"price_usd", row 12: "ask" is not a number/,
    ],
    ["two bookings", set({ 2: booked, 4: booked }), /row [24]\b.*search 1\b.*(second|two|already)/],
    ["a booking without a click", set({ 3: { booking_bool: 1 } }), /row 3\b.*click/],
    [
      "a hotel listed twice",
      set({ 1: { prop_id: 7 }, 2: { prop_id: 7 } }),
      /row 2: search 1 already shows hotel 7/,
    ],
    ["an empty file", null, /log\.csv: The file is empty/],
  ])("%s", async (_, edit, message) => {
    writeFileSync(join(folder, "results.json"), "earlier");
    const { code, stderr } = await run(edit ? asCsv(log, 40, edit) : "");
    expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
    expect(stderr).not.toMatch(/\n\s+at /);
    expect(readFileSync(join(folder, "results.json"), "utf8")).toBe("earlier");
  });

  it("a destination that is not in the log", async () => {
    const { stderr } = await run(asCsv(log, 40), "--destinations", "1,99");
    expect(stderr).toContain("no usable search in destination 99");
  });
});

it("runs what it can on a log without random-order searches, and counts what it sets aside", async () => {
  const edit = (rows) => {
    const kept = rows.filter((row) => row.random_bool === 0);
    rows.splice(0, rows.length, ...kept);
    rows[0].price_usd = 944_349;
    for (const row of rows)
      if (row.srch_destination_id === 1) row.srch_destination_id = "<b>Vegas</b>";
  };
  rmSync(join(folder, "results.json"));
  const { code, stdout } = await run(asCsv(log, log.price.length, edit), "--draws", "1600");
  expect(code).toBe(0);
  expect(stdout).toContain("These data do not show");

  const { welfare, rankers, demand, costs, data, priceThresholds } = JSON.parse(
    readFileSync(join(folder, "results.json"), "utf8"),
  );
  expect([rankers.status, demand.status, costs.status]).toEqual(["unidentified", "weak", "weak"]);
  expect(data.setAside.searches).toBe(1);
  expect(priceThresholds.at(-1)).toMatchObject({ maxPrice: null, searches: data.searches });
  expect(welfare[0].revenue).toBeGreaterThan(0);
  for (const row of welfare.filter(({ ranker }) => ranker !== "baseline")) {
    expect(row).toMatchObject({
      status: "unidentified",
      reason: expect.stringContaining("random order"),
      consumerSurplusChange: null,
    });
  }
  expect(readFileSync(join(folder, "report.html"), "utf8")).toContain("&#60;b&#62;Vegas");
});

it("has a config that can say all that Expedia's format is, or build on it", async () => {
  const fromFile = (text) => {
    writeFileSync(join(folder, "config.yaml"), text);
    return readStudyConfig(join(folder, "config.yaml"));
  };
  expect(await fromFile(stringify(EXPEDIA))).toEqual(EXPEDIA);
  const { columns, demand } = await fromFile("extends: expedia\ncolumns: {name: n, paid: null}");
  expect([columns.name, columns.paid, columns.slot]).toEqual(["n", undefined, "position"]);
  expect(demand).toEqual(EXPEDIA.demand);
});
