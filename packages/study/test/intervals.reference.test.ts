import { expect, it } from "vitest";
import { fitMarketplace, loadMarketplace, simulateMarketplace } from "../dist/index.js";

const POLICIES = { best: { score: "2 * rating - logPrice", noise: 1 } };
const QUICK = { pricing: ["fixed"], sensitivity: false };

it("gives intervals of like width by every method, and each holds the truth", async () => {
  const shape = { searches: 3000, categories: 1, months: 3, products: 6 };
  const { log, config, truth } = await simulateMarketplace(shape);
  const options = { config, levels: [], draws: 400 };
  const known = await fitMarketplace(log, {
    ...options,
    demand: truth.demand,
    ranking: truth.ranking,
  });
  const [, { consumerSurplusChange: change }] = (await known.evaluate(POLICIES, QUICK)).rows;

  const fitted = await fitMarketplace(log, { ...options, bootstrap: 21, threads: 2 });
  const loaded = await loadMarketplace(JSON.stringify(fitted));
  const widths = [];
  for (const intervals of ["linear", "covariance", "bootstrap"]) {
    const { rows } = await loaded.evaluate(POLICIES, { ...QUICK, intervals, replicates: 21 });
    const { lower, upper } = rows[1].intervals.consumerSurplusChange;
    expect([lower < change, change < upper], intervals).toEqual([true, true]);
    widths.push(upper - lower);
  }
  expect(Math.max(...widths) / Math.min(...widths)).toBeLessThan(3);
});
