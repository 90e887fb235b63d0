// The size and power of `testBeliefs`, on simulated logs in which one account or the other is true.
// Usage: node bench/beliefs.js [logs] [searches] [ads|none] [plain|full]
import { mean, standardDeviation } from "@twosided/core-math";
import { testOnSimulatedLog } from "../test/beliefs.js";

const [logs = 100, searches = 5000, ads = "ads", model = "plain"] = process.argv.slice(2);
for (const readsRanks of [false, true]) {
  const tests = [];
  for (let seed = 1; seed <= logs; seed++) {
    const options = { readsRanks, hasAds: ads === "ads", isFull: model === "full", seed };
    tests.push(await testOnSimulatedLog(Number(searches), options));
  }
  const weights = tests.map(({ weight }) => weight.estimate);
  const rejected = (account) => tests.filter(({ pValues }) => pValues[account] < 0.05).length;
  console.log(
    `Truth: ${readsRanks ? "cost and beliefs" : "cost alone"}.`,
    `Weight ${mean(weights).toFixed(2)}, spread ${standardDeviation(weights).toFixed(2)},`,
    `standard error ${mean(tests.map(({ weight }) => weight.stdError)).toFixed(2)}.`,
    `Of ${logs} logs, ${rejected("costOnly")} reject cost alone, and ${rejected("costAndBeliefs")} cost and beliefs.`,
  );
}
