// Serves a folder on loopback and opens it in Chromium, for tests and benchmarks.
import { chromium } from "playwright-core";
import { preview } from "vite";
import which from "which";
import { ISOLATION } from "./isolation.js";

/** The Chromium that CHROMIUM names, or else the one on PATH. */
export async function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? (await which("chromium")),
    args: ["--disable-gpu"],
  });
}

/** Serves static files below a path, so that an absolute link breaks. Returns `{ url, close }`. */
export async function serveFolder(folder, { isolated = false } = {}) {
  const server = await preview({
    configFile: false,
    logLevel: "error",
    appType: "mpa",
    base: "/served/",
    build: { outDir: folder },
    preview: { host: "127.0.0.1", port: 0, headers: isolated ? ISOLATION : {} },
  });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
