import { existsSync, lstatSync, readFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { sha256 } from "@twosided/core-math/node";
import { z } from "zod";

/** Lists the files that commands wrote in a folder. Any other file there is the user's. */
export const LEDGER = ".twosided.json";

export const isInside = (path: string): boolean =>
  !isAbsolute(path) && !path.split(/[\\/]/).includes("..");

const stageSchema = z.record(
  z.string(),
  z.object({ path: z.string().refine(isInside), hash: z.string() }),
);
const ledgerSchema = z.object({ version: z.literal(1), stages: z.array(stageSchema) });

/**
 * One set of results and the files derived from them, by the names that their command gave. In a
 * list of stages, each rests on the one before, as an evaluation does on a fit.
 */
export type Stage = z.output<typeof stageSchema>;
export type Entry = Stage[string];

export const ledgerText = (stages: Stage[]): string => JSON.stringify({ version: 1, stages });

/** Null unless it is a plain file that can be read: we write no links. */
function readPlain(path: string): Buffer | null {
  try {
    return lstatSync(path).isFile() ? readFileSync(path) : null;
  } catch {
    return null;
  }
}

export function hashOf(path: string): string | null {
  const bytes = readPlain(path);
  return bytes && sha256(bytes);
}

function readJson(path: string): unknown {
  try {
    return JSON.parse(String(readPlain(path)));
  } catch {
    return null;
  }
}

/** Keys by which the results.json of each of the first release's commands is known. */
const FIRST_RELEASE_RESULTS = [
  ["finding", "data", "welfare", "provenance"],
  ["accounts", "mainEffects", "markups", "provenance"],
  ["rounds", "replicates", "regret"],
  ["options", "fits", "regret", "audits"],
  ["source", "training", "evaluation", "provenance"],
];
const FIRST_RELEASE_STYLE = "figcaption { font-size: 0.9rem; color: #555; margin-bottom: 0.4rem; }";

/** The first release kept no ledger but for its exports, so its other files are known by their content. */
function firstReleaseStage(folder: string): Stage {
  const at = (name: string): string => join(folder, name);
  const results = Object(readJson(at("results.json")));
  const exports = z.record(z.string(), z.string()).safeParse(readJson(at(".exports.json"))).data;
  const writtenAt = (name: string): number =>
    lstatSync(at(name), { throwIfNoEntry: false })?.mtimeMs ?? NaN;
  const hasResults = FIRST_RELEASE_RESULTS.some((keys) => keys.every((key) => key in results));
  const isOurs = {
    "results.json": hasResults,
    "report.html": readPlain(at("report.html"))?.includes(FIRST_RELEASE_STYLE),
    // A user's own submission has the same form as ours, which was written along with the results.
    "submission.csv":
      hasResults &&
      "testFile" in results &&
      Math.abs(writtenAt("submission.csv") - writtenAt("results.json")) < 10_000,
    ".exports.json": exports,
  };
  const found = Object.entries(isOurs).map(([name, ours]) => [name, ours && hashOf(at(name))]);
  return Object.fromEntries(
    [...found, ...Object.entries(exports ?? {})]
      .filter(([name, hash]) => hash && isInside(name as string))
      .map(([path, hash]) => [path, { path, hash }]),
  );
}

/** A damaged ledger lists nothing, so every file is then left as the user's. */
export function readStages(folder: string): Stage[] {
  const path = join(folder, LEDGER);
  if (!existsSync(path)) return [firstReleaseStage(folder)];
  return ledgerSchema.safeParse(readJson(path)).data?.stages ?? [];
}
