import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import * as ranking from "../src";

const { loadRankingLearner, simulateConsumers, syntheticModel, toLog } = ranking;
const names = ["adaptiveRanking", "mpbUcb", "singlePurchase", "keepViewing", "exploreThenExploit"];
const kinds = names.flatMap((name) => [
  [name, 0],
  [name, 2],
]);

function open(name, contextSize, revenues, options = {}) {
  const products = (values) => ({
    revenues: values,
    ...(contextSize && { productFeatures: values.map((r) => [r, r % 0.1]) }),
  });
  const settings = { ...products(revenues), ...(contextSize && { contextSize }), ...options };
  const context = (round) => (contextSize ? [1, (round % 7) / 7] : undefined);
  return { shop: ranking[name]({ horizon: 500, ...settings }), products, context };
}

describe.each(kinds)("%s with a context of %i", (name, contextSize) => {
  const model = syntheticModel({ products: 200 });

  it("resumes from a save at any point of a busy shop's life, as if it had never stopped", () => {
    const slotLimits = fc.constantFrom(undefined, 1, 4);
    const property = fc.property(
      fc.nat(),
      slotLimits,
      fc.constantFrom(3, 100),
      (seed, slots, count) => {
        const live = (savesEvery) => {
          const opened = open(name, contextSize, model.revenues.slice(0, count), { slots });
          let { shop } = opened;
          const random = Random.fromSeed(seed);
          const visit = simulateConsumers(model, { seed });
          const lists = [];
          const waiting = [];
          const removed = new Set();
          for (let round = 1; round <= 100; round++) {
            const event = random.integer(25);
            const product = random.integer(shop.productCount);
            if (event === 0) shop.addProducts(opened.products([random.uniform(), 0]));
            if (event === 1 && removed.add(product)) shop.removeProduct(product);
            if (event === 2 && removed.delete(product)) shop.restoreProduct(product);
            if (event === 3) shop.reprice(product, random.uniform(), { forget: round % 2 === 0 });
            const context = opened.context(round);
            const list = shop.rank(context);
            const offered = Math.min(slots ?? Infinity, shop.productCount - removed.size);
            expect(new Set(list.filter((k) => !removed.has(k))).size).toBe(offered);
            lists.push(list.join());
            waiting.push({ ...visit(list), context });
            if (event > 10) shop.observe(random.shuffle(waiting).splice(0, 2));
            if (round % savesEvery > 0) continue;
            shop.estimates(context);
            shop = loadRankingLearner(JSON.stringify(shop));
          }
          return [lists, JSON.stringify(shop)];
        };
        expect(live(13)).toEqual(live(Infinity));
      },
    );
    fc.assert(property, { seed: 3, numRuns: 5 });
  });

  it.each([
    [{ purchased: [2] }, /purchased has 2, which is not among the 2 products viewed/],
    [{ purchased: [0, 9] }, /purchased has 9/],
    [{ purchased: ["0"] }, /purchased has "0"/],
    [{ purchased: [1, 1] }, /product 1 twice/],
    [{ purchased: undefined }, /purchased must be an array/],
    [{ ranking: [0, 1, 3] }, /ranking\[2\] is 3, an unknown product/],
    [{ ranking: [0, 1, 0.5] }, /unknown product/],
    [{ ranking: [0, 1, 1] }, /product 1 twice/],
    [{ viewed: 4 }, /viewed is 4, not a count from 1 to 3/],
    [{ viewed: 0 }, /viewed is 0/],
    [{ viewed: NaN }, /viewed is NaN/],
    [{ context: [1, NaN] }, /context/],
  ])("refuses %j, alone or in a batch, and changes nothing", (change, message) => {
    const { shop, context } = open(name, contextSize, [1, 2, 3]);
    const good = { ranking: [0, 1, 2], viewed: 2, purchased: [1], context: context(1) };
    shop.observe(good);
    shop.rank(context(2));
    const before = JSON.stringify(shop);
    expect(() => shop.observe({ ...good, ...change })).toThrow(message);
    expect(() => shop.observe([good, { ...good, ...change }])).toThrow(/^Feedback 2 of 2/);
    expect(JSON.stringify(shop)).toBe(before);
  });

  it("learns from a log, in any row order, what it would have learned live", () => {
    const { shop, context } = open(name, contextSize, model.revenues.slice(0, 6));
    const visit = simulateConsumers(model);
    const feedback = Array.from({ length: 50 }, (_, i) => ({
      ...visit([5, i % 5]),
      context: context(i),
    }));
    const log = toLog(feedback);
    const rows = Array.from(log.visit, (id, row) => ({
      ...Object.fromEntries(Object.entries(log).map(([key, column]) => [key, column[row]])),
      product: `sku${log.product[row]}`,
      one: 1,
      age: context(id)?.[1],
    }));
    const twin = loadRankingLearner(shop.toJSON());
    twin.observe(feedback);
    shop.warmStart(Random.fromSeed(1).shuffle(rows), {
      viewed: "viewed",
      productIds: [0, 1, 2, 3, 4, 5].map((k) => `sku${k}`),
      context: contextSize ? ["one", "age"] : undefined,
    });
    expect(shop.observed).toBe(50);
    expect(shop.toJSON()).toEqual(twin.toJSON());
  });
});

describe("a shop", () => {
  it.each(["adaptiveRanking", "mpbUcb"])("%s follows its catalogue", (name) => {
    const purchaseProbabilities = [0.3, 0.2, 0.1, 0.7];
    const model = { ...syntheticModel({ products: 4 }), purchaseProbabilities };
    const shop = ranking[name]({ revenues: [1, 1, 1] });
    const visit = simulateConsumers(model);
    const play = (rounds) => {
      for (let round = 0; round < rounds; round++) shop.observe(visit(shop.rank()));
      return shop.rank();
    };
    expect(play(5000)).toEqual([0, 1, 2]);
    expect(shop.addProducts({ revenues: [1] })).toEqual([3]);
    expect(play(300)).toEqual([3, 0, 1, 2]);
    shop.reprice(2, 10);
    shop.removeProduct(0);
    expect(shop.rank()).toEqual([2, 3, 1]);
  });

  it("remembers the context of a list, even if the caller reuses its array", () => {
    const [first, second] = [0, 1].map(() => open("mpbUcb", 2, [1, 2]).shop);
    const context = [1, 0.5];
    const list = first.rank(context);
    context[1] = 9;
    first.observe({ ranking: list, viewed: 1, purchased: [] });
    const copy = { ranking: [...list], viewed: 1, purchased: [] };
    expect(() => second.observe(copy)).toThrow(/needs the consumer's context/);
    second.observe({ ...copy, context: [1, 0.5] });
    expect(first.toJSON()).toEqual(second.toJSON());
  });

  it("warm-starts from a log without the number viewed", async () => {
    const model = syntheticModel({ products: 8, maxPurchaseProbability: 0.5 });
    const random = Random.fromSeed(1);
    const visit = simulateConsumers(model);
    const lists = Array.from({ length: 10_000 }, () => random.shuffle([...model.revenues.keys()]));
    const log = toLog(lists.map(visit));
    const shop = ranking.mpbUcb({ revenues: model.revenues });
    const fit = await ranking.fitPurchaseModel(log, { viewed: null });
    shop.warmStart(log, { viewed: null, fit });
    expect(Math.abs(shop.estimates().continueViewing - 0.9)).toBeLessThan(0.02);
    const best = ranking.expectedRevenue(model, ranking.optimalRanking(model));
    expect(ranking.expectedRevenue(model, shop.rank())).toBeGreaterThan(0.995 * best);
  });

  it("matches products' ids by their spelling", async () => {
    const rows = ["1.1", "1.10", 7].flatMap((product, i) =>
      [0, 1, 2, 3].map((v) => ({
        visit: `${i}/${v}`,
        product: String(product),
        slot: 1,
        purchased: +(v <= i),
        viewed: 1,
      })),
    );
    const shop = ranking.mpbUcb({ revenues: [1, 1, 1] });
    shop.warmStart(rows, { viewed: "viewed", productIds: [7, "1.10", "1.1"] });
    expect([...shop.estimates().purchaseProbabilities]).toEqual([0.75, 0.5, 0.25]);
    expect(() => shop.warmStart([{ ...rows[0], product: "01" }], { viewed: "viewed" })).toThrow(
      /"01" is an unknown/,
    );
    const fit = await ranking.fitPurchaseModel(rows, {
      viewed: "viewed",
      continueViewing: 0.5,
      continueBuying: 0.5,
    });
    expect([...ranking.fittedProbabilities(fit, { product: [7, 1.1] })]).toEqual([0.75, 0.25]);
  });

  it("refuses bad options, changes and saves", () => {
    const shop = ranking.adaptiveRanking({ revenues: [1, 2] });
    const saved = shop.toJSON();
    expect(() => ranking.adaptiveRanking({ revenues: [1], xi: 1 })).toThrow(/unknown option "xi"/);
    expect(() => ranking.mpbUcb({ revenues: [1, -1] })).toThrow(/revenues\[1\] is -1/);
    expect(() => ranking.mpbUcb({ revenues: [1], contextSize: 2 })).toThrow(/productFeatures/);
    expect(() => shop.rank([1])).toThrow(/takes no context/);
    expect(() => shop.addProducts({ revenues: [1, NaN] })).toThrow(/revenues\[1\] is NaN/);
    expect(() => shop.reprice(2, 1)).toThrow(/unknown product/);
    expect(() => shop.removeProduct(-1)).toThrow(/unknown product/);
    const log = toLog([{ ranking: [0, 7], viewed: 1, purchased: [] }]);
    expect(() => shop.warmStart(log, { viewed: "viewed" })).toThrow(/row 2: 7 is an unknown/);
    expect(shop.toJSON()).toEqual(saved);
    const cut = { ...saved, memory: { ...saved.memory, views: [0] } };
    expect(() => loadRankingLearner(cut)).toThrow(/damaged: "views"/);
  });
});
