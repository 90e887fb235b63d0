import { mkdtemp, rm, symlink, cp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { parquetWriteBuffer } from "hyparquet-writer";
import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { launchChromium, serveFolder } from "../browser/chromium.js";
import { ISOLATION } from "../browser/isolation.js";
import { bundleModule, callExport } from "../browser/module.js";
import * as cases from "./app/cases.js";
import { addProbes, watchThreads } from "./watch-threads";

let browser, folder;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "twosided-browser-"));
  await bundleModule(new URL("app/cases.js", import.meta.url), join(folder, "built"));
  await addProbes(join(folder, "built"));
  browser = await launchChromium();
});
afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

async function open(url, module) {
  const page = await browser.newPage();
  await page.goto(url);
  const threads = await watchThreads(page);
  const call = async (name, ...args) => (await callExport(page, module, name, ...args)).result;
  return { page, threads, call };
}

// Engines may round exp, log and pow differently, and an optimiser stops within its tolerance.
const near = (values) => values.map((value) => expect.closeTo(value, 5));

const nodeResults = {};
const oneThread = {};
const inNode = (name) => (nodeResults[name] ??= cases[name](1));

describe.each([true, false])("a page built by vite, cross-origin isolated: %s", (isolated) => {
  let site, tab;
  beforeAll(async () => {
    site = await serveFolder(join(folder, "built"), { isolated });
    tab = await open(site.url, "module.js");
    expect(await tab.page.evaluate("crossOriginIsolated")).toBe(isolated);
  });
  afterAll(() => Promise.all([tab?.page.close(), site?.close()]));

  async function expectSameBitsOnTwoThreads(name, expected) {
    if (!oneThread[name]) {
      oneThread[name] = await tab.call(name, 1);
      expect(oneThread[name]).toEqual(near(await inNode(name)));
    }
    Object.assign(tab.threads, { started: 0, claimed: 0 });
    expect(await tab.call(name, 2)).toEqual(oneThread[name]);
    await expect.poll(() => tab.threads).toEqual(expected);
    await expect.poll(() => tab.page.workers(), { timeout: 10_000 }).toEqual([]);
  }

  test.each(["searchDemand", "mixedLogit", "lambdaMart"])(
    "%s shares its work with a worker only if it may share memory",
    (name) => expectSameBitsOnTwoThreads(name, { started: +isolated, claimed: +isolated }),
  );

  test.each(["foldRankers", "equilibria"])("%s runs on a pool either way", (name) =>
    expectSameBitsOnTwoThreads(name, { started: 2, claimed: 0 }),
  );

  test.each(["pricing", "multiPurchase"])("%s gives Node's numbers", async (name) => {
    expect(await tab.call(name)).toEqual(near(await inNode(name)));
  });

  test("privacy noise differs from run to run", async () => {
    const first = await tab.call("secretNoise");
    const second = await tab.call("secretNoise");
    expect(first.every(Number.isFinite)).toBe(true);
    expect(first).not.toEqual(second);
  });

  test("the session recommender trains its network and ranks as in Node", async () => {
    expect(await tab.call("sessions")).toEqual(await inNode("sessions"));
  });

  test("report writes Node's text", async () => {
    // In a page, Plot shifts marks by half a pixel to keep them sharp.
    const unshifted = (text) => text.replaceAll(/ transform="[^"]*"/g, "");
    expect(unshifted(await tab.call("report"))).toBe(unshifted(inNode("report")));
  });

  const columns = { hotel: ["Été", "B"], price: [1.5, 2] };
  const text = "hotel;price\r\nÉté;1,5\r\nB;2\r\n";
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  test.each([
    ["CSV", Buffer.from(text)],
    ["gzip", gzipSync(text)],
    ["Arrow", tableToIPC(tableFromArrays(columns), { format: "file" })],
    ["Parquet", new Uint8Array(parquetWriteBuffer({ columnData }))],
  ])("datasets reads %s", async (_, bytes) => {
    expect(JSON.parse(await tab.call("readBytes", [...bytes]))).toEqual(Object.entries(columns));
  });
});

test("vite's development server finds the workers of installed packages", async () => {
  const root = join(folder, "app");
  await cp(fileURLToPath(new URL("app", import.meta.url)), root, { recursive: true });
  await writeFile(join(root, "index.html"), "<!doctype html><title>App</title>");
  const modules = fileURLToPath(new URL("../../../node_modules", import.meta.url));
  await symlink(modules, join(root, "node_modules"));
  const server = await createServer({
    root,
    configFile: false,
    logLevel: "error",
    cacheDir: join(folder, "node_modules/.vite"),
    // The workspaces then look installed, so vite moves their code into its cache.
    resolve: { preserveSymlinks: true },
    optimizeDeps: { entries: ["*.js"] },
    server: { host: "127.0.0.1", port: 0, headers: ISOLATION, watch: null },
  });
  try {
    await server.listen();
    const { call, threads } = await open(server.resolvedUrls.local[0], "cases.js");
    for (const name of ["foldRankers", "equilibria"]) {
      expect(await call(name, 2)).toEqual(near(await inNode(name)));
    }
    expect(threads.started).toBe(4);
  } finally {
    await server.close();
  }
});
