// How well the platform model recovers the effect of price on rank.
import { mean } from "@twosided/core-math";
import { fitPlatformModel, logPriceSlopes, priceResponses } from "../dist/index.js";
import {
  positionOf,
  PRICE_WEIGHT,
  simulatePlatformLog,
  trueSlotCoefficient,
} from "../test/simulate.js";

for (const bend of [0, 1]) {
  const { log, features } = simulatePlatformLog({ queries: 8000, noise: 13, bend });
  const monotone = { logPrice: -1, gap: -1 };
  const platform = await fitPlatformModel(log, {
    query: "query",
    slot: "slot",
    features,
    monotone,
    threads: 1,
  });
  const responses = priceResponses(platform, log, {
    query: "query",
    price: "price",
    logPriceFeatures: ["logPrice", "gap"],
  });
  console.log(
    `${bend ? "Bent" : "Linear"} truth, ${features.length} features,`,
    `converged ${platform.converged}. Estimate / truth of β · slope:`,
  );
  const ratios = (width) => {
    const slopes = logPriceSlopes(responses.smooth({ width }));
    return [0, 4, 9, 19].map((slot) => {
      const slope = mean(slopes.filter((_, row) => log.slot[row] === positionOf(slot)));
      const ratio =
        (platform.slotCoefficients[slot] * slope) / (trueSlotCoefficient(slot) * PRICE_WEIGHT);
      return [`slot ${slot + 1}`, +ratio.toFixed(3)];
    });
  };
  console.table([0.2, 0.4, 0.8].map((width) => ({ width, ...Object.fromEntries(ratios(width)) })));
}
