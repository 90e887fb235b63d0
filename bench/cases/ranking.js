import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as ranking from "@twosided/learning-to-rank";
import { noWorse, python, sameNumbers } from "../harness/peers.js";
import { denseLog, rolesOf, TREES } from "../inputs/ranking.js";
import { toXgboost } from "../inputs/xgboost-model.js";

const ROWS = { unit: "rows", sizes: [5000, 50_000, 500_000] };
const NEEDS_SAMPLE = {
  needs: ["data/expedia/train-sample.csv.gz", "reference/ranking/accuracy.json"],
};
const clickLog = async (...args) => (await import("../inputs/click-log.js")).clickLog(...args);
const denseRows = { ...ROWS, tables: (size) => ({ rows: denseLog(size, 2) }) };

const ndcg = (test, scores) =>
  ranking.evaluateRanking(test, scores, { query: "query", label: "label", cutoff: 10 }).ndcg;

function training(makeLog, settings) {
  const peer = { settings, threads: true };
  return {
    threads: true,
    tables: async (size) => ({ train: await makeLog(size, 1), test: await makeLog(50_000, 2) }),
    prepare({ load, threads }) {
      const train = load("train");
      return () => ranking.fitLambdaMart(train, { ...rolesOf(train), ...settings, threads });
    },
    answer: (ranker, { load }) => ndcg(load("test"), ranker.predict(load("test"))),
    check: (ours, scores, { test }) => noWorse("NDCG@10", 0.003, 3)(ours, ndcg(test, scores)),
    peers: [
      python("LightGBM", "lightgbm_train", peer),
      python("LightGBM with GOSS", "lightgbm_train", {
        ...peer,
        settings: { ...settings, sampling: "goss" },
        upTo: 50_000,
      }),
      python("XGBoost", "xgboost_train", { ...peer, upTo: 50_000 }),
    ],
  };
}

/** Trains one model, and writes it in each library's format. */
async function writeModels(folder, train, trees = TREES.trees) {
  const ranker = await ranking.fitLambdaMart(train, { ...rolesOf(train), ...TREES, trees });
  writeFileSync(join(folder, "twosided.json"), JSON.stringify(ranker));
  writeFileSync(join(folder, "lightgbm.txt"), ranker.toLightGbm());
  writeFileSync(join(folder, "xgboost.json"), toXgboost(ranker));
}

const readText = (folder, file) => readFileSync(join(folder, file), "utf8");

/** @param score gives a value for each row */
function scoring(makeLog, score, shap = false) {
  const peer = { settings: { shap }, threads: true };
  return {
    tables: async (size) => ({ rows: await makeLog(size, 2) }),
    files: async ({ folder }) => writeModels(folder, await makeLog(20_000, 1)),
    prepare({ folder, load }) {
      const ranker = ranking.loadRanker(readText(folder, "twosided.json"));
      const rows = load("rows");
      return () => score(ranker, rows);
    },
    answer: (values) => [...values.subarray(0, 1000)],
    check: sameNumbers("values", 1e-4),
    peers: [python("LightGBM", "lightgbm_score", peer), python("XGBoost", "xgboost_score", peer)],
  };
}

const predict = (ranker, rows) => ranker.predict(rows);

/** A call on the dense log. */
const onRows = (call) => ({
  ...denseRows,
  prepare({ load, threads }) {
    const rows = load("rows");
    return () => call(rows, threads);
  },
});

const PROPENSITIES = Array.from({ length: 25 }, (_, slot) => (slot + 1) ** -0.5);

/** A call on the dense log, as if it had been shown in the order of its rows. */
const onShownRows = (call) => ({
  ...denseRows,
  prepare({ load }) {
    const rows = load("rows");
    const slot = rows.query.map((_, row) => 1 + (row % 25));
    const log = { ...rows, slot, id: rows.x2.map((value) => Math.floor(100 * value)) };
    return () => call(log, { query: "query", label: "label", slot: "slot" });
  },
});

const onModelFile = (file, read) => ({
  unit: "trees",
  sizes: [10, 100, 1000],
  files: ({ folder, size }) => writeModels(folder, denseLog(1500, 1), size),
  prepare({ folder }) {
    const text = readText(folder, file);
    return () => read(text);
  },
});

const RELATED = ["x0", "x1", "x2", "x3", "x4"];

export default [
  {
    name: "ranking/train-dense",
    title: "`fitLambdaMart`: 50 dense features, 5 grades, 100 trees of 31 leaves",
    ...ROWS,
    ...training(denseLog, TREES),
  },
  {
    name: "ranking/train-clicks",
    title: "`fitLambdaMart`: Expedia's 43 columns, clicks, 200 trees of 15 leaves",
    ...ROWS,
    ...NEEDS_SAMPLE,
    ...training(clickLog, { trees: 200, leaves: 15, learningRate: 0.05 }),
  },
  {
    name: "ranking/folds",
    title: "`crossValidate`: dense, 4 folds of 100 trees of the default depth",
    threads: true,
    ...onRows((rows, threads) =>
      ranking.crossValidate(rows, { ...rolesOf(rows), trees: 100, folds: 4, threads }),
    ),
    sizes: [2000, 20_000, 200_000],
  },
  {
    name: "ranking/score-dense",
    title: "`predict`: dense, 100 trees of 31 leaves",
    ...ROWS,
    ...scoring(denseLog, predict),
  },
  {
    name: "ranking/score-clicks",
    title: "`predict`: Expedia's columns, 100 trees of 31 leaves",
    ...ROWS,
    ...NEEDS_SAMPLE,
    ...scoring(clickLog, predict),
  },
  {
    name: "ranking/shap",
    title: "`shapValues`: dense, 100 trees of 31 leaves",
    unit: "rows",
    sizes: [25, 500, 5000],
    ...scoring(denseLog, (ranker, rows) => ranking.shapValues(ranker, rows).contributions.x0, true),
  },
  {
    name: "ranking/evaluate",
    title: "`evaluateRanking`: four metrics, where the peer computes NDCG alone",
    ...onRows((rows) =>
      ranking.evaluateRanking(rows, rows.x0, {
        query: "query",
        label: "label",
        cutoff: 10,
        emptyQueries: "zero",
      }),
    ),
    answer: ({ ndcg }) => [ndcg],
    check: sameNumbers("NDCG", 1e-6),
    peers: [python("scikit-learn", "sklearn_ndcg")],
  },
  {
    name: "ranking/compare",
    title: "`compareRankers`: 2,000 replicates",
    ...onRows((rows) =>
      ranking.compareRankers(rows, rows.x0, rows.x1, {
        query: "query",
        label: "label",
        metric: "ndcg",
      }),
    ),
  },
  {
    name: "ranking/compare-slots",
    title: "The same, corrected for position",
    ...onShownRows((log, roles) =>
      ranking.compareRankers(log, log.x0, log.x1, { ...roles, propensities: PROPENSITIES }),
    ),
  },
  {
    name: "ranking/compare-estimated",
    title: "The same, with propensities estimated from 100 products",
    ...onShownRows((log, roles) =>
      ranking.compareRankers(log, log.x0, log.x1, { ...roles, propensities: { product: "id" } }),
    ),
  },
  {
    name: "ranking/propensities-random",
    title: "`estimatePropensities`: 25 slots in random order",
    ...onShownRows((log, roles) =>
      ranking.estimatePropensities(log, { ...roles, randomOrder: true }),
    ),
  },
  {
    name: "ranking/propensities-features",
    title: "`estimatePropensities`: 25 slots, five features",
    ...onShownRows((log, roles) =>
      ranking.estimatePropensities(log, { ...roles, features: RELATED }),
    ),
  },
  {
    name: "ranking/relative-features",
    title: "`relativeFeatures`: four kinds for five features",
    ...onRows((rows) => ranking.relativeFeatures(rows, { query: "query", features: RELATED })),
    answer: (columns) => [...columns.x0_rank.subarray(0, 1000)],
    check: sameNumbers("ranks", 0),
    peers: [python("pandas", "pandas_relative", { settings: { features: RELATED } })],
  },
  {
    name: "ranking/target-rates",
    title: "`targetRates`: 5,000 ids",
    ...onRows((rows) => ranking.targetRates(rows, { query: "query", label: "label", ids: ["id"] })),
    tables(size) {
      const { query, label, x0 } = denseLog(size, 2);
      return { rows: { query, label, id: x0.map((value) => Math.floor(5000 * value)) } };
    },
  },
  {
    name: "ranking/load-and-export",
    title: "`loadRanker`, then `toLightGbm`",
    ...onModelFile("twosided.json", (text) => ranking.loadRanker(text).toLightGbm()),
  },
  {
    name: "ranking/parse-lightgbm",
    title: "`parseLightGbmModel`",
    ...onModelFile("lightgbm.txt", ranking.parseLightGbmModel),
  },
  {
    name: "ranking/parse-xgboost",
    title: "`parseXgboostModel`",
    ...onModelFile("xgboost.json", ranking.parseXgboostModel),
  },
];
