import { indicesWhere, sum, takeRows } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { defineSearchDemand, fitSearchDemand, loadSearchDemand } from "../src";
import { chiSquaredTail } from "../src/analysis/chi-squared";
import { bySlot, copiesOf, few, roles, stated, variants } from "./variants";

const LENGTH = 4;
const COPIES = 20_000;
const one = takeRows(few, [...Array(LENGTH).keys()]);
const copies = copiesOf(one, COPIES);

/** Every set of clicks, with each purchase that it allows, as a search of its own. */
const outcomes = [...Array(2 ** LENGTH).keys()].flatMap((clicks) =>
  [-1, 0, 1, 2, 3].filter((row) => row < 0 || (clicks >> row) & 1).map((row) => [clicks, row]),
);
const everything = copiesOf(one, outcomes.length);
everything.clicked = everything.search.map(
  (search, i) => (outcomes[search][0] >> (i % LENGTH)) & 1,
);
everything.purchased = everything.search.map((search, i) => +(outcomes[search][1] === i % LENGTH));
const chancesOf = (model, log = everything, sampling = "complete") =>
  model.likelihood(log, { sampling }).byConsumer.map(Math.exp);

describe.each(["two kinds", "discovery", "normal discovery by two kinds"])("with %s", (name) => {
  const model = stated(name);
  const chances = chancesOf(model);
  const chanceOf = (happens) => sum(chances.filter((_, k) => happens(...outcomes[k])));

  it("the chances of all outcomes sum to 1, however the log was sampled", () => {
    expect(sum(chances)).toBeCloseTo(1, 5);
    const clicks = takeRows(
      everything,
      indicesWhere(everything.search.length, (row) => everything.search[row] > 0),
    );
    expect(sum(chancesOf(model, clicks, "clicks"))).toBeCloseTo(1, 5);
    // Those that bought sum to 1, and so do the others.
    expect(sum(chancesOf(model, clicks, "clicks-and-bookings"))).toBeCloseTo(2, 4);
  });

  it("each outcome is as common as in literal searches", () => {
    const { clicked, purchased } = model.simulate(copies);
    const counts = new Map();
    for (let from = 0; from < clicked.length; from += LENGTH) {
      const own = (flags) => flags.subarray(from, from + LENGTH);
      const key = `${own(clicked).reduce((bits, x, row) => bits | (x << row), 0)},${own(purchased).indexOf(1)}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    chances.forEach((chance, k) => {
      const miss = Math.abs((counts.get(String(outcomes[k])) ?? 0) - COPIES * chance);
      expect(miss).toBeLessThan(4 * Math.sqrt(COPIES * chance) + 1);
    });
  });

  it("predictions are sums of those chances, after loading too", () => {
    const copy = loadSearchDemand(JSON.stringify(model));
    const { clickProbability, purchaseProbability } = copy.predict(one);
    const idle = { ...one, purchased: one.search };
    const given = copy.predict(idle, { sampling: "clicks-and-bookings" }).clickProbability;
    const noPurchase = chanceOf((clicks, bought) => clicks > 0 && bought < 0);
    for (let row = 0; row < LENGTH; row++) {
      const isClicked = (clicks) => (clicks >> row) & 1;
      expect(clickProbability[row]).toBeCloseTo(chanceOf(isClicked), 5);
      expect(purchaseProbability[row]).toBeCloseTo(
        chanceOf((_, bought) => bought === row),
        5,
      );
      expect(given[row] * noPurchase).toBeCloseTo(
        chanceOf((clicks, bought) => isClicked(clicks) && bought < 0),
        5,
      );
    }
    expect(copy.simulate(few)).toEqual(model.simulate(few));
  });
});

describe("the fit by clicks", () => {
  const countOf = (clicks) => clicks.toString(2).replaceAll("0", "").length;

  it.each(["two kinds", "discovery", "a free first click"])("adds up outcomes, with %s", (name) => {
    const model = stated(name);
    const skipped = name === "a free first click" ? 1 : 0;
    const rows = [...everything.search.keys()].slice(skipped * LENGTH);
    const log = takeRows(everything, rows);
    const chances = chancesOf(model, log);
    const total = (weigh) =>
      sum(chances.map((chance, k) => chance * weigh(...outcomes[k + skipped])));
    const { counts, clicksPerSearch, purchasesPerClick } = model.fitByClicks(log);
    for (const { clicks: n, predictedSearches, predictedPurchases } of counts) {
      const has = (clicks) => +(countOf(clicks) === n);
      expect(predictedSearches / chances.length).toBeCloseTo(total(has), 3);
      expect(predictedPurchases / chances.length).toBeCloseTo(
        total((clicks, bought) => has(clicks) * +(bought >= 0)),
        3,
      );
    }
    expect(clicksPerSearch.predicted).toBeCloseTo(total(countOf), 3);
    expect(purchasesPerClick.predicted).toBeCloseTo(
      total((_, bought) => +(bought >= 0)) / total(countOf),
      3,
    );
  });

  it("passes the true model, and rejects one that lacks its second kind", () => {
    const lists = copiesOf(few, 400);
    const truth = stated("two kinds");
    const { clicked, purchased } = truth.simulate(lists);
    const log = { ...lists, clicked, purchased };
    const coefficients = { ...variants["two kinds"][1], "kind2:logOdds": -9, outside: 0.7 };
    const wrong = defineSearchDemand(lists, { ...roles, ...bySlot, visitorKinds: 2, coefficients });
    expect(truth.fitByClicks(log).pValue).toBeGreaterThan(0.01);
    expect(wrong.fitByClicks(log).pValue).toBeLessThan(1e-6);
  });

  it("has the p-values of the printed tables", () => {
    [6.635, 9.21, 11.345, 13.277, 15.086].forEach((x, i) =>
      expect(chiSquaredTail(x, i + 1)).toBeCloseTo(0.01, 5),
    );
  });
});

it.each([
  [{ freeFirstClick: true }, /no free click/],
  [{ searchCost: { knots: [4] } }, /a model without "discovery"/],
  [{ discovery: { shown: 4 } }, /nobody scrolls/],
  [{ estimator: "smoothed" }, /exact estimator/],
])("discovery refuses %o", async (options, message) => {
  const fit = fitSearchDemand(everything, { ...roles, discovery: true, ...options });
  await expect(fit).rejects.toThrow(message);
});
