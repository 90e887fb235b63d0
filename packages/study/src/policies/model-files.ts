import { readFile, stat } from "node:fs/promises";
import {
  loadFoldRankers,
  loadPlatformModel,
  loadRanker,
  parseLightGbmModel,
  parseXgboostModel,
} from "@twosided/learning-to-rank";
import { DESIGNED_RANKER, loadDesignedRanker } from "../design/ranker";
import { isSaved, policyError, type CheckedPolicy, type ScoringModel } from "./schema";

/** The text of each model file, by its path. */
export type ModelFiles = Record<string, string>;

const MAX_BYTES = 2e8;

const LOADERS = new Map<string, (saved: unknown) => ScoringModel>([
  ["twosided/fold-rankers", loadFoldRankers],
  ["twosided/platform-model", loadPlatformModel],
  [DESIGNED_RANKER.format, loadDesignedRanker],
]);

function loadModel(saved: { format?: string }): ScoringModel {
  return (LOADERS.get(saved.format ?? "") ?? loadRanker)(saved);
}

function parseModel(text: string): ScoringModel {
  if (!text.trimStart().startsWith("{")) return parseLightGbmModel(text);
  if (text.startsWith("{L"))
    throw new Error("It is in XGBoost's binary format. Save it under a name that ends in .json");
  const saved = JSON.parse(text);
  return saved.format === undefined ? parseXgboostModel(text) : loadModel(saved);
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
    if (typeof model === "string") return parseModel(files[model]);
    return isSaved(model) ? loadModel(model as object) : model;
  } catch (error) {
    const path = typeof model === "string" ? `${model}: ` : "";
    throw policyError(subject, "model", path + (error as Error).message);
  }
}
