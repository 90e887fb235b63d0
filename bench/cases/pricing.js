import * as pricing from "@twosided/contextual-pricing-dp";
import { logistic, Random } from "@twosided/core-math";
import { hard, wide } from "../../packages/contextual-pricing-dp/bench/markets.js";
import { paperMethod, r, sameNumbers } from "../harness/peers.js";

const PRIVACY = { epsilon: 1, delta: 1e-10 };
const CUSTOMERS = { unit: "customers", sizes: [2000, 50_000, 500_000] };

/** Quotes to simulated customers and observes them, with cryptographic noise. */
const selling =
  (open, { model, truth }, privacy = PRIVACY) =>
  ({ size }) => {
    const random = Random.fromSeed(1);
    const contexts = Array.from({ length: 1000 }, () => truth.drawContext(random));
    const chance = (context, price) =>
      logistic(
        truth.features(context, price).reduce((sum, value, k) => sum + value * truth.theta[k], 0),
      );
    return () => {
      const seller = open({ ...model, horizon: size, ...privacy });
      let revenue = 0;
      for (let customer = 0; customer < size; customer++) {
        const { id, price } = seller.quote(contexts[customer % 1000], { customer });
        const expected = chance(contexts[customer % 1000], price);
        seller.observe({ id, demand: Number(random.uniform() < expected) });
        revenue += price * expected;
      }
      return revenue / size;
    };
  };

/** Two servers take turns, and are given a snapshot after every 500 quotes. */
function openServers(options) {
  const learner = pricing.privatePricing(options);
  const functions = { features: options.features, log: (decision) => learner.record(decision) };
  const servers = [0, 1].map(() => pricing.pricingServer(learner.snapshot(), functions));
  let quotes = 0;
  return {
    quote(context, visit) {
      if (++quotes % 500 === 0) servers.forEach((server) => server.update(learner.snapshot()));
      return servers[quotes % 2].quote(context, visit);
    },
    observe: (outcome) => learner.observe(outcome),
  };
}

function fairMarket(profiles, groups) {
  const random = Random.fromSeed(1);
  const tastes = Array.from({ length: profiles }, () => random.normal());
  const market = {
    features: (profile, price) => [1, tastes[profile], price],
    priceRange: [0, 1],
    groups: Array.from({ length: groups }, () => ({
      share: 1,
      profiles: tastes.map(() => random.uniform() ** 4),
    })),
  };
  return { market, tastes, theta: [2, 1, -5] };
}

const onSales = (call) => ({
  unit: "rows",
  sizes: [5000, 50_000, 500_000],
  tables(size) {
    const random = Random.fromSeed(1);
    const [price, age] = [0, 1].map(() =>
      Float64Array.from({ length: size }, () => random.uniform()),
    );
    const bought = price.map(
      (value, row) => +(random.uniform() < logistic(2 - 5 * value + age[row])),
    );
    return { sales: { price, age, bought } };
  },
  prepare({ load }) {
    const sales = load("sales");
    return () => call(sales);
  },
});

export default [
  {
    name: "pricing/private",
    title: "`privatePricing`: a quote and its outcome for each customer, 5 features",
    ...CUSTOMERS,
    prepare: selling(pricing.privatePricing, hard()),
    answer: (revenue) => revenue,
    check: (ours, theirs) => ({
      // The noise is not seeded, and in a short run it can favour either.
      agrees: ours > 0.7 * theirs,
      text: `revenue ${ours.toFixed(2)} a customer to its ${theirs.toFixed(2)}`,
    }),
    peers: [
      paperMethod("Perturbed MLE", selling(pricing.perturbedMlePricing, hard()), { upTo: 50_000 }),
    ],
  },
  {
    name: "pricing/servers",
    title: "Two `pricingServer`s and their learner, in one process: 5 features",
    ...CUSTOMERS,
    prepare: selling(openServers, hard()),
  },
  {
    name: "pricing/save-and-load",
    title: "`secretState` of `privatePricing`, then `loadPricing`",
    ...CUSTOMERS,
    sizes: [2000, 200_000],
    prepare(orders) {
      const market = hard();
      let seller;
      selling((options) => (seller = pricing.privatePricing(options)), market)(orders)();
      const { features } = market.model;
      return () => pricing.loadPricing(JSON.stringify(seller.secretState()), { features });
    },
  },
  {
    name: "pricing/private-wide",
    title: "`privatePricing` with 50 features",
    unit: "customers",
    sizes: [1000, 10_000, 100_000],
    prepare: selling(pricing.privatePricing, wide(50)),
  },
  {
    name: "pricing/local",
    title: "`localPricing`: 5 features",
    unit: "customers",
    sizes: [1000, 10_000, 100_000],
    prepare: selling(pricing.localPricing, hard(), { epsilon: 1 }),
  },
  {
    name: "pricing/thompson",
    title: "`simulatePricing` of `thompsonPricing`: 5 features",
    unit: "customers",
    sizes: [1000, 10_000, 100_000],
    prepare({ size }) {
      const { model, truth } = hard();
      return () =>
        pricing.simulatePricing(pricing.thompsonPricing({ ...model, horizon: size }), truth, {
          customers: size,
        });
    },
  },
  {
    name: "pricing/fit",
    title: "`fitDemand`: logit, two features",
    ...onSales((sales) =>
      pricing.fitDemand(sales, { demand: "bought", features: ["price", "age"] }),
    ),
    answer: ({ coefficients }) =>
      ["estimate", "stdError"].flatMap((key) => coefficients.map((row) => row[key])),
    check: sameNumbers("estimates and errors", 1e-5),
    peers: [r("R's glm", "glm_logit", { settings: { terms: ["price", "age"] } })],
  },
  {
    name: "pricing/fit-private",
    title: "`fitPrivateDemand`",
    ...onSales((sales) =>
      pricing.fitPrivateDemand(sales, {
        demand: "bought",
        features: { price: [0, 1], age: [0, 1] },
        customer: null,
        ...PRIVACY,
      }),
    ),
  },
  {
    name: "pricing/fair-groups",
    title: "`solveFairPrices`: five groups",
    unit: "profiles",
    sizes: [20, 300, 3000],
    prepare({ size }) {
      const { market, theta } = fairMarket(size, 5);
      return () => pricing.solveFairPrices({ ...market, theta }, { maxDemandGap: 0.001 });
    },
  },
  {
    name: "pricing/fair-individuals",
    title: "`solveFairPrices`: a limit on every pair",
    unit: "profiles",
    sizes: [5, 20, 200],
    prepare({ size }) {
      const { market, theta, tastes } = fairMarket(size, 1);
      const maxPriceGap = (a, b) => 0.05 * Math.abs(tastes[a] - tastes[b]);
      return () => pricing.solveFairPrices({ ...market, theta }, { maxPriceGap });
    },
  },
  {
    name: "pricing/fair-learning",
    title: "`fairPricing`: 10 profiles in two groups",
    unit: "customers",
    sizes: [200, 10_000, 100_000],
    prepare({ size }) {
      const { market, theta } = fairMarket(10, 2);
      const model = {
        ...market,
        dimension: 3,
        featureBound: 5,
        parameterBound: 10,
        maxDemandGap: 0.02,
      };
      const truth = { ...market, theta, drawContext: (random) => random.integer(10) };
      return selling(() => pricing.fairPricing(model), { model, truth })({ size });
    },
  },
  {
    name: "pricing/audit",
    title: "`auditPrivacy` with `purchaseAttack`",
    unit: "trials",
    sizes: [20, 100, 1000],
    prepare({ size }) {
      const model = {
        features: (x, price) => [x, -price],
        dimension: 2,
        featureBound: 1.5,
        parameterBound: 5,
        priceRange: [0, 1],
        horizon: 200,
      };
      const open = (insecureSeed) => pricing.privatePricing({ ...model, ...PRIVACY, insecureSeed });
      const ambush = { agents: [{ context: 1, demand: 0.5 }], before: 60, after: 90, context: 1 };
      return () =>
        pricing.auditPrivacy(pricing.purchaseAttack(open, ambush), {
          delta: PRIVACY.delta,
          trials: size,
        });
    },
  },
  {
    name: "pricing/accounting",
    title: "`gaussianSigma` and `composePure`",
    unit: "releases",
    sizes: [10, 1000, 10_000],
    prepare:
      ({ size }) =>
      () => [
        pricing.gaussianSigma({ ...PRIVACY, sensitivity: 1, count: size }),
        pricing.composePure({ epsilon: 0.01, count: size, delta: PRIVACY.delta }),
      ],
  },
];
