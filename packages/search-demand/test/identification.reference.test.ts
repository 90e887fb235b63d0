import { indicesWhere, takeRows } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { describe, expect, it } from "vitest";
import { fitSearchDemand } from "../src";
import { readData, sharedPath } from "./shared-data";

const priceOf = (fit) => fit.coefficients.find(({ term }) => term === "price").estimate;

describe("product effects", () => {
  it.for(["hidden-quality", "shared-owners"])("recover the price slope of %s", async (name) => {
    const log = await readTable(sharedPath(`cases/marketplace/${name}.csv.gz`));
    const fit = await fitSearchDemand(log, {
      search: "qid",
      product: "sku",
      slot: "rank",
      price: "price",
      clicked: "click",
      purchased: "buy",
      randomOrder: "rnd",
      visible: ["rating", "size"],
      priceShifters: ["member"],
      random: ["price", "searchCost"],
      correlated: [["price", "searchCost"]],
    });
    expect(fit.converged).toBe(true);
    expect(Math.abs(priceOf(fit) / -0.04 - 1)).toBeLessThan(0.12);
    expect(fit.testShocks(log, { period: "day" }).detected).toBe(false);
  });

  it.for(["gumbel", "normal"])("converge on a real city, with %s errors", async (errors) => {
    const all = await readData("expedia/one-city.csv.gz");
    const city = indicesWhere(all.price.length, (row) => Number(all.destination[row]) === 8192);
    const fit = await fitSearchDemand(takeRows(all, city), {
      product: "hotel",
      price: "price",
      slot: "slot",
      purchased: "booked",
      randomOrder: "randomOrder",
      range: { price: [10, 1000] },
      visible: ["stars", "review", "chain", "location", "promotion"],
      errors,
    });
    expect(fit.converged).toBe(true);
    expect(fit.productEffects()).toHaveLength(48);
    expect(priceOf(fit)).toBeLessThan(0);
  });
});
