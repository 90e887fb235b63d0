// Bias, error and coverage over simulated logs of Kaye's model.
import { mean } from "@twosided/core-math";
import { defineSearchDemand, fitSearchDemand } from "../dist/index.js";
import { hotelLists, hotelLog, hotelModel, hotelTruth } from "../test/hotels.js";

export default async function coverage(logs = 200, estimator = "exact") {
  // A correlation of −0.9 would often be estimated on its boundary, where there is no interval.
  const coefficients = { ...hotelTruth, outside: 1, "corr(price,searchCost)": -0.5 };
  const lists = hotelLists(2000, { length: 9 });
  const truth = defineSearchDemand(lists, { ...hotelModel, coefficients });
  const runs = [];
  for (let seed = 1; seed <= logs; seed++) {
    const log = hotelLog(truth, lists, seed);
    runs.push(await fitSearchDemand(log, { ...hotelModel, estimator, threads: 1 }));
  }
  const rows = truth.coefficients.map(({ term, estimate: value }, k) => {
    const found = runs.map((result) => result.coefficients[k]);
    const misses = found.map(({ estimate }) => estimate - value);
    return {
      term,
      truth: value,
      bias: +mean(misses).toFixed(3),
      rmse: +Math.sqrt(mean(misses.map((miss) => miss ** 2))).toFixed(3),
      // An estimate with no interval counts as a miss.
      coverage: mean(misses.map((miss, i) => +(Math.abs(miss) < 1.96 * found[i].stdError))),
    };
  });
  console.table(rows);
  console.log(`pooled coverage ${mean(rows.map((row) => row.coverage)).toFixed(4)}`);
  console.log(`${runs.filter((result) => result.converged).length} of ${logs} converged`);
}
