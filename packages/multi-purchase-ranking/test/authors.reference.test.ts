// Numbers from the authors' code: github.com/windxrz/MPB-UCB, commit 8303db2.
import { readFileSync } from "node:fs";
import { mean, standardDeviation } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";

const read = (name) =>
  JSON.parse(readFileSync(`../shared/reference/multi-purchase/${name}.json`, "utf8"));
const { instances } = read("offline");
const { instance: contextual, runs } = read("contextual");

function modelOf(name) {
  const { r, lambda, q, s } = instances.find((instance) => instance.name === name);
  return { revenues: r, purchaseProbabilities: lambda, continueViewing: q, continueBuying: s };
}

const truth = ranking.consumerModels({
  revenues: contextual.r,
  productFeatures: contextual.productFeatures,
  purchaseByContext: contextual.betaLambdaConsumer,
  purchaseByProduct: contextual.betaLambdaProduct,
  viewingByContext: contextual.betaQ,
  buyingByContext: contextual.betaS,
});

const learners = {
  "MPB-UCB": ranking.mpbUcb,
  SinglePurchase: ranking.singlePurchase,
  KeepViewing: ranking.keepViewing,
  ExploreThenExploitA: ranking.exploreThenExploit,
  ExploreThenExploitB: (options) => ranking.exploreThenExploit({ ...options, variant: "B" }),
};
const optionNames = {
  xilmbd: "purchaseOptimism",
  xiq: "viewingOptimism",
  xiw: "buyingOptimism",
  delta: "exploration",
  alpha: "ridge",
};

function asAuthors({ method, hyper }, shop) {
  const settings = Object.entries(hyper).map(([key, value]) => [optionNames[key], value]);
  const options = { ...shop, ...Object.fromEntries(settings), horizon: 100_000, asAuthors: true };
  return learners[method](options);
}

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

/** A two-sample t test on logarithms, as regret is skewed; 3.5 allows for the many comparisons. */
function expectSameMean(label, ours, theirs) {
  const a = ours.map(Math.log);
  const b = theirs.map(Math.log);
  const squares = (values) => (values.length - 1) * standardDeviation(values) ** 2;
  const variance = (squares(a) + squares(b)) / (a.length + b.length - 2);
  const t = (mean(a) - mean(b)) / Math.sqrt(variance * (1 / a.length + 1 / b.length));
  console.log(
    `${label}: ${mean(ours).toFixed(0)} against ${mean(theirs).toFixed(0)}, t = ${t.toFixed(1)}`,
  );
  expect.soft(Math.abs(t)).toBeLessThan(3.5);
}

describe("the offline model", () => {
  it.each(instances)("reproduces $name to 1e-12", (instance) => {
    const model = modelOf(instance.name);
    const { optimal, singlePurchaseRule, keepViewingRule } = instance;
    expect(ranking.optimalRanking(model)).toEqual(optimal.ranking);
    const single = ranking.optimalRanking({ ...model, continueBuying: 0 });
    expect(single).toEqual(singlePurchaseRule.ranking);
    const identity = {
      ranking: [...instance.r.keys()],
      expectedRevenue: instance.identityOrderRevenue,
    };
    for (const list of [optimal, singlePurchaseRule, keepViewingRule, identity]) {
      expect(ranking.expectedRevenue(model, list.ranking)).toBeCloseTo(list.expectedRevenue, 12);
    }
  });

  it("reproduces the contextual consumers, to the authors' single precision", () => {
    for (const consumer of contextual.firstConsumers) {
      const model = truth(consumer.x);
      expect(ranking.optimalRanking(model)).toEqual(consumer.ranking);
      expect(ranking.expectedRevenue(model, consumer.ranking)).toBeCloseTo(
        consumer.expectedRevenue,
        5,
      );
    }
  });
});

describe("regret matches the authors'", () => {
  it.each(read("regret").rows)("$method on $instance", (row) => {
    const model = modelOf(row.instance);
    const options = { rounds: 100_000, reportAt: [10_000, 100_000] };
    const paths = seeds(10).map((seed) =>
      ranking.simulateRegret(asAuthors(row, { revenues: model.revenues }), model, {
        ...options,
        seed,
      }),
    );
    [row.regret1e4, row.regret1e5].forEach((theirs, i) => {
      const label = `${row.method}, ${row.instance}, ${options.reportAt[i]}`;
      expectSameMean(
        label,
        paths.map((path) => path[i].regret),
        theirs,
      );
    });
  });

  it.each(Object.keys(learners))("contextual %s", (method) => {
    const theirs = runs.filter((run) => run.method === method && run.rounds === 10_000);
    const shop = {
      revenues: contextual.r,
      productFeatures: contextual.productFeatures,
      contextSize: 5,
    };
    const { drawContext } = ranking.syntheticContextualModel({ products: 1 });
    const ours = seeds(10).map((seed) => {
      const options = { rounds: 10_000, drawContext, seed };
      return ranking.simulateRegret(asAuthors(theirs[0], shop), truth, options)[0].regret;
    });
    expectSameMean(
      `contextual ${method}`,
      ours,
      theirs.map((run) => run.regret),
    );
  });
});
