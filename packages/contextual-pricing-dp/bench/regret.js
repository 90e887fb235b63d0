// Mean regret over 100,000 customers. Usage: node bench/regret.js POLICY SEEDS [MARKET_PATTERN] [EPSILONS]
import { mean, standardDeviation } from "@twosided/core-math";
import * as pricing from "../dist/index.js";
import { markets, wide } from "./markets.js";
import { paperTunings } from "./paper-tunings.js";

const [policy = "privatePricing", seeds = "20", pattern = "^(easy|hard)$", budgets = "0.1,1,10"] =
  process.argv.slice(2);
const customers = 100_000;
const epsilons = ["optimisticPricing", "thompsonPricing"].includes(policy)
  ? [null]
  : budgets.split(",").map(Number);

for (const [name, { model, truth }] of Object.entries({ ...markets, "50 features": wide(50) })) {
  if (!new RegExp(pattern).test(name)) continue;
  const cells = epsilons.map((epsilon) => {
    const runs = Array.from({ length: Number(seeds) }, (_, run) => {
      const seed = run + 1;
      const options = epsilon ? { epsilon, delta: 1e-10, insecureSeed: seed } : { seed };
      const tuning = policy === "perturbedMlePricing" && paperTunings[name]?.[epsilon];
      const seller = pricing[policy]({ ...model, horizon: customers, ...options, ...tuning });
      return pricing.simulatePricing(seller, truth, { customers, seed });
    });
    const regrets = runs.map(({ regret }) => regret);
    const error = standardDeviation(regrets) / Math.sqrt(runs.length);
    const share = mean(runs.map(({ regret, revenue }) => regret / (regret + revenue)));
    return `${mean(regrets).toFixed(1)} ± ${error.toFixed(1)} (${(100 * share).toFixed(1)}%)`;
  });
  console.log(`| ${[policy, name, ...cells].join(" | ")} |`);
}
