// Solves random markets, and checks every one called solved by brute force. Usage: robustness.js [count] [seed] [extreme]
import { logitDemand, solvePrices } from "../dist/index.js";
import { bruteForceGain, jointSearchGain, randomMarket } from "../test/random-markets.js";

const [count = 1000, seed = 1] = process.argv.slice(2).map(Number);
const tally = {
  solved: 0,
  "not-converged": 0,
  "not-equilibrium": 0,
  multiple: 0,
  "wrongly solved": 0,
};
for (let index = 0; index < count; index++) {
  const market = randomMarket(seed, index, process.argv[4] === "extreme");
  const { utilities, priceCoefficients, ...supply } = market;
  const solution = await solvePrices(logitDemand({ utilities, priceCoefficients }), supply);
  const gain = Math.max(
    bruteForceGain(market, solution.prices),
    jointSearchGain(market, solution.prices),
  );
  tally[solution.status]++;
  if (solution.otherEquilibria.length > 0) tally.multiple++;
  if (solution.converged && gain > 1e-6) tally["wrongly solved"]++;
  if (!solution.converged || gain > 1e-6) {
    const { status, residual, evaluations } = solution;
    console.log(
      `market ${index}: ${status}, residual ${residual.toExponential(1)}, gain ${gain.toExponential(1)}, ${evaluations} evaluations`,
    );
  }
}
console.log(tally);
