import { expect, test } from "vitest";
import { fitLambdaMart, parseLightGbmModel, parseXgboostModel, shapValues } from "../src/index";
import { askPython } from "./ask-python.js";
import { readReference } from "./real-data.js";
import { GRADED, simulateGradedLog } from "./simulate.js";
import { expectClose, toTableOf } from "./support.js";

const askPeers = (request) => askPython("peers.py", request);

function expectAgreement(ranker, table, { raw, shap }, tolerance) {
  expectClose(ranker.predict(table), raw, tolerance);
  const { baseline, contributions } = shapValues(ranker, table);
  const ours = raw.flatMap((_, row) => [
    ...ranker.features.map((name) => contributions[name][row]),
    baseline,
  ]);
  expectClose(ours, shap.flat(), tolerance);
}

const TOWNS = ["Oslo", "São Paulo", "Lima", "Rome"];
const withTowns = (log) => ({
  ...log,
  town: Array.from(log.level, (level, row) => (row % 13 ? TOWNS[level] : null)),
});
const log = withTowns(simulateGradedLog({ queries: 100 }));
const pick = (table, names) => Object.fromEntries(names.map((name) => [name, table[name]]));

test("LightGBM scores and explains our exports as we do", async () => {
  const held = withTowns(simulateGradedLog({ queries: 10, seed: 2 }));
  held.town[1] = "Atlantis";
  held.level[2] = 77;
  const settings = [
    {},
    { models: 3, categorical: ["level", "sparse"] },
    { features: ["a", "town", "sparse"], categorical: ["town"] },
    { objective: "squared-error", leaves: 600, minLeafRows: 1, trees: 3 },
    { minLeafRows: 5000 },
  ];
  const rankers = await Promise.all(
    settings.map((options) => fitLambdaMart(log, { ...GRADED, trees: 20, ...options })),
  );
  const cases = rankers.map((ranker) => ({
    text: ranker.toLightGbm(),
    columns: pick(held, ranker.features),
    labelled: ["town"],
  }));
  askPeers({ cases }).forEach((answer, k) => expectAgreement(rankers[k], held, answer, 1e-9));
});

test("LightGBM scores our slopes in price, and our boolean and wide categories, as we do", async () => {
  const table = {
    ...log,
    logPrice: log.a.map((value, row) => (row % 9 ? -value : NaN)),
    flag: Array.from(log.sparse, (value) => value >= 0),
    wide: Array.from(log.level, (level) => 2n ** 62n + BigInt(level)),
  };
  const labelled = ["flag", "wide"];
  const features = ["logPrice", "b", "noise", ...labelled];
  const options = { features, categorical: labelled, logPriceFeatures: ["logPrice", "noise"] };
  const ranker = await fitLambdaMart(table, { ...GRADED, ...options, trees: 40, models: 2 });
  const cases = [
    { text: ranker.toLightGbm(), columns: pick(table, features), labelled, shap: false },
  ];
  expectClose(ranker.predict(table), askPeers({ cases })[0].raw, 1e-9);
});

test("LightGBM scores XGBoost's models once we have exported them", () => {
  const references = ["categorical", "zero-as-missing", "dart"].map((name) =>
    JSON.parse(readReference(`models/xgb-${name}.cases.json`)),
  );
  const cases = references.map(({ model, missing, rows }) => {
    const ranker = parseXgboostModel(readReference(`models/${model}`), { missing });
    return { text: ranker.toLightGbm(), columns: toTableOf(ranker.features, rows), labelled: [] };
  });
  askPeers({ cases }).forEach(({ raw }, k) => {
    // LightGBM reads any input within 1e-35 of zero as zero, and XGBoost does not.
    const isPlain = (_, row) => references[k].rows[row].every((x) => !x || Math.abs(x) > 1e-30);
    expectClose(raw.filter(isPlain), references[k].raw.filter(isPlain), 1e-5);
  });
});

test("freshly trained models of other kinds are read, or refused by name", () => {
  const lightgbm = (params, more) => ({ library: "lightgbm", params, ...more });
  const xgboost = (params, more) => ({ library: "xgboost", params, ...more });
  const cases = [
    lightgbm({ zero_as_missing: true }),
    lightgbm({ num_leaves: 700, min_data_in_leaf: 1 }),
    lightgbm({ objective: "poisson" }, { withText: true }),
    lightgbm({ min_data_in_leaf: 5000 }),
    lightgbm(
      { objective: "multiclass", num_class: 4 },
      { refused: /several classes \(multiclass\)/ },
    ),
    xgboost({ max_depth: 14, min_child_weight: 0, num_parallel_tree: 2 }),
    xgboost({ objective: "count:poisson" }, { withText: true }),
    xgboost({ objective: "reg:gamma" }, { shift: 1 }),
    xgboost({ objective: "reg:logistic" }, { scale: 1 / 3 }),
    xgboost({ objective: "binary:logitraw" }, { scale: 1 / 3 }),
    xgboost({ objective: "reg:absoluteerror" }),
    xgboost({ objective: "survival:cox" }, { shift: 1 }),
    xgboost({ booster: "gblinear" }, { refused: /gblinear/ }),
    xgboost({ objective: "multi:softprob", num_class: 4 }, { refused: /several classes/ }),
  ];
  const columns = pick(log, ["a", "town", "b", "sparse"]);
  askPeers({ cases, columns, label: log.label }).forEach((answer, k) => {
    const [parse, tolerance] =
      cases[k].library === "lightgbm" ? [parseLightGbmModel, 1e-9] : [parseXgboostModel, 1e-5];
    if (cases[k].refused) expect(() => parse(answer.text)).toThrow(cases[k].refused);
    else expectAgreement(parse(answer.text), log, answer, tolerance);
  });
});
