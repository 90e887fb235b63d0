// The price coefficient in shops with hidden quality: its bias, and how often its interval covers the truth.
import { mean } from "@twosided/core-math";
import { fitSearchDemand } from "../dist/index.js";
import { PRICE_SLOPE, RATING_SLOPE, shopLog, shopModel } from "../test/shop.js";

const effects = { product: "product" };
const plain = { seen: 0, revealed: 0 };
const DESIGNS = [
  ["no hidden quality", plain, "features", {}],
  ["no hidden quality", plain, "effects", effects],
  ["hidden quality", {}, "features", {}],
  ["hidden quality", {}, "effects", effects],
  ["thin products", { products: 3000, marketSize: 30 }, "effects", effects],
  ["demand shocks", { shock: 0.2 }, "effects", effects],
  ["demand shocks", { shock: 0.2 }, "instrument", { ...effects, instruments: ["ship"] }],
];

const percent = (values) => `${(100 * mean(values.map(Number))).toFixed(1)}%`;

export default async function quality(logs = 40) {
  for (const [shop, settings, model, options] of DESIGNS) {
    const fits = [];
    for (let seed = 1; seed <= logs; seed++) {
      const { log } = shopLog({ searches: 3000, ...settings, seed: 1000 + seed });
      const fit = await fitSearchDemand(log, { ...shopModel, ...options });
      const { estimate, stdError } = fit.coefficients.find(({ term }) => term === "price");
      const rating = fit.coefficients.find(({ term }) => term === "rating");
      fits.push({
        miss: estimate / PRICE_SLOPE - 1,
        error: stdError / -PRICE_SLOPE,
        covers: Math.abs(estimate - PRICE_SLOPE) < 1.96 * stdError,
        ratingCovers: Math.abs(rating.estimate - RATING_SLOPE) < 1.96 * rating.stdError,
        converged: fit.converged,
        shocks: options.product ? fit.testShocks(log, { period: "period" }).detected : NaN,
      });
    }
    const shares = Object.keys(fits[0]).map((key) => `${key} ${percent(fits.map((x) => x[key]))}`);
    const rmse = Math.sqrt(mean(fits.map(({ miss }) => miss ** 2)));
    console.log(`${shop}, ${model}: RMSE ${percent([rmse])}, ${shares.join(", ")}`);
  }
}
