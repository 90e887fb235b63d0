import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { markName, markOwner } from "@twosided/core-math/node";

const PREFIX = ".twosided-lock";
/** No save takes this long, so an older mark is that of a lost machine or of a reused process id. */
const ABANDONED_MS = 600_000;
const PATIENCE_MS = 5000;

/** Removes the marks of runs that have died, and names one that is still held. */
function findRival(folder: string, own: string): string | undefined {
  return readdirSync(folder).find((name) => {
    const owner = name === own ? null : markOwner(PREFIX, name);
    if (!owner) return false;
    const made = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (owner !== "dead" && Date.now() - made < ABANDONED_MS) return true;
    rmSync(join(folder, name), { force: true });
    return false;
  });
}

/**
 * Waits until no other run is saving in the folder, and returns the function that frees it. Each run
 * leaves its mark before it looks for others', so two can never both find the folder free. It needs
 * no heartbeat, which drawing a large report would starve.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  const own = markName(PREFIX);
  const release = (): void => rmSync(join(folder, own), { force: true });
  for (let announceAt = Date.now() + PATIENCE_MS; ;) {
    writeFileSync(join(folder, own), "");
    const rival = findRival(folder, own);
    if (!rival) return release;
    release();
    if (Date.now() > announceAt) {
      console.error(`Waiting for another run to save. If none is, delete ${join(folder, rival)}`);
      announceAt = Infinity;
    }
    await setTimeout(20 + 100 * Math.random());
  }
}
