import { mean, standardDeviation, sum } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  compareRankers,
  crossValidate,
  estimatePropensities,
  evaluateRanking,
  fitLambdaMart,
  rankerQuality,
} from "../src/index";
import { CLICKS, simulateClickLog, trueMetric } from "./simulate-clicks.js";

const METRICS = ["ndcg", "map", "mrr", "concordance"];
const [log, held] = [1, 2].map((seed) => simulateClickLog({ searches: 1500, seed }));
const features = ["good", "promo"];
const known = Float64Array.from({ length: 10 }, (_, rank) => 1 / (rank + 1));
const elsewhere = estimatePropensities(held, { ...CLICKS, product: "product" });
const compare = (more, data = log) =>
  compareRankers(data, data.good, data.old, { ...CLICKS, replicates: 200, ...more });

test("raw clicks prefer the logged order, and say that they were taken as unbiased", () => {
  const { upper, labels } = compare({ slot: undefined });
  expect(upper).toBeLessThan(0);
  expect(labels).toBe("taken as unbiased");
});

test.each([
  ["known", known, "given", /are exact/],
  ["estimated here", { features }, "features", /features hold all.*cannot test/],
  ["estimated elsewhere", elsewhere, "product", /changes of slot.*cannot test/],
])("propensities %s give the true difference", (_, propensities, source, assumed) => {
  const result = compare({ propensities });
  const { difference, stdError, lower, labels, first, assumption } = result;
  expect(assumption).toMatch(assumed);
  const reading = { labels, propensitiesFrom: source, assumption };
  expect(result).toMatchObject(reading);
  const truth = trueMetric(log, log.good) - trueMetric(log, log.old);
  expect(Math.abs(difference - truth)).toBeLessThan(3 * stdError);
  expect(lower).toBeGreaterThan(0);
  expect(labels).toBe("corrected for position");
  const options = { ...CLICKS, propensities };
  expect(evaluateRanking(log, log.good, options).ndcg).toBeCloseTo(first, 12);
  const [, row] = rankerQuality(log, { good: log.good }, options);
  expect(row.ndcgLoss).toBeCloseTo(1 - first, 12);
  expect(row).toMatchObject(reading);
});

test("a column of each row's chance, or a list with slots to spare, gives what the list does", () => {
  const { difference } = compare({ propensities: known });
  const data = { ...log, seen: log.slot.map((slot) => 1 / slot) };
  for (const more of [
    { propensities: "seen" },
    { propensities: "seen", slot: undefined },
    { propensities: [...known, 0, 0] },
    { propensities: known.map((chance) => 100 * chance) },
  ])
    expect(compare(more, data).difference).toBeCloseTo(difference, 12);
});

test("slot alone corrects by the searches that a randomOrder column flags", () => {
  const { isRandom, ...data } = simulateClickLog({ searches: 1500, size: 4, randomShare: 0.3 });
  const result = compare({}, { ...data, randomOrder: isRandom });
  expect(result.propensitiesFrom).toBe("random-order");
  const truth = trueMetric(data, data.good) - trueMetric(data, data.old);
  expect(Math.abs(result.difference - truth)).toBeLessThan(3 * result.stdError);
  const named = { propensities: { product: "product" } };
  expect(compare(named, { ...data, randomOrder: isRandom }).propensitiesFrom).toBe("product");
});

test.each(METRICS)(
  "over every set of rows seen, %s has the sums of a list seen whole",
  (metric) => {
    const grades = [1, 0, 2, 1];
    const scores = [1, 3, 1, 2];
    const chances = [0.9, 0.6, 0.3, 0.2];
    const rules = { query: "query", label: "click", cutoff: 3 };
    const list = { query: [1, 1, 1, 1], slot: [1, 2, 3, 4] };
    let earned = 0;
    let weight = 0;
    for (let pattern = 0; pattern < 16; pattern++) {
      const seen = grades.map((_, row) => (pattern >> row) & 1);
      const click = grades.map((grade, row) => grade * seen[row]);
      if (sum(click) === 0) continue;
      const chance = chances.reduce((all, own, row) => all * (seen[row] ? own : 1 - own), 1);
      const options = { ...rules, slot: "slot", propensities: chances };
      const result = evaluateRanking({ ...list, click }, scores, options);
      earned += chance * result.byQuery.weight[0] * result[metric];
      weight += chance * result.byQuery.weight[0];
    }
    const alone = (row) =>
      evaluateRanking({ ...list, click: grades.map((_, at) => +(at === row)) }, scores, rules);
    expect(weight).toBeCloseTo(1 + 3 + 1, 12);
    expect(earned).toBeCloseTo(alone(0)[metric] + 3 * alone(2)[metric] + alone(3)[metric], 12);
  },
);

test.each(["average", "input-order"])(
  "with one click a search and equal propensities, nothing changes (ties: %s)",
  (ties) => {
    const data = { query: [1, 2, 1, 1, 2, 3, 4, 4], slot: [1, 1, 2, 3, 2, 1, 1, 2] };
    data.click = [0, 1, 1, 0, 0, 1, 0, 0];
    const scores = [2, 0, 2, 1, 5, 1, 1, 2];
    const plain = evaluateRanking(data, scores, { ...CLICKS, slot: undefined, ties });
    const options = { ...CLICKS, propensities: [0.3, 0.3, 0.3], ties };
    const weighted = evaluateRanking(data, scores, options);
    expect(weighted.emptyQueries).toBe(1);
    for (const metric of METRICS) {
      expect(weighted[metric]).toBeCloseTo(plain[metric], 12);
      const { first } = compareRankers(data, scores, data.slot, { ...options, metric });
      expect(first).toBeCloseTo(plain[metric], 12);
    }
  },
);

test.each(["this log", "another"])(
  "the error of propensities from %s is in the interval",
  (from) => {
    const design = { searches: 500, size: 3, randomShare: 0.2 };
    const evidence = { randomOrder: "isRandom" };
    const runs = Array.from({ length: 100 }, (_, seed) => {
      const data = simulateClickLog({ ...design, seed });
      const source = from === "another" ? simulateClickLog({ ...design, seed: -1 - seed }) : data;
      const roles = { ...CLICKS, ...evidence, poolFrom: 2 };
      const estimate = JSON.parse(JSON.stringify(estimatePropensities(source, roles)));
      const propensities = from === "another" ? estimate : { ...evidence, poolFrom: 2 };
      const asKnown = compare({ propensities: estimate.propensities }, data).stdError;
      return { ...compare({ propensities }, data), asKnown };
    });
    const spread = standardDeviation(runs.map((run) => run.difference));
    // The spread of 100 runs is itself known to 7%.
    expect(Math.abs(mean(runs.map((run) => run.stdError)) / spread - 1)).toBeLessThan(0.2);
    expect(mean(runs.map((run) => run.asKnown)) / spread).toBeLessThan(0.8);
  },
);

test.each([
  [{}, /Slots and clicks alone cannot tell.*propensities: \[1.*propensities: \{ product/s],
  [{ slot: undefined, propensities: known }, /needs "slot" too/],
  [{ propensities: [1, 0.5] }, /row 3: "propensities" is for slots 1 to 2/],
  [{ propensities: known.with(1, NaN) }, /row 2: slot 2 has no propensity/],
  [{ propensities: [0, ...known] }, /slot 1 has no propensity above 0. Entry 0/],
  [{ propensities: [1, -1] }, /propensities.1/],
  [{ propensities: log.slot.map((slot) => 1 / slot) }, /each of the 15000 rows/],
  [{ propensities: known.map((chance) => 1 / chance) }, /not its inverse/],
  [{ propensities: "slot" }, /row 2: a propensity is above 0 and at most 1/],
  [{ propensities: { product: "query" } }, /cannot also be the product/],
  [{ propensities: [1, Infinity] }, /propensities.1/],
  [{ propensities: known.with(1, 1e-320) }, /too small/],
  [{ propensities: { products: "product" } }, /unknown option "propensities.products"/],
  [{ propensities: 0.5 }, /expected a list by slot/],
  [{ propensities: known, emptyQueries: "one" }, /"emptyQueries" cannot be "one"/],
])("a correction that cannot be made is refused, %#", (more, message) => {
  expect(() => compare(more)).toThrow(message);
});

const options = { ...CLICKS, features, learningRate: 0.1, trees: 60, threads: 1 };

test("early stopping keeps the true gain if the held-out rows have slots", async () => {
  const clicks = (scores) => trueMetric(held, scores, (rank) => 1 / rank);
  const fit = async (earlyStopping) => {
    const ranker = await fitLambdaMart(log, { ...options, earlyStopping });
    return { gain: clicks(ranker.predict(held)) - clicks(held.old), ...ranker.training };
  };
  const withoutSlots = { ...held };
  delete withoutSlots.slot;
  const full = await fit();
  const raw = await fit({ data: withoutSlots });
  expect(raw.gain).toBeLessThan(0.95 * full.gain);
  expect(raw.labels).toBe("taken as unbiased");
  for (const [propensities, labels] of [
    [undefined, "predicted where shown"],
    [known, "corrected for position"],
  ]) {
    const stopped = await fit({ data: held, propensities });
    expect(stopped.gain).toBeGreaterThan(0.95 * full.gain);
    expect(stopped.labels).toBe(labels);
  }
  await expect(fit({ data: held, propensities: known, metric: "logLoss" })).rejects.toThrow(
    "needs a ranking metric",
  );
});

test("cross-validation prefers the corrected ranker, and foretells its true metric", async () => {
  const validate = (more) => crossValidate(log, { ...options, trees: 30, folds: 2, ...more });
  const shown = await validate();
  const biased = await validate({ slot: undefined });
  expect(shown.ndcg).toBeGreaterThan(biased.ndcg);
  expect([shown.labels, biased.labels]).toEqual(["predicted where shown", "taken as unbiased"]);
  const { ndcg, scores, folds, labels } = await validate({ propensities: { features } });
  expect(labels).toBe("corrected for position");
  // About three standard errors.
  expect(Math.abs(ndcg - trueMetric(log, scores))).toBeLessThan(0.025);
  expect((folds[0].ndcg - ndcg) * (folds[1].ndcg - ndcg)).toBeLessThan(0);
});
