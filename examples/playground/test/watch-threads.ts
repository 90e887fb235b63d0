// A team's caller finishes alone if its workers never load, so equal results prove nothing about them.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const PROBE = `{
  const exchange = Atomics.compareExchange;
  Atomics.compareExchange = (cells, index, expected, value) => {
    const found = exchange(cells, index, expected, value);
    if (found === expected) {
      Atomics.compareExchange = exchange;
      new BroadcastChannel("claims").postMessage(null);
    }
    return found;
  };
}`;

/** Makes each package's worker, in a built site, announce the first chunk of work that it claims. */
export async function addProbes(folder) {
  for (const name of await readdir(join(folder, "assets"))) {
    if (!name.startsWith("worker.browser")) continue;
    const path = join(folder, "assets", name);
    await writeFile(path, PROBE + (await readFile(path, "utf8")));
  }
}

/** Counts, from now on, the workers that a page starts and those that claim a chunk. */
export async function watchThreads(page) {
  const counts = { started: 0, claimed: 0 };
  page.on("worker", () => counts.started++);
  await page.exposeFunction("countClaim", () => counts.claimed++);
  await page.evaluate(`new BroadcastChannel("claims").onmessage = () => countClaim(); null`);
  return counts;
}
