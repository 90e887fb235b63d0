import { describe, expect, it } from "vitest";
import { configSchema } from "../src/config/schema";
import { chooseRates, judgeRates, rateDoubt } from "../src/demand/click-rates";
import { rangesOverRates } from "../src/evaluate/click-rates";
import { describeSigns } from "../src/report/click-sections";

const judged = (...trials) =>
  judgeRates(
    trials.map(([clickRate, logLikelihood, pValue = 0.5]) => ({
      clickRate,
      logLikelihood,
      pValue,
    })),
  );

describe("the allowed click rates", () => {
  it("are within 10 points of the best, and pass the test of clicks", () => {
    const trials = judged(
      [0.001, -101],
      [0.01, -100],
      [0.02, null],
      [0.05, -105, 0.009],
      [0.1, -110],
      [0.2, -110.1],
    );
    expect(trials.map(({ isAllowed }) => +isAllowed)).toEqual([1, 1, 0, 0, 1, 0]);
  });

  it("give the tables the best rate from 5% up, or else the highest", () => {
    expect(chooseRates(judged([0.001, 0], [0.01, -1], [0.05, -4], [0.1, -3], [0.2, -9]))).toEqual({
      assumed: 0.1,
      others: [0.001, 0.05, 0.2],
    });
    expect(chooseRates(judged([0.001, 0], [0.01, -1], [0.05, -40]))).toEqual({
      assumed: 0.01,
      others: [0.001],
    });
    expect(chooseRates(judged([0.001, 0], [0.01, -20]))).toBeNull();
    expect(chooseRates(judged([0.001, null], [0.01, null]))).toBeNull();
  });
});

describe("a sign over the rates", () => {
  const at = (clickRate, change, reason = null) => ({
    clickRate,
    rows: [
      { ranker: "baseline", pricing: "fixed", revenue: 1000 * clickRate, reason },
      {
        ranker: "new",
        pricing: "fixed",
        consumerSurplusChange: 1000 * clickRate * change,
        intervals: {
          consumerSurplusChange: {
            lower: 1000 * clickRate * (change - 0.01),
            upper: 1000 * clickRate * (change + 0.01),
          },
        },
        reason,
      },
    ],
  });
  const main = at(0.05, -0.04, rateDoubt(0.05));
  const trials = judged([0.001, 0], [0.05, -1], [0.2, -2], [0.4, -50]);
  const words = configSchema.shape.words.parse({});
  const said = (byClickRate) => describeSigns({ byClickRate, data: { words } }, "new").join();

  it("is a finding if it holds throughout, and the finding gives its range", () => {
    const ranges = rangesOverRates(main, [at(0.2, -0.02), at(0.001, -0.09)], trials);
    expect(ranges).toMatchObject([{ ranker: "new", sign: -1, isFinding: true }]);
    expect(said(ranges)).toMatch(/lowers consumer surplus by 2\.0% to 9\.0%.*from 0\.1% to 20%/);
  });

  it("is none without intervals, or if a failed fit ended the range", () => {
    const bare = { ...main, rows: main.rows.map((row) => ({ ...row, intervals: undefined })) };
    const cutShort = judged([0.001, 0], [0.05, -1], [0.2, null], [0.4, -50]);
    const others = [at(0.001, -0.09)];
    expect(said(rangesOverRates(bare, others, trials))).toBe("");
    expect(said(rangesOverRates(main, others, cutShort))).toBe("");
  });

  it.each([
    ["it turns", main, at(0.001, 0.09), 0],
    ["an interval covers zero", main, at(0.001, -0.005), 0],
    ["a market was not solved", main, at(0.001, -0.09, "In the solution, it failed."), -1],
    [
      "more is in doubt",
      at(0.05, -0.04, `${rateDoubt(0.05)} Costs are odd.`),
      at(0.001, -0.09),
      -1,
    ],
  ])("is none if %s", (_, assumed, other, sign) => {
    const ranges = rangesOverRates(assumed, [other], trials);
    expect(ranges).toMatchObject([{ sign, isFinding: false }]);
    expect(said(ranges)).toBe("");
  });
});
