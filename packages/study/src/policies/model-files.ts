import { readFile, stat } from "node:fs/promises";
import {
  loadFoldRankers,
  loadPlatformModel,
  loadRanker,
  parseLightGbmModel,
  parseXgboostModel,
} from "@twosided/learning-to-rank";
import { policyError, type CheckedPolicy, type ScoringModel } from "./schema";

/** The text of each model file, by its path. */
export type ModelFiles = Record<string, string>;

const MAX_BYTES = 2e8;

const LOADERS = new Map<string, (saved: unknown) => ScoringModel>([
  ["twosided/fold-rankers", loadFoldRankers],
  ["twosided/platform-model", loadPlatformModel],
]);

function parseModel(text: string): ScoringModel {
  if (!text.trimStart().startsWith("{")) return parseLightGbmModel(text);
  if (text.startsWith("{L"))
    throw new Error("It is in XGBoost's binary format. Save it under a name that ends in .json");
  const saved = JSON.parse(text);
  if (saved.format === undefined) return parseXgboostModel(text);
  return (LOADERS.get(saved.format) ?? loadRanker)(saved);
}

/** Reads the files that the rules name, by what to call each rule in a message. */
export async function readModelFiles(rules: [string, CheckedPolicy][]): Promise<ModelFiles> {
  const files: ModelFiles = {};
  for (const [subject, { model: path }] of rules) {
    if (typeof path !== "string") continue;
    try {
      if ((await stat(path)).size > MAX_BYTES) throw new Error(`It has over ${MAX_BYTES} bytes.`);
      files[path] = new TextDecoder().decode(await readFile(path));
    } catch (error) {
      throw policyError(subject, "model", `${path} cannot be read. ${(error as Error).message}`);
    }
  }
  return files;
}

export function modelOf(
  subject: string,
  model: string | ScoringModel,
  files: ModelFiles,
): ScoringModel {
  try {
    return typeof model === "string" ? parseModel(files[model]) : model;
  } catch (error) {
    throw policyError(subject, "model", `${model}: ${(error as Error).message}`);
  }
}
