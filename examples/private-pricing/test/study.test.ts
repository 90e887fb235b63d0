import { logistic, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { fitSales } from "../src/markets";
import { renderReport } from "../src/report";
import { runStudy } from "../src/study";

test("a small study compares every policy, and tighter limits cost more", async () => {
  const study = await runStudy({ customers: 200, replicates: 1, trials: 20 });
  expect(new Set(study.regret.map(({ policy }) => policy)).size).toBe(6);
  const costs = study.costs
    .filter(({ kind }) => kind.startsWith("Demand"))
    .map(({ revenueLost }) => revenueLost);
  expect(costs).toEqual(costs.toSorted((a, b) => b - a));
  expect(costs[0]).toBeGreaterThan(0);
  expect(renderReport(study)).toContain("Lower bound on ε");
});

test("a market is fitted to sales whose purchases are named", async () => {
  const random = Random.fromSeed(1);
  const cost = Array.from({ length: 3000 }, () => 100 * random.uniform());
  const brand = cost.map((price) =>
    random.uniform() < logistic(2 - 0.04 * price) ? "ours" : "theirs",
  );
  const columns = { demand: "brand", bought: ["ours"], price: "cost", features: [] };
  const { demand } = await fitSales({ cost, brand }, columns, 1);
  expect(demand.theta[1]).toBeCloseTo(-0.04, 2);
  await expect(fitSales({ cost, brand }, { ...columns, bought: ["Ours"] }, 1)).rejects.toThrow(
    /never holds "Ours"/,
  );
});

test("categories keep their spelling, and each but the first gets a term", async () => {
  const random = Random.fromSeed(1);
  const region = Array.from({ length: 3000 }, (_, row) => ["1.1", "1.10"][row % 2]);
  const cost = region.map(() => random.uniform());
  const sold = cost.map((price, row) => Number(random.uniform() < logistic((row % 2) - price)));
  const columns = { demand: "sold", price: "cost", features: [], categories: ["region"] };
  const { fits } = await fitSales({ region, cost, sold }, columns, 1);
  expect(fits[1].term).toBe("region = 1.10");
  expect(Math.abs(fits[1].estimate - 1)).toBeLessThan(3 * fits[1].stdError);
  await expect(fitSales({ region: cost, cost, sold }, columns, 1)).rejects.toThrow(/3000 labels/);
});

test("columns without a file are refused, not ignored", async () => {
  await expect(runStudy({ features: ["age"] })).rejects.toThrow(/need a sales file/);
});
