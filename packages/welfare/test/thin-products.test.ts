import { expect, test } from "vitest";
import { checkMarket } from "../src/checked-market";
import { Solver } from "../src/equilibrium/equilibrium";
import { customDemand, logitDemand, recoverCosts, scoreRanker, solvePrices } from "../src/index";
import { allotDoublings, fewestShowings } from "../src/simulation/allotment";

/** Lists of two. Product 0 is in them all, product 2 in the last alone, and product 1 in the rest. */
const LISTS = 128;
const lists = {
  productCount: 3,
  start: Int32Array.from({ length: LISTS + 1 }, (_, list) => 2 * list),
  product: Int32Array.from({ length: 2 * LISTS }, (_, row) => row % 2).with(-1, 2),
};

test("only the lists of seldom-shown products get more draws, and no more than there is room for", () => {
  const fewest = fewestShowings(lists);
  expect([...allotDoublings(fewest, 6)]).toEqual([...new Array(LISTS - 1).fill(0), 3]);
  expect(Math.max(...allotDoublings(fewest, 1))).toBe(0);
  const apart = allotDoublings(new Int32Array(1000).fill(1), 6);
  expect(new Set(apart)).toEqual(new Set([2]));
});

test("a list with more draws counts for no more than the others", async () => {
  // Each list sells e^−price of its top product, and half as much of the other.
  const draws = [];
  const demand = {
    lists,
    usesRank: true,
    isSimulated: false,
    drawConsumers: (options) => ({
      addOutcomes() {},
      addResponses({ list, drawCount }, { prices, placements: { weight } }, own) {
        draws[list] = (draws[list] ?? 0) + drawCount;
        for (let at = 0; at < 2 * drawCount; at++) {
          const j = lists.product[2 * list + (at % 2)];
          const sold = (weight[2 * at] + weight[2 * at + 1] / 2) * Math.exp(-prices[j]);
          own.quantity[j] += sold / options.draws;
          own.directSlope[j] -= sold / options.draws;
        }
      },
    }),
  };
  const ranker = scoreRanker(lists, { slotCoefficients: [1] });
  const { rows } = await recoverCosts([{ demand, ranker, prices: [1, 1, 1] }], { draws: 1024 });
  expect([draws[0], draws.at(-1)]).toEqual([8, 64]);
  [LISTS, LISTS - 1, 1].forEach((showings, j) =>
    expect(rows[j].quantity).toBeCloseTo(0.75 * showings * Math.exp(-1), 9),
  );
});

/** A seller whose price is 0.5 above its best, beside one that is at its own. Their demands are apart. */
function auditBeside(size, fringe) {
  const demand = customDemand({
    productCount: 2,
    quantities: ({ prices }) => [Math.exp(-prices[0]), size * Math.exp(-prices[1])],
  });
  const market = checkMarket({ id: 0, demand, costs: 1, fringe }, []);
  const solver = new Solver(market, { draws: 2, seed: 1, maxRepairs: 0, maxIterations: 0 });
  return solver.certify(solver.root(Float64Array.of(2, 2.5))).diagnostics;
}

test("a fringe is counted, and its error bounds the change in surplus that its best prices bring", () => {
  const size = 1e-3;
  const { status, certificate, fringeProducts, fringeShare, fringeError } = auditBeside(size, 0.02);
  expect([status, fringeProducts]).toEqual(["solved", 1]);
  expect(certificate.gain).toBeCloseTo(Math.exp(0.5) / 1.5 - 1, 2);
  expect(fringeShare).toBeGreaterThan(0.99 * size);
  const surplus = (size * (Math.exp(-2) - Math.exp(-2.5))) / (2 * Math.exp(-2));
  expect(fringeError).toBeGreaterThan(surplus);
  expect(fringeError).toBeLessThan(2 * surplus);
});

test("no fringe forms unasked, or of a seller who sells much", () => {
  for (const [size, fringe] of [
    [1e-3, undefined],
    [0.02, 0.02],
  ])
    expect(auditBeside(size, fringe)).toMatchObject({ converged: false, fringeProducts: 0 });
});

test("a seller who sells little, but would sell much at its best price, is no fringe", async () => {
  const demand = logitDemand({ utilities: [[2, 2]], priceCoefficients: -1 });
  const options = { costs: 1, start: [2.57, 12], fringe: 0.02, maxIterations: 0, maxRepairs: 0 };
  const loose = { ...options, tolerance: 0.01, gainTolerance: 0.01, starts: 1 };
  expect(await solvePrices(demand, loose)).toMatchObject({
    status: "not-equilibrium",
    fringeProducts: 0,
  });
});
