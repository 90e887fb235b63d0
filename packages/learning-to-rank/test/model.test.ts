import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Locator } from "../src/data/locator";
import {
  featureImportance,
  fitLambdaMart,
  loadRanker,
  parseLightGbmModel,
  parseXgboostModel,
  scoreCurve,
  shapValues,
} from "../src/index";
import { Scorer } from "../src/model/scorer";
import { goesLeft, isLeaf } from "../src/model/tree";
import { GRADED, simulateGradedLog } from "./simulate.js";
import { expectClose, permutations } from "./support.js";

const log = simulateGradedLog({ queries: 100 });
const ranker = await fitLambdaMart(log, { ...GRADED, trees: 30, leaves: 12, learningRate: 0.2 });

/** A tree's value for a row, averaging by cover over the features that are not `known`. */
function walk(tree, valueOf, known = () => true) {
  if (isLeaf(tree)) return tree.value;
  if (known(tree.feature))
    return walk(goesLeft(tree, valueOf(tree.feature)) ? tree.left : tree.right, valueOf, known);
  return [tree.left, tree.right].reduce(
    (total, child) => total + (child.cover / tree.cover) * walk(child, valueOf, known),
    0,
  );
}

test("the locator counts the edges under any value", () => {
  const property = fc.property(
    fc.uniqueArray(fc.double({ noNaN: true }), { maxLength: 40 }),
    fc.array(fc.double()),
    (unsorted, others) => {
      const edges = Float64Array.from(unsorted).sort();
      const values = Float64Array.from([...others, ...edges, NaN, Infinity, -Infinity]);
      const bins = new Uint8Array(values.length);
      new Locator(edges).locate(values, 0, values.length, bins);
      expect([...bins]).toEqual(
        [...values].map((x) => (Number.isNaN(x) ? 0 : 1 + edges.filter((edge) => edge < x).length)),
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([1, 2, 40, 254, 255, 1500])(
  "compiled trees of %i leaves score as a plain walk does",
  (leaves) => {
    const random = Random.fromSeed(leaves);
    const grow = (size, isChain) => {
      if (size === 1) return { value: random.normal() };
      const leftSize = isChain ? [1, size - 1][random.integer(2)] : 1 + random.integer(size - 1);
      const feature = random.integer(4);
      const categories =
        feature === 3 ? [...Array(600).keys()].filter(() => random.uniform() < 0.3) : undefined;
      const threshold = isChain
        ? (leftSize === 1 ? -2.5 : 2.5) + 0.1 * random.normal()
        : random.normal();
      return {
        feature,
        threshold,
        categories,
        missingLeft: random.uniform() < 0.5,
        left: grow(leftSize, isChain),
        right: grow(size - leftSize, isChain),
      };
    };
    const trees = [grow(leaves, false), grow(Math.min(leaves, 400), true)];
    const column = (draw) =>
      Float64Array.from({ length: 4300 }, () => (random.uniform() < 0.05 ? NaN : draw()));
    const columns = [0, 1, 2]
      .map(() => column(() => random.normal()))
      .concat([column(() => random.integer(700) - 5)]);
    const scores = new Float64Array(4300);
    new Scorer(trees).addScores(columns, scores);
    const walked = scores.map((_, row) =>
      trees.reduce((total, tree) => total + walk(tree, (feature) => columns[feature][row]), 0),
    );
    expectClose(scores, walked, 1e-12);
  },
);

test("SHAP values are the mean contributions over every order of the features", () => {
  const row = Object.fromEntries(GRADED.features.map((name) => [name, log[name][7]]));
  const worth = (known) =>
    ranker.state.trees.reduce(
      (total, tree) =>
        total +
        walk(
          tree,
          (k) => row[GRADED.features[k]],
          (k) => known.includes(k),
        ),
      0,
    );
  const orders = permutations([0, 1, 2, 3, 4]);
  const { baseline, contributions } = shapValues(ranker, [row]);
  GRADED.features.forEach((name, k) => {
    const gains = orders.map(
      (order) =>
        worth(order.slice(0, order.indexOf(k) + 1)) - worth(order.slice(0, order.indexOf(k))),
    );
    expect(contributions[name][0]).toBeCloseTo(gains.reduce((a, b) => a + b) / orders.length, 11);
  });
  expect(baseline).toBeCloseTo(ranker.predict(log).reduce((a, b) => a + b) / log.a.length, 11);
});

test("SHAP values of deep trees match Shapley's formula, in every tile of a long table", async () => {
  const random = Random.fromSeed(2);
  const features = [..."abcdefg"];
  const column = (valueAt) => Float64Array.from({ length: 9001 }, (_, row) => valueAt(row));
  const rows = Object.fromEntries(
    features.map((name) => [name, column(() => (random.uniform() < 0.1 ? NaN : random.normal()))]),
  );
  const label = column((row) => features.filter((name) => rows[name][row] > 0).length);
  const deep = await fitLambdaMart(
    { ...rows, label, query: column((row) => row >> 3) },
    { query: "query", label: "label", features, trees: 2, leaves: 150, minLeafRows: 1 },
  );
  const { contributions } = shapValues(deep, rows);
  const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);
  for (const row of [0, 4500, 4501, 9000]) {
    // A set of known features is the bits of its index.
    const worth = Array.from({ length: 2 ** 7 }, (_, set) => {
      const valueOf = (k) => rows[features[k]][row];
      const known = (k) => (set >> k) & 1;
      return deep.state.trees.reduce((total, tree) => total + walk(tree, valueOf, known), 0);
    });
    features.forEach((name, k) => {
      const value = worth.reduce((total, without, set) => {
        if ((set >> k) & 1) return total;
        const size = set.toString(2).replaceAll("0", "").length;
        const weight = (factorial(size) * factorial(6 - size)) / factorial(7);
        return total + weight * (worth[set | (1 << k)] - without);
      }, 0);
      expect(contributions[name][row]).toBeCloseTo(value, 11);
    });
  }
});

test("covers count the training rows, in trees of several pages too", async () => {
  const { state } = await fitLambdaMart(log, {
    ...GRADED,
    objective: "squared-error",
    trees: 1,
    label: "truth",
    leaves: 600,
    minLeafRows: 1,
    rowSample: 0.9,
  });
  const check = (tree, rows) => {
    expect(tree.cover).toBe(rows.length);
    if (isLeaf(tree)) return 1;
    const isLeft = (row) => goesLeft(tree, log[GRADED.features[tree.feature]][row]);
    return (
      check(tree.left, rows.filter(isLeft)) +
      check(
        tree.right,
        rows.filter((row) => !isLeft(row)),
      )
    );
  };
  expect(check(state.trees[0], [...log.a.keys()])).toBeGreaterThan(300);
});

test("importance and score curves find the true shape", () => {
  const order = featureImportance(ranker).map(({ feature }) => feature);
  expect([order[0], order[4]]).toEqual(["a", "noise"]);
  const [left, middle, right] = scoreCurve(ranker, log, { feature: "b", values: [-2, 0, 2] }).map(
    ({ score }) => score,
  );
  expect(middle).toBeGreaterThan(Math.max(left, right) + 0.5);
  expect(scoreCurve(ranker, log, { feature: "a" })).toHaveLength(50);
});

test("a model survives JSON and LightGBM's text, and its inputs can be renamed", () => {
  const scores = ranker.predict(log);
  expect(loadRanker(JSON.stringify(ranker)).predict(log)).toEqual(scores);
  const { a, ...rest } = log;
  const renamed = parseLightGbmModel(ranker.toLightGbm().replaceAll("\n", "\r\n"), {
    features: { a: "alpha" },
  });
  expect(renamed.predict({ ...rest, alpha: a })).toEqual(scores);
  expect(() => renamed.predict(log)).toThrow('Column "alpha" is missing');
});

test("damaged models are refused", () => {
  const text = ranker.toLightGbm();
  expect(() => parseLightGbmModel(text.slice(0, 3000))).toThrow("stops before");
  expect(() => parseLightGbmModel(text.replace(/left_child=\S+/, "left_child=0"))).toThrow(
    "two parents",
  );
  expect(() => parseLightGbmModel(text.replace(/leaf_value=\S+/, "leaf_value=x"))).toThrow(
    "incomplete",
  );
  expect(() => parseLightGbmModel(text.replace(/split_feature=\S+/, "split_feature=9"))).toThrow(
    "reads feature 9",
  );
  expect(() => parseLightGbmModel(text, { features: ["x"] })).toThrow("the model reads 5");
  expect(() => parseXgboostModel(text)).toThrow("not JSON");
  expect(() => parseXgboostModel("[]")).toThrow("not a readable XGBoost model");
  expect(() => loadRanker({ ...ranker.toJSON(), features: ["a"] })).toThrow("features");
});
