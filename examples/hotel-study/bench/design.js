// Usage: node bench/design.js [seed...]
// Designs a ranker from the calibrated market's log alone, and judges it under the true model.
import { mean } from "@twosided/core-math";
import { formatTable } from "@twosided/report";
import { fitMarketplace } from "@twosided/study";
import { solverOptions, withStudyRun } from "@twosided/study/internal";
import { solveWelfare, tunePrice } from "@twosided/welfare";
import { simulateMarket } from "../dist/index.js";

/** The most that the platform's true revenue may fall, for a rival to count. */
const LEAST_FOR_PLATFORM = -0.005;
const ALPHAS = [1.5, 2, 2.5, 3, 4];

/** The true table of some policies, and of the most personalised ranker with its weight on price tuned. */
async function trueRows(marketplace, policies) {
  const markets = (await marketplace.markets(policies)).map((market) => {
    const { demand, prices, alternatives } = market;
    const reference = Math.exp(mean(prices.map(Math.log)));
    const { ranker } = alternatives["most-personalized"];
    const tuned = ALPHAS.map((alpha) => [
      `tuned ${alpha}`,
      tunePrice(demand.lists, ranker, { alpha, reference }),
    ]);
    return { ...market, alternatives: { ...alternatives, ...Object.fromEntries(tuned) } };
  });
  const { rows } = await withStudyRun({}, "truth", ({ executor }) =>
    solveWelfare(markets, {
      ...solverOptions(marketplace.fitted.model),
      pricing: ["cost-curve"],
      solveBaseline: true,
      checkBaseline: false,
      executor,
    }),
  );
  const [today, ...others] = rows;
  return others.map(({ ranker, status, ...row }) => ({
    ranker,
    status,
    surplus: row.consumerSurplusChange / today.revenue,
    platform: row.platformRevenueChange / today.platformRevenue,
  }));
}

async function judge(seed) {
  const { log, config, truth } = await simulateMarket({ seed, simulation: { market: "paradox" } });
  const fitted = await fitMarketplace(log, { config, seed });
  const start = performance.now();
  const design = await fitted.design({ atLeast: { platformRevenue: 0 }, seed });
  const seconds = Math.round((performance.now() - start) / 1000);
  console.error(design.finding.join("\n"));

  const { demand, ranking, costCurve, baseCost } = truth;
  const known = { config, demand, ranking, costCurve, costs: "baseCost", seed };
  const rows = await trueRows(await fitMarketplace({ ...log, baseCost }, known), {
    ...config.policies,
    designed: design.policy,
    naive: design.ignoringRepricing.policy,
  });
  console.error(formatTable(rows));
  const percent = (share) => (100 * share).toFixed(1);
  const best = (some) => some.toSorted((a, b) => b.surplus - a.surplus)[0];
  const allowed = rows.filter(({ platform }) => platform >= LEAST_FOR_PLATFORM);
  const cell = (row) => (row ? `${percent(row.surplus)}, ${percent(row.platform)}` : "none");
  const estimate = design.rows.find((row) => row.ranker === "designed" && row.pricing !== "fixed");
  return {
    seed,
    seconds,
    status: design.status,
    estimate: cell({ surplus: estimate.consumerSurplus, platform: estimate.platformRevenue }),
    designed: cell(rows.find(({ ranker }) => ranker === "designed")),
    naive: cell(rows.find(({ ranker }) => ranker === "naive")),
    trained: cell(best(allowed.filter(({ ranker }) => ranker in config.policies))),
    tuned: cell(best(allowed.filter(({ ranker }) => ranker.startsWith("tuned")))),
  };
}

const seeds = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [921, 922, 923];
const rows = [];
for (const seed of seeds) {
  rows.push(await judge(seed));
  console.error(JSON.stringify(rows.at(-1)));
}
console.log(formatTable(rows, { format: "markdown" }));
