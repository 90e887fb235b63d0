import { filterRows, takeRows } from "@twosided/core-math";
import { compareRankers, estimatePropensities } from "@twosided/learning-to-rank";
import { expect, it } from "vitest";
import { simulateMarketplace } from "../dist/index.js";
import { readConfig } from "../src/config/read-config";
import { takeLog, toLog } from "../src/log/log";
import { having, listSearches, rowsOf } from "../src/log/searches";
import { rankerColumns } from "../src/ranking/features";
import { correctForPosition, RELEVANCE } from "../src/ranking/position";
import { trainRankers } from "../src/ranking/trained";

const shop = await simulateMarketplace({ searches: 4000, categories: 1, months: 1, threads: 1 });
const config = await readConfig({
  ...shop.config,
  columns: { ...shop.config.columns, randomOrder: undefined },
  method: { rankers: { models: 1, trees: 40, learningRate: 0.1 } },
});
const ordered = filterRows(shop.log, (row) => !shop.log.randomOrder[row]);
const settings = {
  seed: 1,
  levels: ["features"],
  step: (_, run) => run(),
  executor: { map: (task, jobs) => Promise.all(jobs.map((job) => task.run(job))) },
};

async function train(table) {
  const log = toLog(table, config);
  const searches = having(log.clicked, listSearches(log));
  const judged = rankerColumns(takeLog(log, rowsOf(searches)));
  return { judged, ...(await trainRankers(log, searches, settings)) };
}

it("judges rankers from the default order as the shuffled searches' propensities would", async () => {
  const { value, judged } = await train(ordered);
  expect(value.quality[1]).toMatchObject({ propensitiesFrom: "product" });
  const scores = value.models.features.predict(judged);
  const gain = (more) =>
    compareRankers(judged, scores, new Float64Array(scores.length), { ...RELEVANCE, ...more });
  const roles = { query: "search", label: "clicked", slot: "slot", randomOrder: "randomOrder" };
  const truth = gain({ slot: "slot", propensities: estimatePropensities(shop.log, roles) });
  expect(Math.abs(value.gains[0].difference - truth.difference)).toBeLessThan(2 * truth.stdError);
  expect(gain().difference - truth.difference).toBeGreaterThan(2 * truth.stdError);
});

it("judges on raw clicks, and says so, if there are too few to compare slots", async () => {
  const { value, doubts } = await train(takeRows(ordered, Int32Array.from(Array(320).keys())));
  expect(value.quality[1].labels).toBe("taken as unbiased");
  expect(doubts.join(" ")).toMatch(/judged on raw clicks/);
});

it("needs neither products that recur nor whole slots", async () => {
  const { search, slot, clicked, rating } = ordered;
  const table = {
    search,
    product: Array.from(slot.keys()),
    slot: Array.from(slot, (own) => own * 5000.5),
    relevance: clicked,
  };
  const { options } = await correctForPosition(table, Float64Array.from(rating));
  expect(options.propensities).toEqual({ features: ["appeal"] });
});
