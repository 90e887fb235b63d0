// The share of revenue that the default loses when demand changes or outcomes come late.
// Usage: node bench/conditions.js FIRST_SEED SEEDS [MARKET_PATTERN] [CONDITION_PATTERN] [EPSILON]
import { mean } from "@twosided/core-math";
import { privatePricing } from "../dist/index.js";
import { markets } from "./markets.js";
import { conditions, runShop } from "./shop.js";

const [first = 1, count = 10, pattern = "^two kinds$", wanted = "", epsilon = 1] =
  process.argv.slice(2);
const percent = (share) => `${(100 * share).toFixed(1)}%`;

for (const [name, market] of Object.entries(markets)) {
  if (!new RegExp(pattern).test(name)) continue;
  for (const [label, condition] of Object.entries(conditions)) {
    if (!new RegExp(wanted).test(label)) continue;
    const runs = Array.from({ length: Number(count) }, (_, run) => {
      const seed = Number(first) + run;
      const budget = { epsilon: Number(epsilon), delta: 1e-9, insecureSeed: seed };
      const seller = privatePricing({ ...market.model, horizon: condition.customers, ...budget });
      return { ...runShop(seller, market.truth, condition, seed), changes: seller.changes };
    });
    const losses = runs.map(({ lost }) => lost);
    const noticed = runs.flatMap(({ changes }) => changes[0]?.quote ?? []);
    const cells = [
      `${percent(mean(losses))} (worst ${percent(Math.max(...losses))})`,
      `frozen ${percent(mean(runs.map(({ frozen }) => frozen)))}`,
      `noticed in ${noticed.length}${noticed.length ? `, at ${Math.round(mean(noticed))}` : ""}`,
      `${mean(runs.map(({ changes }) => changes.length)).toFixed(1)} reports`,
    ];
    console.log(`| ${[name, label, ...cells].join(" | ")} |`);
  }
}
