import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BROWSERS, emulateMedia, openWatched, overflow, serveFolder } from "../browser/index.js";

const PAGE = `<!doctype html><title>Page</title>
<style>
  :root { color-scheme: light dark }
  body { margin: 0; width: 400px; color: light-dark(rgb(1, 1, 1), rgb(2, 2, 2)) }
  @media print { body { width: 500px } }
  @media (prefers-color-scheme: dark) { body { width: 600px } }
</style>
<p>Text</p><script>console.error("logged"); throw new Error("thrown")</script>`;

let folder, site;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "twosided-browsers-"));
  await writeFile(join(folder, "index.html"), PAGE);
  site = await serveFolder(folder);
});
afterAll(async () => {
  await site?.close();
  await rm(folder, { recursive: true });
});

test.each(BROWSERS)("$name reports a page's faults, and changes its medium", async ({ launch }) => {
  const browser = await launch();
  try {
    const viewport = { width: 390, height: 800 };
    const { page, faults } = await openWatched(browser, site.url, { viewport });
    await expect.poll(() => faults.toSorted()).toEqual(["logged", "thrown"]);
    for (const [medium, pixels, color] of [
      [{ media: "print" }, 110, "rgb(1, 1, 1)"],
      [{ colorScheme: "dark" }, 210, "rgb(2, 2, 2)"],
      [{}, 10, "rgb(1, 1, 1)"],
    ]) {
      await emulateMedia(page, medium);
      expect(await overflow(page)).toBe(pixels);
      expect(await page.evaluate("getComputedStyle(document.body).color")).toBe(color);
    }
  } finally {
    await browser.close();
  }
});
