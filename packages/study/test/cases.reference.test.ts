import { readFileSync } from "node:fs";
import { median } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { fitMarketplace } from "../dist/index.js";

const CASES = "../shared/cases/marketplace";

// These logs come from a simulator that shares no code with ours.
it.each(["hidden-quality", "shared-owners"])("is right, and says ok, on %s", async (name) => {
  const shop = parse(readFileSync(`${CASES}/shop.yaml`, "utf8"));
  const config = { ...shop, columns: { ...shop.columns, seller: "seller" } };
  const { estimates, costs } = await fitMarketplace(`${CASES}/${name}.csv.gz`, {
    config,
    levels: [],
  });
  const truth = await readTable(`${CASES}/${name}-truth.csv`);
  const { demand, platform } = estimates;
  const price = demand.coefficients.find(({ term }) => term === "price");
  const medianCost = median(costs.map(({ cost }) => cost));

  expect(Math.abs(price.estimate / -0.04 - 1)).toBeLessThan(0.12);
  expect(Math.abs(medianCost / median(truth.cost) - 1)).toBeLessThan(0.08);
  expect(Math.abs(platform.priceSlope.estimate / -3 - 1)).toBeLessThan(0.1);
  for (const step of [demand, platform, estimates.costs])
    expect(step).toMatchObject({ status: "ok", reason: null });
});
