import { runStudy, simulateMarket } from "../dist/index.js";

const options = {
  simulation: { searches: 1500, destinations: 2, hotels: 8, heterogeneity: 0.5 },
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
    return { demand: demand.coefficients, costs, welfare, truth: truth.welfare, provenance };
  },
};
