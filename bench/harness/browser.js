// Runs the jobs of ../inputs/page-jobs.js in Chromium, each in a fresh page and process.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { peakMiB } from "./peak.js";

let opening;

async function open() {
  const { launchChromium, serveFolder } =
    await import("../../examples/playground/browser/chromium.js");
  const { bundleModule, callExport } = await import("../../examples/playground/browser/module.js");
  const browser = await launchChromium().catch((error) => {
    if (error.code !== "ENOENT") throw error;
  });
  if (!browser) return null;
  const folder = mkdtempSync(join(tmpdir(), "twosided-bench-"));
  await bundleModule(new URL("../inputs/page-jobs.js", import.meta.url), folder);
  return { browser, folder, callExport, site: await serveFolder(folder, { isolated: true }) };
}

async function rendererPeak(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const [busiest] = processInfo
    .filter(({ type }) => type === "renderer")
    .sort((a, b) => b.cpuTime - a.cpuTime);
  return peakMiB(busiest.id);
}

export async function runInBrowser({ name, size, threads }) {
  const opened = await (opening ??= open());
  if (!opened) return { missing: "Chromium is not installed" };
  const { browser, site, callExport } = opened;
  const page = await browser.newPage();
  try {
    await page.goto(site.url);
    await callExport(page, "module.js", "prepare", name.split("/")[1], { size, threads });
    const { seconds } = await callExport(page, "module.js", "run");
    return {
      seconds,
      peakMiB: await rendererPeak(browser),
      version: `Chromium ${browser.version()}`,
    };
  } finally {
    await page.close();
  }
}

export async function closeBrowser() {
  const opened = await opening;
  opening = undefined;
  if (!opened) return;
  await opened.browser.close();
  await opened.site.close();
  rmSync(opened.folder, { recursive: true });
}
