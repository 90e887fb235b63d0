import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TwosidedError } from "@twosided/core-math";
import { sha256 } from "@twosided/core-math/node";
import { writeOutputs } from "@twosided/report/files";

/** Holds the hash of each file that was exported to the folder. */
const RECORD = ".exports.json";

function readRecord(folder: string): Record<string, string> {
  try {
    return { ...JSON.parse(readFileSync(join(folder, RECORD), "utf8")) };
  } catch {
    return {};
  }
}

function hashOf(path: string): string | undefined {
  try {
    return sha256(readFileSync(path));
  } catch {
    return undefined;
  }
}

/**
 * A name like products.csv may be the user's own, so only an untouched export is replaced.
 * @returns the names of earlier exports that these do not replace
 */
export async function writeExports(
  folder: string,
  files: Record<string, string>,
): Promise<string[]> {
  const earlier = readRecord(folder);
  const hashes = Object.entries(files).map(([name, text]) => [name, sha256(text)]);
  for (const [name, hash] of hashes) {
    const found = hashOf(join(folder, name));
    if (found === undefined || found === earlier[name] || found === hash) continue;
    throw new TwosidedError(
      "invalid-option",
      `Nothing was exported: ${join(folder, name)} is not the study's own file, or has been edited. Move it, or choose another --out. The results are saved, so --from can export them.`,
    );
  }
  if (hashes.length > 0) {
    const record = JSON.stringify({ ...earlier, ...Object.fromEntries(hashes) });
    await writeOutputs(folder, { ...files, [RECORD]: record });
  }
  return Object.keys(earlier).filter((name) => !(name in files) && existsSync(join(folder, name)));
}
