import { logistic, Random } from "@twosided/core-math";
import * as pricing from "../src";

const features = (level, price) => [1, level - 1, -price];
const bounds = { dimension: 3, featureBound: 2, parameterBound: 10, priceRange: [0, 1] };
const model = { ...bounds, features };
const truth = { features, theta: [2, 1.2, 5], priceRange: [0, 1] };
const market = { ...truth, drawContext: (random) => random.integer(3) };
const groups = [
  { share: 1, profiles: [6, 3, 1] },
  { share: 1, profiles: [1, 3, 6] },
];
const budget = { epsilon: 5, delta: 1e-6, insecureSeed: 1 };
const privately = { ...model, ...budget, horizon: 2000 };

function serve(policy, customers = 2000) {
  const { regret, path } = pricing.simulatePricing(policy, market, { customers });
  return { policy, regret, path, estimate: policy.estimate, privacy: policy.privacy };
}

function sales(count) {
  const random = Random.fromSeed(1);
  return Array.from({ length: count }, () => {
    const level = random.integer(3);
    const price = random.uniform();
    return { level, price, bought: +(random.uniform() < logistic(0.8 + 1.2 * level - 5 * price)) };
  });
}

const newCustomer = (insecureSeed) => pricing.localCustomer({ ...model, epsilon: 5, insecureSeed });

function visit(customer, broadcast, context) {
  const price = customer.quote(context, broadcast);
  return { price, report: customer.report({ context, price, demand: +(price < 0.5) }, broadcast) };
}

function serveLocally(seller, customers) {
  for (let count = 0; count < customers; count++)
    seller.receive(
      visit(newCustomer(count + 1000 * customers), seller.broadcast(), count % 3).report,
    );
  return { seller, estimate: seller.estimate, plan: seller.broadcast().plan };
}

const newSeller = () => pricing.localSeller({ ...bounds, horizon: 1000, epsilon: 5 });

export const results = {
  privatePricing: () => ({
    ...serve(pricing.privatePricing(privately)),
    sigma: pricing.gaussianSigma({ epsilon: 1, delta: 1e-6, sensitivity: 1 }),
    epsilon: pricing.gaussianEpsilon({ sigma: 3, delta: 1e-6, sensitivity: 1 }),
    composed: pricing.composePure({ epsilon: 0.1, count: 50, delta: 1e-6 }),
  }),
  perturbedMlePricing: () => serve(pricing.perturbedMlePricing(privately)),
  noisyInputPricing: () => serve(pricing.noisyInputPricing(privately)),
  localPricing: () => serve(pricing.localPricing(privately)),
  localSeller: () => serveLocally(newSeller(), 400),
  localCustomer() {
    const customer = newCustomer(1);
    return { provenance: customer.provenance, ...visit(customer, newSeller().broadcast(), 2) };
  },
  optimisticPricing: () => serve(pricing.optimisticPricing(model), 500),
  thompsonPricing: () => serve(pricing.thompsonPricing({ ...model, seed: 1 }), 500),
  fairPricing: () =>
    serve(pricing.fairPricing({ ...model, groups, maxDemandGap: 0.05, seed: 1 }), 200),
  solveFairPrices: async () => ({
    groups: await pricing.solveFairPrices({ ...truth, groups }, { maxDemandGap: 0.05 }),
    individuals: await pricing.solveFairPrices({ ...truth, groups }, { maxPriceGap: () => 0.05 }),
  }),
  fitDemand: () =>
    pricing.fitDemand(sales(500), { demand: "bought", features: ["level", "price"] }),
  fitPrivateDemand: () =>
    pricing.fitPrivateDemand(sales(3000), {
      demand: "bought",
      features: { level: [0, 2], price: [0, 1] },
      customer: null,
      ...budget,
    }),
  simulatePricing: () =>
    pricing.simulatePricing({ quote: () => ({ id: 0, price: 0.4 }), observe: () => true }, market, {
      customers: 100,
    }),
  auditPrivacy: () =>
    pricing.auditPrivacy((neighbour, seed) => [2 * neighbour + Random.fromSeed(seed).normal()], {
      delta: 1e-6,
      trials: 400,
    }),
};

const usedPolicy = () => serve(pricing.privatePricing(privately), 300).policy;

export const samples = {
  "twosided/pricing-policy": {
    make: () => ({ model: usedPolicy() }),
    // It is published, and only `cite` reads it back.
    behave: (saved) => ({ isCited: pricing.cite(saved).bibtex.includes("{chen2022,") }),
  },
  "twosided/pricing-policy-secret": {
    algorithm: "privatePricing",
    make: () => ({ model: usedPolicy().secretState() }),
    behave: (saved) => serve(pricing.loadPricing(saved, { features }), 1000),
  },
  "twosided/pricing-snapshot": {
    algorithm: "privatePricing",
    make: () => ({ model: usedPolicy().snapshot() }),
    behave(saved) {
      const server = pricing.pricingServer(saved, { features, log() {} });
      return { prices: [0, 1, 2].map((level) => server.quote(level, { customer: level }).price) };
    },
  },
  "twosided/local-pricing-seller": {
    algorithm: "localSeller",
    make: () => ({ model: serveLocally(newSeller(), 30).seller }),
    behave: (saved) => serveLocally(pricing.loadLocalSeller(saved), 300),
  },
  "twosided/local-pricing-broadcast": {
    algorithm: "localCustomer",
    make: () => ({ model: serveLocally(newSeller(), 300).seller.broadcast() }),
    behave: (saved) => visit(newCustomer(1), saved, 2),
  },
  "twosided/local-pricing-customer-secret": {
    make() {
      const customer = newCustomer(1);
      const broadcast = newSeller().broadcast();
      visit(customer, broadcast, 2);
      return { model: customer.secretState(), input: broadcast };
    },
    behave(saved, broadcast) {
      const customer = pricing.loadLocalCustomer(saved, { features });
      return { privacy: customer.privacy, report: visit(customer, broadcast, 0).report };
    },
  },
};
