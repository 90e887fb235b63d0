import { describe, expect, test } from "vitest";
import { loadPricing, simulatePricing } from "../src";
import cases from "./saved-by-0.1.0.json";

const features = (level, price) => [1, level - 1, -price];
const market = {
  features,
  theta: [2, 1.2, 5],
  priceRange: [0, 1],
  drawContext: (random) => random.integer(3),
};

describe.each(Object.entries(cases))("%s, saved in format version 1", (name, old) => {
  const load = () => loadPricing(old.saved, { features });

  test("keeps its estimate, its budget, its open quote and its customers", () => {
    const policy = load();
    expect([policy.estimate, policy.privacy]).toEqual([old.estimate, old.privacy]);
    expect(policy.observe({ id: old.id, demand: 1 })).toBe(old.counts);
    expect(policy.observe({ id: old.id, demand: 1 })).toBe(false);
    if (!old.privacy) expect(policy.estimate).toEqual(old.estimateAfter);
    const again = policy.quote(1, { customer: 3 });
    expect(policy.observe({ id: again.id, demand: 1 })).toBe(!old.privacy);
  });

  test("goes on learning, and saves again", () => {
    const policy = load();
    simulatePricing(policy, market, { customers: name === "fairPricing" ? 20 : 1500 });
    expect(policy.estimate).not.toEqual(old.estimate);
    expect(loadPricing(policy.secretState(), { features }).toJSON()).toEqual(policy.toJSON());
  });
});

test("the open sum of a version 1 save is released whole", () => {
  const { saved, id } = cases.privatePricing;
  const { progress, arrivals } = JSON.parse(JSON.parse(saved).state).learner;
  const policy = loadPricing(saved, { features });
  policy.observe({ id, demand: 1 });
  const { version } = policy.snapshot();
  while (policy.snapshot().version === version)
    policy.observe({ id: policy.quote(1, { customer: null }).id, demand: 0.5 });
  // The count gauge follows the survey's 6 values, 3 + 6 sums and 3 gauges, with weight 0.2.
  expect(arrivals).toBeGreaterThan(5);
  // Version 1 put the outcome of an epoch's last visit into the next epoch's sum.
  expect(policy.released[18] / 0.2).toBeCloseTo(progress.plan.length + 1, 0);
});

test("a damaged version 1 save is refused", () => {
  const damaged = cases.privatePricing.saved.replace("2000", "2001");
  expect(() => loadPricing(damaged, { features })).toThrow(/damaged/);
});
