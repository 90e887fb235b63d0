import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random, sum } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { defineSearchDemand } from "@twosided/search-demand";
import { rankerColumns, toLog } from "@twosided/study/internal";
import { describe, expect, it } from "vitest";
import { writeExpediaFile } from "../bench/expedia-file";
import { runStudy } from "../dist/index.js";
import { readStudyConfig } from "../src/options";
import { PAPER } from "../src/paper/config";
import { costDensity, paperParameters } from "../src/paper/estimates";

it("computes Table 7.2's splines and effects as their definitions say", async () => {
  const folder = mkdtempSync(join(tmpdir(), "paper-"));
  writeExpediaFile(join(folder, "log.csv"), 4000);
  const file = await readTable(join(folder, "log.csv"));
  rmSync(folder, { recursive: true });
  const log = toLog(file, PAPER);
  const { visible, hidden } = log.design.demand;
  const terms = rankerColumns(log, [...visible, ...hidden]);
  const group = (prefix, row) =>
    Object.keys(terms).flatMap((name) => (name.startsWith(prefix) ? terms[name][row] : []));
  const level = (prefix, row, base) =>
    +(Object.keys(terms).find((name) => name.startsWith(prefix) && terms[name][row]) ?? `_${base}`)
      .split("_")
      .at(-1);
  const band = (value, starts) => starts.findLast((start) => value >= start);

  for (let row = 0; row < log.price.length; row += 7) {
    const searched = new Date(`${file.date_time[row].replace(" ", "T")}Z`);
    const stay = new Date(+searched + 864e5 * file.srch_booking_window[row]);
    expect(level("stayDay_", row, 1) % 7).toBe(stay.getUTCDay());
    expect(level("stayMonth_", row, 1)).toBe(stay.getUTCMonth() + 1);
    expect(level("searchHour_", row, 0)).toBe(6 * Math.floor(searched.getUTCHours() / 6));
    expect(level("daysAhead_", row, 0)).toBe(band(file.srch_booking_window[row], [0, 8, 22, 61]));
    expect(level("nights_", row, 1)).toBe(band(file.srch_length_of_stay[row], [1, 2, 3, 5]));
    expect(terms.weekendSearch[row]).toBe(+/^S/.test(searched.toUTCString()));
    const brands = ["two", "three", "four", "five"].map((stars) => terms[`${stars}StarBrand`][row]);
    expect(brands).toEqual(
      [2, 3, 4, 5].map(
        (stars) => file.prop_brand_bool[row] * +(file.prop_starrating[row] === stars),
      ),
    );
    // A piece is the length of its stretch that lies under the score.
    for (const [prefix, score, knots] of [
      ["review_", file.prop_review_score[row], [0, 3, 99]],
      ["location1_", file.prop_location_score1[row], [0, 1.8, 2.8, 4, 99]],
      ["location2_", file.prop_location_score2[row] || 0, [0, 0.03, 0.13, 99]],
    ]) {
      const under = knots.map((knot) => Math.min(knot, score));
      expect(group(prefix, row)).toEqual(
        under.slice(1).map((end, piece) => expect.closeTo(end - under[piece], 6)),
      );
    }
  }
});

describe("the slides' parameters", () => {
  const KNOT = 3;
  const SLOTS = [1, 2, 3, 4, 5, 6];
  const lists = { search: SLOTS.map(() => 1), slot: SLOTS, price: [90, 240, 130, 60, 310, 170] };
  const roles = { price: "price", slot: "slot" };
  const shared = { outside: 0.5, lambda: 0.4 };
  const pair = ["price", "searchCost"];
  const model = defineSearchDemand(lists, {
    ...roles,
    searchCost: { knots: [KNOT], firstSlot: false },
    random: pair,
    correlated: [pair],
    coefficients: {
      ...shared,
      price: -0.004,
      searchCost: -1.1,
      "searchCost:logSlot:1": 0.1,
      "searchCost:logSlot:2": 0.6,
      "sd(price)": 0.8,
      "sd(searchCost)": 0.5,
      "corr(price,searchCost)": -0.8,
    },
  });
  const terms = model.coefficients.map(({ term }) => term);
  const withErrors = (coefficients, stdError) =>
    paperParameters({
      coefficients: coefficients.map((row) => ({ ...row, status: "estimated" })),
      covariance: coefficients.map((one) =>
        coefficients.map((other) => (one === other ? stdError(one) ** 2 : 0)),
      ),
    });

  it("give the model's choices when they are put in the slides' own formulas", () => {
    const found = withErrors(model.coefficients, () => 0);
    const kaye = Object.fromEntries(found.map(({ term, estimate }) => [term, estimate]));
    const shift = SLOTS.map(
      (slot) => kaye.tau1 * Math.log(slot) + kaye.tau2 * Math.max(Math.log(slot / KNOT), 0),
    );
    const slope = kaye["cov(price,searchCost)"] / kaye["var(price)"];
    const rest = Math.sqrt(kaye["var(searchCost)"] - slope ** 2 * kaye["var(price)"]);
    const grid = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
    const density = (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
    const mixed = SLOTS.map(() => 0);
    for (const first of grid) {
      for (const second of grid) {
        const taste = Math.sqrt(kaye["var(price)"]) * first;
        // A consumer with known tastes. Her slot is chosen so that its log is the spline.
        const slot = shift.map((value) => Math.exp(value));
        const { clickProbability } = defineSearchDemand(
          { ...lists, slot },
          {
            ...roles,
            searchCost: { knots: [], firstSlot: false },
            coefficients: {
              ...shared,
              price: -Math.exp(kaye.rho + taste) / 100,
              searchCost: -1.1 + slope * taste + rest * second,
              "searchCost:logSlot": 1,
            },
          },
        ).predict({ ...lists, slot });
        clickProbability.forEach((p, k) => (mixed[k] += density(first) * density(second) * p));
      }
    }
    expect([...model.predict(lists).clickProbability]).toEqual(
      mixed.map((chance) => expect.closeTo(chance, 3)),
    );
  });

  it("have the standard errors that simulation gives", () => {
    const stdError = ({ estimate }) => 0.03 * Math.abs(estimate);
    const random = Random.fromSeed(1);
    const drawn = Array.from({ length: 1500 }, () =>
      withErrors(
        model.coefficients.map((row) => ({
          ...row,
          estimate: row.estimate + stdError(row) * random.normal(),
        })),
        () => 0,
      ),
    );
    const found = withErrors(model.coefficients, stdError);
    expect([terms.length, found.length]).toEqual([9, 6]);
    found.forEach(({ estimate, stdError: claimed }, k) => {
      const variance = sum(drawn.map((rows) => (rows[k].estimate - estimate) ** 2)) / drawn.length;
      expect(Math.sqrt(variance) / claimed).toBeCloseTo(1, 1);
    });
  });
});

it("finds a flat density of costs that are spread evenly, between its percentiles", () => {
  const rows = Array.from({ length: 2001 }, (_, i) => ({ costClass: "3", cost: 50 + i / 10 }));
  const found = costDensity([...rows, { costClass: "3", cost: null }, { costClass: "5", cost: 9 }]);
  expect(found).toEqual(
    Array.from({ length: 12 }, (_, bin) => ({
      costClass: "3",
      cost: expect.closeTo(67.5 + 15 * bin, 6),
      density: expect.closeTo(1 / 200, 3),
    })),
  );
});

it("follows the paper only on a log, and only with a config that extends the paper's", async () => {
  await expect(runStudy(null, { paper: true })).rejects.toThrow("needs a log");
  await expect(readStudyConfig({ extends: "expedia" }, true)).rejects.toThrow('must be "paper"');
  const { method } = await readStudyConfig({ extends: "paper", method: { tasteDraws: 50 } }, true);
  expect(method).toEqual({ ...PAPER.method, tasteDraws: 50 });
});
