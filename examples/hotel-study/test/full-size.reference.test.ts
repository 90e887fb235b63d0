import { expect, it } from "vitest";
import { scoreStudy } from "../bench/score.js";
import { runStudy } from "../dist/index.js";

const PARADOX = "This is the personalisation paradox";

it("finds the paradox in the default market, and says that it is calibrated", async () => {
  const { welfare, truth, finding } = await runStudy();
  const signs = (rows) =>
    rows
      .filter(({ ranker, pricing }) => ranker !== "baseline" && pricing !== "fixed")
      .map((row) =>
        [row.consumerSurplusChange, row.quantityChange, row.profitChange].map(Math.sign),
      );
  for (const rows of [truth.welfare, welfare])
    expect(signs(rows)).toEqual(Array(8).fill([-1, -1, 1]));
  expect(finding.join(" ")).toContain(PARADOX);
  expect(finding.join(" ")).toContain("no evidence for his claim");
});

it("recovers the price war's demand, costs and welfare, and finds no paradox there", async () => {
  const results = await runStudy(null, { simulation: { market: "price-war" } });
  expect(results.finding.join(" ")).not.toContain(PARADOX);
  const score = scoreStudy(results);
  expect(score.missedByThreeErrors).toBeLessThanOrEqual(1);
  expect(Math.abs(score.priceError)).toBeLessThan(0.1);
  expect(score.medianCostError).toBeLessThan(0.1);
  // Four standard errors are a bound that any seed should meet. The trials test the rate of smaller misses.
  results.welfare.forEach(({ consumerSurplusChange, intervals }, row) => {
    const miss = consumerSurplusChange - results.truth.welfare[row].consumerSurplusChange;
    expect(Math.abs(miss)).toBeLessThanOrEqual(4 * intervals.consumerSurplusChange.stdError);
  });
  expect(score.baselinePriceError).toBeLessThan(0.005);
  expect(score.largestDeviationGain).toBeLessThan(0.005);
});

it("runs on the Expedia sample, and claims nothing from it", async () => {
  const { data, demand, welfare, checks, finding, priceThresholds } = await runStudy(
    "../shared/data/expedia/train-sample.csv.gz",
  );
  // By pandas, 76 searches show a price over $1,000 and 5 others one under $10.
  expect([data.searches, data.setAside.searches]).toEqual([2403, 81]);
  expect(demand.converged).toBe(true);
  expect(priceThresholds[0].estimate).toBeLessThan(priceThresholds.at(-2).estimate);
  for (const row of welfare) {
    expect(row.status).toBe(row.pricing === "cost-curve" ? "unidentified" : "weak");
    expect(Number.isFinite(row.consumerSurplusChange)).toBe(row.status === "weak");
  }
  expect(checks.baselinePriceError).toBeLessThan(0.005);
  // A certificate allows no gain over 0.5%, but to a fringe of hotels that hardly sell.
  expect(checks.equilibria.certified).toBe(checks.equilibria.sought);
  expect(checks.fringe?.share ?? 0).toBeLessThan(1e-4);
  for (const { reason } of welfare) expect(reason).not.toMatch(/no certified|did not settle/);
  expect(finding.join(" ")).not.toMatch(/raises|lowers/);
});
