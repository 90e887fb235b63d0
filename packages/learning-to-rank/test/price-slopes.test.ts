import { mean, standardDeviation } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  fitLambdaMart,
  loadRanker,
  logPriceSlopes,
  parseLightGbmModel,
  priceResponses,
  priceSpread,
  scoreCurves,
  shapValues,
  stepsInPrice,
} from "../src/index";
import { SHOP, SHOP_PRICES, simulateShop } from "./simulate-shop.js";
import { expectClose } from "./support.js";

function fitShop(shop, more) {
  const log = simulateShop({ queries: 1000, products: 2000, quality: 0, ...shop });
  const { features, logPriceFeatures } = SHOP;
  const fitting = fitLambdaMart(
    { ...log, height: log.slot.map((slot) => -slot) },
    {
      query: "query",
      label: "height",
      objective: "sequential-logit",
      features,
      logPriceFeatures,
      trees: 60,
      learningRate: 0.2,
      threads: 1,
      ...more,
    },
  );
  return fitting.then((ranker) => ({ log, ranker }));
}
const slopesOf = ({ ranker, log }) =>
  logPriceSlopes(scoreCurves(ranker, log, { ...SHOP_PRICES, scale: 1 }));

const fitted = await fitShop({ slope: ({ member }) => (member ? -1 : -3) });
const { log, ranker } = fitted;
const slopes = slopesOf(fitted);

test("the slope is the change in the score, over a small move or a large one", () => {
  const scores = ranker.predict(log);
  for (const move of [1e-3, -2, 5]) {
    const moved = ranker.predict({ ...log, logPrice: log.logPrice.map((own) => own + move) });
    expectClose(
      moved.map((score, row) => (score - scores[row]) / move),
      slopes,
      1e-9,
    );
  }
});

test("a slope that differs between consumers is recovered", () => {
  const slopeOf = (member) => mean(slopes.filter((_, row) => log.member[row] === member));
  // The standard errors are about 0.07.
  expect(Math.abs(slopeOf(0) + 3)).toBeLessThan(0.3);
  expect(Math.abs(slopeOf(1) + 1)).toBeLessThan(0.3);
});

test("no result depends on a smoothing width", () => {
  const responses = priceResponses(ranker, log, { ...SHOP_PRICES, scale: 1 });
  for (const width of [0.05, 0.8])
    expectClose(logPriceSlopes(responses.smooth({ width })), slopes, 1e-12);
});

test("no slope is above 0, even where the data rise with price", async () => {
  const mixed = await fitShop({ queries: 300, slope: ({ member }) => (member ? 1 : -4) });
  const own = slopesOf(mixed);
  expect(own.every((slope) => slope <= 0)).toBe(true);
  expect(mean(own.filter((_, row) => !mixed.log.member[row]))).toBeLessThan(-2);
});

test("the slopes survive JSON and LightGBM's text, and a missing price still scores", () => {
  const rows = { ...log, logPrice: log.logPrice.with(0, NaN) };
  const scores = ranker.predict(rows);
  expect(scores.every(Number.isFinite)).toBe(true);
  expect(loadRanker(JSON.stringify(ranker)).predict(rows)).toEqual(scores);
  expectClose(parseLightGbmModel(ranker.toLightGbm()).predict(rows), scores, 1e-12);
  expect(() => shapValues(ranker, rows)).toThrow(/linear|slope/);
});

test("trees that split on price have no exact curves", async () => {
  const stepped = await fitShop({ queries: 50 }, { logPriceFeatures: [], trees: 3 });
  expect([ranker, stepped.ranker].map((own) => stepsInPrice(own, ["logPrice"]))).toEqual([
    false,
    true,
  ]);
  expect(() => slopesOf(stepped)).toThrow("has steps in price");
});

test("a log's own width is the spread of each product's prices", () => {
  const shop = simulateShop({ queries: 500, products: 40, periods: 200, priceMoves: 0.2 });
  expect(standardDeviation(shop.logPrice)).toBeGreaterThan(0.3);
  expect(Math.abs(priceSpread(shop, { product: "product", price: "price" }) - 0.2)).toBeLessThan(
    0.0099,
  );
});
