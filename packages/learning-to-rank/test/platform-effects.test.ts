import { Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { fitPlatformModel, fitSequentialLogit, loadPlatformModel } from "../src/index";
import { effectVariance, LEAST_VARIANCE } from "../src/platform/effect-variance";
import { SHOP, simulateShop } from "./simulate-shop.js";
import { expectClose } from "./support.js";

const QUICK = { ...SHOP, folds: 2, trees: 10, threads: 1 };
const fit = (log, more) => fitPlatformModel(log, { ...QUICK, ...more });
const errorsOff = ({ estimate, stdError }, truth = -3) => Math.abs(estimate - truth) / stdError;

const log = simulateShop({ queries: 1500, products: 100 });
const model = await fit(log);

test("effects remove the bias that hidden quality puts in the slope", async () => {
  expect(model.converged).toBe(true);
  expect(model.priceSlope.withinProducts).toBe(true);
  expect(model.priceSlope.stdError).toBeLessThan(0.2);
  expect(errorsOff(model.priceSlope)).toBeLessThan(3);
  const { priceSlope } = await fit(log, { product: undefined });
  expect(priceSlope.estimate).toBeGreaterThan(-2.2);
  expect(priceSlope.withinProducts).toBe(false);
});

test("with few products the slope is that of a logit with an indicator for each", async () => {
  const few = simulateShop({ queries: 1000, products: 20 });
  const indicators = Object.fromEntries(
    Array.from({ length: 19 }, (_, id) => [`is${id}`, few.product.map((own) => +(own === id))]),
  );
  const features = ["logPrice", ...Object.keys(indicators)];
  const { coefficients } = await fitSequentialLogit(
    { ...few, ...indicators },
    { query: "query", slot: "slot", features },
  );
  const { priceSlope } = await fit(few);
  expect(errorsOff(priceSlope, coefficients[0].estimate)).toBeLessThan(0.5);
  expect(priceSlope.stdError / coefficients[0].stdError).toBeGreaterThan(0.9);
  expect(priceSlope.stdError / coefficients[0].stdError).toBeLessThan(1.5);
});

test("the standard error holds for a ranking with little noise too", async () => {
  const shop = { queries: 500, products: 1000, quality: 0, slope: () => -12 };
  const sharp = simulateShop(shop);
  const logit = await fitSequentialLogit(sharp, {
    query: "query",
    slot: "slot",
    features: ["logPrice", "rating"],
  });
  const { priceSlope } = await fit(sharp, { product: undefined });
  expect(Math.abs(priceSlope.stdError / logit.coefficients[0].stdError - 1)).toBeLessThan(0.099);
});

test("without hidden quality the effects vanish and do no harm", async () => {
  const { effects, priceSlope } = await fit(
    simulateShop({ queries: 800, products: 100, quality: 0 }),
  );
  expect(effects.spread).toBeLessThan(0.1);
  expect(errorsOff(priceSlope)).toBeLessThan(3);
});

test("a slope from prices that never move says so", async () => {
  const { priceSlope } = await fit(simulateShop({ queries: 200, products: 40, priceMoves: 0 }));
  expect(priceSlope.withinProducts).toBe(false);
});

test("a slope stops at 0 only if the likelihood falls inside", async () => {
  const slopeFor = async (slope) => {
    const shop = { queries: 600, products: 40, priceMoves: 0.4, slope: () => slope };
    return (await fit(simulateShop(shop))).priceSlope;
  };
  expect((await slopeFor(1)).estimate).toBeCloseTo(0, 6);
  expect(errorsOff(await slopeFor(-0.3), -0.3)).toBeLessThan(3);
});

test("the variance of the effects is the highest point of its likelihood, at 0 or inside", () => {
  const heightOf = (z, information, variance) =>
    z.reduce((total, own, j) => {
      const spread = 1 + variance * information[j];
      return total + (own * own * variance) / spread - Math.log(spread);
    }, 0);
  const random = Random.fromSeed(1);
  const cases = Array.from({ length: 60 }, (_, trial) => {
    const information = Float64Array.from({ length: 12 }, () => Math.exp(3 * random.normal()));
    const spread = [0, 0.1, 2][trial % 3];
    return [
      information.map((own) => Math.sqrt(own + (spread * own) ** 2) * random.normal()),
      information,
    ];
  });
  // One precise product at the mean makes a peak at 0, below the one that the others make.
  cases.push([Float64Array.of(0, 5, -5, 4), Float64Array.of(1e4, 1, 1, 1)]);
  const found = cases.map(([z, information]) => {
    const variance = effectVariance(z, information);
    const grid = Array.from({ length: 800 }, (_, point) => LEAST_VARIANCE * 10 ** (point / 100));
    const best = Math.max(...grid.map((trial) => heightOf(z, information, trial)));
    expect(heightOf(z, information, variance)).toBeGreaterThan(best - 1e-6);
    return variance;
  });
  expect(found).toContain(LEAST_VARIANCE);
  expect(found.at(-1)).toBeGreaterThan(1);
});

test("a saved model scores known products under any reader's ids, and new ones too", () => {
  const loaded = loadPlatformModel(JSON.stringify(model));
  const asText = { ...log, product: Array.from(log.product, String) };
  expectClose(loaded.predict(asText), model.scores, 1e-12);
  const strangers = loaded.predict({ ...log, product: log.product.map((id) => id + 1000) });
  expect(strangers.every(Number.isFinite)).toBe(true);
  expect(loaded.predict([])).toHaveLength(0);
});

test("products 1.1 and 1.10 have an effect each", async () => {
  const shop = simulateShop({ queries: 60, products: 20 });
  const product = Array.from(shop.product, (id) => `1.${id + 1}`);
  const named = await fit({ ...shop, product });
  expect(named.effects.ids).toHaveLength(20);
  const row = { query: 0, rating: 0, member: 0, logPrice: 4 };
  const [short, long] = named.predict(["1.1", "1.10"].map((id) => ({ ...row, product: id })));
  expect(short).not.toBe(long);
});
