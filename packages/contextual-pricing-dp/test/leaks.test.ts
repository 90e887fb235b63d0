// Real keys throughout: each of these once told two neighbours apart with certainty.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  loadLocalCustomer,
  loadPricing,
  localCustomer,
  localSeller,
  pricingServer,
  privatePricing,
} from "../src";
import { market, privatePolicies, serve, starters, visitors } from "./setup";

const { features, ...bounds } = market.model;

describe.each(starters.filter(([name]) => name in privatePolicies))("%s", (_, start) => {
  test("two runs from one save do not show that they had the same customers", () => {
    const policy = start({ insecureSeed: undefined });
    serve(policy, visitors(40));
    const saved = policy.secretState();
    const runs = [policy, loadPricing(saved, { features }), loadPricing(saved, { features })];
    runs.forEach((run) => serve(run, visitors(900, 2)));
    expect(new Set(runs.map(({ estimate }) => estimate[0])).size).toBe(3);
    expect(() => loadPricing(saved, { features, insecureSeed: 1 })).toThrow(/"insecureSeed"/);
  });

  test("a refused context moves neither the times of releases nor anyone's coins", () => {
    const [accepted, refused] = [0.5, 99].map((hers) => {
      const policy = start({ epsilon: 5 });
      const visits = visitors(900);
      serve(policy, visits.slice(0, 10));
      const visit = () => serve(policy, [{ context: [hers, 0], customer: "her", demand: 0 }]);
      if (hers > 1) expect(visit).toThrow(/featureBound/);
      else visit();
      return visits.slice(10).map((each) => {
        const before = String(policy.released);
        const [price] = serve(policy, [each]);
        return { moved: String(policy.released) !== before, price };
      });
    });
    // Later times rest on noisy releases, in which she has her allowed part.
    const firstMoves = (run) => run.flatMap(({ moved }, turn) => (moved ? turn : [])).slice(0, 2);
    expect(firstMoves(refused)).toEqual(firstMoves(accepted));
    expect(firstMoves(refused)).toHaveLength(2);
    expect(refused[0].price).toBe(accepted[0].price);
  });

  test("needs the customer, or an explicit null", () => {
    const policy = start();
    expect(() => policy.quote([0, 0])).toThrow(/"customer".*null/);
    expect(() => policy.quote([0, 0], {})).toThrow(/"customer".*null/);
    expect(policy.quote([0, 0], { customer: null }).price).toBeLessThanOrEqual(1);
  });
});

test("a context that a server refuses is a visit to the learner too", () => {
  const [accepted, refused] = [0.5, 99].map((hers) => {
    const learner = privatePricing({ ...market.model, horizon: 1000, epsilon: 1, delta: 1e-6 });
    const server = pricingServer(learner.snapshot(), {
      features,
      log: (decision) => learner.record(decision),
    });
    const visit = () => server.quote([hers, 0], { customer: "her" });
    if (hers > 1) expect(visit).toThrow(/featureBound/);
    else visit();
    let turn = 0;
    while (learner.snapshot().version === 0) server.quote([0, 0], { customer: turn++ });
    return turn;
  });
  expect(refused).toBe(accepted);
});

test("with several visits allowed, the time of a release does not show whether she had answered", () => {
  const [answered, silent] = [true, false].map((answers) => {
    const policy = privatePricing({
      ...market.model,
      horizon: 1000,
      epsilon: 5,
      delta: 1e-6,
      visitsPerCustomer: 2,
    });
    const { id } = policy.quote([0, 0], { customer: "her" });
    if (answers) policy.observe({ id, demand: 1 });
    policy.quote([0, 0], { customer: "her" });
    let turn = 0;
    while (policy.privacy.spent.epsilon === 0) policy.quote([0, 0], { customer: turn++ });
    return turn;
  });
  expect(silent).toBe(answered);
});

describe("a local device", () => {
  const base = localSeller({ ...bounds, horizon: 1000, epsilon: 1 }).broadcast();

  test("reports for every profile, whatever is broadcast", () => {
    const extreme = fc.constantFrom(
      0,
      1,
      -1,
      5,
      -700,
      1e-300,
      -1e-300,
      1e150,
      -1e150,
      1e308,
      -1e308,
    );
    const list = (length) => fc.array(extreme, { minLength: length, maxLength: length });
    const positive = fc.constantFrom(1e-300, 1e-150, 1, 5, 1e308);
    const plan = fc.record({
      epoch: fc.nat(3),
      theta: list(5),
      covariance: list(25),
      whitening: list(25),
      length: positive,
      level: positive,
      spread: positive,
      dispersion: positive,
      efficiency: positive,
      beneficiaries: positive,
    });
    // In bounds at the prices that are always checked, and not between them.
    const curved = (context, price) =>
      features(context, price > 0.4 && price < 0.8 ? 99 : price ** 2);
    const links = [
      {},
      { link: "linear", demandRange: [0, 1] },
      { link: "poisson", demandRange: [0, 1] },
    ];
    fc.assert(
      fc.property(
        plan,
        fc.constantFrom(...links),
        fc.constantFrom(features, curved),
        fc.constantFrom([0, 0], [1, -1]),
        (plan, link, features, context) => {
          const device = localCustomer({ ...bounds, ...link, features, epsilon: 1 });
          const price = device.quote(context, { ...base, plan });
          expect(price >= 0 && price <= 1).toBe(true);
          const { values } = device.report({ context, price, demand: 1 }, { ...base, plan });
          expect(values.every(Number.isFinite)).toBe(true);
        },
      ),
      { seed: 1, numRuns: 600 },
    );
  });

  test("reports for a profile that it refuses to price", () => {
    const device = localCustomer({ ...bounds, features, epsilon: 1 });
    expect(() => device.quote([99, 0], base)).toThrow(/featureBound/);
    const report = device.report({ context: [99, 0], price: null, demand: 0 }, base);
    expect(localSeller({ ...bounds, horizon: 1000, epsilon: 1 }).receive(report)).toBe(true);
  });

  test("rolled back, does not show that its two visits were the same", () => {
    const saved = localCustomer({ ...bounds, features, epsilon: 1 }).secretState();
    const [first, second] = [0, 1].map(() =>
      loadLocalCustomer(saved, { features }).report(
        { context: [0, 0], price: 0.5, demand: 1 },
        base,
      ),
    );
    expect(first.id).not.toBe(second.id);
    expect(Math.abs(first.values[0])).not.toBe(Math.abs(second.values[0]));
  });
});
