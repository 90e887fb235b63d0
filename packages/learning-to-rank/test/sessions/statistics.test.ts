import { mean, Random, standardDeviation } from "@twosided/core-math";
import { expect, it } from "vitest";
import { scoreRecommendations } from "../../src/sessions";
import { aucInterval, clusteredMean } from "../../src/sessions/measure/intervals";
import { fitWeights } from "../../src/sessions/models/ensemble";
import { logistic } from "../../src/sessions/models/logistic";
import { event } from "./logs.js";

/** Lists of five, chosen from by a logit in a and b. */
function choices(count, weights) {
  const random = Random.fromSeed(1);
  const [a, b] = [0, 1].map(() => Float32Array.from({ length: 5 * count }, () => random.normal()));
  const clicked = Int32Array.from({ length: count }, (_, list) => {
    const utilities = [0, 1, 2, 3, 4].map(
      (i) => weights[0] * a[5 * list + i] + weights[1] * b[5 * list + i] + random.gumbel(),
    );
    return utilities.indexOf(Math.max(...utilities));
  });
  return {
    features: { a, b },
    clicked,
    start: Int32Array.from({ length: count + 1 }, (_, i) => 5 * i),
  };
}

// With 5,000 lists a coefficient's standard error is about 0.022.
const near = (value) => expect.toSatisfy((found) => Math.abs(found - value) < 0.07);

it("recovers the coefficients of a logit", async () => {
  const member = await logistic.fit(choices(5000, [1, -0.5]), { l2: 1 });
  const features = { a: Float32Array.of(0, 1, 0), b: Float32Array.of(0, 0, 1) };
  const [base, ...scores] = member.score({ features, start: Int32Array.of(0, 3) });
  expect(scores.map((score) => score - base)).toEqual([near(1), near(-0.5)]);
});

it("weighs members by their worth, and a harmful one at zero", async () => {
  const members = ["a", "b"].map((name) => ({
    score: (lists) => new Float64Array(lists.features[name]),
  }));
  expect([...(await fitWeights(members, choices(5000, [0.9, 0.2])))]).toEqual([
    near(0.9),
    near(0.2),
  ]);
  expect((await fitWeights(members, choices(5000, [1, -0.5])))[1]).toBe(0);
});

/** Each user's three clickouts are nearly copies, so errors that ignored users would be too small. */
function scoredLists(random) {
  return Array.from({ length: 60 }, () => 1 + random.normal()).flatMap((lead) =>
    [0, 1, 2].map(() => ({
      scores: Float64Array.of(lead, random.normal(), random.normal()).map(Math.round),
      clicked: 0,
    })),
  );
}
const sample = { users: Array.from({ length: 180 }, (_, i) => Math.floor(i / 3)), level: 0.95 };

it("finds the AUC that counting all pairs does", () => {
  const lists = scoredLists(Random.fromSeed(1));
  const wins = lists.flatMap((a) =>
    lists.flatMap((b) => [1, 2].map((i) => (1 + Math.sign(a.scores[0] - b.scores[i])) / 2)),
  );
  expect(aucInterval(lists, sample).estimate).toBeCloseTo(mean(wins), 12);
});

it.each([
  ["an AUC", (lists) => aucInterval(lists, sample)],
  [
    "a mean",
    (lists) =>
      clusteredMean(
        lists.map(({ scores }) => scores[0]),
        sample,
      ),
  ],
])("states the standard error that %s has over repeated samples", (_, measure) => {
  const runs = Array.from({ length: 400 }, (_, seed) =>
    measure(scoredLists(Random.fromSeed(seed))),
  );
  const ratio =
    mean(runs.map((run) => run.stdError)) / standardDeviation(runs.map((run) => run.estimate));
  // A standard deviation from 400 samples is good to 3.5%.
  expect(Math.abs(ratio - 1)).toBeLessThan(0.11);
});

it("scores the talk's example, and gives nothing for a missing or repeated answer", () => {
  const lists = [
    ["2", "3", "1"],
    ["2", "1", "3"],
    ["1", "2", "3"],
    ["1", "1"],
  ];
  const truth = [0, 1, 2, 3, 4].map((i) => event(`${i}`, 1, 1, "clickout", "1"));
  const ranked = lists.map((items, i) => ({
    user: `user of ${i}`,
    session: `${i}`,
    time: 1,
    step: 1,
    items,
  }));
  expect(scoreRecommendations(ranked, truth.slice(0, 3))).toMatchObject({
    mrr: { estimate: expect.closeTo(11 / 18, 12) },
    unanswered: 1,
  });
  expect(scoreRecommendations(ranked, truth)).toMatchObject({
    mrr: { estimate: expect.closeTo(11 / 30, 12) },
    missing: 1,
  });
});
