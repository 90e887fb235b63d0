import { expect, test } from "vitest";
import { simulateTrial, solveScenarios } from "../simulator/index.js";
import { Dice } from "../simulator/random.js";
import { makeShelf, Visitor } from "../simulator/visitor.js";
import { trueWelfare } from "../simulator/welfare.js";
import { drawWorld } from "../simulator/world.js";

/** A seller's profit in literal searches, at each multiple of the margins on all its products. */
function literalProfits(world, { ranking, prices, beliefs }, m, seller, factors) {
  const market = world.markets[m];
  const { products } = market;
  const shelves = factors.map((factor) => {
    const moved = prices[m].map((price, j) =>
      products[j].seller === seller
        ? price + (factor - 1) * (price - products[j].cost / 0.9)
        : price,
    );
    return makeShelf(market, ranking, moved, beliefs);
  });
  const visitor = new Visitor(world, market, new Dice("test", m, seller));
  const profits = factors.map(() => 0);
  for (let draw = 0; draw < 120_000; draw++) {
    visitor.next();
    shelves.forEach((shelf, index) => {
      visitor.rank(shelf.score);
      visitor.search(shelf);
      const bought = products[visitor.bought];
      if (bought?.seller === seller)
        profits[index] += 0.9 * shelf.prices[visitor.bought] - bought.cost;
    });
  }
  return profits;
}

test.each(["owners", "thin-products", "normal-shocks", "stop-scrolling"])(
  "in literal searches, sellers of the kind %s lose by raising or by cutting their prices",
  (kind) => {
    const world = drawWorld(kind, 1);
    const [baseline] = solveScenarios({
      ...world,
      rankings: { baseline: world.rankings.baseline },
    });
    const sellers = [...new Set(world.markets[0].products.map(({ seller }) => seller))].slice(0, 8);
    const profits = sellers.map((seller) =>
      literalProfits(world, baseline, 0, seller, [1, 0.5, 2, 0.85, 1 / 0.85]),
    );
    const totals = profits.reduce((sums, row) => sums.map((sum, i) => sum + row[i]));
    for (const [here, ...moved] of profits)
      expect(Math.max(...moved) - here).toBeLessThan(0.002 * totals[0]);
    // The peak of a parabola through the three nearest points, in log margin.
    const [here, , , down, up] = totals;
    const peak = (Math.log(1 / 0.85) * (up - down)) / (2 * (2 * here - up - down));
    expect(Math.abs(peak)).toBeLessThan(0.04);
  },
);

test("a policy that changes nothing has no effect, and other draws give the same truth", () => {
  const drawn = drawWorld("owners", 2);
  const { baseline, loose } = drawn.rankings;
  const world = { ...drawn, rankings: { baseline, same: { ...baseline }, loose } };
  const [first, second] = [0, 1].map((label) => {
    const totals = trueWelfare(world, solveScenarios(world, label), label);
    return totals.map(({ consumerSurplusChange }) => consumerSurplusChange / totals[0].revenue);
  });
  expect(first[1]).toBe(0);
  expect(Math.abs(first[2])).toBeLessThan(0.001);
  expect(Math.abs(first[4])).toBeGreaterThan(0.01);
  first.forEach((change, s) => expect(Math.abs(change - second[s])).toBeLessThan(0.003));
});

test("a log of clicks only has a click in every search, and is the same each time", () => {
  const trial = simulateTrial("clicks-only", 1);
  const rows = trial.log
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  const searches = (some) => new Set(some.map(([qid]) => qid)).size;
  expect(searches(rows)).toBeLessThan(trial.traits.searches);
  expect(searches(rows.filter((row) => row.at(-2) === "1"))).toBe(searches(rows));
  expect(simulateTrial("clicks-only", 1)).toEqual(trial);
});
