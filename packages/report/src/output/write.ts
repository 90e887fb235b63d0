import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { TwosidedError } from "@twosided/core-math";
import { replaceFile } from "./replace";
import type { Files } from "./run-folder";

export function cannotWrite(folder: string, cause: unknown, advice = ""): TwosidedError {
  const message = `Cannot write to the folder ${folder}. ${(cause as Error).message}${advice}`;
  return new TwosidedError("invalid-option", message, { cause });
}

/**
 * Writes each file into the folder, whole or not at all, and returns their paths. It replaces a file
 * of the same name, which {@link saveRun} never does. Node only.
 */
export async function writeOutputs(folder: string, files: Files): Promise<string[]> {
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, contents] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      replaceFile(join(folder, name), contents);
    }
  } catch (error) {
    throw cannotWrite(folder, error);
  }
  return Object.keys(files).map((name) => join(folder, name));
}
