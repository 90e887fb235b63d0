// Usage: node bench/design.js [--sharp] [seed...]
// Designs a ranker from the calibrated market's log alone, and judges it under the true model.
import { parseArgs } from "node:util";
import { mean } from "@twosided/core-math";
import { formatTable } from "@twosided/report";
import { fitMarketplace } from "@twosided/study";
import { solverOptions, withStudyRun } from "@twosided/study/internal";
import { solveWelfare, tunePrice } from "@twosided/welfare";
import { simulateMarket } from "../dist/index.js";

/** The most that the platform's true revenue may fall, for a rival to count. */
const LEAST_FOR_PLATFORM = -0.005;
const { values, positionals } = parseArgs({
  options: { sharp: { type: "boolean" } },
  allowPositionals: true,
});
/** By noise, the weights on price that the rival tries. The trained rankers have a noise of 7. */
const TUNINGS = values.sharp
  ? { 2: [1, 1.25, 1.5], 1.2: [0.6, 0.9, 1.05, 1.2, 1.35, 1.5] }
  : { 7: [2, 2.5, 3] };
/** With `--sharp`, the design may have half its usual least noise, and the rival about as little for its spread. */
const weights = values.sharp
  ? { utility: [0, 1], match: [0, 1], price: [-1, 1], commission: [-1, 1], noise: [1.4, 11] }
  : undefined;

/** The true table of some policies, and of the most personalised ranker with its weight on price tuned. */
async function trueRows(marketplace, policies) {
  const noises = Object.keys(TUNINGS);
  const atNoises = noises.map((noise) => [noise, { level: "most-personalized", noise: +noise }]);
  const all = await marketplace.markets({ ...policies, ...Object.fromEntries(atNoises) });
  const markets = all.map((market) => {
    const { demand, prices, alternatives } = market;
    const reference = Math.exp(mean(prices.map(Math.log)));
    const tuned = noises.flatMap((noise) =>
      TUNINGS[noise].map((alpha) => [
        `tuned ${alpha} at ${noise}`,
        tunePrice(demand.lists, alternatives[noise].ranker, { alpha, reference }),
      ]),
    );
    const stated = Object.keys(policies).map((name) => [name, alternatives[name]]);
    return { ...market, alternatives: Object.fromEntries([...stated, ...tuned]) };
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
  const design = await fitted.design({ atLeast: { platformRevenue: 0 }, weights, seed });
  const seconds = Math.round((performance.now() - start) / 1000);
  console.error(design.finding.join("\n"), `\nThe design took ${seconds} s.`);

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

const seeds = positionals.length > 0 ? positionals.map(Number) : [921];
const rows = [];
for (const seed of seeds) {
  rows.push(await judge(seed));
  console.error(JSON.stringify(rows.at(-1)));
}
console.log(formatTable(rows, { format: "markdown" }));
