// A second simulator of marketplaces, against which the study is tried. It shares no code with the
// packages, so that a mistake in them cannot cancel out here.
import { learnBeliefs } from "./beliefs.js";
import { solveEquilibrium, startingPrices } from "./equilibrium.js";
import { expectations } from "./kinds.js";
import { writeConfig, writeLog, writePolicy } from "./log.js";
import { WinningChances } from "./shocks.js";
import { trueWelfare } from "./welfare.js";
import { drawWorld } from "./world.js";

function medianCost({ markets }) {
  const costs = Float64Array.from(
    markets.flatMap(({ products }) => products.map(({ cost }) => cost)),
  ).sort();
  return (costs[(costs.length - 1) >> 1] + costs[costs.length >> 1]) / 2;
}

/**
 * The baseline, and each policy at fixed prices and repriced. Visitors relearn what a slot signals in each.
 * Null if no equilibrium is found for the baseline.
 * @param label another label gives the same marketplace with other simulation error
 */
export function solveScenarios(world, label = 0) {
  const { baseline: today, ...policies } = world.rankings;
  const chances = new WinningChances(world.shocks);
  const solve = (ranking, start) => solveEquilibrium(world, ranking, start, { chances, label });
  const baseline = solve(today, startingPrices(world));
  if (!baseline.isSolved) return null;
  const { prices } = baseline;
  const changed = Object.entries(policies).flatMap(([policy, ranking]) => [
    {
      policy,
      pricing: "fixed",
      ranking,
      prices,
      beliefs: learnBeliefs(world, ranking, prices),
      isSolved: true,
    },
    { policy, pricing: "constant-cost", ...solve(ranking, prices) },
  ]);
  return [baseline, ...changed];
}

/** A marketplace's log as CSV, the config and policies to give the study, and the truth to hold it to. */
export function simulateTrial(kind, seed, changes = {}, attempt = 0) {
  const world = drawWorld(kind, seed, changes, attempt);
  const { traits } = world;
  const scenarios = solveScenarios(world);
  if (!scenarios) return simulateTrial(kind, seed, changes, attempt + 1);
  const [baseline, ...changed] = scenarios;
  const [{ revenue }, ...totals] = trueWelfare(world, scenarios, 0);
  return {
    kind,
    seed,
    traits,
    attempt,
    ...expectations(traits),
    log: writeLog(world, baseline),
    config: writeConfig(world),
    policies: Object.fromEntries(
      changed.map(({ policy, ranking }) => [policy, writePolicy(ranking)]),
    ),
    truth: {
      priceCoefficient: traits.priceCoefficient,
      medianCost: medianCost(world),
      rankingSlope: traits.rankingSlope,
      revenue,
      welfare: changed.map(({ policy, pricing, isSolved }, s) => ({
        policy,
        pricing,
        // Without an equilibrium, there is no truth to hold the study to.
        consumerSurplusChange: isSolved ? totals[s].consumerSurplusChange : null,
        stdError: totals[s].stdError,
      })),
    },
  };
}
