import { mean, takeRows } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  curveRanker,
  fitLambdaMart,
  fitPlatformModel,
  linearCurves,
  logPriceSlopes,
  priceResponses,
  learningToRankModels,
} from "../src/index";
import { addJumps, GRID } from "../src/market/jumps";
import { readInputs } from "../src/model/inputs";
import { PRICE_WEIGHT, simulatePlatformLog, trueSlotCoefficient } from "./simulate.js";

const { log, features } = simulatePlatformLog({ queries: 1000, noise: 1 });
const monotone = { logPrice: -1, gap: -1 };
const platform = await fitPlatformModel(log, {
  query: "query",
  slot: "slot",
  features,
  monotone,
  folds: 3,
  trees: 30,
});
const pricing = { query: "query", price: "price", logPriceFeatures: ["logPrice", "gap"] };
const responses = priceResponses(platform, log, pricing);
const product = Int32Array.from(log.price.keys());

test("the platform model recovers each slot's response to price, within sampling error", () => {
  const slope = mean(logPriceSlopes(responses.smooth()));
  expect(platform.converged).toBe(true);
  const ratios = platform.slots
    .slice(0, 15)
    .map(({ estimate }, slot) => (estimate * slope) / (trueSlotCoefficient(slot) * PRICE_WEIGHT));
  expect(Math.abs(mean(ratios) - 1)).toBeLessThan(0.08);
  expect(platform.slots.at(-1).pooled).toBe(true);
  expect(platform.predict(log)).toEqual(platform.scores);
});

test("a ranker starts from the model's scores, falls with price for ever, and has exact slopes", () => {
  const ranker = curveRanker(responses.smooth(), {
    product,
    slotCoefficients: platform.slotCoefficients,
  });
  const at = (factor) => ranker.scores(log.price.map((price) => price * factor));
  expect(at(1).score).toEqual(platform.scores);
  for (const factor of [0.05, 0.7, 1.1, 2, 50]) {
    const below = at(factor * 0.9999);
    const here = at(factor);
    const above = at(factor * 1.0001);
    for (let row = 0; row < 200; row++) {
      const elasticity = here.slope[row] * log.price[row] * factor;
      expect(elasticity).toBeLessThan(-0.5);
      expect((above.score[row] - below.score[row]) / 0.0002).toBeCloseTo(elasticity, 5);
    }
  }
  const { kind, state } = structuredClone(ranker.toPortable());
  expect(learningToRankModels[kind](state).scores(log.price)).toEqual(at(1));
});

test("the jumps add up to the change in the prediction from the lowest price to the highest", async () => {
  const patchy = {
    ...log,
    height: log.slot.map((slot) => -slot),
    gap: log.gap.map((gap, row) => (row % 3 ? gap : NaN)),
  };
  const ranker = await fitLambdaMart(patchy, {
    query: "query",
    label: "height",
    features,
    objective: "pairwise",
    trees: 15,
    leaves: 30,
  });
  const rows = takeRows(patchy, product.subarray(0, 100));
  const rates = [rows.gap.map(() => 1), rows.gap.map((_, row) => (row % 4 ? 0.5 + row / 50 : NaN))];
  const moving = [0, 1].map((feature) => ({
    feature,
    support: ranker.state.supports[feature],
    rates: rates[feature],
    jumps: new Float32Array(100 * GRID),
  }));
  addJumps(ranker.state.trees, 1, readInputs(ranker.state, rows), product.subarray(0, 100), moving);
  const shifted = (by) =>
    ranker.predict({
      ...rows,
      logPrice: rows.logPrice.map((x) => x + by),
      gap: rows.gap.map((x, row) => x + by * (rates[1][row] || 0)),
    });
  const low = shifted(-20);
  const high = shifted(20);
  for (let row = 0; row < 100; row++) {
    const jumps = moving.flatMap(({ jumps }) => [...jumps.subarray(row * GRID, (row + 1) * GRID)]);
    expect(jumps.reduce((a, b) => a + b)).toBeCloseTo(high[row] - low[row], 5);
  }
});

test("a sensitivity of zero leaves the score that a row would have at its query's mean log price", () => {
  const blind = responses.smooth({ priceSensitivity: 0 });
  const typical = Math.exp(mean(log.logPrice.filter((_, row) => log.query[row] === 0)));
  const ranker = curveRanker(responses.smooth(), {
    rows: [3],
    product: [0],
    slotCoefficients: null,
  });
  expect(blind.score[3]).toBeCloseTo(ranker.scores(Float64Array.of(typical)).score[0], 12);
  expect(blind.slopes.every((slope) => slope === 0)).toBe(true);
});

test("linear curves are straight in log price", () => {
  const curves = linearCurves({ score: [1, 2], price: [100, 50], logPriceSlope: -2 });
  const { score, slope } = curveRanker(curves, { product: [1, 0], slotCoefficients: [1] }).scores(
    Float64Array.of(50, 200),
  );
  expect(score[0]).toBeCloseTo(1 - 2 * Math.LN2, 12);
  expect([score[1], ...slope]).toEqual([2, -0.01, -0.04]);
});

test("smoothed trees recover the slope of a known score, through a feature that moves at its own rate", async () => {
  const rate = log.nights.map((nights) => nights / 2);
  const scaled = log.gap.map((gap, row) => gap * rate[row]);
  const table = { ...log, rate, scaled, target: scaled.map((value) => -2 * value) };
  const ranker = await fitLambdaMart(table, {
    query: "query",
    label: "target",
    features: ["scaled"],
    objective: "squared-error",
    trees: 30,
    learningRate: 0.3,
  });
  const options = { ...pricing, logPriceFeatures: ["scaled"], rates: { scaled: "rate" }, scale: 1 };
  const slopes = logPriceSlopes(priceResponses(ranker, table, options).smooth());
  expect(slopes.every((slope, row) => Math.abs(slope / (-2 * rate[row]) - 1) < 0.02)).toBe(true);
});
