import { logistic, mean, Random } from "@twosided/core-math";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { markets } from "../bench/markets.js";
import {
  loadPricing,
  optimisticPricing,
  pricingServer,
  privatePricing,
  simulatePricing,
} from "../src";
import { SeenIds } from "../src/serving/quote-ids";
import { serve, starters, visitors } from "./setup";

const { model, truth } = markets["two kinds"];
const { features } = model;
const wire = (message) => JSON.parse(JSON.stringify(message));
const chance = (business, price) => logistic(3 + 2 * business - 0.05 * price);
const start = (more = {}) =>
  privatePricing({ ...model, horizon: 20_000, epsilon: 5, delta: 1e-9, insecureSeed: 1, ...more });
const trained = (customers, more) => {
  const seller = start(more);
  simulatePricing(seller, truth, { customers });
  return seller;
};

describe.each(starters)("%s", (_, open) => {
  test("holds a reloader's price while it learns, and counts her purchase once at either quote", () => {
    for (const named of [0, 1]) {
      const policy = open();
      serve(policy, visitors(100));
      const first = policy.quote([0.5, 0], { customer: "her" });
      serve(policy, visitors(400, 2));
      const quotes = [first, policy.quote([0.5, 0], { customer: "her" })];
      expect(quotes[1].price).toBe(first.price);
      const outcomes = [
        [1 - named, 0],
        [1 - named, 0],
        [named, 1],
        [named, 1],
        [1 - named, 1],
      ];
      expect(outcomes.map(([at, demand]) => policy.observe({ id: quotes[at].id, demand }))).toEqual(
        [true, false, true, false, false],
      );
    }
  });

  test("an unanswered quote expires", () => {
    const policy = open({ expiresAfter: 50 });
    const ids = visitors(200).map(
      ({ context, customer }) => policy.quote(context, { customer }).id,
    );
    expect(JSON.parse(policy.secretState().state).ledger.open).toHaveLength(50);
    expect([149, 150].map((at) => policy.observe({ id: ids[at], demand: 1 }))).toEqual([
      false,
      true,
    ]);
  });

  test("keeps its estimate when the price range changes, after resuming too", () => {
    const policy = open();
    serve(policy, visitors(300));
    const { estimate } = policy;
    policy.quote([0, 0], { customer: "held" });
    policy.setPriceRange([1.5, 2], { featureBound: 2 });
    const resumed = loadPricing(policy.secretState(), { features: markets.hard.model.features });
    for (const each of [policy, resumed]) {
      expect(each.estimate).toEqual(estimate);
      const prices = [
        each.quote([0, 0], { customer: "held" }).price,
        ...serve(each, visitors(50, 2)),
      ];
      expect(prices.every((price) => price >= 1.5 && price <= 2)).toBe(true);
    }
    expect(resumed.estimate).toEqual(policy.estimate);
    expect(() => policy.setPriceRange([3, 2])).toThrow(/"priceRange"/);
  });
});

test("a reloader's purchase moves the estimate as it would have without the reload", () => {
  const [plain, reloading] = [false, true].map((reloads) => {
    const seller = start();
    const random = Random.fromSeed(1);
    for (let customer = 0; customer < 3000; customer++) {
      let quote = seller.quote(customer % 2, { customer });
      if (reloads) quote = seller.quote(customer % 2, { customer });
      seller.observe({
        id: quote.id,
        demand: Number(random.uniform() < chance(customer % 2, quote.price)),
      });
    }
    return seller.estimate;
  });
  // Reloads count towards the horizon, which moves the dither a little.
  reloading.forEach((entry, i) => expect(Math.abs(entry / plain[i] - 1)).toBeLessThan(0.099));
});

test("an expired quote is learned as a refusal", () => {
  const [silent, told] = [false, true].map((isTold) => {
    const policy = optimisticPricing({ ...model, expiresAfter: 5 });
    const { id } = policy.quote(1);
    if (isTold) policy.observe({ id, demand: 0 });
    for (let visit = 0; visit < 5; visit++) policy.quote(0);
    return policy.estimate;
  });
  expect(silent).toEqual(told);
  expect(silent[2]).toBeLessThan(0);
});

test("memory does not grow with unanswered quotes", () => {
  const seller = start({ expiresAfter: 300 });
  const sizes = [0, 1].map(() => {
    for (let visit = 0; visit < 10_000; visit++) seller.quote(visit % 2, { customer: null });
    return seller.secretState().state.length;
  });
  expect(sizes[1]).toBeLessThan(1.2 * sizes[0]);
});

test("a wider price range is put to use at once", () => {
  const seller = trained(6000, { priceRange: [20, 60] });
  expect(seller.quote(1, { customer: null }).price).toBeLessThanOrEqual(60);
  seller.setPriceRange([20, 150]);
  const { regret, revenue } = simulatePricing(seller, truth, { customers: 2000, seed: 2 });
  expect(regret / revenue).toBeLessThan(0.03);
});

test("the logged propensities give another policy's revenue", () => {
  const decisions = [];
  // With no outcomes it waits, and keeps one lottery: up or down, and partly at the range's ends.
  const seller = start({ priceRange: [60, 80], log: (decision) => decisions.push(wire(decision)) });
  for (let customer = 0; customer < 15_000; customer++) seller.quote(1, { customer });
  const logged = decisions.filter(({ version }) => version === 1);
  const { lottery } = logged[0];
  expect(mean(lottery.map(({ probability }) => probability)) * lottery.length).toBeCloseTo(1, 12);
  expect(lottery.length).toBeGreaterThan(2);
  for (const { lower, upper } of lottery) {
    const middle = (lower + upper) / 2;
    const weight = ({ price, propensity }) => {
      if (lower === upper) return Number(price === lower) / propensity;
      return price > lower && price < upper ? 1 / (upper - lower) / propensity : 0;
    };
    const revenue = mean(logged.map((each) => weight(each) * each.price * chance(1, each.price)));
    expect(Math.abs(revenue / (middle * chance(1, middle)) - 1)).toBeLessThan(0.099);
  }
});

describe("servers", () => {
  const openServers = (learner, log) =>
    [0, 1].map(() => pricingServer(wire(learner.snapshot()), { features, log }));

  /** Two servers write one log. Every 100 visits the learner reads it, saves and publishes. */
  function runShop({ customers, read }) {
    let learner = start();
    const lines = [];
    const log = (decision) => lines.push({ decision: wire(decision) });
    const servers = openServers(learner, log);
    const random = Random.fromSeed(1);
    let offset = 0;
    let counted = 0;
    let revenue = 0;
    const take = (policy, { decision, outcome }) =>
      decision ? policy.record(decision) : policy.observe(outcome);
    for (let customer = 1; customer <= customers; customer++) {
      const business = customer % 2;
      const { id, price } = servers[random.integer(2)].quote(business, { customer });
      revenue += (price * chance(business, price)) / customers;
      lines.push({ outcome: { id, demand: Number(random.uniform() < chance(business, price)) } });
      if (customer % 100 !== 0) continue;
      const plan = read?.({ learner, lines, offset, customer, take }) ?? {};
      learner = plan.learner ?? learner;
      for (const line of plan.lines ?? lines.slice(offset)) counted += take(learner, line);
      offset = lines.length;
      if (customer % 700 === 0) servers[0] = openServers(learner, log)[0];
      for (const server of servers) server.update(JSON.stringify(learner.snapshot()));
    }
    return { estimate: learner.estimate, counted, revenue };
  }

  test("earn nearly the best, of 45.5 a customer, with outcomes before their decisions", () => {
    const read = ({ lines, offset }) => ({ lines: lines.slice(offset).reverse() });
    const { revenue, counted } = runShop({ customers: 8000, read });
    expect(counted).toBe(16_000);
    expect(revenue).toBeGreaterThan(0.96 * 45.5);
  });

  test("a killed learner that reads the whole log again loses nothing and counts nothing twice", () => {
    const read = ({ learner, lines, offset, customer, take }) => {
      if (customer % 500 !== 0) return;
      const saved = JSON.stringify(learner.secretState());
      lines.slice(offset, offset + 77).forEach((line) => take(learner, line));
      return { learner: loadPricing(saved, { features }), lines };
    };
    const killed = runShop({ customers: 2000, read });
    expect(killed).toEqual(runShop({ customers: 2000 }));
    expect(killed.counted).toBe(4000);
  });

  /** One server quotes a whole batch from one snapshot. Only purchases are reported. */
  function quoteBatch(learner, customers, seed) {
    const decisions = [];
    const [server] = openServers(learner, (decision) => decisions.push(decision));
    const random = Random.fromSeed(seed);
    return Array.from({ length: customers }, (_, i) => {
      const { id, price } = server.quote(i % 2, { customer: `${seed} ${i}` });
      const bought = random.uniform() < chance(i % 2, price);
      return { decision: decisions[i], outcomes: bought ? [{ id, demand: 1 }] : [] };
    });
  }

  test("teach the slope in price before their first update", () => {
    for (const insecureSeed of [1, 2, 3]) {
      const learner = start({ epsilon: 1, insecureSeed });
      for (const { decision, outcomes } of quoteBatch(learner, 5000, insecureSeed)) {
        learner.record(decision);
        outcomes.forEach((outcome) => learner.observe(outcome));
      }
      expect(Math.abs(learner.estimate[2] + 0.05)).toBeLessThan(0.01);
    }
  });

  test("purchases that follow each whole batch of decisions are no fall in demand", () => {
    for (const insecureSeed of [1, 2, 3]) {
      const learner = start({ epsilon: 1, insecureSeed });
      for (let round = 0; round < 3; round++) {
        const batch = quoteBatch(learner, 2000, 10 * insecureSeed + round);
        batch.forEach(({ decision }) => learner.record(decision));
        batch.flatMap(({ outcomes }) => outcomes).forEach((outcome) => learner.observe(outcome));
      }
      expect(learner.changes).toEqual([]);
    }
  });

  test("give a reloader one price, and the learner's own", () => {
    const learner = trained(500);
    const decisions = [];
    const [first, second] = openServers(learner, (decision) => decisions.push(wire(decision)));
    const her = { customer: "her" };
    const { price } = first.quote(1, her);
    expect([second.quote(1, her).price, learner.quote(1, her).price]).toEqual([price, price]);
    simulatePricing(learner, truth, { customers: 2000 });
    expect([first.update(learner.snapshot()), first.update(learner.snapshot())]).toEqual([
      true,
      false,
    ]);
    const [third, fourth] = openServers(learner, (decision) => decisions.push(wire(decision)));
    expect(first.quote(1, her).price).toBe(price);
    expect(third.quote(1, { ...her, previous: decisions[0] }).price).toBe(price);
    expect(fourth.quote(1, her).price).not.toBe(price);
    expect(new Set(decisions.map(({ id }) => id)).size).toBe(5);
    decisions.forEach((decision) => learner.record(decision));
    expect(decisions.map(({ id }) => learner.observe({ id, demand: 1 }))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
  });

  test("take up a new price range, and refuse what is not theirs", () => {
    const learner = trained(500);
    const [server] = openServers(learner, () => {});
    learner.setPriceRange([140, 150]);
    server.update(learner.snapshot());
    expect(server.quote(0, { customer: null }).price).toBeGreaterThanOrEqual(140);
    expect(() => server.update(start({ insecureSeed: 2 }).snapshot())).toThrow(/another learner/);
    expect(() => server.update(learner.toJSON())).toThrow(/not a saved/);
    expect(() => pricingServer(learner.snapshot(), { features })).toThrow(/"log"/);
    expect(() => server.quote(0)).toThrow(/"customer"/);
    expect(() => learner.record({ id: 7, customer: null, price: 1, features: [1] })).toThrow(
      /"id".*"features"/,
    );
    expect(() => learner.observe({ id: "7", demand: 1 })).toThrow(/no quote/);
  });

  test("an outcome waits for its decision as long as a quote for its outcome", () => {
    const stillOpen = [2, 3].map((customers) => {
      const learner = start({ expiresAfter: 3 });
      const decisions = [];
      const [server] = openServers(learner, (decision) => decisions.push(decision));
      const outcome = { id: server.quote(0, { customer: null }).id, demand: 1 };
      learner.observe(outcome);
      simulatePricing(learner, truth, { customers });
      learner.record(decisions[0]);
      return learner.observe(outcome);
    });
    expect(stillOpen).toEqual([false, true]);
  });

  test("outcomes whose decisions never come do not fill the memory", () => {
    const learner = start({ expiresAfter: 3 });
    const [server] = openServers(learner, () => {});
    const orphan = () => learner.observe({ id: server.quote(0, { customer: null }).id, demand: 1 });
    expect([orphan(), orphan(), orphan()]).toEqual([true, true, true]);
    expect(orphan).toThrow(/"expiresAfter"/);
    simulatePricing(learner, truth, { customers: 3 });
    expect(orphan()).toBe(true);
  });
});

test("the ids seen are those of a set, in any order", () => {
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(30), { maxLength: 31, size: "max" }), (counts) => {
      const seen = new SeenIds();
      for (const count of counts) seen.add(`a-${count}`);
      for (let count = 0; count < 33; count++)
        expect(seen.has(`a-${count}`)).toBe(counts.includes(count));
      expect(seen.runs.a?.length ?? 0).toBe(
        counts.filter((count) => !counts.includes(count - 1)).length,
      );
    }),
    { seed: 1 },
  );
});
