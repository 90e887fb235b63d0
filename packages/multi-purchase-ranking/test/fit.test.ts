import { logistic, Random } from "@twosided/core-math";
import { cholesky, choleskyInverse } from "@twosided/core-math/internal";
import { describe, expect, it } from "vitest";
import { fitPurchaseModel, fittedProbabilities, simulateConsumers, toLog } from "../src";

const purchaseProbabilities = [0.1, 0.45, 0.3, 0.2, 0.35];
const model = {
  revenues: [1, 1, 1, 1, 1],
  purchaseProbabilities,
  continueViewing: 0.8,
  continueBuying: 0.6,
};

function simulate(visits, { truth = model, length = 5, shuffled = true, seed = 1 } = {}) {
  const random = Random.fromSeed(seed);
  const visit = simulateConsumers(truth, { seed });
  const order = (list) => (shuffled ? random.shuffle(list) : list);
  return Array.from({ length: visits }, () => visit(order([0, 1, 2, 3, 4]).slice(0, length)));
}

/** The chance of one whole visit, step by step. */
function chanceOf({ ranking, viewed, purchased }, [q, s, ...appeals]) {
  return ranking.slice(0, viewed).reduce((chance, product, slot) => {
    const bought = purchased.includes(product);
    const onward = bought ? q * s : q;
    const step = slot < viewed - 1 ? onward : viewed < ranking.length ? 1 - onward : 1;
    return chance * (bought ? appeals[product] : 1 - appeals[product]) * step;
  }, 1);
}

function chanceWithoutViews({ ranking, purchased }, point) {
  return ranking
    .map((_, last) => ({ ranking, viewed: last + 1, purchased }))
    .filter(({ viewed }) => purchased.every((product) => ranking.indexOf(product) < viewed))
    .reduce((total, visit) => total + chanceOf(visit, point), 0);
}

/** Checks a fit's value, its optimality and its errors against differences of a plain likelihood. */
function expectMaximum(fit, feedback, chance) {
  const terms = [...fit.coefficients, ...fit.products];
  const h = 1e-4;
  const at = (...moves) => {
    const point = terms.map(({ estimate }) => estimate);
    for (const [term, by] of moves) point[term] += by;
    return feedback.reduce((total, visit) => total + Math.log(chance(visit, point)), 0);
  };
  expect(fit.converged).toBe(true);
  expect(fit.logLikelihood).toBeCloseTo(at(), 6);
  const across = (i, move) => at([i, h], move) - at([i, -h], move);
  const information = terms.flatMap((_, i) =>
    terms.map((_, j) => (j > i ? 0 : (across(i, [j, -h]) - across(i, [j, h])) / (4 * h * h))),
  );
  const covariance = choleskyInverse(cholesky(information, terms.length), terms.length);
  terms.forEach(({ stdError }, i) => {
    expect(Math.abs(across(i, [i, 0]) / (2 * h)) * stdError).toBeLessThan(2e-3);
    expect(stdError / Math.sqrt(covariance[i * terms.length + i])).toBeCloseTo(1, 2);
  });
}

function expectTruth(terms, truth) {
  expect(terms).toHaveLength(truth.length);
  terms.forEach(({ estimate, stdError }, i) => {
    expect(Math.abs(estimate - truth[i])).toBeLessThan(3.5 * stdError);
  });
}

describe("fitPurchaseModel", () => {
  it.each([
    ["viewed", chanceOf],
    [null, chanceWithoutViews],
  ])("maximises the likelihood with viewed: %s", async (viewed, chance) => {
    const feedback = simulate(1000);
    expectMaximum(await fitPurchaseModel(toLog(feedback), { viewed }), feedback, chance);
  });

  it.each([
    ["viewed", { length: 3 }],
    [null, { length: 3 }],
    [null, { shuffled: false }],
  ])("recovers the truth with viewed: %s from lists %j", async (viewed, lists) => {
    const fit = await fitPurchaseModel(toLog(simulate(40_000, lists)), { viewed });
    expectTruth([...fit.coefficients, ...fit.products], [0.8, 0.6, ...purchaseProbabilities]);
    expect(fit.coefficients[0].stdError).toBeLessThan(0.02);
  });

  describe("with features", () => {
    const prices = [190, 110, 130, 160, 100];
    const appeals = (intercept, slope) =>
      prices.map((p) => logistic(intercept + (slope * p) / 100));
    const truth = { ...model, purchaseProbabilities: appeals(2, -2) };
    const fitTo = (feedback, options) => {
      const log = toLog(feedback);
      const price = log.product.map((product) => prices[product] / 100);
      return fitPurchaseModel({ ...log, price }, { viewed: null, features: ["price"], ...options });
    };
    const buyers = (visits) => simulate(visits, { truth }).filter((v) => v.purchased.length > 0);

    it("conditions on a purchase when only buyers were logged", async () => {
      const feedback = buyers(2500);
      expectMaximum(
        await fitTo(feedback, { onlyBuyers: true }),
        feedback,
        (visit, [q, s, a, b]) => {
          const point = [q, s, ...appeals(a, b)];
          const none = chanceWithoutViews({ ...visit, purchased: [] }, point);
          return chanceWithoutViews(visit, point) / (1 - none);
        },
      );
      const fit = await fitTo(buyers(30_000), { onlyBuyers: true });
      expectTruth(fit.coefficients, [0.8, 0.6, 2, -2]);
      await expect(fitTo(feedback)).rejects.toThrow(/Every visit has a purchase/);
    });

    it("recovers the truth, and predicts from a saved fit", async () => {
      const fit = await fitTo(simulate(20_000, { truth }));
      expectTruth(fit.coefficients, [0.8, 0.6, 2, -2]);
      const saved = JSON.parse(JSON.stringify(fit));
      expect(saved).toEqual(fit);
      expect(fittedProbabilities(saved, [{ price: 1 }])[0]).toBeCloseTo(0.5, 1);
    });
  });

  it("flags estimates on a boundary, fixed terms, and products that no one viewed", async () => {
    const truth = { ...model, continueBuying: 0, purchaseProbabilities: [0, 0.3, 0.3, 0.3, 0.3] };
    const unseen = { ranking: [0, 5], viewed: 1, purchased: [] };
    const log = toLog([...simulate(500, { truth }), unseen]);
    const fit = await fitPurchaseModel(log, { viewed: "viewed", continueViewing: 0.8 });
    expect(fit.coefficients).toMatchObject([
      { estimate: 0.8, status: "fixed" },
      { estimate: 0, stdError: null, status: "boundary" },
    ]);
    expect(fit.products[0]).toMatchObject({ estimate: 0, status: "boundary" });
    expect(fit.products[5]).toMatchObject({ estimate: null, status: "unidentified" });
    expect(fit.converged).toBe(true);
  });

  it.each([
    ["viewed", { length: 1 }],
    [null, { length: 2, shuffled: false }],
  ])("refuses what viewed: %s and lists %j cannot identify", async (viewed, lists) => {
    const fitting = fitPurchaseModel(toLog(simulate(2000, lists)), { viewed });
    await expect(fitting).rejects.toMatchObject({ code: "not-identified" });
  });

  it.each([
    [{ purchased: [0, 0, 1] }, /"purchased", row 3: visit 7 bought beyond the 2 it viewed/],
    [{ slot: [1, 2, 2] }, /"slot", row 3: visit 7 has slot 2 twice/],
    [{ product: ["a", "b", "a"] }, /"product", row 3: its visit lists a twice/],
    [{ viewed: [1, 1, 0] }, /"viewed", row 3: visit 7 has both 1 and 0/],
    [{ viewed: [4, 4, 4] }, /"viewed", row 1: visit 7 viewed 4/],
    [{ purchased: [0, 0, 0] }, /no purchases/],
  ])("refuses a log with %j", async (change, message) => {
    const log = {
      visit: [7, 7, 7],
      product: ["a", "b", "c"],
      slot: [1, 2, 3],
      purchased: [1, 0, 0],
    };
    const fitting = fitPurchaseModel(
      { ...log, viewed: [2, 2, 2], ...change },
      { viewed: "viewed" },
    );
    await expect(fitting).rejects.toThrow(message);
  });

  it("can be aborted", async () => {
    const controller = new AbortController();
    const options = {
      viewed: null,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    };
    await expect(fitPurchaseModel(toLog(simulate(500)), options)).rejects.toThrow(/abort/);
  });
});
