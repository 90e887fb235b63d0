import { expect, test } from "vitest";
import { mainEffects, scenarioEffects } from "../src/effects";
import { chartTexts } from "../../../packages/report/test/figures.js";
import { describeFinding } from "../src/finding";
import { scenariosOf } from "../src/replicate";
import { renderReport } from "../src/report";
import { runStudy } from "../src/study";

const design = { days: 1, epsilons: [1] };

/** Markets of very different sizes, in which privacy and LambdaMART have known effects. */
const replicates = [1, 10, 100, 1000].map((size, index) => ({
  seasons: scenariosOf(design).map(({ opening, epsilon, ranker }) => {
    const noise = [-0.01, 0.01, -0.01, 0.01][index];
    const privacy = epsilon ? (opening === "low" ? 0.2 : -0.3) + noise : 0;
    const accounts = {
      consumerSurplus: size * (1 + privacy),
      profit: size * (epsilon ? 1.03 + noise : 1),
      platformRevenue: size * (ranker === "LambdaMART" ? 1.1 : 1),
    };
    return { accounts };
  }),
}));

test("effects are paired within markets", () => {
  const effect = scenarioEffects(design, replicates).find(
    ({ of, opening, party }) => of === "privacy" && opening === "high" && party === "consumers",
  );
  expect(effect.estimate).toBeCloseTo(-30, 9);
  // Student's quantile for 3 degrees of freedom is 3.182.
  expect(effect.upper).toBeCloseTo(-30 + 3.182 / Math.sqrt(3), 2);
});

test("the finding claims only what the simultaneous intervals support", () => {
  // On its own, the sellers' gain of 3% would be significant.
  const sellers = scenarioEffects(design, replicates).find(
    ({ of, party }) => of === "privacy" && party === "sellers",
  );
  expect(sellers.lower).toBeGreaterThan(0);
  const finding = describeFinding(mainEffects(design, replicates));
  expect(finding[0]).toMatch(/depends on the prices at which sellers open/);
  expect(finding[1]).toMatch(
    /low: consumers gain 20.0% .* not resolved for sellers and the platform/,
  );
  expect(finding[2]).toMatch(/high: consumers lose 30.0% \(25.\d to 34.\d\)/);
  expect(finding[3]).toMatch(/LambdaMART.*the platform gains 10.0%/);
  const few = describeFinding(mainEffects(design, replicates.slice(0, 2)));
  expect(few.join()).not.toMatch(/depends|consumers (gain|lose)/);
});

test("a small study reports every scenario", async () => {
  const study = await runStudy({ days: 2, replicates: 2, epsilons: [1] });
  expect(study.accounts).toHaveLength(12);
  // Six sellers' noise composes as one release with √6 times the sensitivity.
  expect(study.privacy[0].allSellers).toBeGreaterThan(Math.sqrt(6));
  expect(study.privacy[0].allSellers).toBeLessThan(3);
  const page = renderReport(study);
  for (const [caption, texts] of [
    ["against no privacy", ["consumers", "sellers", "platform", "Opening low, ε = 1"]],
    ["The mean markup", ["■ no privacy", "■ ε = 1", "Sellers open high"]],
    ["against random order", ["■ LambdaMART", "Opening high, no privacy"]],
  ])
    expect(chartTexts(page, caption)).toEqual(expect.arrayContaining(texts));
  expect(page).not.toMatch(/NaN|undefined/);
});

test("a study without intervals, or with a repeated level, is refused", async () => {
  await expect(runStudy({ replicates: 1 })).rejects.toThrow(/"replicates" is 1/);
  await expect(runStudy({ epsilons: [1, 1] })).rejects.toThrow(/repeated/);
});
