import { fairPricing, simulatePricing, solveFairPrices } from "@twosided/contextual-pricing-dp";
import type { Random, Task } from "@twosided/core-math";

export const LEARNED_LIMIT = 0.05;

// Five levels of income. One group leans to the low levels and the other to the high.
const shared = {
  features: (level: number, price: number) => [1, (level - 2) / 2, -price],
  priceRange: [0, 1] as const,
  groups: [
    { share: 1, profiles: [5, 4, 3, 2, 1] },
    { share: 1, profiles: [1, 2, 3, 4, 5] },
  ],
};
const truth = { ...shared, theta: [2, 1.5, 5], drawContext: (random: Random) => random.integer(5) };

export interface Fairness {
  costs: { kind: string; limit: number; revenueLost: number }[];
  gaps: { learner: string; customers: number; demandGap: number }[];
}

/** The percentage of revenue that each limit costs, and the true gaps of two learners. */
async function measureFairness(customers: number, seed: number): Promise<Fairness> {
  const costs = [];
  for (let step = 0; step <= 15; step++) {
    const limit = step / 100;
    for (const [kind, options] of Object.entries({
      "Demand gap between groups": { maxDemandGap: limit },
      "Price gap between neighbouring incomes": {
        maxPriceGap: (a: number, b: number) => limit * (b - a),
      },
    })) {
      costs.push({
        kind,
        limit,
        revenueLost: 100 * (await solveFairPrices(truth, options)).revenueCost,
      });
    }
  }
  const gaps = (["ucb", "thompson"] as const).flatMap((learner) => {
    const policy = fairPricing({
      ...shared,
      dimension: 3,
      featureBound: 2,
      parameterBound: 10,
      maxDemandGap: LEARNED_LIMIT,
      learner,
      seed,
    });
    simulatePricing(policy, truth, { customers, seed });
    return policy.incurredGaps(truth.theta).map(({ firstQuote, quotes, demandGap }) => ({
      learner,
      customers: firstQuote + quotes,
      demandGap,
    }));
  });
  return { costs, gaps };
}

export const fairnessTask: Task<{ customers: number; seed: number }, Fairness> = {
  name: "private-pricing/fairness",
  run: ({ customers, seed }) => measureFairness(customers, seed),
};
