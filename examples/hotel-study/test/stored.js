import { runStudy, simulateMarket } from "../dist/index.js";

const options = {
  simulation: {
    market: "price-war",
    searches: 1500,
    destinations: 2,
    hotels: 8,
    heterogeneity: 0.5,
  },
  destinations: [1],
  draws: 200,
  threads: 1,
};

export const results = {
  async "simulated hotel market"() {
    const { log, provenance } = await simulateMarket(options);
    const { price, slot, clicked, purchased } = log;
    return { provenance, price, slot, clicked, purchased };
  },
  async "hotel study"() {
    const { demand, costs, welfare, truth, provenance } = await runStudy(null, options);
    // These rows rest on small ensembles of trees, whose splits can turn on the last bits.
    const onOneEngine = { welfare, truth: truth.welfare };
    const baseline = welfare.filter(({ ranker }) => ranker === "baseline");
    return { demand: demand.coefficients, costs, baseline, onOneEngine, provenance };
  },
};
