import { sum } from "@twosided/core-math";
import { beforeAll, describe, expect, it } from "vitest";
import { chartTexts } from "../../../packages/report/test/figures.js";
import { renderReport, renderText, runStudy } from "../dist/index.js";
import { describeFinding } from "../src/report/finding";
import { SMALL } from "./small-market";

let results;
beforeAll(async () => {
  results = await runStudy(null, { ...SMALL, threads: 1 });
});

it("gives the same results on one thread and on two", async () => {
  expect(await runStudy(null, { ...SMALL, threads: 2 })).toEqual(results);
});

it("splits each change in surplus into choice utility and search cost", () => {
  const rows = [...results.welfare, ...results.truth.welfare].filter(
    ({ status }) => status !== "unidentified",
  );
  expect(rows.length).toBeGreaterThanOrEqual(25);
  for (const row of rows) {
    expect(row.choiceUtilityChange + row.searchCostChange).toBeCloseTo(
      row.consumerSurplusChange,
      6,
    );
    expect(row.platformRevenue / row.revenue).toBeCloseTo(0.1, 12);
    expect(row.searchCostChange === 0).toBe(row.ranker === "baseline");
  }
});

it("says why in parts that add up to the table, with the consumers' thirds beside it", () => {
  const { why, welfare, byGroup } = results;
  const isHeadline = ({ ranker, pricing }) =>
    ranker === "most-personalized" && pricing === why.pricing;
  const { consumerSurplusChange } = welfare.find(isHeadline);
  const parts = why.surplus.map(
    (step) => step.matches + step.searchCost + step.beliefs + step.prices,
  );
  expect(sum(parts)).toBeCloseTo(consumerSurplusChange, 6);
  const thirds = byGroup.filter(isHeadline).map((group) => group.consumerSurplusChange);
  expect(thirds).toHaveLength(3);
  expect(sum(thirds)).toBeCloseTo(consumerSurplusChange, 6);
  expect(renderText(results)).toMatch(/Personalisation, all levels.*Most sensitive to price/s);
});

it("reports on a page that needs no other file, from saved results too", () => {
  const saved = JSON.parse(JSON.stringify(results));
  const page = renderReport(saved);
  expect(chartTexts(page, "The change in consumer surplus under each policy")).toEqual(
    expect.arrayContaining(["Most personalised", "■ Fixed prices", "Estimated", "True"]),
  );
  expect(chartTexts(page, "Clicks by slot")).toEqual(
    expect.arrayContaining(["■ Observed", "■ Predicted", "In random order", "Slot"]),
  );
  expect(page).not.toMatch(/<script|<link|src=|NaN|[">]undefined/);
  expect(renderText(saved)).toBe(renderText(results));
});

describe("the finding", () => {
  const findingFor = (changes, cells = {}) => {
    const welfare = results.welfare.map((row) => ({
      ...row,
      status: "ok",
      reason: null,
      quantity: 10,
      revenue: 1000,
      profit: 500,
      simulationError: { consumerSurplusChange: 2 },
      intervals: undefined,
      consumerSurplusChange:
        row.ranker === "features" ? 0 : changes[row.pricing === "fixed" ? 0 : 1],
      ...cells,
    }));
    return describeFinding({ ...results, welfare, truth: undefined }).join(" ");
  };

  it("names the paradox only when a gain turns into a loss", () => {
    expect(findingFor([23, -50])).toMatch(
      /raises consumer surplus by 2.3%.*lowers consumer surplus by 5.0%.*This is the personalisation paradox/,
    );
    expect(findingFor([23, 50])).toContain("does not appear");
  });

  it("claims nothing from a change within noise, or from a weak row", () => {
    const intervals = { consumerSurplusChange: { lower: -60, upper: 30 } };
    for (const finding of [
      findingFor([3, -3]),
      findingFor([23, -50], { intervals }),
      findingFor([23, -50], { status: "weak", reason: "Thin." }),
    ]) {
      expect(finding).not.toMatch(/raises|lowers|This is the|does not appear/);
    }
  });
});
