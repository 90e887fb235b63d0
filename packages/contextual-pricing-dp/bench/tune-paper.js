// Tunes the paper's algorithm for one market and budget, on customers that regret.js never uses.
// Usage: node bench/tune-paper.js MARKET EPSILON. Its results are kept in paper-tunings.js.
import { mean } from "@twosided/core-math";
import { perturbedMlePricing, simulatePricing } from "../dist/index.js";
import { markets } from "./markets.js";

const [name, epsilon] = process.argv.slice(2);
const { model, truth } = markets[name];
const customers = 100_000;
const SEEDS = [1001, 1002, 1003, 1004, 1005, 1006];
const grids = {
  randomRounds: [10, 100, 400, 1000, 2500, 5000, 10_000, 20_000, 35_000],
  maxRefits: [1, 2, 3, 5, 8, 13, 21, 34],
  optimism: [0, 0.3, 1, 3, 10, 30],
  covarianceRidge: [0.03, 0.1, 0.3, 1, 3, 10, 30],
  covarianceShare: [0.01, 0.03, 0.1, 0.2, 0.4, 0.6],
  ridgeShare: [0.003, 0.01, 0.03, 0.1, 0.2, 0.4],
};

const BATCH = 1500;

/** After the last refit prices no longer change, so one more batch stands for all who remain. */
function regretOfRun(tuning, seed) {
  const budget = { epsilon: Number(epsilon), delta: 1e-10, insecureSeed: seed };
  const seller = perturbedMlePricing({ ...model, horizon: customers, ...budget, ...tuning });
  let regret = 0;
  let refits = 0;
  let latest = 0;
  const watched = {
    quote: (context, visit) => seller.quote(context, visit),
    observe(outcome) {
      const [first] = seller.estimate;
      if (first !== latest) [refits, latest] = [refits + 1, first];
      return seller.observe(outcome);
    },
  };
  for (let served = 0; served < customers; served += BATCH) {
    const isFinal = refits === tuning.maxRefits || served + BATCH > customers;
    const batch = simulatePricing(watched, truth, { customers: BATCH, seed: 1e6 * seed + served });
    if (isFinal) return regret + (batch.regret * (customers - served)) / BATCH;
    regret += batch.regret;
  }
  return regret;
}

const tried = new Map();
function regretOf(tuning) {
  const key = JSON.stringify(tuning);
  if (!tried.has(key)) tried.set(key, mean(SEEDS.map((seed) => regretOfRun(tuning, seed))));
  return tried.get(key);
}

/** Each constant in turn walks along its grid while that helps, until none moves. */
function descend(start) {
  let best = start;
  for (let before; before !== best;) {
    before = best;
    for (const [option, grid] of Object.entries(grids)) {
      for (const step of [1, -1]) {
        for (let at = grid.indexOf(best[option]) + step; at in grid; at += step) {
          const next = { ...best, [option]: grid[at] };
          if (regretOf(next) > 0.98 * regretOf(best)) break;
          best = next;
        }
      }
    }
  }
  return best;
}

const shared = { randomRounds: 5000, covarianceRidge: 1, ridgeShare: 0.1 };
const starts = [
  { ...shared, maxRefits: 3, optimism: 1, covarianceShare: 0.1 },
  { ...shared, maxRefits: 1, optimism: 0, covarianceShare: 0.03 },
];
const [best] = starts.map(descend).sort((a, b) => regretOf(a) - regretOf(b));
console.log(name, epsilon, JSON.stringify(best), regretOf(best).toFixed(1), `${tried.size} tried`);
