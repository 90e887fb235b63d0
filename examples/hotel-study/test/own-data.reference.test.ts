import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quantiles, sum } from "@twosided/core-math";
import { expect, it, onTestFinished } from "vitest";
import { exportResults, renderReport, renderText, runStudy } from "../dist/index.js";
import { BOOKSHOP, simulateBookshop, TRUE_DEMAND } from "../../../packages/study/test/bookshop";

it("recovers a bookshop's demand and costs from its required columns, and speaks of books", async () => {
  const { log, costs } = await simulateBookshop(6000);
  const config = { ...BOOKSHOP, columns: { ...BOOKSHOP.columns, name: "title" } };
  const results = await runStudy(log, { config, draws: 1600, studies: ["transparency"] });

  const truth = {
    ...TRUE_DEMAND,
    "searchCost:logSlot:1": TRUE_DEMAND["searchCost:logSlot"],
    "searchCost:logSlot:2": TRUE_DEMAND["searchCost:logSlot"],
  };
  // Each book has one price, so only an assumption identifies its effect, and no error is stated.
  const price = results.demand.coefficients.find(({ term }) => term === "price");
  expect(price).toMatchObject({ stdError: null, status: "unidentified" });
  expect(price.estimate / truth.price).toBeCloseTo(1, 1);
  const known = results.demand.coefficients.filter((row) => row.term in truth && row !== price);
  expect(known).toHaveLength(9);
  for (const { term, estimate, stdError } of known) {
    expect(Math.abs(estimate - truth[term]), term).toBeLessThan(3 * stdError);
    expect(stdError, term).toBeLessThan(0.15 * Math.abs(truth[term]));
  }
  // Markups are about 8.
  const [{ lowerQuartile, medianCost, upperQuartile }] = results.costs.byClass;
  quantiles(costs, [0.25, 0.5, 0.75]).forEach((cost, i) =>
    expect(Math.abs([lowerQuartile, medianCost, upperQuartile][i] - cost)).toBeLessThan(1.5),
  );
  expect(Math.abs(results.welfare[0].quantity / sum(log.ordered) - 1)).toBeLessThan(0.05);
  for (const row of results.welfare.filter(({ pricing }) => pricing !== "cost-curve"))
    expect(row).toMatchObject({ status: "weak", consumerSurplusChange: expect.any(Number) });

  expect([results.costCurve.status, results.checks.heldPrices]).toEqual(["unidentified", 0]);

  const files = exportResults(results);
  const page = renderReport(results);
  // The last section cites the software and the papers by their names.
  const [findings] = page.split("<h2>Data and method");
  const prose = [findings, renderText(results), ...Object.values(files)].join("\n");
  expect(
    prose.match(/.{0,30}(hotel|dollar|night|\bstars?\b|destination|booking\b|\(\$\))/gi),
  ).toBeNull();
  expect(page).toContain("Order revenue (€)");
  expect(page).toContain("&#60;img src=x");
  expect(page).not.toContain("<img");
  expect(files["products.tex"]).toContain('\\textgreater{} \\& "Sons" 100\\%');
  expect(files["welfare.csv"]).toContain(String(results.welfare[1].consumerSurplusChange));
  expect(files["welfare.svg"]).toMatch(/^<svg[^>]* xmlns=/);

  const out = mkdtempSync(join(tmpdir(), "bookshop-"));
  onTestFinished(() => rmSync(out, { recursive: true }));
  writeFileSync(join(out, "results.json"), JSON.stringify(results));
  const flags = ["--from", join(out, "results.json"), "--out", out, "--export", "csv,latex,svg"];
  execFileSync(process.execPath, ["examples/hotel-study/dist/cli.js", ...flags]);
  for (const [name, text] of Object.entries(files))
    expect(readFileSync(join(out, name), "utf8"), name).toBe(text);
});
