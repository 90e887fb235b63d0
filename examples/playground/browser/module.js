// Runs a module's exported functions in Chromium, bundled by vite as a user's page would be.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { launchChromium, serveFolder } from "./chromium.js";

/** Bundles the module at a file URL into `folder`, as module.js beside an empty page. */
export async function bundleModule(module, folder) {
  await build({
    configFile: false,
    logLevel: "error",
    base: "./",
    build: {
      outDir: folder,
      rolldownOptions: {
        input: fileURLToPath(module),
        preserveEntrySignatures: "strict",
        output: { entryFileNames: "module.js" },
      },
    },
  });
  await writeFile(join(folder, "index.html"), "<!doctype html><title>Module</title>");
}

/** Calls an export of the module at `path`. Arguments and the result are copied, outside the timing. */
export function callExport(page, path, name, ...args) {
  // As text, since a test runner would rewrite this `import`.
  return page.evaluate(`(async () => {
    const [path, name, args] = ${JSON.stringify([path, name, args])};
    const module = await import(new URL(path, location.href).href);
    const start = performance.now();
    const result = await module[name](...args);
    return { result, seconds: (performance.now() - start) / 1000 };
  })()`);
}

/**
 * Opens a module in a new Chromium. `call(name, ...args)` takes JSON arguments and returns
 * `{ result, seconds }`, by the page's own clock. The module keeps its state until `reload()`.
 */
export async function openInChromium(module, { isolated = true } = {}) {
  const folder = await mkdtemp(join(tmpdir(), "twosided-module-"));
  const opened = [];
  const close = async () => {
    for (const part of opened) await part.close();
    await rm(folder, { recursive: true });
  };
  try {
    await bundleModule(module, folder);
    opened.push(await launchChromium());
    opened.push(await serveFolder(folder, { isolated }));
    const [browser, site] = opened;
    let page;
    const reload = async () => {
      await page?.close();
      page = await browser.newPage();
      await page.goto(site.url);
    };
    await reload();
    const call = (name, ...args) => callExport(page, "module.js", name, ...args);
    return { call, reload, close, version: browser.version() };
  } catch (error) {
    await close();
    throw error;
  }
}
