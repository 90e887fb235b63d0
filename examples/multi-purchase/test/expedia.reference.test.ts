import { readExpedia } from "@twosided/datasets";
import { expect, it } from "vitest";
import { expediaShop } from "../src/shops";

it("fits Expedia's clicks, and finds that price deters them", async () => {
  const { shop, fit } = await expediaShop(
    await readExpedia("../shared/data/expedia/train-sample.csv.gz"),
  );
  expect(fit).toMatchObject({ converged: true, visits: 735 });
  const price = fit.coefficients.find(({ term }) => term === "logPrice");
  expect(price.estimate / price.stdError).toBeLessThan(-3);
  expect(shop.truth.revenues).toHaveLength(40);
});
