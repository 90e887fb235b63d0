import { Random } from "@twosided/core-math";
import { hard } from "../bench/markets.js";
import {
  localPricing,
  noisyInputPricing,
  optimisticPricing,
  perturbedMlePricing,
  privatePricing,
  thompsonPricing,
} from "../src";

export const market = hard();
export const budget = { horizon: 2000, epsilon: 20, delta: 1e-6 };

export const tuning = {
  optimism: 1,
  maxRefits: 3,
  covarianceRidge: 1,
  covarianceShare: 0.1,
  ridgeShare: 0.2,
};

export const privatePolicies = {
  privatePricing,
  perturbedMlePricing,
  noisyInputPricing,
  localPricing,
};

/** Every policy that takes any context, on the hard market. */
export const starters = Object.entries({
  ...Object.fromEntries(
    Object.entries(privatePolicies).map(([name, start]) => [
      name,
      (more = {}) => start({ ...market.model, ...budget, insecureSeed: 1, ...more }),
    ]),
  ),
  optimisticPricing: (more = {}) => optimisticPricing({ ...market.model, ...more }),
  thompsonPricing: (more = {}) => thompsonPricing({ ...market.model, ...more }),
});

/** Customers whose contexts and purchases do not depend on prices. */
export function visitors(count, seed = 1) {
  const random = Random.fromSeed(seed);
  return Array.from({ length: count }, (_, i) => ({
    customer: `${seed}-${i}`,
    context: market.truth.drawContext(random),
    demand: random.integer(2),
  }));
}

export function serve(policy, visits) {
  return visits.map(({ customer, context, demand }) => {
    const { id, price } = policy.quote(context, { customer });
    policy.observe({ id, demand });
    return price;
  });
}
