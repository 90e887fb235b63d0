import { Random } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";
import { History } from "../src/change/history";
import { Tallies } from "../src/change/tallies";

const { adaptiveRanking, expectedRevenue, optimalRanking, simulateConsumers, simulateRegret } =
  ranking;
const model = ranking.syntheticModel({ products: 40, seed: 11 });
const top = optimalRanking(model).slice(0, 3);
const ascending = (products) => [...new Set(products)].sort((a, b) => a - b);
const withRates = (move) => ({
  ...model,
  purchaseProbabilities: model.purchaseProbabilities.map(move),
});
const cold = withRates((rate, k) => (top.includes(k) ? 0.005 : rate));

function settled(options = {}) {
  const shop = adaptiveRanking({ revenues: model.revenues, ...options });
  simulateRegret(shop, model, { rounds: 10_000 });
  expect(shop.changes).toEqual([]);
  return shop;
}

function shareLost(shop, truth, rounds, options = {}) {
  const [{ regret }] = simulateRegret(shop, truth, { rounds, seed: 2, ...options });
  return regret / rounds / expectedRevenue(truth, optimalRanking(truth));
}

describe("when demand changes, adaptiveRanking", () => {
  it.each([
    ["at once", {}],
    ["late and in batches", { batchSize: 200, delay: 100 }],
  ])("names three best sellers that go cold, and recovers, with feedback %s", (_, conditions) => {
    const shop = settled();
    expect(shareLost(shop, cold, 10_000, conditions)).toBeLessThan(0.03);
    const [first] = shop.changes;
    expect(first.direction).toBe("down");
    expect(Math.abs(first.since - 10_000)).toBeLessThan(200);
    expect(first.visit).toBeLessThan(10_500);
    expect(ascending(shop.changes.flatMap(({ fell }) => fell))).toEqual(ascending(top));
  });

  it("follows a slow fade", () => {
    const shop = settled();
    let lost = 0;
    for (let step = 1; step <= 20; step++) {
      const truth = withRates((rate, k) => (top.includes(k) ? rate * (1 - step / 21) : rate));
      lost += shareLost(shop, truth, 1000, { seed: step }) / 20;
    }
    expect(lost).toBeLessThan(0.015);
    expect(shop.changes.length).toBeGreaterThan(0);
  });

  it("finds a product that has become a hit", () => {
    const shop = settled();
    const hit = optimalRanking(model)[7];
    shareLost(
      shop,
      withRates((rate, k) => (k === hit ? 0.8 : rate)),
      2000,
    );
    expect(shop.changes[0]).toMatchObject({ direction: "up", rose: [hit] });
    expect(shop.estimates().purchaseProbabilities[hit]).toBeCloseTo(0.8, 1);
  });

  it("keeps its knowledge of the order when all sales halve", () => {
    const shop = settled();
    expect(
      shareLost(
        shop,
        withRates((rate) => rate / 2),
        5000,
      ),
    ).toBeLessThan(0.01);
    const level = shop.changes.reduce((product, change) => product * change.level, 1);
    expect(level).toBeGreaterThan(0.35);
    expect(level).toBeLessThan(0.6);
  });

  it.each([undefined, 1])(
    "relearns how far consumers read, with a context of %s",
    (contextSize) => {
      const shop = adaptiveRanking({ revenues: model.revenues, contextSize });
      const drawContext = contextSize && ((random) => [random.uniform()]);
      simulateRegret(shop, model, { rounds: 5000, drawContext });
      shareLost(shop, { ...model, continueViewing: 0.6, continueBuying: 0.9 }, 3000, {
        drawContext,
      });
      expect(shop.changes[0].continuation).toBe(true);
      const { continueViewing, continueBuying } = shop.estimates(contextSize && [0.5]);
      expect(Math.abs(continueViewing - 0.6)).toBeLessThan(0.03);
      expect(Math.abs(continueBuying - 0.9)).toBeLessThan(0.1);
    },
  );

  it("trusts a product's sales above its features", () => {
    const { revenues, productFeatures, drawContext, ...rest } = ranking.syntheticContextualModel({
      products: 30,
    });
    const truth = ranking.consumerModels({ revenues, productFeatures, ...rest });
    const shop = adaptiveRanking({ revenues, productFeatures, contextSize: 5 });
    simulateRegret(shop, truth, { rounds: 5000, drawContext });
    const context = drawContext(Random.fromSeed(1));
    const best = optimalRanking(truth(context)).slice(0, 3);
    const later = (x) => {
      const own = truth(x);
      for (const k of best) own.purchaseProbabilities[k] = 0.005;
      return own;
    };
    simulateRegret(shop, later, { rounds: 2000, drawContext, seed: 2 });
    expect(shop.changes[0].direction).toBe("down");
    expect(
      shop
        .rank(context)
        .slice(0, 10)
        .filter((k) => best.includes(k)),
    ).toEqual([]);
  });

  it("resumes from saves made around the change as if it had never stopped", () => {
    const shop = settled();
    const visit = simulateConsumers(cold);
    let twin = shop;
    for (let round = 0; round < 1000; round++) {
      if (round % 70 === 0) twin = ranking.loadRankingLearner(JSON.stringify(twin));
      if (round === 300) for (const one of [shop, twin]) one.reprice(top[0], 2, { forget: true });
      if (round === 400) for (const one of [shop, twin]) one.addProducts({ revenues: [0] });
      const list = shop.rank();
      expect(twin.rank()).toEqual(list);
      const feedback = visit(list.filter((k) => k < 40));
      for (const one of [shop, twin]) one.observe(feedback);
    }
    expect(shop.changes.length).toBeGreaterThan(0);
    expect(twin.toJSON()).toEqual(shop.toJSON());
  });
});

describe("adaptiveRanking sees no change of demand in", () => {
  it("a new mix of consumers whom the context explains", () => {
    const truth = ([x]) => ({
      ...withRates((rate) => rate + 0.2 * x),
      continueViewing: 0.9 - 0.2 * x,
    });
    const shop = adaptiveRanking({ revenues: model.revenues, contextSize: 1 });
    simulateRegret(shop, truth, { rounds: 8000, drawContext: (random) => [random.uniform()] });
    simulateRegret(shop, truth, {
      rounds: 2000,
      seed: 2,
      drawContext: (random) => [0.7 + 0.3 * random.uniform()],
    });
    expect(shop.changes).toEqual([]);
  });

  it("a product that was repriced and forgotten", () => {
    const shop = settled();
    for (const k of top) shop.reprice(k, model.revenues[k], { forget: true });
    shareLost(shop, cold, 3000);
    expect(shop.changes).toEqual([]);
  });

  function buyersFirst(handOver, isRanking = true) {
    const shop = adaptiveRanking({ revenues: model.revenues });
    const visit = simulateConsumers(model);
    const best = optimalRanking(model);
    for (let batch = 0; batch < 40; batch++) {
      const feedback = Array.from({ length: 500 }, () => visit(isRanking ? shop.rank() : best));
      handOver(
        shop,
        feedback.sort((a, b) => b.purchased.length - a.purchased.length),
      );
    }
    return shop.changes;
  }
  const oneByOne = (shop, batch) => batch.forEach((one) => shop.observe(one));

  it("batches that list the buyers first", () => {
    expect(buyersFirst((shop, batch) => shop.observe(batch), false)).toEqual([]);
    expect(buyersFirst(oneByOne)).toEqual([]);
  });

  it("such batches that it cannot tell apart, once it has seen a few", () => {
    expect(buyersFirst(oneByOne, false).filter(({ visit }) => visit > 3000)).toEqual([]);
  });
});

it("the history's blocks tile the visits, hold every outcome once, and stay few", () => {
  const history = new History(0);
  for (let visit = 1; visit <= 3000; visit++) {
    history.add({ ranking: [visit % 7], viewed: 1, bought: [visit % 2], context: [] });
    if (visit % 3 === 0) history.close(visit);
  }
  const total = new Tallies(3);
  let next = 0;
  for (const { start, visits, rows } of history.blocks) {
    expect(start).toBe(next);
    next += visits;
    total.addRows(rows);
  }
  expect(next).toBe(3000);
  expect(total.rows).toEqual(history.all.rows);
  expect(history.blocks.length).toBeLessThan(3 * Math.log2(1000));
});
