import { Random, takeRows } from "@twosided/core-math";
import { describe, expect, test } from "vitest";
import {
  crossValidate,
  evaluateRanking,
  fitLambdaMart,
  loadRanker,
  parseLightGbmModel,
} from "../src/index";
import { compareCorrections, GRADED, simulateGradedLog } from "./simulate.js";
import { expectClose } from "./support.js";

const log = simulateGradedLog({ queries: 100 });
const held = simulateGradedLog({ queries: 100, seed: 2 });
const quick = { ...GRADED, trees: 20, learningRate: 0.3 };
const ROLES = { query: "query", label: "label" };
const ndcg = (ranker, table = held) =>
  evaluateRanking(held, ranker.predict(table), { ...ROLES, cutoff: 10 }).ndcg;

test("the correction closes most of the gap between biased and fair clicks", async () => {
  const { biased, fair, gapClosed } = await compareCorrections(fitLambdaMart, evaluateRanking, {
    queries: 2000,
    trees: 100,
    learningRate: 0.1,
  });
  expect(fair - biased).toBeGreaterThan(0.03);
  expect(gapClosed).toBeGreaterThan(0.75);
});

test.each([(code) => `town ${code}`, (code) => code, (code) => -code / 2])(
  "one split parts categories in any order, as %s",
  async (name) => {
    const codes = Array.from({ length: 600 }, (_, row) => row % 20);
    const table = {
      query: codes.map(() => 1),
      town: codes.map(name),
      label: codes.map((code) => +(code % 3 === 0)),
    };
    const options = {
      ...ROLES,
      features: ["town"],
      categorical: ["town"],
      objective: "squared-error",
      trees: 1,
      leaves: 2,
      learningRate: 1,
      l2: 0,
    };
    const ranker = await fitLambdaMart(table, options);
    for (const model of [
      ranker,
      loadRanker(JSON.stringify(ranker)),
      parseLightGbmModel(ranker.toLightGbm()),
    ]) {
      expectClose(model.predict(table), table.label, 1e-5);
      const [unseen, missing] = model.predict({ town: [name(99), null] });
      expect(unseen).toBe(missing);
    }
  },
);

test("early stopping keeps the best round", async () => {
  const ranker = await fitLambdaMart(log, {
    ...quick,
    trees: 500,
    leaves: 30,
    earlyStopping: { data: held, patience: 10 },
  });
  const { rounds, history } = ranker.training;
  expect(history).toHaveLength(rounds[0] + 10);
  expect(ndcg(ranker)).toBe(Math.max(...history.map(({ value }) => value)));
  expect(JSON.stringify(ranker.provenance).length).toBeLessThan(1000);
});

test("continuing a model is like training for longer", async () => {
  const options = { ...quick, objective: "squared-error", trees: 3 };
  const continued = await fitLambdaMart(log, {
    ...options,
    initialModel: await fitLambdaMart(log, options),
  });
  expectClose(
    continued.predict(held),
    (await fitLambdaMart(log, { ...options, trees: 6 })).predict(held),
    1e-3,
  );
});

test("rows of zero weight teach nothing", async () => {
  const isSpoiled = (row) => log.query[row] % 3 > 0;
  const spoiled = {
    ...log,
    label: log.label.map((y, row) => (isSpoiled(row) ? 3 - y : y)),
    weight: log.label.map((_, row) => +!isSpoiled(row)),
  };
  expect(ndcg(await fitLambdaMart(spoiled, quick))).toBeLessThan(0.6);
  expect(ndcg(await fitLambdaMart(spoiled, { ...quick, weight: "weight" }))).toBeGreaterThan(0.85);
});

test("an ensemble beats a single model, and cross-validation foretells it", async () => {
  const options = { ...quick, learningRate: 0.6 };
  const ensemble = ndcg(await fitLambdaMart(log, { ...options, models: 10 }));
  expect(ensemble).toBeGreaterThan(ndcg(await fitLambdaMart(log, options)));
  const { ndcg: foretold, folds } = await crossValidate(log, {
    ...options,
    models: 4,
    folds: 4,
    cutoff: 10,
  });
  expect(Math.abs(foretold - ensemble)).toBeLessThan(0.03);
  expect(folds).toHaveLength(4);
});

test("shuffling changes nothing with weights, positions, categories and repeated rows either", async () => {
  const table = {
    ...log,
    weight: log.a.map(Math.abs),
    position: log.b.map(Math.round),
    query: Array.from(log.query, String),
  };
  const options = {
    ...quick,
    features: ["level", "sparse"],
    categorical: ["sparse"],
    weight: "weight",
    slot: "position",
  };
  const shuffled = takeRows(table, Random.fromSeed(1).shuffle([...log.a.keys()]));
  expect((await fitLambdaMart(shuffled, options)).toJSON()).toEqual(
    (await fitLambdaMart(table, options)).toJSON(),
  );
});

describe("awkward data", () => {
  test.each([
    ["labels above 30", { label: log.label.map((y) => 40 * y) }],
    ["fractional labels", { label: log.label.map((y) => y / 7) }],
    ["one-row queries", { query: log.query.map((id, row) => (row % 4 ? id : 1000 + row)) }],
    ["one long query", { query: log.query.map(() => 1) }],
    ["a constant column", { noise: log.noise.map(() => 5) }],
    ["an empty column", { noise: log.noise.map(() => NaN) }],
    ["infinities", { a: log.a.map((a) => (Math.abs(a) > 2 ? a * Infinity : a)) }],
    ["floats", { a: Float32Array.from(log.a), level: Uint8Array.from(log.level) }],
  ])("%s still give a good ranker", async (_, change) => {
    const ranker = await fitLambdaMart({ ...log, ...change }, { ...quick, trees: 40 });
    expect(ndcg(loadRanker(JSON.stringify(ranker)))).toBeGreaterThan(0.8);
  });

  test.each([
    [{ label: log.label.with(4, 2000) }, {}, /row 5: 2\^2000 is too large/],
    [{ label: log.label.with(4, NaN) }, {}, /row 5: the value is missing/],
    [{ label: log.label.map(() => 0) }, {}, /No query has rows with different labels/],
    [{ a: Array.from(log.a).with(2, "cheap") }, {}, /"a", row 3: "cheap" is not a number/],
    [{}, { objective: "binary" }, /is not between 0 and 1/],
    [{}, { features: ["a", "label"] }, /cannot be a feature/],
    [{}, { monotone: { price: -1 } }, /"price", which is not among the features/],
    [{}, { categorical: ["level"], monotone: { level: 1 } }, /cannot be monotone/],
    [{}, { depth: 3 }, /unknown option "depth"/],
  ])("error %#", (change, options, message) =>
    expect(fitLambdaMart({ ...log, ...change }, { ...quick, ...options })).rejects.toThrow(message),
  );

  test("a query too long for all its pairs is refused", () =>
    expect(
      fitLambdaMart(simulateGradedLog({ queries: 1, size: 10_001 }), {
        ...quick,
        objective: "pairwise",
      }),
    ).rejects.toThrow("A query has 10001 rows"));

  test("a signal stops training", () => {
    const controller = new AbortController();
    const onProgress = ({ done }) => done === 3 && controller.abort(new Error("enough"));
    return expect(
      fitLambdaMart(log, { ...quick, onProgress, signal: controller.signal }),
    ).rejects.toThrow("enough");
  });
});
