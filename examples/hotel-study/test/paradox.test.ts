import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { exportResults, renderReport } from "../dist/index.js";
import { crossing } from "../src/policies/paradox-map";
import { describeParadox, describeShares } from "../src/report/personal-part";

const WORDS = { purchase: ["booking", "bookings"] };

/** Each ranker's change in surplus at fixed prices and after repricing, on a revenue of 1,000. */
function tableOf(changes, margin = 5) {
  return ["fixed", "cost-curve"].flatMap((pricing, column) =>
    Object.entries({ baseline: [0, 0], ...changes }).map(([ranker, { [column]: change }]) => ({
      ranker,
      pricing,
      status: "ok",
      revenue: 1000,
      consumerSurplusChange: change,
      simulationError: { consumerSurplusChange: 0 },
      intervals: { consumerSurplusChange: { lower: change - margin, upper: change + margin } },
    })),
  );
}

const verdictOn = (rows) => describeParadox(rows, rows[2], rows[5]);

describe("the finding", () => {
  it("names the paradox when personal data add a gain that repricing turns into a loss", () => {
    const rows = tableOf({ features: [0, -15], "most-personalized": [23, -50] });
    expect(verdictOn(rows)).toMatch(/^This is the personalisation paradox/);
    expect(describeShares(rows, "cost-curve", WORDS)).toMatch(
      /no personal data lowers consumer surplus by 1.5%.*Personalising it raises consumer surplus by 2.3%.*lowers consumer surplus by 3.5%.*\(90% interval: 2.5% to 4.5%\)/,
    );
  });

  it("does not credit personalisation with what a new ranker does without it", () => {
    const rows = tableOf({ features: [22, -48], "most-personalized": [23, -50] });
    expect(verdictOn(rows)).toContain("do not show that personalisation is the cause");
    expect(describeShares(rows, "cost-curve", WORDS)).toContain("it does not clearly change");
  });

  it("uses the gap's own interval where there is one, and says nothing from a weak row", () => {
    const rows = tableOf({ features: [20, -45], "most-personalized": [23, -50] });
    rows[2].surplusOverFirst = { lower: 2, upper: 4 };
    rows[5].surplusOverFirst = { lower: -6, upper: -4 };
    expect(verdictOn(rows)).toMatch(/^This is/);
    rows[4].status = "weak";
    expect(verdictOn(rows)).not.toMatch(/^This is/);
    expect(describeShares(rows, "cost-curve", WORDS)).toMatch(/^The data do not show/);
  });
});

it("finds where a change passes zero between sound cells, and nowhere if it does not", () => {
  const cells = [0.5, 1, 1.5, 2].map((priceWeight) => ({
    priceWeight,
    status: "ok",
    fixed: 0.01,
    repriced: priceWeight - 1.1,
  }));
  cells[2] = { ...cells[2], status: "weak", repriced: -9 };
  expect(crossing(cells, "repriced")).toBeCloseTo(1.1, 12);
  expect(crossing(cells, "fixed")).toBeNull();
});

describe("saved results", () => {
  const saved = JSON.parse(
    readFileSync(new URL("fixtures/results-0.1.0.json", import.meta.url), "utf8"),
  );

  it("still show a map of whole markets, on its own axes", () => {
    const rows = [0.5, 1].flatMap((heterogeneity) =>
      [1, 5].map((priceWeight) => ({
        heterogeneity,
        priceWeight,
        status: "ok",
        reason: null,
        fixed: -0.112,
        repriced: 0.137,
      })),
    );
    const page = renderReport({ ...saved, studies: { paradoxMap: { rows } } });
    expect(page).toMatch(/Spread of tastes.*13\.7%/s);
    expect(page).not.toMatch(/NaN|[">]undefined|What the ranker sees/);
  });

  it("say under every figure, and among the exports, that a market is calibrated", () => {
    const calibrated = { ...saved, isCalibrated: true };
    const figures = renderReport(calibrated).match(/<figure.*?<\/figure>/gs);
    expect(figures.length).toBeGreaterThan(10);
    for (const figure of figures) expect(figure).toContain("calibrated to Kaye");
    expect(exportResults(calibrated)["calibrated.txt"]).toContain("no evidence");
    expect(renderReport(saved)).not.toContain("calibrated to Kaye");
  });
});
