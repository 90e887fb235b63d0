import { exec } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { parseHTML } from "linkedom";
import { preview } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BROWSERS, emulateMedia, overflow } from "../../examples/playground/browser/index.js";
import { parsePage, ROOT } from "./pages";
import { runProblems } from "./run";

const SITE = join(ROOT, "docs/.vitepress/dist");
const FIT_PAGE = "reference/functions/_twosided_search-demand.fitSearchDemand.html";
/** A4 less its margins, in CSS pixels. */
const PAPER = 718;
const HEIGHT = 800;
const WAIT = { timeout: 30_000 };

const documentOf = (path) => parseHTML(readFileSync(join(SITE, path), "utf8")).document;

let server, url, everyPage;
beforeAll(async () => {
  await promisify(exec)("npm run docs:build", {
    cwd: ROOT,
    env: { ...process.env, NODE_ENV: "production" },
  });
  server = await preview({
    configFile: false,
    logLevel: "error",
    appType: "mpa",
    build: { outDir: SITE },
    preview: { host: "127.0.0.1", port: 0 },
  });
  [url] = server.resolvedUrls.local;
  everyPage = readdirSync(SITE, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".html") && !/^(reference|404)/.test(path))
    .map((path) => `<div id="${path}">${documentOf(path).querySelector(".vp-doc").innerHTML}</div>`)
    .join("");
});
afterAll(() => server?.close());

/** Runs in the page. */
function measureTables() {
  const tables = [...globalThis.document.querySelectorAll(".vp-doc table")];
  const nameOf = (table) => `${table.closest("[id$='.html']").id}: ${table.rows[0].textContent}`;
  const isStacked = (table) => table.tHead.offsetHeight === 0;
  const lacksLabel = ({ cells }, headers) =>
    [...cells].some(
      (cell, column) =>
        headers[column].textContent &&
        cell.textContent &&
        globalThis.getComputedStyle(cell, "::before").content === "none",
    );
  return {
    count: tables.length,
    stacked: tables.filter(isStacked).length,
    overflowing: tables.filter((table) => table.scrollWidth > table.clientWidth + 1).map(nameOf),
    unlabelled: tables
      .filter((table) => isStacked(table) && lacksLabel(table.rows[1], table.rows[0].cells))
      .map(nameOf),
  };
}

test("the example of fitSearchDemand prints what it says", async () => {
  const code = documentOf(FIT_PAGE).querySelector(".tsd-comment pre code").innerHTML;
  const text = parseHTML(`<p>${code.replaceAll(/<br\/?>/g, "\n")}</p>`).document.firstChild;
  const page = parsePage("docs/example.md", `\`\`\`js\n${text.textContent}\n\`\`\``);
  expect(page.blocks[0].code).toContain("// → true");
  expect(await runProblems(page)).toEqual([]);
});

test("the list of functions says what each does, in words", () => {
  const summaries = [...documentOf("functions.html").querySelectorAll(".vp-doc h3 + p")];
  expect(summaries.length).toBeGreaterThan(100);
  const texts = summaries.map(({ textContent }) => textContent.replace(/Reference$/, "").trim());
  expect(texts.filter((text) => text === "" || text.includes("{@"))).toEqual([]);
});

describe.each(BROWSERS)("in $name", ({ launch }) => {
  let browser, page;
  beforeAll(async () => {
    browser = await launch();
    page = await browser.newPage();
  });
  afterAll(() => browser?.close());

  async function open(path) {
    await page.goto(url + path);
    await page.waitForFunction("!!document.querySelector('#app').__vue_app__");
  }
  const firstLink = (selector) => () => page.locator(selector).first().getAttribute("href");
  const topOf = async (selector) => (await page.locator(selector).first().boundingBox()).y;

  test.each([390, 1280])("fitSearchDemand is easy to find and to read at %i px", async (width) => {
    await page.setViewportSize({ width, height: HEIGHT });
    await open("search-demand-results.html");
    await page.locator("#local-search button").click();
    await page.locator("#localsearch-input").fill("fitSearchDemand");
    await expect.poll(firstLink("a.result"), WAIT).toBe("/functions.html#fitsearchdemand");
    await page.keyboard.press("Escape");

    await page.locator(".vp-doc a", { hasText: "fitSearchDemand" }).first().click();
    await page.waitForURL(url + FIT_PAGE);
    expect(await page.locator(".col-content p").first().textContent()).toMatch(/^Fits a model/);
    const example = await topOf(".col-content pre");
    expect(example).toBeLessThan(HEIGHT / 2);
    expect(await topOf(".tsd-signature")).toBeGreaterThan(example);
    expect(await overflow(page)).toBeLessThanOrEqual(0);

    await page.locator("#tsd-search-trigger").click();
    await page.waitForFunction("!document.querySelector('#tsd-search-status').textContent");
    await page.locator("#tsd-search-input").fill("fitSearchDemand");
    await expect.poll(firstLink("#tsd-search-results a"), WAIT).toContain(basename(FIT_PAGE));
  });

  describe("every table", () => {
    // Loading each page would take minutes, so one page's frame holds the content of them all.
    beforeAll(async () => {
      await open("search-demand.html");
      await page.locator(".vp-doc").evaluate((doc, html) => (doc.innerHTML = html), everyPage);
    });

    test.each([
      { width: 390, media: "screen", mostStacked: 1 },
      { width: 1280, media: "screen", mostStacked: 0.05 },
      { width: PAPER, media: "print", mostStacked: 0.25 },
    ])("fits $width px of $media", async ({ width, media, mostStacked }) => {
      await page.setViewportSize({ width, height: HEIGHT });
      if (media === "print") await emulateMedia(page, { media });
      const { count, stacked, overflowing, unlabelled } = await page.evaluate(measureTables);
      expect(count).toBeGreaterThan(50);
      expect({ overflowing, unlabelled }).toEqual({ overflowing: [], unlabelled: [] });
      expect(stacked / count).toBeLessThanOrEqual(mostStacked);
      expect(await overflow(page)).toBeLessThanOrEqual(0);
      expect(await page.locator(".VPNav").isVisible()).toBe(media === "screen");
    });
  });
});
