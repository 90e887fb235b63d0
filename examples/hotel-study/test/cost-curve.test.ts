import { Random } from "@twosided/core-math";
import { expect, it } from "vitest";
import { fitCurve } from "../src/cost-curve";
import { sampleMarkets } from "../src/markets";
import { listSearches } from "../src/searches";
import { drawPopulation } from "../src/simulation/population";

const { log } = drawPopulation({ searches: 200, destinations: 30, hotels: 15 }, 1);
const sample = sampleMarkets(log, listSearches(log), 1, Random.fromSeed(1));

/** Sales follow the hotel's features, and fall with a shock that also raises its cost. */
async function curveOf(costAt) {
  const random = Random.fromSeed(2);
  const { promotion, location2 } = sample.columns;
  const cells = [...sample.markets].flatMap(([market, { rows }]) =>
    Array.from(rows, (row) => {
      const [shock, costClass] = [random.normal(), sample.classOf[row]];
      const quantity = Math.exp(1 + promotion[row] + 2 * location2[row] - 0.1 * shock);
      const cost = 200 + costAt(quantity, costClass) + 2 * shock;
      const hotel = sample.log.product[row];
      return { market, hotel, costClass, row, searches: 2, roomNightsSought: 50, quantity, cost };
    }),
  );
  return fitCurve(sample, cells, {});
}

it("gives a class its own curve only if that is distinct and bends up", async () => {
  const extra = { 3: 0.5, 4: -0.4 };
  const { value } = await curveOf((q, costClass) => (0.3 + (extra[costClass] ?? 0)) * q * q);
  const [three, four] = ["3", "4"].map((name) => value.classes.find((fit) => fit.class === name));
  expect(four.ownShare).toBe(0);
  expect(three.ownShare).toBeGreaterThan(0.8);
  expect(three.quadratic).toBeCloseTo(0.8, 1);
});

it("puts a line in the place of a curve that bends down, and doubts it", async () => {
  const { value, doubts } = await curveOf((q) => 8 * q - 0.1 * q * q);
  expect(value.straightClasses).toEqual(sample.classes);
  for (const { linear, quadratic } of value.classes) {
    expect(quadratic).toBe(0);
    expect(linear).toBeGreaterThan(5);
    expect(linear).toBeLessThan(8);
  }
  expect(doubts.join()).toMatch(/straight line/);
});
