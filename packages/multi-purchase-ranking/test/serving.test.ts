import { mean, Random, standardDeviation, sum } from "@twosided/core-math";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";

const { adaptiveRanking, expectedRevenue, loadRankingLearner, optimalRanking } = ranking;
const { rankingServer, simulateConsumers, slotPropensity } = ranking;
const model = ranking.syntheticModel({ products: 30, seed: 5 });
const { revenues } = model;
const names = ["adaptiveRanking", "mpbUcb", "singlePurchase", "keepViewing", "exploreThenExploit"];

function bestAmong(truth, candidates, slots) {
  const pick = (values) => candidates.map((k) => values[k]);
  const own = {
    ...truth,
    revenues: pick(truth.revenues),
    purchaseProbabilities: pick(truth.purchaseProbabilities),
  };
  return expectedRevenue(own, optimalRanking(own, { slots }));
}

describe("candidates", () => {
  it.each(names)("%s lists only those that are on offer", (name) => {
    const subsets = fc.shuffledSubarray([...revenues.keys()]);
    const shop = ranking[name]({ revenues, slots: 4, horizon: 100, randomShare: 0.3 });
    const visit = simulateConsumers(model);
    shop.removeProduct(3);
    const property = fc.property(subsets, (candidates) => {
      const list = shop.rank(undefined, { candidates });
      const onOffer = candidates.filter((k) => k !== 3);
      expect(list.length).toBe(Math.min(4, onOffer.length));
      expect(onOffer).toEqual(expect.arrayContaining(list));
      shop.observe(visit(list));
    });
    fc.assert(property, { seed: 1 });
  });

  it("are explored even if they would never make the whole catalogue's list", () => {
    const truth = ranking.syntheticModel({ products: 100, seed: 2 });
    truth.revenues = truth.revenues.map((revenue, k) => (k < 50 ? 10 : 1) * revenue);
    const shop = adaptiveRanking({ revenues: truth.revenues, slots: 4 });
    const visit = simulateConsumers(truth);
    const regions = [0, 50].map((first) => Array.from({ length: 50 }, (_, k) => first + k));
    let list;
    for (let round = 0; round < 10_000; round++) {
      shop.observe(visit((list = shop.rank(undefined, { candidates: regions[round % 2] }))));
    }
    expect(expectedRevenue(truth, list)).toBeGreaterThan(0.95 * bestAmong(truth, regions[1], 4));
  });

  it.each([
    [{ candidate: [0] }, /unknown option "candidate"/],
    [[0, 1], /such as \{ candidates \}/],
    [{ candidates: [0, 30] }, /candidates\[1\] is 30, an unknown product/],
    [{ candidates: [2, 2] }, /candidates has product 2 twice/],
    [{ candidates: null }, /candidates must be an array/],
  ])("refuses the request %j", (request, message) => {
    const shop = adaptiveRanking({ revenues });
    for (const call of ["rank", "decide"])
      expect(() => shop[call](undefined, request)).toThrow(message);
  });
});

describe("feedback with an id", () => {
  const one = { ranking: [0, 1], viewed: 2, purchased: [1] };

  it("counts once: alone, within a batch, and after a load", () => {
    const shop = adaptiveRanking({ revenues });
    expect(shop.observe({ ...one, id: 7 })).toBe(true);
    const ids = ["7", "07", "7.0", "a", "a", undefined, undefined];
    expect(shop.observe(ids.map((id) => ({ ...one, id })))).toEqual([
      false,
      true,
      true,
      true,
      false,
      true,
      true,
    ]);
    const loaded = loadRankingLearner(JSON.stringify(shop));
    expect(loaded.observe({ ...one, id: "07" })).toBe(false);
    expect(loaded.toJSON()).toEqual(shop.toJSON());
    expect(loaded.observed).toBe(6);
  });

  it("keeps its id free if it is refused", () => {
    const shop = adaptiveRanking({ revenues });
    expect(() =>
      shop.observe([
        { ...one, id: "a" },
        { ...one, id: "" },
      ]),
    ).toThrow(/2 of 2: id is ""/);
    expect(() => shop.observe({ ...one, id: "a", viewed: 9 })).toThrow(/viewed/);
    expect(() => shop.observe({ ...one, id: 2 ** 60 })).toThrow(/id is/);
    expect(shop.observe({ ...one, id: "a" })).toBe(true);
  });
});

describe("servers", () => {
  it.each(names)("show what %s would, from its snapshot as text", (name) => {
    const { drawContext, ...truth } = ranking.syntheticContextualModel({ products: 10 });
    const { productFeatures } = truth;
    const shop = ranking[name]({
      revenues: truth.revenues,
      productFeatures,
      contextSize: 5,
      horizon: 500,
    });
    ranking.simulateRegret(shop, ranking.consumerModels(truth), { rounds: 300, drawContext });
    const logged = [];
    const random = Random.fromSeed(1);
    const server = rankingServer(JSON.stringify(shop.snapshot()), {
      log: (one) => logged.push(one),
    });
    for (const request of [undefined, { candidates: [9, 2, 4] }, undefined]) {
      const context = drawContext(random);
      const decision = server.decide(context, request);
      expect(decision).toEqual({ ...shop.decide(context, request), id: logged.at(-1).id });
    }
  });

  it("take up newer snapshots only, and nothing else", () => {
    const shop = adaptiveRanking({ revenues: [1] });
    const first = shop.snapshot();
    const server = rankingServer(first);
    shop.addProducts({ revenues: [5] });
    const second = loadRankingLearner(JSON.stringify(shop)).snapshot();
    expect([first, second, first].map((snapshot) => server.update(snapshot))).toEqual([
      false,
      true,
      false,
    ]);
    expect(() => server.update(shop.toJSON())).toThrow(/not a saved "twosided\/ranking-snapshot"/);
    expect(server.decide()).toMatchObject({ ranking: [1, 0], version: 2 });
  });

  it("teach one learner through late, shuffled and repeated feedback, and follow a change", () => {
    const shop = adaptiveRanking({ revenues });
    const random = Random.fromSeed(1);
    const snapshot = shop.snapshot();
    const servers = [1, 1, 1].map((seed) => rankingServer(snapshot, { seed }));
    const [best] = optimalRanking(model);
    const later = { ...model, purchaseProbabilities: model.purchaseProbabilities.with(best, 0) };
    const waiting = [];
    for (const truth of [model, later]) {
      const visit = simulateConsumers(truth);
      for (let round = 1; round <= 6000; round++) {
        const decision = servers[round % 3].decide();
        const feedback = { ...decision, ...visit(decision.ranking) };
        waiting.push(feedback, feedback);
        if (round % 100 > 0) continue;
        shop.observe(random.shuffle(waiting).splice(100));
        const next = shop.snapshot();
        for (const server of servers) server.update(next);
      }
      const optimum = expectedRevenue(truth, optimalRanking(truth));
      expect(expectedRevenue(truth, servers[0].decide().ranking)).toBeGreaterThan(0.97 * optimum);
    }
    shop.observe(waiting);
    expect(shop.observed).toBe(12_000);
    expect(shop.changes[0].fell).toEqual([best]);
  });
});

describe("propensities", () => {
  const small = ranking.syntheticModel({ products: 5, maxPurchaseProbability: 0.8, seed: 3 });

  it.each([undefined, [4, 0, 2, 1]])(
    "are the frequencies of each product in each slot, among %j",
    (candidates) => {
      const shop = ranking.mpbUcb({ revenues: small.revenues, slots: 2, randomShare: 0.4 });
      shop.removeProduct(1);
      const decisions = Array.from({ length: 10_000 }, () =>
        shop.decide(undefined, { candidates }),
      );
      for (const slot of [1, 2, 3]) {
        for (let product = 0; product < 6; product++) {
          const frequency = mean(decisions.map((one) => +(one.ranking[slot - 1] === product)));
          // Four standard errors at most.
          expect(Math.abs(frequency - slotPropensity(decisions[0], product, slot))).toBeLessThan(
            0.02,
          );
        }
      }
      for (const one of decisions.slice(0, 50)) {
        expect(one.propensities).toEqual(
          one.ranking.map((k, slot) => slotPropensity(one, k, slot + 1)),
        );
      }
    },
  );

  it("evaluate another policy without bias, from a learner's log", () => {
    const shop = adaptiveRanking({ revenues: small.revenues, slots: 2, randomShare: 0.5 });
    const visit = simulateConsumers(small);
    const other = optimalRanking(small).slice(1, 3);
    const feedback = [];
    const values = Array.from({ length: 50_000 }, () => {
      const decision = shop.decide();
      const { ranking: list, purchased } = (feedback[feedback.length] = {
        ...decision,
        ...visit(decision.ranking),
      });
      shop.observe(feedback.at(-1));
      const agrees = (slot) => list.slice(0, slot + 1).every((k, i) => k === other[i]);
      const earned = (k, slot) =>
        agrees(slot) && purchased.includes(k)
          ? small.revenues[k] / ranking.prefixPropensity(decision, slot + 1)
          : 0;
      return sum(list.map(earned));
    });
    const error = standardDeviation(values) / Math.sqrt(values.length);
    expect(Math.abs(mean(values) - expectedRevenue(small, other))).toBeLessThan(3 * error);
    expect(error).toBeLessThan(0.05 * mean(values));
    const log = ranking.toLog([feedback[0], feedback[1], feedback[0]]);
    expect([...log.propensity]).toEqual([...feedback[0].propensities, ...feedback[1].propensities]);
  });
});

it("refuses absurd counts at once", () => {
  const shop = adaptiveRanking({ revenues });
  for (const key of ["rounds", "batchSize", "delay"]) {
    expect(() => ranking.simulateRegret(shop, model, { rounds: 1, [key]: 1e12 })).toThrow(
      `"${key}" is 1000000000000`,
    );
  }
  expect(() => ranking.syntheticModel({ products: 1e12 })).toThrow(/products/);
  expect(() => ranking.syntheticContextualModel({ products: 1e7, features: 64 })).toThrow(
    /at most/,
  );
});
