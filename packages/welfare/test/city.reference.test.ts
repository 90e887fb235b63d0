import { sum } from "@twosided/core-math";
import { expect, test } from "vitest";
import { cityMarket } from "../bench/city.js";
import { recoverCosts, solvePrices } from "../src/index";

const { demand, prices, ...supply } = cityMarket(500);
const draws = 3200;
const [{ costs, quantities }] = (await recoverCosts([{ demand, prices, ...supply }], { draws }))
  .markets;
const start = prices.map((price, j) => price * (j % 2 ? 1.2 : 0.8));

async function errorsAt(seed) {
  const options = { ...supply, costs, start, draws, maxDraws: draws, seed };
  const solution = await solvePrices(demand, options);
  expect(solution).toMatchObject({ status: "solved", fringeProducts: 0 });
  return solution.prices.map((price, j) => Math.abs(price / prices[j] - 1));
}

test("a market of 500 products returns its own prices from 20% away, and is certified", async () => {
  expect(prices).toHaveLength(500);
  expect(Math.max(...(await errorsAt(1)))).toBeLessThan(0.01);
});

test("so it does on other draws than those that gave its costs, within simulation error", async () => {
  const errors = await errorsAt(2);
  expect(sum(errors.map((error, j) => error * quantities[j])) / sum(quantities)).toBeLessThan(0.01);
  expect(Math.max(...errors)).toBeLessThan(0.06);
});
