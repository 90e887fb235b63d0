import { mean, standardDeviation } from "@twosided/core-math";
import { expect, test } from "vitest";
import {
  fitPlatformModel,
  fitSequentialLogit,
  fitSlotCoefficients,
  loadPlatformModel,
  platformQuality,
  sampleSlots,
} from "../src/index";
import { simulateGradedLog, simulatePlatformLog } from "./simulate.js";
import { permutations } from "./support.js";

const ROLES = { query: "query", slot: "slot" };

test("sampled rankings come as often as the sequential logit says", () => {
  const scores = [0.5, -0.3, 1.2, 0];
  const slotCoefficients = [2, 0.5];
  const draws = sampleSlots({ query: [1, 1, 1, 1] }, scores, {
    query: "query",
    slotCoefficients,
    draws: 10_000,
  });
  for (const order of permutations([0, 1, 2, 3])) {
    const chance = order.reduce((product, row, slot) => {
      const odds = (other) => Math.exp(slotCoefficients[Math.min(slot, 1)] * scores[other]);
      return (
        (product * odds(row)) / order.slice(slot).reduce((total, other) => total + odds(other), 0)
      );
    }, 1);
    const seen =
      draws.filter((slots) => order.every((row, slot) => slots[row] === slot + 1)).length / 10_000;
    expect(Math.abs(seen - chance)).toBeLessThan(4 * Math.sqrt(chance / 10_000));
  }
});

test("slot coefficients miss the truth by as much as their standard errors say", async () => {
  const log = simulateGradedLog({ queries: 300, size: 6 });
  const slotCoefficients = [2, 1.5, 1, 0.5, 0.2];
  const errors = [];
  for (const slot of sampleSlots(log, log.a, { query: "query", slotCoefficients, draws: 40 })) {
    const { slots } = await fitSlotCoefficients({ ...log, slot }, log.a, ROLES);
    errors.push(...slots.map((row, n) => (row.estimate - slotCoefficients[n]) / row.stdError));
  }
  expect(Math.abs(mean(errors))).toBeLessThan(0.25);
  expect(Math.abs(standardDeviation(errors) - 1)).toBeLessThan(0.15);
});

test("tied slots are chosen from the same rows", async () => {
  const rows = { query: [1, 1, 1, 2, 2], slot: [1, 1, 9, 3, 4], x: [1, 0, 0, 0, 1] };
  const { coefficients, logLikelihood } = await fitSequentialLogit(rows, {
    ...ROLES,
    features: ["x"],
  });
  const literal = (b) => b - 2 * Math.log(Math.exp(b) + 2) - Math.log(Math.exp(b) + 1);
  const { estimate } = coefficients[0];
  expect(logLikelihood).toBeCloseTo(literal(estimate), 12);
  expect(literal(estimate + 1e-4) - literal(estimate - 1e-4)).toBeCloseTo(0, 10);
});

test("an order that is certain, or a feature that cannot matter, is flagged", async () => {
  const rows = {
    query: [1, 1, 1, 2, 2],
    slot: [1, 2, 3, 1, 2],
    x: [3, 2, 1, 5, 4],
    nights: [2, 2, 2, 7, 7],
  };
  expect((await fitSequentialLogit(rows, { ...ROLES, features: ["x"] })).converged).toBe(false);
  expect((await fitSlotCoefficients(rows, rows.x, ROLES)).converged).toBe(false);
  await expect(fitSequentialLogit(rows, { ...ROLES, features: ["x", "nights"] })).rejects.toThrow(
    /nights.*always zero/,
  );
  await expect(fitSlotCoefficients({ ...rows, slot: rows.nights }, rows.x, ROLES)).rejects.toThrow(
    "no order to explain",
  );
});

test("a platform model saves, and beats a random order on new queries", async () => {
  const { log, features } = simulatePlatformLog({ queries: 200, hotels: 300, noise: 0 });
  const platform = await fitPlatformModel(log, { ...ROLES, features, folds: 2, trees: 15 });
  const loaded = loadPlatformModel(JSON.stringify(platform));
  expect(loaded.predict(log)).toEqual(platform.scores);
  expect(loaded.slotCoefficients).toEqual(platform.slotCoefficients);

  const fresh = simulatePlatformLog({ queries: 50, hotels: 300, noise: 0, seed: 2 }).log;
  expect(() => platformQuality(platform, fresh, { slot: "slot" })).toThrow("needs new queries");
  const table = platformQuality(
    platform,
    { ...fresh, query: fresh.query.map((id) => id + 1000) },
    { slot: "slot" },
  );
  expect(table.map(({ model }) => model)).toEqual([
    "random",
    "fold 1",
    "fold 2",
    "ensemble",
    "platform",
  ]);
  for (const row of table.slice(1)) expect(row.concordanceLoss).toBeLessThan(0.35);
});
