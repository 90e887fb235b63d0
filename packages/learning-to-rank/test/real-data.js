import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { indicesWhere, mean, takeRows } from "@twosided/core-math";
import { readExpedia, readSvmlight } from "@twosided/datasets";
import { evaluateRanking, fitLambdaMart } from "../dist/index.js";

export const PEER_PYTHON = process.env.PEER_PYTHON ?? "python3";
export const sharedPath = (path) =>
  fileURLToPath(new URL(`../../../../shared/${path}`, import.meta.url));
export const readReference = (path) =>
  readFileSync(sharedPath(`reference/ranking/${path}`), "utf8");

const where = (table, column, test) =>
  takeRows(
    table,
    indicesWhere(table[column].length, (row) => test(table[column][row])),
  );

function rawColumns(log) {
  const features = JSON.parse(readReference("accuracy.json")).datasets.expedia.featureNames;
  return Object.fromEntries(features.map((name) => [name, log[name]]));
}

/** The Expedia sample in five folds by search id, by default with its raw columns as the features. */
export async function expediaFolds(featureColumns = rawColumns) {
  const log = await readExpedia(sharedPath("data/expedia/train-sample.csv.gz"));
  const columns = featureColumns(log);
  const all = { ...columns, query: log.search, label: log.relevance };
  const parts = (fold, ...steps) =>
    where(all, "query", (query) => steps.includes((query + 5 - fold) % 5));
  const folds = [0, 1, 2, 3, 4].map((fold) => ({
    train: parts(fold, 1, 2, 3, 4),
    test: parts(fold, 0),
    get tuning() {
      return { train: parts(fold, 2, 3, 4), validation: parts(fold, 1) };
    },
  }));
  return { features: Object.keys(columns), folds, all };
}

/** LETOR's five folds of MQ2008: three parts to train on, one to validate on and one to test on. */
export async function mq2008Folds() {
  const parts = await Promise.all(
    [1, 2, 3, 4, 5].map((part) => readSvmlight(sharedPath(`data/letor/mq2008-S${part}.txt.gz`))),
  );
  const names = Object.keys(parts[0]);
  const join = (tables) =>
    Object.fromEntries(
      names.map((name) => [name, Float64Array.from(tables.flatMap((table) => [...table[name]]))]),
    );
  const folds = parts.map((_, fold) => ({
    train: join([0, 1, 2].map((part) => parts[(fold + part) % 5])),
    validation: parts[(fold + 3) % 5],
    test: parts[(fold + 4) % 5],
    get tuning() {
      return { train: this.train, validation: this.validation };
    },
  }));
  return { features: names.filter((name) => /^f\d+$/.test(name)), folds };
}

const roles = { query: "query", label: "label" };

/** NDCG@10 with ties in file order, and 1 if nothing is relevant. */
export const LIGHTGBM_RULES = { ...roles, cutoff: 10, emptyQueries: "one", ties: "input-order" };

/** NDCG@10 over the folds, by LightGBM's rules. */
export async function meanNdcg({ features, folds }, options) {
  const values = [];
  for (const { train, test } of folds) {
    const ranker = await fitLambdaMart(train, { ...roles, features, threads: 1, ...options });
    values.push(evaluateRanking(test, ranker.predict(test), LIGHTGBM_RULES).ndcg);
  }
  return mean(values);
}
