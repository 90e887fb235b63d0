import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { readTrivago, readTrivagoItems } from "@twosided/datasets";
import { expect, it } from "vitest";
import {
  fitSessionRecommender,
  formatSubmission,
  scoreRecommendations,
  simulateItemProperties,
  simulateSessions,
  splitByTime,
} from "../../src/sessions";

const read = (name) => readTrivago(`../shared/data/trivago/${name}.csv.gz`);

// The figures are those of the organisers' scorer (recsyschallenge/2019), and of LightGBM 4.7.
it("matches the organisers' baselines on the Rio split, and beats LightGBM", async () => {
  const [train, test, truth] = await Promise.all(
    ["rio-train", "rio-test", "rio-ground-truth"].map(read),
  );
  const recommender = await fitSessionRecommender(train, { seed: 1 });
  const score = (model) => scoreRecommendations(recommender.recommend(test, { model }), truth);
  expect(score("popularity").mrr.estimate).toBeCloseTo(0.248, 4);
  expect(score("popularity").precisionAt3.estimate).toBeCloseTo(0.0792, 4);
  expect(score("displayed").mrr.estimate).toBeCloseTo(0.4848, 4);
  expect(score(undefined).mrr.estimate).toBeGreaterThan(0.5608);

  const theirs = gunzipSync(
    readFileSync("../shared/reference/ranking/rio-popularity-submission.csv.gz"),
  );
  const ours = formatSubmission(recommender.recommend(test, { model: "popularity" }));
  expect(ours.split("\n").sort()).toEqual(theirs.toString().split("\n").sort());
});

it("runs the samples with all action types from end to end", async () => {
  const [train, test] = await Promise.all(["train-sample", "test-sample"].map(read));
  const properties = await readTrivagoItems("../shared/data/trivago/item_metadata.csv.gz");
  const recommender = await fitSessionRecommender(train, { properties });
  // Counted with Python's csv module.
  expect(recommender.diagnostics).toMatchObject({
    events: 3164,
    clickouts: 200,
    clickedItemNotListed: 1,
    trainingClickouts: 199,
  });
  expect(recommender.diagnostics.unknownActions).toEqual({});
  const targets = test.impressions.filter((list, row) => list && test.reference[row] === null);
  expect(recommender.recommend(test).map(({ items }) => new Set(items))).toEqual(
    targets.map((list) => new Set(list.split("|"))),
  );
});

it("puts the CNN ahead where neighbours matter, and the ensemble level with the best", async () => {
  const { train, test } = splitByTime(simulateSessions({ sessions: 10_000, seed: 7 }), {
    testShare: 0.6,
  });
  const recommender = await fitSessionRecommender(train, {
    models: ["logistic", "lambdaMart", "cnn"],
    properties: simulateItemProperties({ seed: 7 }),
  });
  const { differences } = recommender.evaluate(test, { clickouts: "all" });
  const gap = (a, b) => differences.find(({ model, minus }) => model === a && minus === b);
  expect(gap("cnn", "logistic").lower).toBeGreaterThan(0);
  for (const { model } of recommender.weights)
    expect(gap("ensemble", model).upper, model).toBeGreaterThan(0);
});
