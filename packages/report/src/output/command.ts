import type { Progress } from "@twosided/core-math";
import { flagsOf, reportFailureIn, type FlagOwner } from "./flags";
import type { Files } from "./run-folder";
import { prepareFolder, saveRun } from "./save-run";

/** Parses a Commander flag that is a number. */
export function numberFlag(text: string): number {
  if (text.trim() !== "" && !Number.isNaN(Number(text))) return Number(text);
  // Commander knows its errors by their code, so a program without flags need not load it.
  const refusal = { code: "commander.invalidArgument", exitCode: 1 };
  throw Object.assign(new Error("It must be a number."), refusal);
}

/** Parses a Commander flag whose values are separated by commas. */
export function listFlag(text: string): string[] {
  return text.split(",").map((item) => item.trim());
}

const PROGRESS_GAP_MS = 5000;
const FEW_STEPS = 10;
let shown = { stage: "", done: 0, time: 0 };

/** A command's `onProgress`. It prints each stage to stderr, and a long count every few seconds. */
export function showProgress({ stage, done, total }: Progress): void {
  const time = performance.now();
  const isCounted = total !== undefined && done > 0;
  const isDue = isCounted && (total <= FEW_STEPS || time - shown.time >= PROGRESS_GAP_MS);
  if (stage === shown.stage && (done === shown.done || !isDue)) return;
  shown = { stage, done, time };
  const count = isCounted ? `: ${done} of ${total}` : "";
  console.error(`[${(time / 1000).toFixed(0).padStart(3)} s] ${stage}${count}`);
}

/** A value as the text of a JSON file. */
export function jsonFile(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/**
 * Saves a study's numbers as results.json, beside any other results, and its page as report.html.
 * Give the page as a function, so that a fault in drawing it loses nothing.
 */
export type SaveStudy = (
  page: string | (() => string),
  results: object,
  others?: Files,
) => Promise<void>;

/**
 * The frame of a command that writes a study. A folder that cannot be made fails before the work.
 * @param command if it is given, errors name its flags in place of options
 */
export async function runCommand(
  folder: string,
  work: (save: SaveStudy) => Promise<void>,
  command?: FlagOwner,
): Promise<void> {
  try {
    await prepareFolder(folder);
    await work(async (page, results, others) => {
      await saveRun(folder, {
        results: { "results.json": jsonFile(results), ...others },
        derived: () => ({ "report.html": typeof page === "string" ? page : page() }),
      });
    });
  } catch (error) {
    reportFailureIn(command ? flagsOf(command) : {})(error);
  }
}
