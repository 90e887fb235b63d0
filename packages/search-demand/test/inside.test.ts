import { minimise } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { fitSearchDemand } from "../src";
import { climbFromInside } from "../src/fit/inside";
import { shopLog, shopModel } from "./shop";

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
