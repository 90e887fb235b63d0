import { expect, test } from "vitest";
import { mean, Random, standardDeviation } from "../src";
import { halfOfGroups, resampleGroups } from "../src/internal";

const random = Random.fromSeed(1);
const effects = Array.from({ length: 100 }, () => random.normal());
const search = Array.from({ length: 200 }, (_, row) => `s${row % 100}`);
const table = { search, value: Float64Array.from(search, (_, row) => effects[row % 100]) };

test.for([resampleGroups, halfOfGroups])("%o gives the mean's clustered error", (draw) => {
  const means = Array.from({ length: 1000 }, () => mean(draw(table, "search", random).value));
  // A deviation from 1,000 replicates is known to 2.2%.
  expect(standardDeviation(means) / (standardDeviation(effects) / 10)).toBeCloseTo(1, 1);
});

test("a group that is drawn twice becomes two groups, and a half repeats none", () => {
  expect(new Set(resampleGroups(table, "search", random).search).size).toBe(100);
  const half = halfOfGroups(table, "search", random).search;
  expect([half.length, new Set(half).size]).toEqual([100, 50]);
});
