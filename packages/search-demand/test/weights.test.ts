import { mean, sum } from "@twosided/core-math";
import { describe, expect, it } from "vitest";
import { defineSearchDemand, fitSearchDemand, loadSearchDemand } from "../src";
import { hotelLists } from "./hotels";
import { fifthOfNonBuyers, sampled } from "./sampled";
import { shopLog, shopModel } from "./shop";
import { bySlot, roles, variants } from "./variants";

const weighted = { weight: "weight" };

describe("checks of fit under sampling weights", () => {
  const lists = hotelLists(600, { length: 6, hotelCount: 40 });
  const stated = (changes) =>
    defineSearchDemand(lists, {
      ...roles,
      ...bySlot,
      coefficients: { ...variants["a free first click"][1], ...changes },
    });
  const truth = stated();
  const logOf = (seed, oneIn = fifthOfNonBuyers) => {
    const { clicked, purchased } = truth.simulate(lists, { seed });
    return sampled({ ...lists, clicked, purchased }, oneIn);
  };

  it("give the true model statistics near their degrees of freedom", () => {
    const logs = Array.from({ length: 40 }, (_, seed) => logOf(seed));
    const byClicks = logs.map((log) => truth.fitByClicks(log, weighted));
    const bySlots = logs.map((log) => truth.fitBySlot(log, weighted));
    // Each mean has a standard error of about 0.12.
    for (const ratios of [
      byClicks.map(({ chiSquared, degreesOfFreedom }) => chiSquared / degreesOfFreedom),
      bySlots.map(({ chiSquared, slots }) => chiSquared / slots.length),
    ])
      expect(Math.abs(mean(ratios) - 1)).toBeLessThan(0.35);
  });

  it("reject a wrong model", () => {
    const [wrong, log] = [stated({ searchCost: -0.7 }), logOf(1)];
    expect(wrong.fitByClicks(log, weighted).pValue).toBeLessThan(1e-3);
    expect(wrong.fitBySlot(log, weighted).chiSquared).toBeGreaterThan(30);
  });

  it.each([
    ["vary", fifthOfNonBuyers],
    ["are equal", () => 1],
  ])("total the weights, and do not depend on their unit, if they %s", (_, oneIn) => {
    const log = logOf(1, oneIn);
    const scaled = { ...log, weight: log.weight.map((weight) => weight / 8) };
    for (const check of ["fitByClicks", "fitBySlot"])
      expect(truth[check](scaled, weighted).chiSquared).toBeCloseTo(
        truth[check](log, weighted).chiSquared,
        8,
      );
    const purchases = sum(scaled.weight.filter((_, row) => log.purchased[row]));
    for (const rows of [
      truth.fitByClicks(scaled, weighted).counts,
      truth.fitBySlot(scaled, weighted).slots,
    ])
      expect(sum(rows.map((row) => row.purchases))).toBe(purchases);
  });
});

describe("the tests of a shop", () => {
  const shop = { searches: 3000, products: 30, length: 5 };
  const options = { ...shopModel, product: "product", standardErrors: "none" };

  it.each([0, 0.3])(
    "tell shocks of %s from differences in how periods were sampled",
    async (shock) => {
      const whole = shopLog({ ...shop, shock }).log;
      // Two periods thin out their buyers, and the other two everyone else.
      const log = sampled(whole, ({ buys, row }) => (buys === +(whole.period[row] < 2) ? 5 : 1));
      const fit = await fitSearchDemand(log, { ...options, ...weighted });
      expect(fit.testShocks(log, { period: "period" }).detected).toBe(shock > 0);
    },
  );

  it("allow for over-sampled bookings after a fit with booking weights, saved or not", async () => {
    const whole = shopLog({ ...shop, clicksOnly: true }).log;
    const log = sampled(whole, ({ buys, row }) => (buys || whole.randomOrder[row] ? 1 : 5));
    const fixed = { lambda: 0.5 };
    const fit = await fitSearchDemand(log, { ...options, fixed, sampling: "booking-weights" });
    for (const model of [fit, loadSearchDemand(JSON.stringify(fit))]) {
      const predicted = sum(model.fitBySlot(log).slots.map((slot) => slot.predictedPurchases));
      expect(Math.abs(predicted / sum(log.purchased) - 1)).toBeLessThan(0.02);
      expect(model.testPriceSignal(log).detected).toBe(false);
    }
  });
});
