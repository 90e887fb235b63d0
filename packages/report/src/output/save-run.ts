import { mkdirSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TwosidedError } from "@twosided/core-math";
import { giveUpCheckpoints, isDiskFull } from "@twosided/core-math/node";
import { isInside } from "./ledger";
import { lockFolder } from "./lock";
import { RunFolder, type Files } from "./run-folder";
import { cannotWrite, writeOutputs } from "./write";

export interface RunFiles {
  /** Saved files from which the command started, byte for byte as it read them. */
  basedOn?: Files;
  /** What the run found. Two runs are the same if these are. */
  results: Files;
  /** What can be made again from the results, such as a report. They are on the disk by then. */
  derived?: () => Files | Promise<Files>;
}

export interface SavedRun {
  /** Where each of the results and the derived files is, by its name. */
  paths: Record<string, string>;
  /** The folder to which earlier files were moved, if any were. */
  earlier: string | null;
}

const MOST_NAMED = 4;

function enter(folder: string): Promise<() => void> {
  mkdirSync(folder, { recursive: true });
  return lockFolder(folder);
}

/** Makes the folder. Call it before the work, so that one that cannot be written fails at once. */
export async function prepareFolder(folder: string): Promise<void> {
  try {
    (await enter(folder))();
  } catch (error) {
    throw cannotWrite(folder, error);
  }
}

/** Results matter more than the checkpoints that led to them. */
async function withRoom<Result>(write: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await write();
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    giveUpCheckpoints();
    return write();
  }
}

/** Keeps results that their folder would not take, and says where. */
async function rescue(results: Files): Promise<string> {
  try {
    const folder = await mkdtemp(join(tmpdir(), "twosided-results-"));
    return `. The results were saved in ${(await writeOutputs(folder, results)).join(", ")}`;
  } catch {
    return "";
  }
}

function checkNames(files: Files): Files {
  const outside = Object.keys(files).find((name) => !isInside(name));
  if (outside === undefined) return files;
  throw new TwosidedError("invalid-option", `saveRun: "${outside}" lies outside the folder.`);
}

function announce({ path: folder, paths, earlier, edited }: RunFolder, names: string[]): void {
  if (earlier) console.log(`Moved the earlier files to ${earlier}`);
  for (const path of edited) console.log(`Left ${path} from an earlier run: it has been edited`);
  for (const [name, path] of paths) {
    if (path !== join(folder, name))
      console.log(`${join(folder, name)} is not this command's file, so it wrote ${path}`);
  }
  const named = names.slice(0, names.length > MOST_NAMED ? 2 : MOST_NAMED);
  const others = names.length > named.length ? ` and ${names.length - named.length} more` : "";
  console.log(`Wrote ${named.map((name) => paths.get(name)).join(", ")}${others}`);
}

/**
 * Saves a command's files, and prints where they are. The files of an earlier, different run move to
 * a subfolder, and a file that no command wrote is never touched. Saves in one folder take turns.
 */
export async function saveRun(
  folder: string,
  { basedOn, results, derived }: RunFiles,
): Promise<SavedRun> {
  const stages = (basedOn ? [basedOn, results] : [results]).map(checkNames);
  const names = new Set(Object.keys(results));
  let release: (() => void) | undefined;
  let run: RunFolder;
  try {
    release = await withRoom(() => enter(folder));
    run = new RunFolder(folder);
    for (const files of stages) await withRoom(() => run.record(files));
  } catch (error) {
    release?.();
    throw cannotWrite(folder, error, await rescue(results));
  }
  try {
    const files = checkNames((await derived?.()) ?? {});
    await withRoom(() => run.add(files)).catch((error) => {
      throw cannotWrite(folder, error);
    });
    for (const name of Object.keys(files)) names.add(name);
  } finally {
    release();
    announce(run, [...names]);
  }
  const paths = [...run.paths].filter(([name]) => names.has(name));
  return { paths: Object.fromEntries(paths), earlier: run.earlier };
}
