import { mean, Random, standardDeviation, sum } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { fitLogit, loadLogit } from "../src";
import { choose } from "./choose";

/** Good products cost more, and price reveals only part of their quality. */
function shop(seed, { searches = 1000, priceSpread = 0, hasOutside = true } = {}) {
  const random = Random.fromSeed(seed);
  const products = Array.from({ length: 60 }, () => {
    const stars = random.normal();
    const shown = 0.8 * random.normal();
    return { stars, base: shown + 0.3 * stars, quality: shown + 0.5 * random.normal() };
  });
  const log = Array.from({ length: searches }, (_, search) => {
    const first = random.integer(60);
    const slope = -1 + priceSpread * random.normal();
    const rows = Array.from({ length: 4 + (search % 3) }, (_, j) => {
      const product = (first + 7 * j) % 60;
      const { stars, base, quality } = products[product];
      const price = base + 0.7 * random.normal();
      const utility = slope * price + 0.5 * stars + quality + random.gumbel();
      return { search, product, price, stars, utility };
    });
    return choose(rows, hasOutside ? 1 + random.gumbel() : -Infinity);
  });
  return { log: log.flat(), products };
}

const options = { terms: ["price", "stars"], product: "product", threads: 1 };

describe("a logit with product effects", () => {
  it("has estimates whose errors match their spread over shops", async () => {
    const fits = [];
    for (let seed = 1; seed <= 40; seed++) fits.push(await fitLogit(shop(seed).log, options));
    expect(fits.every(({ converged }) => converged)).toBe(true);
    for (const [k, truth] of [-1, 0.5].entries()) {
      const scores = fits.map(({ coefficients }) => {
        const { estimate, stdError } = coefficients[k];
        return (estimate - truth) / stdError;
      });
      // About three standard errors of each, for 40 standard normal scores.
      expect(Math.abs(mean(scores))).toBeLessThan(0.5);
      expect(Math.abs(standardDeviation(scores) - 1)).toBeLessThan(0.33);
    }
    expect(mean(fits.map(({ products }) => products.spread))).toBeCloseTo(0.5, 1);
    expect(fits[0].products.fixedTerms).toEqual(["stars"]);
  });

  it.for([true, false])("predicts with the likelihood that it fitted: %s", async (hasOutside) => {
    const { log, products } = shop(1, { priceSpread: 0.6, hasOutside });
    const fit = await fitLogit(log, { ...options, random: ["price"], draws: 20 });
    const [price] = fit.coefficients;
    expect(fit.converged).toBe(true);
    expect(Math.abs(price.estimate + 1)).toBeLessThan(3 * price.stdError);
    const copy = loadLogit(JSON.stringify(fit));
    const { purchaseProbability } = copy.predict(log);
    const chances = new Float64Array(1000).fill(1);
    log.forEach(({ search }, row) => (chances[search] -= purchaseProbability[row]));
    log.forEach((row, at) => row.purchased && (chances[row.search] = purchaseProbability[at]));
    expect(sum(chances.map(Math.log))).toBeCloseTo(fit.logLikelihood, 6);
    const misses = copy
      .productEffects()
      .map(({ product, effect }) => effect - products[product].quality);
    expect(standardDeviation(misses)).toBeLessThan(0.45);
  });
});
