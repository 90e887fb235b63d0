import { groupRows, logistic, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { binDataset } from "../src/data/dataset";
import { evaluateRanking } from "../src/index";
import { gradientStep } from "../src/train/gradients";
import { shareGains, startScores } from "../src/train/objectives/index";
import { lambdaMartSchema } from "../src/train/options";
import { createWorkspace, SCALE } from "../src/train/workspace";
import { expectClose } from "./support.js";

/** One query with random scores, and the derivatives that training would use. */
function differentiate(size, options, relevantShare = 0.4) {
  const random = Random.fromSeed(size);
  const draw = (value) => Float64Array.from({ length: size }, value);
  const label = draw((_, row) =>
    row === 0 || (row > 1 && random.uniform() < relevantShare) ? 1 + random.integer(3) : 0,
  );
  const values = {
    label,
    offset: draw(() => random.normal()),
    weight: draw(() => 0.5 + random.uniform()),
  };
  const data = binDataset([], groupRows({ query: draw(() => 1) }, "query"), values, 255);
  const parsed = lambdaMartSchema.parse({ query: "", label: "", features: [""], ...options });
  const work = createWorkspace(data, { ...parsed, leaves: 2, positionCount: 0 }, 1);
  work.isTrained.fill(1);
  shareGains(work);
  startScores(work);
  const run = () => {
    work.packed.fill(0);
    gradientStep(work)(0);
    const floats = new Float32Array(work.packed.buffer);
    return {
      gradient: floats.filter((_, at) => at % 2 === 0),
      hessian: floats.filter((_, at) => at % 2 === 1),
    };
  };
  return { ...data, ...run(), scores: [...data.offset], work, run };
}

function swapStake({ scores, label }, i, j, metric) {
  const measure = (values) =>
    evaluateRanking({ query: scores.map(() => 0), label }, values, {
      query: "query",
      label: "label",
    })[metric];
  return Math.abs(measure(scores.with(i, scores[j]).with(j, scores[i])) - measure(scores));
}

function literalLambdas({ scores, label, weight }, stakeOf) {
  const gradient = scores.map(() => 0);
  const hessian = scores.map(() => 0);
  let mass = 0;
  for (const i of scores.keys()) {
    for (const j of scores.keys()) {
      if (label[i] <= label[j]) continue;
      const wrong = logistic(scores[j] - scores[i]);
      const force = (stakeOf(i, j) * wrong) / (1 + Math.abs(scores[i] - scores[j]) / 0.3);
      mass += 2 * force;
      gradient[i] -= weight[i] * force;
      gradient[j] += weight[i] * force;
      for (const row of [i, j]) hessian[row] += weight[i] * force * (1 - wrong);
    }
  }
  const damp = (value) => (value * Math.log2(1 + mass)) / mass;
  return { gradient: gradient.map(damp), hessian: hessian.map(damp) };
}

// The kernel works in single precision, with an exponential good to four digits.
function expectDerivatives(actual, expected) {
  for (const key of ["gradient", "hessian"]) {
    expectClose(actual[key], expected[key], 1e-3 * Math.max(...expected[key].map(Math.abs)));
  }
}

test.each(["ndcg", "map", "mrr"])(
  "%s weighs each pair by what a swap does to the metric",
  (objective) => {
    for (const size of [2, 7, 13]) {
      const query = differentiate(size, { objective, rankBlur: 0 });
      expectDerivatives(
        query,
        literalLambdas(query, (i, j) => swapStake(query, i, j, objective)),
      );
    }
  },
);

test("the pairwise loss weighs all pairs alike", () => {
  const query = differentiate(41, { objective: "pairwise" });
  expectDerivatives(
    query,
    literalLambdas(query, () => 1 / 41),
  );
});

test.each([
  [40, 0.05],
  [41, 0.6],
  [1003, 0.1],
])("truncation keeps the pairs with a leader, among %i rows", (size, share) => {
  const query = differentiate(size, { truncation: 5, gain: "linear", rankBlur: 0.5 }, share);
  const { scores, label } = query;
  const ranks = scores.map((score) => scores.filter((other) => other > score).length);
  const discount = (rank) => 1 / Math.log2(rank + 2);
  const ideal = label.slice(0, 5).reduce((total, gain, rank) => total + gain * discount(rank), 0);
  const stake = (i, j) =>
    ((label[i] - label[j]) / ideal) *
    (0.075 + 0.5 * Math.abs(discount(ranks[i]) - discount(ranks[j])));
  expectDerivatives(
    query,
    literalLambdas(query, (i, j) => (Math.min(ranks[i], ranks[j]) < 5 ? stake(i, j) : 0)),
  );
});

const total = (values) => values.reduce((a, b) => a + b, 0);
const logSumExp = (values) => Math.log(total(values.map(Math.exp)));
const LOSSES = {
  softmax: (s, y, w) =>
    total(s.map((score, i) => ((w[i] * y[i]) / total(y)) * (logSumExp(s) - score))),
  "sequential-logit": (s, y, w) =>
    total(
      s.map((score, i) =>
        y[i] > 0 ? w[i] * (logSumExp(s.filter((_, j) => y[j] <= y[i])) - score) : 0,
      ),
    ),
  binary: (s, y, w) =>
    total(s.map((score, i) => w[i] * (Math.log1p(Math.exp(score)) - y[i] * score))),
  "squared-error": (s, y, w) => total(s.map((score, i) => (w[i] * (score - y[i]) ** 2) / 2)),
};

test.each(Object.keys(LOSSES))("%s matches finite differences of its loss", (objective) => {
  const query = differentiate(11, { objective, gain: "linear" });
  const { scores, label, weight } = query;
  const at = (row, step) => LOSSES[objective](scores.with(row, scores[row] + step), label, weight);
  expectDerivatives(query, {
    gradient: scores.map((_, row) => (at(row, 1e-4) - at(row, -1e-4)) / 2e-4),
    hessian: scores.map((_, row) => (at(row, 1e-3) - 2 * at(row, 0) + at(row, -1e-3)) / 1e-6),
  });
});

test("sampling by gradient drops most rows and is unbiased", () => {
  const { work, run, gradient } = differentiate(25, {}, 0.05);
  work.scales[SCALE.sure] = Math.abs(gradient[0]) / 2;
  const draws = Array.from(
    { length: 1500 },
    (_, key) => (work.orders.fill(key, 0, 1), run().gradient),
  );
  expect(total(draws.map((draw) => draw.filter(Boolean).length)) / 1500).toBeLessThan(12);
  const means = gradient.map((_, row) => total(draws.map((draw) => draw[row])) / 1500);
  expectClose(means, gradient, 0.02 * Math.abs(gradient[0]));
});
