import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { exportResults, renderReport, renderText } from "../dist/index.js";

// Release 0.1.0 wrote this file, for a simulated market of 1,500 searches.
const saved = JSON.parse(
  readFileSync(new URL("fixtures/results-0.1.0.json", import.meta.url), "utf8"),
);
const EXPORTED_THEN = [
  "welfare.csv",
  "true-welfare.csv",
  "price-changes.csv",
  "products.csv",
  "coefficients.csv",
  "fit-by-slot.csv",
  "platform-quality.csv",
  "slot-coefficients.csv",
  "ranker-quality.csv",
  "ranker-gains.csv",
  "costs.csv",
  "cost-curve.csv",
  "smoothing.csv",
  "transparency.csv",
  "welfare.svg",
  "welfare-fixed.tex",
  "welfare-constant-cost.tex",
  "welfare-cost-curve.tex",
  "true-welfare-fixed.tex",
  "true-welfare-constant-cost.tex",
  "true-welfare-cost-curve.tex",
  "price-changes.svg",
  "products.tex",
  "transparency.svg",
  "transparency.tex",
  "clicks-by-slot.svg",
  "purchases-by-slot.svg",
  "coefficients.tex",
  "platform-quality.tex",
  "slot-coefficients.svg",
  "ranker-quality.tex",
  "ranker-gains.svg",
  "costs.svg",
  "costs.tex",
  "cost-curve.tex",
  "smoothing.tex",
];

it("reports and exports the results that release 0.1.0 saved", () => {
  const page = renderReport(saved);
  expect(page).not.toMatch(/NaN|[">]undefined/);
  expect(page).toContain("Fees shown");
  expect(renderText(saved).replaceAll("\n", " ")).toContain(saved.finding[0]);

  const files = exportResults(saved);
  for (const { consumerSurplusChange } of saved.welfare)
    expect(files["welfare.csv"]).toContain(String(consumerSurplusChange ?? ""));
  expect(files["products.csv"].trim().split("\n")).toHaveLength(saved.products.length + 1);
  expect(Object.keys(files)).toEqual(expect.arrayContaining(EXPORTED_THEN));
});
