import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { openWatched, serveFolder } from "../../browser/index.js";

export const BUILT = fileURLToPath(new URL("../../dist", import.meta.url));

export const amount = (text) => +text.replace("−", "-").replace(/[$,]/g, "");

/** Firefox tells Playwright of no download, so this takes the file from the link that is clicked. */
function catchDownload() {
  const { URL, HTMLAnchorElement } = globalThis;
  const create = URL.createObjectURL;
  const click = HTMLAnchorElement.prototype.click;
  globalThis.caught = new Promise((resolve) => {
    let blob;
    URL.createObjectURL = (given) => create((blob = given));
    HTMLAnchorElement.prototype.click = async function () {
      [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [create, click];
      resolve({ name: this.download, text: await blob.text() });
    };
  });
}

/** Opens the built page for a suite, and fails any test in which the page logs an error. */
export function visitPlayground({ name, launch }) {
  const visit = {
    isFirefox: name === "Firefox",
    verdict: (tab) => visit.page.textContent(`#${tab} .verdict`),
    settled: (tab) =>
      visit.page.waitForSelector(`#${tab}:not([hidden]) .results[aria-busy=false]`, {
        state: "attached",
      }),
    cells: (table, column) =>
      visit.page.locator(`${table} tbody tr > :nth-child(${column})`).allTextContents(),
    amounts: async (table, column) => (await visit.cells(table, column)).map(amount),

    /** Follows a link to a tab, as if it were typed into the address bar. */
    async open(tab, settings = {}) {
      await visit.page.evaluate(
        (hash) =>
          new Promise((resolve) => {
            if (globalThis.location.hash === hash) return resolve();
            globalThis.addEventListener("hashchange", () => resolve(), { once: true });
            globalThis.location.hash = hash;
          }),
        `#/${tab}?${new URLSearchParams(settings)}`,
      );
      if (tab !== "log") await visit.settled(tab);
    },

    async setSliders(tab, values) {
      await visit.page.click(`#${tab}-tab`);
      for (const [name, value] of Object.entries(values))
        await visit.page.fill(`#${tab}-${name}`, `${value}`);
      await visit.settled(tab);
    },

    async download(button) {
      const { page } = visit;
      if (visit.isFirefox) {
        await page.evaluate(catchDownload);
        await page.click(button);
        return page.evaluate(() => globalThis.caught);
      }
      const [file] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
      return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
    },
  };
  beforeAll(async () => {
    [visit.browser, visit.site] = [await launch(), await serveFolder(BUILT)];
    Object.assign(visit, await openWatched(visit.browser, visit.site.url, { hasTouch: true }));
    visit.page.setDefaultTimeout(60_000);
  });
  afterEach(() => expect(visit.faults.splice(0)).toEqual([]));
  afterAll(() => Promise.all([visit.browser?.close(), visit.site?.close()]));
  return visit;
}
