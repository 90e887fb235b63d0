import { poolExecutor, Random, takeRows } from "@twosided/core-math";
import { describe, expect, test } from "vitest";
import { evaluateRanking, fitLambdaMart, fitOutOfFold, loadRanker } from "../src/index";
import { GRADED, simulateGradedLog } from "./simulate.js";

const train = simulateGradedLog({ queries: 300 });
const held = simulateGradedLog({ queries: 200, seed: 2 });
const ndcg = (scores) => evaluateRanking(held, scores, { query: "query", label: "label" }).ndcg;
const quick = { ...GRADED, trees: 40, learningRate: 0.2 };

describe("fitLambdaMart", () => {
  test.each(["ndcg", "pairwise", "softmax", "sequential-logit", "squared-error"])(
    "%s ranks new queries nearly as well as the true score",
    async (objective) => {
      const ranker = await fitLambdaMart(train, { ...quick, objective });
      expect(ndcg(ranker.predict(held))).toBeGreaterThan(ndcg(held.truth) - 0.025);
    },
  );

  test("one unpenalised step of squared error gives each leaf its weighted mean", async () => {
    const rows = {
      q: [1, 1, 1, 2, 2, 2],
      x: [1, 1, 2, 2, NaN, NaN],
      y: [1, 4, 10, 20, -5, -7],
      w: [2, 1, 1, 3, 1, 1],
    };
    const ranker = await fitLambdaMart(rows, {
      query: "q",
      label: "y",
      features: ["x"],
      weight: "w",
      objective: "squared-error",
      trees: 1,
      learningRate: 1,
      l2: 0,
      minLeafRows: 1,
      rowSample: 1,
      querySample: 1,
    });
    const scores = ranker.predict({ x: [1, 2, NaN, Infinity] });
    [2, 17.5, -6, 17.5].forEach((mean, row) => expect(scores[row]).toBeCloseTo(mean, 4));
    expect(loadRanker(JSON.stringify(ranker)).predict({ x: [1, 2, NaN, Infinity] })).toEqual(
      scores,
    );
  });

  test("a monotone feature never moves the score the wrong way", async () => {
    const ranker = await fitLambdaMart(train, { ...quick, monotone: { b: -1, a: 1 } });
    const scores = ranker.predict(held);
    for (const [name, step] of [
      ["b", -0.3],
      ["a", 0.3],
    ]) {
      const moved = ranker.predict({ ...held, [name]: held[name].map((value) => value + step) });
      expect(moved.every((score, row) => score >= scores[row] - 1e-12)).toBe(true);
      expect(moved.some((score, row) => score > scores[row])).toBe(true);
    }
  });

  test("shuffled rows give the same model", async () => {
    const options = { ...quick, trees: 10, rowSample: 0.7, querySample: 0.8, columnSample: 0.8 };
    const order = Random.fromSeed(3).shuffle(Int32Array.from(train.query.keys()));
    const shuffled = await fitLambdaMart(takeRows(train, order), options);
    expect(shuffled.toJSON()).toEqual((await fitLambdaMart(train, options)).toJSON());
  });

  // One model and three share a team of threads, and two get a thread each.
  test.each([1, 2, 3])("two threads give the same trees as one, for %i models", async (models) => {
    const large = simulateGradedLog({ queries: 3000 });
    large.shown = large.noise.map(Math.round);
    // Enough rows and trees that workers are started.
    const options = {
      ...GRADED,
      models,
      trees: [510, 130, 170][models - 1],
      leaves: 3,
      querySample: 0.3,
      slot: "shown",
    };
    const one = await fitLambdaMart(large, { ...options, threads: 1 });
    expect((await fitLambdaMart(large, { ...options, threads: 2 })).toJSON()).toEqual(one.toJSON());
  });
});

test("a query's out-of-fold scores do not depend on its own labels", async () => {
  const options = { ...quick, trees: 5, folds: 3 };
  const fit = await fitOutOfFold(train, options);
  const inFirst = (row) => fit.foldOf(train.query[row]) === 0;
  const label = train.label.map((value, row) => (inFirst(row) ? 3 - value : value));
  const refit = await fitOutOfFold({ ...train, label }, options);
  expect(refit.scores.filter((_, row) => inFirst(row))).toEqual(
    fit.scores.filter((_, row) => inFirst(row)),
  );
  expect(refit.scores).not.toEqual(fit.scores);

  const fresh = { ...held, query: held.query.map((query) => query + 1000) };
  const mean = fit.rankers.reduce((total, ranker) => total + ranker.predict(fresh)[0] / 3, 0);
  expect(fit.predict(fresh)[0]).toBeCloseTo(mean, 12);
});

test("an executor's workers give the same folds and ensembles", async () => {
  const options = { ...quick, trees: 5, folds: 2, models: 2 };
  const workerModule = new URL("./worker.js", import.meta.url);
  const pool = poolExecutor({ workerModule, threads: 2, inlineBudget: 0 });
  let jobs = 0;
  const executor = {
    map: (task, inputs, run) => ((jobs += inputs.length), pool.map(task, inputs, run)),
  };
  const pooled = await fitOutOfFold(train, { ...options, executor }).finally(() => pool.close());
  expect(jobs).toBe(4);
  expect(pooled.toJSON()).toEqual((await fitOutOfFold(train, options)).toJSON());
});
