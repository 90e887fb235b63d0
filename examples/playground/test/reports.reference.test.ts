import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { formatTable } from "@twosided/report";
import { writeOutputs } from "@twosided/report/files";
import { afterAll, beforeAll, expect, test } from "vitest";
import { asRows, BOOKSHOP, simulateBookshop } from "../../../packages/study/test/bookshop.js";
import { launchChromium, serveFolder } from "../browser/chromium.js";
import { accessibilityFaults, MARKUP, openWatched, overflow } from "../browser/inspect.js";

let browser, folder, site;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "twosided-reports-"));
  [browser, site] = [await launchChromium(), await serveFolder(folder)];
});
afterAll(async () => {
  await Promise.all([browser?.close(), site?.close()]);
  await rm(folder, { recursive: true });
});

/** Runs an example's command, checks its report at phone width, and returns the text that shows. */
async function checkReport(example, args) {
  const command = fileURLToPath(new URL(`../../${example}/dist/cli.js`, import.meta.url));
  await promisify(execFile)(process.execPath, [command, ...args, "--out", join(folder, example)]);
  const viewport = { width: 375, height: 800 };
  const { page, faults } = await openWatched(browser, `${site.url}${example}/report.html`, {
    viewport,
  });
  expect(await page.locator("img, script").count()).toBe(0);
  expect(await page.locator("svg").count()).toBeGreaterThan(0);
  expect.soft(await overflow(page)).toBe(0);
  expect.soft(await accessibilityFaults(page)).toEqual([]);
  expect(faults).toEqual([]);
  return page.innerText("body");
}

test("the hotel study shows markup in hotel, market and column names as text", async () => {
  const [hotel, column] = MARKUP;
  const market = "<b>Old town</b>";
  const { log } = await simulateBookshop(600);
  const rows = asRows(log).map(({ rating, ...row }) => {
    return { ...row, title: `${hotel} ${row.isbn}`, town: market, [column]: rating };
  });
  const config = {
    ...BOOKSHOP,
    columns: { ...BOOKSHOP.columns, name: "title", market: "town" },
    demand: { ...BOOKSHOP.demand, visible: [column, "binding"] },
    words: { product: "</title><i>hotel</i>" },
  };
  const [logPath, configPath] = await writeOutputs(folder, {
    "log.csv": formatTable(rows, { format: "csv" }),
    "config.json": JSON.stringify(config),
  });
  const text = await checkReport("hotel-study", [
    logPath,
    "--config",
    configPath,
    "--draws",
    "100",
  ]);
  for (const name of [hotel, column, market, config.words.product]) expect(text).toContain(name);
});

test("private pricing shows markup in a column's name as text", async () => {
  const [column] = MARKUP;
  const rows = Array.from({ length: 300 }, (_, row) => {
    const price = 1 + (row % 10);
    return { price, [column]: row % 3, bought: +((7 * row) % 13 > price) };
  });
  const [path] = await writeOutputs(folder, { "sales.csv": formatTable(rows, { format: "csv" }) });
  const columns = ["--demand", "bought", "--price", "price", "--features", column];
  const size = ["--customers", "200", "--replicates", "2", "--trials", "20"];
  expect(await checkReport("private-pricing", [path, ...columns, ...size])).toContain(column);
});

test.each([
  ["marketplace", "--days 4 --replicates 2 --epsilons 1"],
  ["multi-purchase", "--rounds 200 --replicates 2"],
  ["session-recommender", "--sessions 60"],
])("the report of %s opens cleanly", (example, args) => checkReport(example, args.split(" ")));
