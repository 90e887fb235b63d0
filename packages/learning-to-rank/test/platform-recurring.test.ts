import { mean, Random } from "@twosided/core-math";
import { expect, it } from "vitest";
import { fitPlatformModel, logPriceSlopes, priceResponses } from "../src";

it("finds the slope in price when the same hotels recur, and some lack a rating", async () => {
  const random = Random.fromSeed(1);
  const markets = Array.from({ length: 20 }, () =>
    Array.from({ length: 10 }, () => {
      const stars = random.uniform() < 0.1 ? NaN : 2 + random.integer(4);
      const location = random.normal();
      const logPrice = 4 + 0.3 * (stars || 2) + 0.2 * location + 0.3 * random.normal();
      return { stars, location, logPrice, score: (stars || 0) + location - logPrice };
    }),
  );
  // Sorting by score plus Gumbel noise is the sequential logit with every coefficient 1.
  const log = Array.from({ length: 3000 }, (_, search) =>
    markets[search % markets.length].map((hotel) => ({
      ...hotel,
      search,
      price: Math.exp(hotel.logPrice),
      slot: -hotel.score - random.gumbel(),
    })),
  ).flat();
  const features = ["stars", "location", "logPrice"];
  const model = await fitPlatformModel(log, {
    query: "search",
    slot: "slot",
    features,
    monotone: { logPrice: -1 },
    folds: 2,
    threads: 1,
  });
  const curves = priceResponses(model, log.slice(0, 200), {
    query: "search",
    price: "price",
    logPriceFeatures: ["logPrice"],
  }).smooth();
  // The standard error is about 0.03.
  expect(Math.abs(mean(logPriceSlopes(curves)) * mean(model.slotCoefficients) + 1)).toBeLessThan(
    0.099,
  );
});
