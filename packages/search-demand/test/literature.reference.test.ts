import { mean } from "@twosided/core-math";
import { readExpedia } from "@twosided/datasets";
import { describe, expect, it } from "vitest";
import { defineSearchDemand, fitLogit, fitSearchDemand } from "../src";
import { NormalShocks } from "../src/shocks/normal";
import { Slopes } from "../src/shocks/shocks";
import { assignColumns } from "../src/simulators/pool";
import { SmoothedPatterns } from "../src/simulators/smoothed";
import { brandLog, brandModel, brandTruth } from "./brands";
import { makeOffer } from "./offers";
import {
  electricityModel,
  readBrandLogs,
  readData,
  readReference,
  realFiles,
  sharedPath,
  trialCost,
  weiJiangModel,
} from "./shared-data";

const inOrder = { clickOrder: "clickOrder" };

/** The smoothed chance of a pattern, at given draws for each row and then for the outside option. */
function smoothedChance(offer, pattern, { seen, revealed }, simulator, model) {
  const draws = revealed[0].length;
  const length = offer.to;
  const cells = () => new Float64Array(512 * draws);
  const pool = {
    draws,
    columns: 512,
    standard: cells(),
    revealed: cells(),
    revealedSlope: cells(),
  };
  const starts = new Int32Array(length + 1);
  assignColumns(pool, 0, length, starts);
  starts.forEach((start, row) => {
    pool.standard.set(seen[row], start);
    pool.revealed.set(revealed[row] ?? [], start);
  });
  const slopes = new Slopes(length);
  new SmoothedPatterns(pool, simulator, { isOrdered: true, ...model }, length).chance(
    offer,
    pattern,
    slopes,
    0,
    -1,
  );
  return Math.exp(slopes.value);
}

describe("Ursu, Seiler and Honka's design", async () => {
  const { patterns, exactMleInHouse } = readReference("ursu-seiler-honka");
  const logs = await readBrandLogs();
  const truth = defineSearchDemand(logs[0], { ...brandModel, coefficients: brandTruth });

  it("has the 261 outcome probabilities of an independent quadrature", () => {
    const { byConsumer } = truth.likelihood(brandLog(patterns.rows), inOrder);
    expect(byConsumer).toHaveLength(261);
    patterns.rows.forEach(({ quadrature }, i) =>
      expect(Math.abs(Math.exp(byConsumer[i]) - quadrature)).toBeLessThan(1e-6),
    );
    expect(truth.likelihood(logs[0], inOrder).logLikelihood).toBeCloseTo(-4458.03, 2);
  });

  it("is recovered over the 50 datasets", async () => {
    const fits = [];
    for (const log of logs)
      fits.push(
        await fitSearchDemand(log, {
          ...brandModel,
          ...inOrder,
          sampling: "complete",
          standardErrors: "outer-product",
        }),
      );
    fits.forEach(({ converged, logLikelihood }, i) => {
      expect(converged).toBe(true);
      expect(logLikelihood).toBeCloseTo(exactMleInHouse.fits[i].logLik, 2);
    });
    exactMleInHouse.fits[0].seOpg.forEach((error, k) =>
      expect(fits[0].coefficients[k + 1].stdError).toBeCloseTo(error, 3),
    );
    fits[0].coefficients.forEach(({ term }, k) => {
      const squares = fits.map(
        ({ coefficients }) => (coefficients[k].estimate - brandTruth[term]) ** 2,
      );
      expect(Math.sqrt(mean(squares))).toBeLessThan(term === "searchCost" ? 0.07 : 0.082);
    });
  });

  it("has their kernel simulator's probabilities, at fixed draws", () => {
    const { consumers, theta, m } = readReference("ursu-seiler-honka-kernel");
    const simulator = {
      inequalities: "maxima",
      smoothing: { order: 1 / 18, search: 1 / 4, choice: 1 / 7 },
    };
    for (const { products, clicks, buy, eps, eta, probability } of consumers) {
      const brands = products.slice(1);
      const offer = makeOffer(
        brands.map((brand) => theta[brand - 1] + m),
        brands.map(() => m),
        0,
      );
      const pattern = {
        clicks: Int32Array.from(clicks.keys()),
        clickCount: clicks.length,
        bought: brands.indexOf(buy),
      };
      const draws = { seen: [...eta.slice(1), eps[0]], revealed: eps.slice(1) };
      expect(
        smoothedChance(offer, pattern, draws, simulator, { scale: 1 }) / probability,
      ).toBeCloseTo(1, 6);
    }
  });
});

describe("Wei and Jiang's model", async () => {
  const { fixedDraws, truth } = readReference("wei-jiang");
  const log = await readData("search/wei-jiang-simulated.csv.gz");

  it("has their option values, and their smoothed likelihood at fixed draws", () => {
    const optionValue = new NormalShocks("exp").optionValues.at(0);
    fixedDraws.mByPosition.forEach((m, i) => {
      optionValue.read(truth[7] + truth[8] * Math.log(i + 1));
      // Their values come from a table.
      expect(optionValue.value).toBeCloseTo(m, 3);
    });
    for (const { session, positions, eps, eps0, ...expected } of fixedDraws.sessions) {
      const rows = positions.map((position) =>
        log.session.findIndex((id, row) => id === session && log.position[row] === position),
      );
      const gaps = positions.map((position) => fixedDraws.mByPosition[position - 1]);
      const utility = (row) =>
        [...weiJiangModel.visible, "log_price"].reduce(
          (total, name, k) => total + truth[k] * log[name][row],
          0,
        );
      const offer = makeOffer(
        rows.map((row, j) => utility(row) + gaps[j]),
        gaps,
        truth[6],
      );
      const clickCount = rows.filter((row) => log.click[row]).length;
      const pattern = {
        clicks: Int32Array.from(rows.keys()),
        clickCount,
        bought: rows.findIndex((row) => log.buy[row]),
      };
      for (const sharpness of [3, 7]) {
        const simulator = {
          inequalities: "pairs",
          smoothing: { search: 1 / sharpness, choice: 1 / sharpness },
        };
        const draws = { seen: [...eps.map(() => []), eps0], revealed: eps };
        const chance = smoothedChance(offer, pattern, draws, simulator, {
          scale: 0,
          freeFirstClick: true,
        });
        expect(Math.log(1e-16 + chance)).toBeCloseTo(expected[`logLikW${sharpness}`], 5);
      }
    }
  });
});

describe("the logits of Train's electricity data", async () => {
  const { conditionalLogit, mixedLogit } = readReference("logit-electricity");
  const data = await readData("choice/electricity.csv");

  it("match mlogit's conditional logit", async () => {
    const { coefficients, logLikelihood } = await fitLogit(data, electricityModel);
    expect(logLikelihood).toBeCloseTo(conditionalLogit.logLik, 6);
    coefficients.forEach(({ estimate, stdError }, k) => {
      expect(estimate).toBeCloseTo(conditionalLogit.coef[k], 5);
      expect(stdError).toBeCloseTo(conditionalLogit.seHessian[k], 5);
    });
  });

  it("match xlogit's mixed logit", async () => {
    const options = {
      ...electricityModel,
      consumer: "id",
      random: electricityModel.terms,
      draws: 100,
    };
    const { coefficients, logLikelihood } = await fitLogit(data, options);
    expect(logLikelihood).toBeCloseTo(mixedLogit.logLik, 4);
    coefficients.forEach(({ estimate, stdError }, k) => {
      expect(estimate).toBeCloseTo(mixedLogit.coef[k], 3);
      expect(stdError / mixedLogit.se[k]).toBeCloseTo(1, 2);
    });
  });
});

describe.each(realFiles)("$name", async ({ name, visible, ...expected }) => {
  const log = await readData(`search/${name}.csv.gz`);
  const model = { price: "logPrice", slot: "slot", visible, threads: 1 };

  it.each(["normal", "gumbel"])(
    "reaches the known maximum with %s errors, from random starts too",
    async (errors) => {
      const fit = await fitSearchDemand(log, {
        ...model,
        errors,
        searchCost: trialCost,
        starts: 3,
      });
      expect(fit.converged).toBe(true);
      expect(fit.diagnostics.sampling).toBe("clicks");
      for (const reached of fit.diagnostics.starts)
        expect(Math.abs(reached - expected[errors])).toBeLessThan(0.01);
    },
  );

  it.each(["normal", "gumbel"])(
    "fits clicks by slot by default, with %s errors",
    async (errors) => {
      const { slots, chiSquared } = (await fitSearchDemand(log, { ...model, errors })).fitBySlot(
        log,
      );
      expect(chiSquared).toBeLessThan(2 * slots.length);
    },
  );
});

describe("the Expedia sample", async () => {
  const log = await readExpedia(sharedPath("data/expedia/train-sample.csv.gz"));
  const model = {
    price: "price",
    slot: "slot",
    randomOrder: "randomOrder",
    visible: ["prop_starrating"],
  };

  it("is refused until its absurd prices are dealt with", async () => {
    await expect(fitSearchDemand(log, model)).rejects.toThrow(
      /Extreme values .* "price": row \d+ \(944349/,
    );
    const { converged, diagnostics, coefficients } = await fitSearchDemand(log, {
      ...model,
      range: { price: [10, 1000] },
    });
    expect(converged).toBe(true);
    expect(diagnostics).toMatchObject({
      sampling: "clicks-and-bookings",
      searches: 2322,
      setAside: 81,
    });
    expect(coefficients[1].estimate + 3 * coefficients[1].stdError).toBeLessThan(0);
  });
});
