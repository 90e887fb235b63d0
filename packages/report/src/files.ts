import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { isTwosidedError, TwosidedError } from "@twosided/core-math";
import writeFileAtomic from "write-file-atomic";

/** Writes each file into the folder, whole or not at all, and returns their paths. Node only. */
export async function writeOutputs(
  folder: string,
  files: Record<string, string>,
): Promise<string[]> {
  try {
    await mkdir(folder, { recursive: true });
    for (const [name, text] of Object.entries(files))
      await writeFileAtomic(join(folder, name), text);
  } catch (error) {
    const message = `Cannot write to the folder ${folder}. ${(error as Error).message}`;
    throw new TwosidedError("invalid-option", message, { cause: error });
  }
  return Object.keys(files).map((name) => join(folder, name));
}

/** Writes a study's page as report.html, and its numbers as results.json, beside any other files. */
export type SaveStudy = (
  page: string,
  results: object,
  others?: Record<string, string>,
) => Promise<void>;

/** Ends a command that met a `TwosidedError` with its message and exit code 1. Others are thrown on. */
export function reportFailure(error: unknown): void {
  if (!isTwosidedError(error)) throw error;
  console.error(`Error: ${error.message}`);
  process.exitCode = 1;
}

/** The frame of a command that writes a study. A folder that cannot be made fails before the work. */
export async function runCommand(
  folder: string,
  work: (save: SaveStudy) => Promise<void>,
): Promise<void> {
  try {
    await writeOutputs(folder, {});
    await work(async (page, results, others) => {
      const files = {
        "report.html": page,
        "results.json": `${JSON.stringify(results, null, 2)}\n`,
        ...others,
      };
      console.log(`Wrote ${(await writeOutputs(folder, files)).join(", ")}`);
    });
  } catch (error) {
    reportFailure(error);
  }
}
