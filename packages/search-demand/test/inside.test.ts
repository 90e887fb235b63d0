import { minimise, Random } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { fitSearchDemand, loadSearchDemand } from "../src";
import { climbFromInside } from "../src/fit/inside";
import { shopLog, shopModel } from "./shop";

it("a spread near zero is drawn no further than its variance allows", async () => {
  const { log } = shopLog({ searches: 300, seen: 0, revealed: 0, priceSpread: 0.7 });
  const fit = await fitSearchDemand(log, { ...shopModel, random: ["price"] });
  const saved = JSON.parse(JSON.stringify(fit));
  const at = saved.coefficients.findIndex(({ term }) => term === "sd(price)");
  // A variance of 0.000001 ± 0.02, which the delta method turns into a spread of 0.001 ± 10.
  saved.coefficients[at].estimate = 0.001;
  saved.covariance = saved.covariance.map((row, i) =>
    row.map((value, j) => (i !== at && j !== at ? value : i === j ? 100 : 0)),
  );
  const model = loadSearchDemand(saved);
  const random = Random.fromSeed(1);
  const variances = Array.from(
    { length: 100 },
    () => model.draw(random).coefficients[at].estimate ** 2,
  );
  expect(Math.min(...variances)).toBe(0);
  expect(Math.max(...variances)).toBeCloseTo(4 * 0.02, 5);
});

describe("a solution on a bound", () => {
  const box = { lower: [0], upper: [Infinity], maxStep: [1], tolerance: 1e-9, noise: 0 };
  function climbFromZero(bend) {
    const read = async ([x]) => ({
      value: 0.01 * x + bend * x ** 2 + 10 * x ** 4,
      gradient: Float64Array.of(0.01 + 2 * bend * x + 40 * x ** 3),
    });
    return climbFromInside((from) => minimise(read, from, box), read, Float64Array.of(0), box);
  }

  it("is kept only if the inside is worse", async () => {
    expect(await climbFromZero(5)).toMatchObject({ converged: true, atBound: [true] });
    expect((await climbFromZero(-5)).point[0]).toBeCloseTo(0.5, 2);
  });

  it("is left by a search model whose spread starts at zero", async () => {
    const { log } = shopLog({ searches: 700, seen: 0, revealed: 0, priceSpread: 0.7 });
    // With their correlation held at zero, the likelihood is exactly flat in a spread at zero.
    const options = {
      ...shopModel,
      random: ["price", "rating"],
      correlated: [["price", "rating"]],
      fixed: { "corr(price,rating)": 0, "sd(rating)": 0.01, lambda: 0.5 },
      integration: { nodes: [7, 2] },
      standardErrors: "none",
    };
    const flat = await fitSearchDemand(log, {
      ...options,
      fixed: { ...options.fixed, "sd(price)": 0 },
    });
    const free = await fitSearchDemand(log, { ...options, start: flat });
    expect(free.converged).toBe(true);
    expect(free.logLikelihood).toBeGreaterThan(flat.logLikelihood + 3);
  });
});
