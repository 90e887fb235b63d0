// NDCG@10 beside LightGBM's, with the same search over settings for each: node bench/tuned.js [case]
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { mean, meanInterval, Random } from "@twosided/core-math";
import { evaluateRanking, fitLambdaMart } from "../dist/index.js";
import { expediaFolds, LIGHTGBM_RULES, mq2008Folds, PEER_PYTHON } from "../test/real-data.js";

const CHOICES = {
  learningRate: [0.025, 0.05, 0.1],
  maxDepth: [2, 3, 4, 6],
  minLeafRows: [20, 50, 200],
  l2: [0, 1, 10],
  columnSample: [0.5, 1],
  rowSample: [0.7, 1],
  randomThresholds: [false, true],
};
const OUR_DEFAULTS = {
  trees: 400,
  learningRate: 0.025,
  maxDepth: 3,
  minLeafRows: 20,
  l2: 1,
  columnSample: 1,
  rowSample: 1,
  randomThresholds: true,
};
const DRAWN_SETTINGS = 11;
const PATIENCE = 100;
const SEEDS = [1, 2, 3];

const random = Random.fromSeed(1, "settings");
const drawSetting = () =>
  Object.fromEntries(
    Object.entries(CHOICES).map(([name, values]) => [name, values[random.integer(values.length)]]),
  );
const CANDIDATES = [OUR_DEFAULTS, ...Array.from({ length: DRAWN_SETTINGS }, drawSetting)].map(
  (setting) => ({ ...OUR_DEFAULTS, ...setting, seed: 1 }),
);

/** Each gives `{ trees, scores }` on `held` for every setting, and stops early on it if given `patience`. */
const LIBRARIES = {
  async twosided({ features, train, held, settings, patience }) {
    const fits = [];
    for (const { randomThresholds, ...setting } of settings) {
      const ranker = await fitLambdaMart(train, {
        ...setting,
        query: "query",
        label: "label",
        features,
        threads: 1,
        rowsPerThreshold: randomThresholds ? undefined : 0,
        earlyStopping: patience && { data: held, patience },
      });
      fits.push({ trees: Math.max(1, ranker.state.trees.length), scores: ranker.predict(held) });
    }
    return fits;
  },
  lightgbm(request) {
    const script = fileURLToPath(new URL("tuned.py", import.meta.url));
    const input = JSON.stringify(request, (_, value) =>
      ArrayBuffer.isView(value) ? Array.from(value) : value,
    );
    return JSON.parse(execFileSync(PEER_PYTHON, [script], { input, maxBuffer: 2 ** 28 }));
  },
};

const evaluate = (data, { scores }) => evaluateRanking(data, scores, LIGHTGBM_RULES);

async function tune(fit, features, { tuning }) {
  const { train, validation } = tuning;
  const settings = CANDIDATES;
  const fits = await fit({ features, train, held: validation, settings, patience: PATIENCE });
  const values = fits.map((one) => evaluate(validation, one).ndcg);
  const best = values.indexOf(Math.max(...values));
  return { ...CANDIDATES[best], trees: fits[best].trees };
}

/** Each test query's NDCG, averaged over the seeds. */
async function test(fit, features, fold, setting) {
  const settings = SEEDS.map((seed) => ({ ...setting, seed }));
  const fits = await fit({ features, train: fold.train, held: fold.test, settings });
  const bySeed = fits.map((one) => evaluate(fold.test, one).byQuery.ndcg);
  return Array.from(bySeed[0], (_, query) => mean(bySeed.map((values) => values[query])));
}

const CASES = { expedia: expediaFolds, mq2008: mq2008Folds };
for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(CASES)) {
  const { features, folds } = await CASES[name]();
  for (const choice of ["tuned", "our defaults"]) {
    const byQuery = { twosided: [], lightgbm: [] };
    for (const fold of folds) {
      for (const [library, fit] of Object.entries(LIBRARIES)) {
        const setting = choice === "tuned" ? await tune(fit, features, fold) : OUR_DEFAULTS;
        if (choice === "tuned") console.error(library, JSON.stringify(setting));
        byQuery[library].push(...(await test(fit, features, fold, setting)));
      }
    }
    const { twosided, lightgbm } = byQuery;
    const gap = meanInterval(twosided.map((value, query) => value - lightgbm[query]));
    const figures = [mean(twosided), mean(lightgbm), gap.estimate, gap.lower, gap.upper];
    const [ours, theirs, lead, lower, upper] = figures.map((value) => value.toFixed(4));
    console.log(
      `${name}, ${choice}: ${ours} to LightGBM's ${theirs}, a lead of ${lead} (${lower} to ${upper})`,
    );
  }
}
