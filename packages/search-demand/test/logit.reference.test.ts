import { Random } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { fitLogit } from "../src";
import { choose } from "./choose";

describe("a mixed logit", () => {
  const terms = ["p", "a", "b"];
  function panel(seed, spread) {
    const random = Random.fromSeed(seed);
    return Array.from({ length: 200 }, (_, consumer) => {
      const tastes = [-1 + spread * random.normal(), 1 + random.normal(), 0.5 + random.normal()];
      return Array.from({ length: 6 }, (_, k) =>
        choose(
          Array.from({ length: 4 }, () => {
            const [p, a, b] = terms.map(() => random.normal());
            const shock = -Math.log(-Math.log(random.uniform()));
            const utility = tastes[0] * p + tastes[1] * a + tastes[2] * b + shock;
            return { search: 6 * consumer + k, consumer, p, a, b, utility };
          }),
        ),
      );
    }).flat(2);
  }
  const mixed = { terms, random: terms, consumer: "consumer", threads: 1 };

  it("leaves a spread of zero that is only a resting point", async () => {
    // The climb overshoots to zero here. A product rule of 13³ nodes puts the maximum at −1226.
    const fit = await fitLogit(panel(10, 0.5), mixed);
    expect(fit.converged).toBe(true);
    expect(Math.abs(fit.logLikelihood + 1226)).toBeLessThan(1);
    expect(fit.coefficients[3].estimate).toBeCloseTo(0.55, 1);
  });
});
