import { filterRows } from "@twosided/core-math";
import { readSvmlight } from "@twosided/datasets";
import { describe, expect, test } from "vitest";
import {
  crossValidate,
  evaluateRanking,
  fitLambdaMart,
  fitOutOfFold,
  fitPlatformModel,
  loadRanker,
  parseLightGbmModel,
  parseXgboostModel,
  sampleSlots,
  shapValues,
  targetRates,
} from "../src/index";

const OPTIONS = { query: "query", label: "label", features: ["kind"], categorical: ["kind"] };
const QUICK = { ...OPTIONS, trees: 5, learningRate: 0.5, threads: 1 };
/** The first kind is the relevant one. */
const logOf = (kinds) =>
  Array.from({ length: 600 }, (_, row) => ({
    query: Math.floor(row / 6),
    kind: kinds[row % kinds.length],
    label: +(row % kinds.length === 0),
  }));

describe("categories", () => {
  test.each([
    ["flags", [true, false], [1, 0], "[[false,true]]"],
    ["flags", [true, false], ["True", "False"], "[[false,true]]"],
    ["spellings", ["1.10", "1.1"], ["1.10", 1.1], '[["1.1","1.10"]]'],
    [
      "wide ids",
      [2n ** 62n + 1n, 2n ** 62n],
      ["4611686018427387905", "4611686018427387904"],
      "[[4611686018427387904,4611686018427387905]]",
    ],
  ])(
    "%s keep their meaning when saved, exported or read another way",
    async (_, kinds, others, listed) => {
      const ranker = await fitLambdaMart(logOf(kinds), QUICK);
      const scores = ranker.predict({ kind: kinds });
      expect(scores[0]).toBeGreaterThan(scores[1] + 1);
      expect(loadRanker(JSON.stringify(ranker)).predict({ kind: others })).toEqual(scores);
      expect(ranker.toLightGbm()).toContain(`pandas_categorical:${listed}`);
      expect(parseLightGbmModel(ranker.toLightGbm()).predict({ kind: kinds })).toEqual(scores);
    },
  );

  test("a number that may have lost its spelling is refused", async () => {
    const ranker = await fitLambdaMart(logOf(["007", "x"]), QUICK);
    expect(() => ranker.predict({ kind: [7] })).toThrow(
      `may or may not be the model's category "007"`,
    );
  });

  test("target rates match flags and spellings", () => {
    const ratesOf = (kinds, asked) =>
      targetRates(logOf(kinds), { query: "query", label: "label", ids: ["kind"] }).predict({
        kind: asked,
      }).kind_rate;
    const expected = ratesOf(["a", "b"], ["a", "b"]);
    expect(expected[0]).toBeGreaterThan(0.9);
    expect(ratesOf([true, false], [1, 0])).toEqual(expected);
    expect(ratesOf(["1.10", "1.1"], ["1.10", "1.1"])).toEqual(expected);
    expect(ratesOf([{ $oid: "a" }, { $oid: "b" }], [{ $oid: "a" }, { $oid: "b" }])).toEqual(
      expected,
    );
  });
});

test("queries that differ only in spelling or in their last digit are two", () => {
  const query = ["1.1", "1.10", "01", "1", 2n ** 62n, 2n ** 62n + 1n];
  const label = query.map(() => 1);
  expect(evaluateRanking({ query, label }, label, { query: "query", label: "label" }).queries).toBe(
    6,
  );
});

test("no rows get no scores", async () => {
  const folds = await fitOutOfFold(logOf(["a", "b"]), { ...QUICK, folds: 2 });
  for (const model of [folds, folds.rankers[0]]) expect(model.predict([])).toHaveLength(0);
  expect(shapValues(folds.rankers[0], []).contributions.kind).toHaveLength(0);
});

test("a saved node with no threshold is refused", async () => {
  const saved = JSON.stringify(await fitLambdaMart(logOf(["a", "b"]), QUICK));
  expect(() => loadRanker(saved.replace(/"threshold":[^,]*,/, ""))).toThrow("a threshold");
});

describe("XGBoost's models", () => {
  const stump = {
    left_children: [1, -1, -1],
    right_children: [2, -1, -1],
    default_left: [0, 0, 0],
    split_indices: [0, 0, 0],
    split_conditions: [4, -1, 1],
    sum_hessian: [2, 1, 1],
    loss_changes: [1, 0, 0],
  };
  const fileOf = (attributes) =>
    JSON.stringify({
      learner: {
        attributes,
        learner_model_param: { base_score: "0", num_class: "0", num_feature: "2" },
        objective: { name: "rank:ndcg" },
        gradient_booster: { name: "gbtree", model: { trees: [stump, stump, stump] } },
      },
    });

  test("read an absent entry as missing and a written 0 as 0, in any of the file's rows", async () => {
    const file = "0 qid:1 0:2 1:1\n1 qid:1 1:1\n0 qid:1 0:0 1:1\n";
    const table = await readSvmlight(new TextEncoder().encode(file));
    const ranker = parseXgboostModel(fileOf());
    expect([...ranker.predict(table)]).toEqual([-3, 3, -3]);
    expect([...ranker.predict(filterRows(table, (row) => row > 0))]).toEqual([3, -3]);
    expect([...parseXgboostModel(fileOf(), { absent: "zero" }).predict(table)]).toEqual([
      -3, -3, -3,
    ]);
  });

  test("stop at the best iteration if the saved object would", () => {
    const score = (attributes, options) =>
      parseXgboostModel(fileOf(attributes), options).predict([{ f0: 9, f1: 0 }])[0];
    const stopped = { best_iteration: "1" };
    const wrapped = { ...stopped, scikit_learn: "{}" };
    expect([score(stopped), score(stopped, { rounds: "best" })]).toEqual([3, 2]);
    expect([score(wrapped), score(wrapped, { rounds: "all" })]).toEqual([2, 3]);
    expect(() => score({}, { rounds: "best" })).toThrow("without early stopping");
  });
});

describe("absurd counts are refused", () => {
  const log = logOf(["a", "b"]);
  test.each(["trees", "leaves", "maxDepth", "bins", "models", "folds", "minLeafRows", "threads"])(
    "%s",
    async (name) => {
      const { label, ...common } = { ...QUICK, [name]: 1e12 };
      await expect(crossValidate(log, { ...common, label })).rejects.toThrow(`"${name}"`);
      await expect(fitPlatformModel(log, { ...common, slot: label })).rejects.toThrow(`"${name}"`);
    },
  );

  test("as are counts that only multiply to one", async () => {
    await expect(fitOutOfFold(log, { ...QUICK, trees: 1e5, models: 1000 })).rejects.toThrow(
      "trees in all",
    );
    const query = new Float64Array(2000);
    expect(() =>
      sampleSlots({ query }, query, { query: "query", slotCoefficients: [1], draws: 1e6 }),
    ).toThrow("over the limit");
  });
});
