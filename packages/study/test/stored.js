import {
  fitMarketplace,
  loadDesignedRanker,
  loadMarketplace,
  simulateMarketplace,
} from "../dist/index.js";

const POLICIES = {
  dearer: { commission: 0.2 },
  best: { score: "2 * rating - logPrice", noise: 1 },
};
const QUICK = { pricing: ["fixed", "constant-cost"], sensitivity: false, threads: 1 };

const simulate = (searches) =>
  simulateMarketplace({ searches, categories: 1, products: 4, months: 2, threads: 1 });

let fitted;
const fit = () =>
  (fitted ??= simulate(1200).then(({ log, config }) =>
    fitMarketplace(log, { config, levels: [], draws: 100, threads: 1 }),
  ));

let designed;
const design = () =>
  (designed ??= fit().then((marketplace) =>
    marketplace.design({ pricing: "constant-cost", rounds: 1, intervals: "none", threads: 1 }),
  ));

export const results = {
  async "ranking design"() {
    const { values, rows, provenance } = await design();
    return { values, rows, provenance };
  },
  async "simulated marketplace"() {
    const { log, provenance } = await simulate(200);
    const { price, slot, clicked, purchased } = log;
    return { provenance, price, slot, clicked, purchased };
  },
  async "fitted marketplace"() {
    const { demand, ranking, costs, estimates, provenance } = await fit();
    const { experiment, demandShocks, priceSignal } = estimates;
    const checks = { experiment, demandShocks, priceSignal };
    return { demand: demand.coefficients, slope: ranking.priceSlope, costs, checks, provenance };
  },
  async "policy evaluation"() {
    const { rows, provenance } = await (await fit()).evaluate(POLICIES, QUICK);
    return { rows, provenance };
  },
};

export const samples = {
  "twosided/designed-ranker": {
    algorithm: "ranking design",
    async make() {
      const { ranker } = await design();
      const { log } = await simulate(200);
      const columns = ranker.features.map((name) => [name, log[name].slice(0, 12)]);
      return { model: ranker, input: Object.fromEntries(columns) };
    },
    behave(saved, rows) {
      const ranker = loadDesignedRanker(saved);
      return { scores: ranker.predict(rows), slots: ranker.rank(rows, { seed: 1 }) };
    },
  },
  "twosided/marketplace": {
    algorithm: "policy evaluation",
    // A stated ranking keeps the trees, and so most of the bytes, out of the sample.
    async make() {
      const { log, config, truth } = await simulate(200);
      const options = { config, ranking: truth.ranking, levels: [], draws: 100, threads: 1 };
      return { model: await fitMarketplace(log, options), input: POLICIES };
    },
    behave: async (saved, policies) =>
      (await (await loadMarketplace(saved)).evaluate(policies, QUICK)).rows,
  },
};
