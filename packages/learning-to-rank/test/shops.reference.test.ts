import { filterRows } from "@twosided/core-math";
import { readTable } from "@twosided/datasets";
import { expect, test } from "vitest";
import { fitPlatformModel } from "../src/index";
import { sharedPath } from "./real-data.js";

// These logs come from a simulator that shares no code with ours, and its ranking's slope is −3.
test.each(["hidden-quality", "shared-owners"])(
  "the slope in price is found on %s",
  async (name) => {
    const all = await readTable(sharedPath(`cases/marketplace/${name}.csv.gz`));
    const log = filterRows(all, (row) => !all.rnd[row]);
    const { priceSlope } = await fitPlatformModel(
      { ...log, logPrice: log.price.map(Math.log) },
      {
        query: "qid",
        slot: "rank",
        product: "sku",
        features: ["logPrice", "rating", "size", "member"],
        logPriceFeatures: ["logPrice"],
        folds: 2,
      },
    );
    expect(priceSlope.stdError).toBeLessThan(0.1);
    expect(Math.abs(priceSlope.estimate + 3)).toBeLessThan(2 * priceSlope.stdError);
  },
);
