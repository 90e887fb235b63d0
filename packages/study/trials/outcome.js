import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isTwosidedError, median } from "@twosided/core-math";
import { fitMarketplace } from "@twosided/study";

const PRICINGS = ["fixed", "constant-cost"];

/** The study sees the log, its config and the policies, and nothing of the truth. */
async function study({ log, config, policies, seed }, options) {
  const folder = mkdtempSync(join(tmpdir(), "twosided-trial-"));
  try {
    const path = join(folder, "log.csv");
    writeFileSync(path, log);
    const marketplace = await fitMarketplace(path, {
      config,
      seed,
      markets: "all",
      levels: [],
      threads: 1,
      ...options,
    });
    const { rows } = await marketplace.evaluate(policies, {
      pricing: PRICINGS,
      sensitivity: false,
      threads: 1,
    });
    const costs = marketplace.costs.map(({ cost }) => cost).filter(Number.isFinite);
    const estimates = {
      priceCoefficient: marketplace.estimates.demand.coefficients?.find(
        ({ term }) => term === "price",
      )?.estimate,
      medianCost: costs.length > 0 ? median(costs) : null,
      rankingSlope: marketplace.ranking?.priceSlope?.estimate,
      revenue: rows.find(({ ranker, pricing }) => ranker === "baseline" && pricing === "fixed")
        ?.revenue,
    };
    return { estimates, steps: marketplace.estimates, rows };
  } catch (error) {
    if (!isTwosidedError(error)) throw error;
    return { estimates: {}, steps: null, rows: [], refusal: error.message };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** What the study says of a trial's marketplace, beside the truth. `options` are those of its fit. */
export async function runTrial(trial, options = {}) {
  const started = process.cpuUsage();
  const { estimates, steps, rows, refusal } = await study(trial, options);
  const { user, system } = process.cpuUsage(started);
  const { kind, seed, traits, meetsAssumptions, hasEnoughData } = trial;
  const { welfare, ...truth } = trial.truth;
  return {
    kind,
    seed,
    traits,
    meetsAssumptions,
    hasEnoughData,
    seconds: (user + system) / 1e6,
    estimates,
    steps,
    truth,
    rows: welfare.map(({ policy, pricing, consumerSurplusChange, stdError }) => {
      const found = rows.find((row) => row.ranker === policy && row.pricing === pricing);
      return {
        policy,
        pricing,
        status: found?.status ?? "refused",
        reason: found ? found.reason : refusal,
        estimate: found?.consumerSurplusChange ?? null,
        estimateError: found?.simulationError?.consumerSurplusChange ?? null,
        interval: found?.intervals?.consumerSurplusChange ?? null,
        truth: consumerSurplusChange,
        truthError: stdError,
      };
    }),
  };
}
