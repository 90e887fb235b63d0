import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { mean } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { defineSearchDemand, fitSearchDemand } from "@twosided/search-demand";
import { demandSpec, rankerColumns, toLog } from "@twosided/study/internal";
import { afterAll, expect, it } from "vitest";
import { figuresOf } from "../../../packages/report/test/figures.js";
import { writeExpediaFile } from "../bench/expedia-file";
import { simulateMarket } from "../dist/index.js";
import { PAPER } from "../src/paper/config";
import { asCsv } from "./small-market";

const folder = mkdtempSync(join(tmpdir(), "paper-"));
afterAll(() => rmSync(folder, { recursive: true }));

const TRUTH = {
  outside: 1.9,
  price: -0.003,
  lambda: 0.28,
  threeStars: 0.3,
  fourStars: 0.54,
  fiveStars: 0.48,
  threeStarBrand: -0.28,
  review_2: 0.1,
  stayDay_6: 0.3,
  nights_3: -0.3,
  location1_1: 0.2,
  location1_3: -0.2,
  location2_2: 1.5,
  searchCost: -1.6,
  "searchCost:logSlot:1": 0.11,
  "searchCost:logSlot:2": 0.32,
  "searchCost:logSlot:3": 0.2,
  "sd(price)": 0.7,
  "sd(outside)": 0.3,
  "sd(oneOrTwoStars)": 0.3,
  "sd(threeStars)": 0.2,
  "sd(fourStars)": 0.3,
  "sd(fiveStars)": 0.3,
  "sd(searchCost)": 0.4,
  "corr(price,searchCost)": -0.6,
};

it("recovers Table 7.2's model, with its seven random coefficients", async () => {
  writeExpediaFile(join(folder, "lists.csv"), 75_000);
  const log = toLog(await readTable(join(folder, "lists.csv")), PAPER);
  const lists = {
    ...rankerColumns(log, Object.values(log.design.demand).flat()),
    nights: log.nights,
    randomOrder: log.randomOrder,
    fee: log.price.map(() => NaN),
  };
  const spec = demandSpec(log.design, lists, []);
  const zeros = [...spec.visible, ...spec.hidden, "searchCost:logSlot:4"].map((term) => [term, 0]);
  const coefficients = { ...Object.fromEntries(zeros), ...TRUTH };
  const truth = defineSearchDemand(lists, { ...spec, coefficients });
  const { clicked, purchased } = truth.simulate(lists, { seed: 1 });
  const searches = { ...lists, clicked, purchased };
  const options = {
    ...spec,
    fixed: { oneOrTwoStars: 0 },
    integration: { draws: 60 },
    extremeValues: "accept",
  };
  const fit = await fitSearchDemand(searches, options);
  expect([fit.converged, spec.random.length]).toEqual([true, 7]);
  const estimated = fit.coefficients.filter(({ status }) => status === "estimated");
  const misses = estimated.map(
    ({ term, estimate, stdError }) => (estimate - coefficients[term]) / stdError,
  );
  const unmoved = { ...options, start: truth, maxIterations: 0, standardErrors: "none" };
  const gain = fit.logLikelihood - (await fitSearchDemand(searches, unmoved)).logLikelihood;
  // Each miss should be standard normal. They move together with the scale of utility.
  expect(misses.length).toBeGreaterThanOrEqual(60);
  expect(Math.max(...misses.map(Math.abs))).toBeLessThan(4);
  expect(mean(misses.map((miss) => miss ** 2))).toBeLessThan(1.6);
  // So few searches leave some spreads on a bound, with no standard error. The likelihood ratio
  // covers those too: 102 is the 99.9th percentile of χ² with 62 degrees of freedom.
  expect(2 * gain).toBeGreaterThan(0);
  expect(2 * gain).toBeLessThan(102);
});

it("writes the slides' tables from the study's own results, and again from saved ones", async () => {
  const simulation = { market: "price-war", searches: 2400, destinations: 3, hotels: 12 };
  const { log } = await simulateMarket({ simulation });
  writeFileSync(join(folder, "log.csv"), asCsv(log, log.price.length));
  writeFileSync(
    join(folder, "quick.yaml"),
    "extends: paper\nmethod: { demandSearches: 800, tasteDraws: 10, shrinkCurves: true, rankers: { models: 2, trees: 20 } }",
  );
  const command = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
  const run = (flags) =>
    execFileSync(process.execPath, [command, ...flags.split(" ")], { cwd: folder, stdio: "pipe" });
  run("log.csv --paper --config quick.yaml --destinations 1 --draws 100");
  run("--from out/results.json --out again --export latex,svg");
  const read = (name) => readFileSync(join(folder, name), "utf8");
  const page = read("out/paper.html");
  expect(read("again/paper.html")).toBe(page);
  expect(page).not.toMatch(/NaN|undefined|nothing to draw/);
  expect(readdirSync(join(folder, "again"))).toEqual(
    expect.arrayContaining(["paper-table-2.tex", "paper-platform-fit.svg", "paper-surplus.svg"]),
  );
  for (const chart of [
    "in random order, for the slots",
    "Clicks by slot",
    "coefficient on the score",
  ])
    expect(page).toContain(chart);

  /** The numbers in the rows of this label under that caption, whether or not they are weak. */
  const cells = (caption, label) => {
    const { content } = figuresOf(page).find((figure) => figure.caption.startsWith(caption));
    return [...content.querySelectorAll("table")].flatMap((table) => {
      const rows = [...table.querySelectorAll("tr")].map((row) =>
        [...row.children].map((cell) => cell.textContent),
      );
      const texts = rows.find(([first]) => first === label).slice(1);
      return texts.filter(Boolean).map((text) => +text.replace(/[,†]/g, ""));
    });
  };
  const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));
  const { welfare, demand, rankers, costCurve } = JSON.parse(read("out/results.json"));
  expect(page.split("<nav>")[0]).toContain("These data do not show whether");
  const profits = welfare.flatMap((row) => (row.pricing === "fixed" ? row.profit / 100 : []));
  expect(cells("Ours, with fixed prices", "Hotel profits ($100s)")).toEqual(near(profits, 2));
  // The slides' text gives these three of his.
  const kaye = (label) => cells("Kaye's, with star-level", label).at(-1);
  expect(["Δ Quantity (%)", "Δ Hotel profits (%)", "Δ Surplus (% of revenue)"].map(kaye)).toEqual([
    -4.5, 4.9, -5,
  ]);
  const stars = demand.coefficients.find(({ term }) => term === "fourStars");
  expect(cells("Utility", "  4 star")).toEqual(near([0.54, stars.estimate, stars.stdError], 2));
  const query = rankers.quality.find(({ model }) => model === "query");
  expect(cells("Losses of the", "With query info").slice(-2)).toEqual(
    near([0.686, query.mrrLoss], 3),
  );
  const slope = (term) => costCurve.table.find((row) => row.term === term).estimate / 100;
  const [pooled, , threeStars] = cells("Ours: marginal cost", "q");
  expect([pooled / slope("quantity"), threeStars / slope("quantity × costClass 3")]).toEqual(
    near([1, 1], 2),
  );
});
