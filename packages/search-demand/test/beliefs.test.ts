import { describe, expect, it } from "vitest";
import { defineSearchDemand } from "../dist/index.js";
import { testOnSimulatedLog } from "./beliefs.js";
import { hotelLists, hotelLog, hotelModel, hotelTruth } from "./hotels.js";

describe("the score test of beliefs", () => {
  it.for([
    [false, "cost-only"],
    [true, "cost-and-beliefs"],
  ])("finds from displacement whether consumers read ranks: %s", async ([readsRanks, account]) => {
    const test = await testOnSimulatedLog(5000, { readsRanks, hasAds: true, seed: 1 });
    expect(test).toMatchObject({ preferred: account, identifiedBy: "displacement" });
    expect(Math.abs(test.weight.estimate - +readsRanks)).toBeLessThan(3 * test.weight.stdError);
  });

  it("does not choose where each slot has one rank", async () => {
    const test = await testOnSimulatedLog(1500, { readsRanks: true, hasAds: false, seed: 1 });
    expect(test).toMatchObject({ preferred: "neither", identifiedBy: "the form of search cost" });
    expect(test.weight.stdError).toBeGreaterThan(2);
  });

  it("refuses a model without beliefs about rank, and a tiny log", () => {
    const lists = hotelLists(40);
    const state = (beliefs) =>
      defineSearchDemand(lists, { ...hotelModel, beliefs, coefficients: hotelTruth });
    const log = hotelLog(state(), lists);
    expect(() => state({ rank: false }).testBeliefs(log)).toThrow(/rank is a sign/);
    expect(() => state().testBeliefs(log)).toThrow(/too small/);
  });
});
