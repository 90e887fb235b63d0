import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { sharedPath } from "../harness/shared.js";

/** Writes `count` rows of a real gzipped file, going round it as often as that takes. */
export function repeatRows(source, target, count, { hasHeader = true } = {}) {
  const lines = gunzipSync(readFileSync(sharedPath(source)))
    .toString()
    .trimEnd()
    .split("\n");
  writeFileSync(target, hasHeader ? `${lines.shift()}\n` : "");
  for (let left = count; left > 0; left -= lines.length)
    appendFileSync(target, `${lines.slice(0, left).join("\n")}\n`);
}

/** Writes simulated sessions in the RecSys challenge's format, until there are `count` events. */
export async function writeSessions(target, count, items) {
  const { simulateSessions } = await import("@twosided/learning-to-rank/sessions");
  for (let batch = 0, events = 0; events < count; batch++) {
    const log = simulateSessions({ sessions: 2000, items, batch });
    if (batch === 0) writeFileSync(target, `${Object.keys(log)}\n`);
    const columns = Object.values(log);
    appendFileSync(
      target,
      Array.from(log.step, (_, row) => `${columns.map((column) => column[row])}\n`).join(""),
    );
    events += log.step.length;
  }
}
