import { Random } from "@twosided/core-math";
import fc from "fast-check";
import { expect, test } from "vitest";
import { recoverCosts, sampleRankings, scoreRanker } from "../src/index";
import { Lottery } from "../src/ranking/lottery";
import { checkMarket } from "../src/checked-market";
import { Simulator } from "../src/simulation/simulator";
import {
  chanceOf,
  enumerate,
  normals,
  permutations,
  PRICES,
  rankedDemand,
  rankerOf,
  SLOT_COEFFICIENTS,
} from "./fixtures";

function place(coefficients: number[], score: number[], moved: number[], seed: number) {
  const { length } = score;
  const rankings = new Int32Array(length);
  let placed = { weight: new Float64Array(0), slope: new Float64Array(0) };
  Lottery.borrow(length, (lottery) => {
    lottery.setScores(new Float64Array(coefficients), new Float64Array(score));
    lottery.race(Random.fromSeed(seed).fillBits(new Int32Array(length)), rankings);
    lottery.setMovers(new Float64Array(length).fill(1), new Float64Array(moved));
    const { weight, slope } = lottery.place({ rankings, totals: new Float64Array(length) });
    placed = { weight: weight.slice(0, length ** 2), slope: slope.slice(0, length ** 2) };
  });
  return { order: [...rankings], ...placed };
}

test("placement weights and their slopes match the definition", () => {
  const property = fc.property(fc.integer(), fc.integer({ min: 1, max: 7 }), (seed, length) => {
    const random = Random.fromSeed(seed);
    const coefficients = normals(random, 4, 2).map(Math.abs);
    const score = normals(random, length, 1.5);
    const moved = normals(random, length, 1.5);
    const { order, weight, slope } = place(coefficients, score, moved, seed);
    for (const mover of order) {
      const others = order.filter((row) => row !== mover);
      const chance = (slot: number, own: number) =>
        chanceOf(others.toSpliced(slot, 0, mover), score.with(mover, own), coefficients);
      const total = order.reduce((added, _, slot) => added + chance(slot, score[mover]), 0);
      order.forEach((_, slot) => {
        const expected = chance(slot, moved[mover]) / total;
        const logSlope =
          Math.log(chance(slot, moved[mover] + 1e-5) / chance(slot, moved[mover] - 1e-5)) / 2e-5;
        expect(weight[mover * length + slot] / expected).toBeCloseTo(1, 5);
        expect(slope[mover * length + slot] / expected).toBeCloseTo(logSlope, 4);
      });
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("scores too far apart for one scale still give the sorted order and finite weights", () => {
  const score = [3, -900, 500, 40, -2000, 499.999];
  const { order, weight, slope } = place([1e5], score, score, 1);
  expect(order).toEqual([2, 5, 3, 0, 1, 4]);
  order.forEach((row, slot) => expect(weight[row * 6 + slot]).toBeCloseTo(1, 9));
  expect(slope.every(Number.isFinite)).toBe(true);
});

test("sampled rankings follow the sequential logit", () => {
  const lists = { productCount: 4, start: Int32Array.of(0, 4), product: Int32Array.of(0, 1, 2, 3) };
  const offsets = [0.3, -0.2, 0.6, 0];
  const ranker = scoreRanker(lists, { offsets, slotCoefficients: SLOT_COEFFICIENTS });
  const draws = 40_000;
  const [rankings] = sampleRankings(lists, ranker, { prices: PRICES, draws });
  const counts = new Map<string, number>();
  for (let draw = 0; draw < draws; draw++) {
    const key = rankings.subarray(4 * draw, 4 * draw + 4).join();
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  const chiSquared = permutations([0, 1, 2, 3]).reduce((total, order) => {
    const expected = draws * chanceOf(order, offsets, SLOT_COEFFICIENTS);
    return total + ((counts.get(order.join()) ?? 0) - expected) ** 2 / expected;
  }, 0);
  expect(chiSquared).toBeLessThan(49.7); // The 99.9th percentile, on 23 degrees of freedom.
});

test("both parts of the slope match differences of demand summed over every ranking", async () => {
  const demand = rankedDemand();
  const ranker = rankerOf(demand);
  const { rows } = await recoverCosts([{ demand, ranker, prices: PRICES, commission: 0.1 }], {
    draws: 40_000,
  });
  const frozen = { ...ranker, scores: () => ranker.scores(new Float64Array(PRICES)) };
  rows.forEach((row, j) => {
    const slopeUnder = (used: typeof ranker) => {
      const at = (step: number) => enumerate(used, PRICES.with(j, PRICES[j] + step)).quantities[j];
      return (at(1e-5) - at(-1e-5)) / 2e-5;
    };
    const quantity = enumerate(ranker, PRICES).quantities[j];
    expect(row.quantity / quantity).toBeCloseTo(1, 2);
    expect(row.directSlope / slopeUnder(frozen)).toBeCloseTo(1, 2);
    expect(row.rankSlope / (slopeUnder(ranker) - slopeUnder(frozen))).toBeCloseTo(1, 2);
    expect(row.cost).toBeCloseTo(0.9 * (PRICES[j] + quantity / slopeUnder(ranker)), 2);
  });
});

test("held rankings, reweighted, give the demand and slopes of other prices", () => {
  const demand = rankedDemand();
  const market = checkMarket({ id: 0, demand, ranker: rankerOf(demand), prices: PRICES }, []);
  const moved = Float64Array.of(1.7, 1.22, 1.5, 1.17);
  const [held, redrawn] = [true, false].map((holds) => {
    const simulator = new Simulator(
      market,
      { draws: 40_000, seed: 1 },
      holds ? "solve" : "certify",
    );
    return simulator.responses(moved).own;
  });
  expect(held.quantity).not.toEqual(redrawn.quantity);
  for (const part of ["quantity", "directSlope", "rankSlope"]) {
    held[part].forEach((value, j) => expect(value / redrawn[part][j]).toBeCloseTo(1, 2));
  }
});
