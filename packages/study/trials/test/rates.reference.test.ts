import { expect, test } from "vitest";
import { runTrial } from "../outcome.js";
import { simulateTrial } from "../simulator/index.js";
import { describeOutcome, faultOf } from "../table.js";

const SEEDS = [1, 2, 3, 4, 5, 6];

/** Few products and no random tastes, so that a trial takes seconds. */
const SMALL = {
  categories: 1,
  months: 3,
  catalogue: [6, 8],
  searches: 6000,
  priceSpread: 0,
  costSpread: 0,
};

test("over seeds, changes in surplus are seldom wrong, and their intervals mostly hold the truth", async () => {
  const outcomes = [];
  for (const seed of SEEDS) {
    const trial = simulateTrial("plain", seed, SMALL);
    trial.config.demand.random = [];
    outcomes.push(await runTrial(trial, { draws: 800 }));
  }
  // Every row with a known truth counts, whatever its status, so that a study cannot pass by refusing.
  const rows = outcomes.flatMap(({ rows, truth }) =>
    rows.filter((row) => row.truth !== null).map((row) => ({ ...row, revenue: truth.revenue })),
  );
  const shareOf = (holds) => rows.filter(holds).length / rows.length;
  const wrong = shareOf((row) => row.estimate === null || faultOf(row, row.revenue));
  const covered = shareOf(
    ({ interval, truth }) => interval?.lower <= truth && truth <= interval.upper,
  );
  const account = outcomes.map(describeOutcome).join("\n");
  expect(rows.length, account).toBeGreaterThanOrEqual(5 * SEEDS.length);
  expect(wrong, account).toBeLessThanOrEqual(1 / 8);
  // A trial's rows tend to miss together. Of six 90% intervals, over two miss with a chance of 2%.
  expect(covered, account).toBeGreaterThanOrEqual(4 / 6);
});
