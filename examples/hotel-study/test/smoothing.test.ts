import { expect, it } from "vitest";
import { judgeSmoothing } from "../src/smoothing";

it("doubts a table only if the shift between widths could turn its sign", () => {
  const value = [0.014, -0.016, -0.021].map((surplusChange) => ({ surplusChange }));
  const doubtsAt = (consumerSurplusChange) =>
    judgeSmoothing(
      { value, doubts: [] },
      {
        rows: [
          { ranker: "baseline", pricing: "constant-cost", revenue: 100 },
          { ranker: "most-personalized", pricing: "constant-cost", consumerSurplusChange },
        ],
      },
    ).doubts.length;
  expect([10, 0.4, -2, -4].map(doubtsAt)).toEqual([0, 1, 1, 0]);
});
