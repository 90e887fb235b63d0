import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { gaussianEpsilon, gaussianSigma, privatePricing, loadPricing } from "../src";
import { budget, market, privatePolicies, serve, starters, visitors } from "./setup";

const { features } = market.model;
const restore = (policy) => loadPricing(JSON.stringify(policy.secretState()), { features });

describe.each(starters)("%s", (name, start) => {
  test("refuses bad input, and a bad customer or outcome changes nothing", () => {
    const policy = start({ features: (context, price) => context.raw ?? features(context, price) });
    serve(policy, visitors(60));
    const { id } = policy.quote([0, 0], { customer: "open" });
    const customer = { customer: "new" };
    expect(() => policy.quote([9, 0], customer)).toThrow(/featureBound/);
    expect(() => policy.quote([NaN, 0], customer)).toThrow(/feature 1 is not a finite/);
    expect(() => policy.quote({ raw: [0, 0] }, customer)).toThrow(/2 values/);
    const before = policy.secretState();
    expect(() => policy.quote([0, 0], { customer: undefined })).toThrow(/"customer"/);
    expect(() => policy.quote([0, 0], { customerId: 1 })).toThrow(/"customerId"/);
    expect(() => policy.quote([0, 0], 7)).toThrow(/"customer"/);
    for (const demand of [2, -1, NaN, "1", undefined])
      expect(() => policy.observe({ id, demand })).toThrow(/"demand"/);
    expect(() => policy.observe({ id: id + 9, demand: 1 })).toThrow(/no quote/);
    expect(policy.secretState()).toEqual(before);
  });

  test("when seeded, resumes to the same prices, with an outcome still to come", () => {
    const policy = start();
    serve(policy, visitors(150));
    const { id } = policy.quote([0, 0], { customer: "late" });
    const copy = restore(policy);
    const [first, second] = [policy, copy].map((each) => {
      const prices = serve(each, visitors(200, 2));
      return [
        prices,
        each.observe({ id, demand: 1 }),
        serve(each, visitors(200, 3)),
        each.toJSON(),
      ];
    });
    expect(second).toEqual(first);
    expect(first[1]).toBe(true);
  });

  test("after a crash, a lost quote's outcome is not learned as someone else's", () => {
    const policy = start();
    serve(policy, visitors(100));
    const resumed = restore(policy);
    const replayed = restore(policy);
    const lost = policy.quote([0, 0], { customer: 1 });
    const { id } = resumed.quote([1, 1], { customer: 2 });
    expect(() => resumed.observe({ id: lost.id, demand: 1 })).toThrow(/no quote/);
    expect(resumed.observe({ id, demand: 0 })).toBe(true);
    expect(replayed.quote([0, 0], { customer: 1 })).toEqual(lost);
  });

  test("learns once from an outcome reported twice", () => {
    const policy = start();
    serve(policy, visitors(100));
    const { id } = policy.quote([0, 0], { customer: null });
    expect(policy.observe({ id, demand: 1 })).toBe(true);
    const before = policy.secretState();
    expect(policy.observe({ id, demand: 0 })).toBe(false);
    expect(policy.secretState()).toEqual(before);
  });
});

describe.each(starters.filter(([name]) => name in privatePolicies))("%s, privately", (_, start) => {
  test("prices a returning customer but does not learn from her, after resuming too", () => {
    const policy = start();
    serve(policy, [...visitors(100), { customer: 7, context: [0, 0], demand: 1 }]);
    for (const each of [policy, restore(policy)]) {
      for (const customer of [7, "7", 7n])
        expect(each.observe({ id: each.quote([1, 1], { customer }).id, demand: 1 })).toBe(false);
    }
  });

  test("stays within its budget far past its horizon", () => {
    const policy = start({ horizon: 50 });
    expect(policy.privacy.spent.epsilon).toBe(0);
    expect(serve(policy, visitors(600)).every((price) => price >= 0 && price <= 1)).toBe(true);
    expect(policy.privacy.spent.epsilon).toBeGreaterThan(0);
    expect(policy.privacy.spent.epsilon).toBeLessThanOrEqual(budget.epsilon);
  });

  test("has fresh noise unless given a seed whose name warns", () => {
    const [first, second] = [0, 1].map(() => start({ insecureSeed: undefined, epsilon: 1e4 }));
    [first, second].forEach((policy) => serve(policy, visitors(400)));
    expect(first.estimate).not.toEqual(second.estimate);
    expect([first.privacy.secure, start().privacy.secure]).toEqual([true, false]);
    expect(() => start({ seed: 1 })).toThrow(/unknown option "seed"/);
  });

  test("shows no customer in JSON or in logs", () => {
    const policy = start();
    policy.quote([0, 0], { customer: "alice" });
    const shown = JSON.stringify(policy) + inspect(policy, { depth: 9, showHidden: true });
    expect(shown).not.toMatch(/alice/);
    expect(() => loadPricing(policy.toJSON(), { features })).toThrow(/not a saved/);
  });
});

describe("privatePricing", () => {
  const start = (more = {}) =>
    privatePricing({ ...market.model, ...budget, insecureSeed: 1, ...more });

  test("the order of outcomes between two quotes leaves no trace", () => {
    const [forwards, backwards] = [false, true].map((isReversed) => {
      const policy = start();
      serve(policy, visitors(300));
      const outcomes = visitors(40, 2).map(({ context, customer, demand }) => ({
        id: policy.quote(context, { customer }).id,
        demand,
      }));
      (isReversed ? outcomes.reverse() : outcomes).forEach((outcome) => policy.observe(outcome));
      return serve(policy, visitors(500, 3));
    });
    expect(backwards).toEqual(forwards);
  });

  test("it makes no difference whether refusals are reported", () => {
    const [all, some] = [() => true, ({ demand }) => demand === 1].map((isReported) => {
      const policy = start();
      return visitors(1000).map((visit) => {
        const { id, price } = policy.quote(visit.context, { customer: null });
        if (isReported(visit)) policy.observe({ id, demand: visit.demand });
        return price;
      });
    });
    expect(some).toEqual(all);
  });

  test("a purchase that comes after its visit was summed, and before the release, counts in full", () => {
    const [prompt, late] = [0, 30].map((delay) => {
      const policy = start();
      serve(policy, visitors(1000));
      const { version } = policy.snapshot();
      const { id } = policy.quote([0, 0], { customer: "her" });
      const others = visitors(1000, 2);
      serve(policy, others.slice(0, delay));
      expect([policy.observe({ id, demand: 1 }), policy.snapshot().version]).toEqual([
        true,
        version,
      ]);
      serve(policy, others.slice(delay));
      return policy.estimate;
    });
    expect(late).toEqual(prompt);
  });

  test("visitsPerCustomer covers that many visits and no more", () => {
    const policy = start({ visitsPerCustomer: 3 });
    serve(policy, visitors(100));
    const learned = [0, 1, 2, 3].map(() =>
      policy.observe({ id: policy.quote([0, 0], { customer: "a" }).id, demand: 1 }),
    );
    expect(learned).toEqual([true, true, true, false]);
  });

  test("visitsPerCustomer multiplies the noise", () => {
    const epsilon = gaussianEpsilon({
      sigma: 3 * gaussianSigma({ epsilon: 20, delta: 1e-6 }),
      delta: 1e-6,
    });
    const firstRelease = (policy) =>
      visitors(999).findIndex((visit) => serve(policy, [visit]) && policy.estimate[0] !== 0);
    expect(firstRelease(start({ visitsPerCustomer: 3 }))).toBe(firstRelease(start({ epsilon })));
  });

  test("a damaged state, or a change of budget on resuming, is refused", () => {
    const saved = start().secretState();
    expect(() =>
      loadPricing(
        { ...saved, state: saved.state.replace('"epsilon":20', '"epsilon":99') },
        { features },
      ),
    ).toThrow(/damaged/);
    expect(() => loadPricing(saved, { features, epsilon: 99 })).toThrow(/unknown option "epsilon"/);
  });

  test("bounds that are missing or do not fit are named", () => {
    expect(() => start({ link: "poisson" })).toThrow(/"demandRange"/);
    expect(() => start({ featureBound: [[0, 1]] })).toThrow(/1 ranges/);
    expect(() => start({ priceRange: [2, 1] })).toThrow(/"priceRange"/);
    expect(() =>
      start({ featureBound: Array(5).fill([0, 1]) }).quote([0, 0], { customer: 1 }),
    ).toThrow(/feature 3 is outside/);
  });
});
