// Compares the sliders' gains and prices with those from eight times the simulated visitors, at random settings.
// Usage: node bench/accuracy.js [SETTINGS] [SEED]
import { quantiles, Random } from "@twosided/core-math";
import { openInChromium } from "../browser/module.js";

const [count = 30, seed = 1] = process.argv.slice(2).map(Number);
const random = Random.fromSeed(seed);
const gaps = { gains: [], prices: [], unexplained: [] };
const largestOf = (values) => Math.max(...values.map(Math.abs));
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
    const states = {};
    for (const effort in solved) {
      states[effort] = (await town.call("solveTown", settings, effort)).result;
      if (states[effort].repriced) solved[effort]++;
    }
    const { quick, thorough } = states;
    if (!quick.repriced || !thorough.repriced) continue;
    const sides = Object.keys(quick.repriced);
    gaps.gains.push(largestOf(sides.map((side) => quick.repriced[side] - thorough.repriced[side])));
    gaps.prices.push(
      largestOf(quick.hotels.map(({ price }, j) => price - thorough.hotels[j].price)),
    );
    gaps.unexplained.push(largestOf(quick.hotels.map(({ causes }) => causes.rest)));
  }
} finally {
  await town.close();
}
console.log({ settings: count, solved });
for (const [name, dollars] of Object.entries(gaps)) {
  const [median, largest] = quantiles(dollars, [0.5, 1]);
  console.log(name, { median, largest });
}
