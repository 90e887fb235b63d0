// How well the platform model finds a slope of −3, and its error, when good products cost more.
// node bench/platform-effects.js [seeds]
import { mean, standardDeviation } from "@twosided/core-math";
import { fitPlatformModel } from "../dist/index.js";
import { SHOP, simulateShop } from "../test/simulate-shop.js";

const SHOPS = {
  "20 products": { products: 20 },
  "200 products": { products: 200 },
  "4,000 thin products": { products: 4000 },
  "no hidden quality": { products: 200, quality: 0 },
  "promotions unrelated to price": { products: 200, promotions: 0.3 },
};
const seeds = Number(process.argv[2] ?? 40);
const rows = {};
for (const [name, shop] of Object.entries(SHOPS)) {
  const slopes = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const log = simulateShop({ queries: 1000, seed, ...shop });
    const model = await fitPlatformModel(log, { ...SHOP, folds: 2, trees: 20, threads: 1 });
    slopes.push(model.priceSlope);
  }
  const estimates = slopes.map(({ estimate }) => estimate);
  rows[name] = {
    mean: +mean(estimates).toFixed(2),
    spread: +standardDeviation(estimates).toFixed(3),
    stdError: +mean(slopes.map(({ stdError }) => stdError)).toFixed(3),
    covered: slopes.filter(({ estimate, stdError }) => Math.abs(estimate + 3) < 1.96 * stdError)
      .length,
  };
}
console.table(rows);
