// Ursu, Seiler and Honka's 50 datasets, by each estimator. The simulators have their settings.
import { mean } from "@twosided/core-math";
import { fitSearchDemand } from "../dist/index.js";
import { brandModel, brandTruth } from "../test/brands.js";
import { readBrandLogs } from "../test/shared-data.js";

const simulator = { draws: 100, smoothing: { order: 1 / 18, search: 1 / 4, choice: 1 / 7 } };

export default async function brands(estimator = "exact") {
  const options = { ...brandModel, clickOrder: "clickOrder", estimator, simulator, threads: 1 };
  const runs = [];
  for (const log of await readBrandLogs()) runs.push(await fitSearchDemand(log, options));
  const rows = Object.entries(brandTruth).map(([term, truth], k) => {
    const misses = runs.map((result) => result.coefficients[k].estimate - truth);
    return {
      term,
      bias: +mean(misses).toFixed(3),
      rmse: +Math.sqrt(mean(misses.map((x) => x * x))).toFixed(4),
    };
  });
  console.table(rows.slice(1));
  console.log(`${runs.filter((result) => result.converged).length} of ${runs.length} converged`);
}
