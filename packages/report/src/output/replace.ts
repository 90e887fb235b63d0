import { existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { markName } from "@twosided/core-math/node";

/** Begins the name of a file that is still being written. */
export const DRAFT = ".twosided-draft";

/** Writes a file whole or not at all. One that it replaces keeps its permissions and its links. */
export function replaceFile(path: string, contents: string | Uint8Array): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const draft = join(dirname(target), markName(DRAFT));
  try {
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeFileSync(draft, contents, { mode, flush: true });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}
