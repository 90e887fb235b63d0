// Compares the sliders' gains with those from eight times the simulated visitors, at random settings.
// Usage: node bench/accuracy.js [SETTINGS] [SEED]
import { quantiles, Random } from "@twosided/core-math";
import { openInChromium } from "../browser/module.js";

const [count = 30, seed = 1] = process.argv.slice(2).map(Number);
const random = Random.fromSeed(seed);
const gaps = [];
const solved = { quick: 0, thorough: 0 };
const town = await openInChromium(new URL("../src/models/market.ts", import.meta.url));
try {
  for (let run = 0; run < count; run++) {
    const settings = {
      personalisation: random.uniform(),
      priceWeight: 3 * random.uniform(),
      searchCost: 0.25 + 1.75 * random.uniform(),
      commission: 0.3 * random.uniform(),
    };
    const gains = {};
    for (const effort in solved) {
      gains[effort] = (await town.call("solveTown", settings, effort)).result.repriced;
      if (gains[effort]) solved[effort]++;
    }
    const { quick, thorough } = gains;
    if (quick && thorough)
      gaps.push(
        Math.max(...Object.keys(quick).map((side) => Math.abs(quick[side] - thorough[side]))),
      );
  }
} finally {
  await town.close();
}
const [median, largest] = quantiles(gaps, [0.5, 1]);
console.log({ settings: count, solved, gapInDollars: { median, largest } });
