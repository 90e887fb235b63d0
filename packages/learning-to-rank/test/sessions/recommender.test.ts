import { execFileSync } from "node:child_process";
import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import {
  fitSessionRecommender,
  formatSubmission,
  loadSessionRecommender,
  scoreRecommendations,
  sessionFeatures,
  simulateItemProperties,
  simulateSessions,
  splitByTime,
} from "../../src/sessions";
import { drafts, event, featuresAt, fromDrafts, hide, toRows } from "./logs.js";

const parts = splitByTime(simulateSessions({ sessions: 300, items: 100 }));
const train = toRows(parts.train);
const test = toRows(parts.test);
const few = { trees: 15, learningRate: 0.3 };
const options = {
  models: ["logistic", "decisionTree", "boostedTrees", "lambdaMart", "cnn"],
  properties: simulateItemProperties({ items: 100 }),
  boostedTrees: few,
  lambdaMart: few,
  cnn: { epochs: 2 },
  threads: 1,
};
const open = hide(test, (row, i) => test[i + 1]?.session_id !== row.session_id);
const truth = test.filter((row, i) => open[i] !== row);
const copyOf = (recommender) => loadSessionRecommender(JSON.stringify(recommender));

let recommender;
beforeAll(async () => {
  recommender = await fitSessionRecommender(train, options);
});

describe("a recommender", () => {
  it("orders the list of each clickout with an empty reference, and is not changed by it", () => {
    const before = JSON.stringify(recommender);
    const ranked = recommender.recommend(open);
    expect(ranked.map(({ session, items }) => [session, items.toSorted()])).toEqual(
      truth.map((row) => [row.session_id, row.impressions.split("|").sort()]),
    );
    expect(JSON.stringify(recommender)).toBe(before);
  });

  it("gives the scores behind each order, as log probabilities for a trained model", () => {
    for (const { items, scores, model } of recommender.recommend(open)) {
      expect([model, scores.length]).toEqual(["ensemble", items.length]);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect(scores.reduce((total, score) => total + Math.exp(score), 0)).toBeCloseTo(1, 10);
    }
    const [{ items, scores }] = recommender.recommend(open, { model: "popularity" });
    expect(scores).toEqual(items.map((item) => recommender.popularity(item)));
  });

  it("beats the displayed order with every trained model", () => {
    const { differences } = recommender.evaluate(test, { clickouts: "all" });
    const gains = differences.filter(
      ({ model, minus }) => minus === "displayed" && options.models.includes(model),
    );
    expect(gains).toHaveLength(5);
    for (const { model, lower } of gains) expect(lower, model).toBeGreaterThan(0);
  });

  it("evaluates the same orders that it recommends", () => {
    const { metrics } = recommender.evaluate(open, { truth });
    for (const { model, estimate, stdError } of metrics.filter(({ metric }) => metric === "mrr")) {
      const { mrr } = scoreRecommendations(recommender.recommend(open, { model }), truth);
      expect([mrr.estimate, mrr.stdError]).toEqual([
        expect.closeTo(estimate, 12),
        expect.closeTo(stdError, 12),
      ]);
    }
  });

  it("saves and loads to the same behaviour", async () => {
    const loaded = await copyOf(recommender);
    expect(loaded.features(open.slice(0, 200))).toEqual(recommender.features(open.slice(0, 200)));
    expect(loaded.evaluate(test)).toEqual(recommender.evaluate(test));
    expect(loaded.toJSON().memory).toEqual(recommender.toJSON().memory);
    const damaged = JSON.parse(JSON.stringify(recommender));
    damaged.memory.counts.items.values.pop();
    await expect(loadSessionRecommender(damaged)).rejects.toThrow(
      "the counts of items are damaged",
    );
  });

  it("does not depend on the order of the rows or on the threads", async () => {
    const shuffled = Random.fromSeed(1).shuffle([...train]);
    const other = await fitSessionRecommender(shuffled, { ...options, threads: 2 });
    expect(other.weights).toEqual(recommender.weights);
    expect(other.evaluate(test).metrics).toEqual(recommender.evaluate(test).metrics);
  });

  it("ranks unknown items for unknown users, in lists of any length", () => {
    const lists = [null, "7001", Array.from({ length: 60 }, (_, i) => 9000 + i).join("|")];
    let counted;
    const ranked = recommender.recommend(
      lists.map((list, i) => event(`new ${i}`, 2e9, 1, "clickout", null, list)),
      { onDiagnostics: (diagnostics) => (counted = diagnostics) },
    );
    expect(ranked.map(({ items }) => new Set(items).size)).toEqual([0, 1, 60]);
    expect(counted).toMatchObject({ unknownItems: 61, unknownUsers: 3 });
  });

  it("scores a list alike alone and among others", () => {
    const lists = open.filter((row) => row.reference === null);
    const alone = lists
      .slice(0, 10)
      .flatMap((row) => recommender.recommend([row], { model: "cnn" }));
    expect(recommender.recommend(lists, { model: "cnn" }).slice(0, 10)).toEqual(
      alone.map((one) => ({ ...one, scores: one.scores.map((score) => expect.closeTo(score, 3)) })),
    );
  });

  it("refuses to be scored on what it has learnt", () => {
    expect(() => recommender.evaluate(train)).toThrow("has learnt the clickout in row");
  });

  it("explains what it cannot train on, and can be aborted", async () => {
    const renamed = train.map((row) => ({ ...row, action_type: "buy" }));
    await expect(fitSessionRecommender(renamed)).rejects.toThrow('The option actions lacks "buy"');
    const controller = new AbortController();
    const aborting = { signal: controller.signal, onProgress: () => controller.abort() };
    await expect(fitSessionRecommender(train, aborting)).rejects.toThrow("aborted");
  });
});

describe("new events", () => {
  const seed = Array.from({ length: 10 }, (_, i) =>
    event(`seed ${i}`, i, 1, "clickout", `${1 + (i % 3)}`, "1|2|3"),
  );
  const start = () => fitSessionRecommender(seed, { models: ["decisionTree"], threads: 1 });

  it("give the features of training, whether in a batch or one by one", async () => {
    const saved = JSON.stringify(await start());
    await fc.assert(
      fc.asyncProperty(drafts, async (list) => {
        const rows = fromDrafts(list);
        const inTraining = sessionFeatures([...seed, ...rows]);
        let live = await loadSessionRecommender(saved);
        const inBatch = live.features(rows);
        for (const [index, row] of rows.entries()) {
          if (index === rows.length >> 1) live = await copyOf(live);
          if (row.impressions) {
            const expected = featuresAt(inTraining, seed.length + index);
            expect(featuresAt(inBatch, index)).toEqual(expected);
            expect(featuresAt(live.features([row]), 0)).toEqual(expected);
            // Sending the whole log again must not count anything twice.
            expect(featuresAt(live.features(rows.slice(0, index + 1)), index)).toEqual(expected);
          }
          live.update([row]);
        }
      }),
      { seed: 4, numRuns: 25 },
    );
  });

  it("update popularity and both transition matrices, once", async () => {
    const live = await start();
    const path = (session, items) =>
      items.map((item, i) => event(session, 100 + i, i, "clickout", item, "1|2|3"));
    const rows = [...path("a", ["1", "2", "1", "2"]), ...path("b", ["1", "3", "1", "1"])];
    live.update(rows);
    expect(live.update(rows).alreadyLearnt).toBe(8);
    expect(() => live.update([...path("c", ["1"]), { ...rows[0], prices: "1" }])).toThrow("row 2");
    expect([1, 2, 3, 4].map((item) => live.popularity(item))).toEqual([9, 5, 4, 0]);
    expect([1, 2, 3].map((to) => live.transitionProbability(1, to))).toEqual([0.25, 0.5, 0.25]);
    expect([1, 2, 3].map((to) => live.transitionProbability(1, to, "user of a"))).toEqual([
      0.25 / 3,
      2.5 / 3,
      0.25 / 3,
    ]);
    expect(live.transitionProbability(1, 2, "a stranger")).toBe(0.5);
  });
});

it("splits a log at one moment, and loses no row", () => {
  expect(train.every((row) => row.timestamp < parts.at)).toBe(true);
  expect(test.every((row) => row.timestamp >= parts.at)).toBe(true);
  expect(splitByTime({ t: [5, 1, 3, 3] }, { time: "t", at: 3 })).toEqual({
    train: { t: [1] },
    test: { t: [5, 3, 3] },
    at: 3,
  });
  expect(() => splitByTime({ timestamp: [1, 1] })).toThrow("No event is before");
});

it("writes the challenge's submission file", () => {
  const row = { user: "U", session: "s", time: 15, step: 2, items: ["3", "1"] };
  expect(formatSubmission([row])).toBe(
    "user_id,session_id,timestamp,step,item_recommendations\nU,s,15,2,3 1\n",
  );
  expect(() => formatSubmission([{ ...row, user: "=1+1" }])).toThrow('"=1+1"');
});

it("loads the network's library only for a CNN, and nothing of itself for the trees", () => {
  const script = `
    const loaded = (part) => Object.keys(require.cache).some((path) => path.includes(part));
    require("@twosided/learning-to-rank");
    const holdsSessions = (path) => require("node:fs").readFileSync(path, "utf8").includes("clickout");
    const seen = [Object.keys(require.cache).some(holdsSessions)];
    const { fitSessionRecommender, simulateSessions } = require("@twosided/learning-to-rank/sessions");
    (async () => {
      for (const model of ["decisionTree", "cnn"]) {
        await fitSessionRecommender(simulateSessions({ sessions: 15 }), { models: [model] });
        seen.push(loaded("@jax-js"));
      }
      console.log(seen.join());
    })();`;
  expect(execFileSync(process.execPath, ["-e", script], { encoding: "utf8" })).toBe(
    "false,false,true\n",
  );
});
