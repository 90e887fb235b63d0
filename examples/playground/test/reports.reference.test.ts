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
import { layoutFaults } from "../../../packages/report/test/layout.js";
import {
  accessibilityFaults,
  BROWSERS,
  MARKUP,
  openWatched,
  serveFolder,
} from "../browser/index.js";

let browsers, folder, site;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "twosided-reports-"));
  site = await serveFolder(folder);
  browsers = await Promise.all(BROWSERS.map(({ launch }) => launch()));
});
afterAll(async () => {
  await Promise.all([...(browsers ?? []), site].map((each) => each?.close()));
  await rm(folder, { recursive: true });
});

/** Runs an example's command, checks its report in each browser and view, and returns the text that shows. */
async function checkReport(example, args) {
  const command = fileURLToPath(new URL(`../../${example}/dist/cli.js`, import.meta.url));
  await promisify(execFile)(process.execPath, [command, ...args, "--out", join(folder, example)]);
  const pages = [];
  for (const browser of browsers) {
    const { page, faults } = await openWatched(browser, `${site.url}${example}/report.html`);
    expect(await page.locator("img, script").count()).toBe(0);
    expect.soft(await layoutFaults(page)).toEqual([]);
    expect(faults).toEqual([]);
    pages.push(page);
  }
  expect.soft(await accessibilityFaults(pages[0])).toEqual([]);
  return pages[0].innerText("body");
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
  const text = await checkReport("private-pricing", [path, ...columns, ...size]);
  expect(text).toContain(column);
  expect(text).toMatch(/the default policy loses [\d.,]+ in revenue.*ε is the privacy budget/s);
});

test.each([
  [
    "marketplace",
    "--days 4 --replicates 2 --epsilons 1",
    /Privacy at ε = 1.*ε is a seller's privacy budget/s,
  ],
  ["multi-purchase", "--rounds 200 --replicates 2", /in \d of 5 shops.*s is the chance/s],
  ["session-recommender", "--sessions 60", /The ensemble is .*MRR, the mean reciprocal rank, is/s],
  ["shop", "--visitors 5000", /ranking of goods loses [\d.]+%.*equal the visitors' own/s],
])("the report of %s opens cleanly, with a finding", async (example, args, finding) => {
  expect(await checkReport(example, args.split(" "))).toMatch(finding);
});
