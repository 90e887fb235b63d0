import { Random } from "@twosided/core-math";
import { dot } from "@twosided/core-math/internal";
import { expect, test } from "vitest";
import { easy, markets, wide } from "../bench/markets.js";
import {
  localCustomer,
  localPricing,
  localSeller,
  optimisticPricing,
  perturbedMlePricing,
  privatePricing,
  loadLocalCustomer,
  loadLocalSeller,
  simulatePricing,
  thompsonPricing,
} from "../src";
import { links } from "../src/links";
import { PriceCurve } from "../src/price-curve";

function lostShare(start, { model, truth }, customers, more = {}) {
  const { regret, revenue } = simulatePricing(
    start({ ...model, horizon: customers, ...more }),
    truth,
    { customers },
  );
  return regret / (regret + revenue);
}
const budget = (epsilon) => ({ epsilon, delta: 1e-8, insecureSeed: 1 });

test.each(Object.entries(markets))(
  "the best price in the market %s beats a fine grid",
  (_, { truth }) => {
    const random = Random.fromSeed(1);
    const [lower, upper] = truth.priceRange;
    for (let trial = 0; trial < 3; trial++) {
      const context = truth.drawContext(random);
      const revenue = (price) =>
        price * links[truth.link].mean(dot(truth.features(context, price), truth.theta));
      const best = new PriceCurve(truth)
        .of(context)
        .bestPrice(links[truth.link], Float64Array.from(truth.theta));
      const grid = Array.from({ length: 1001 }, (_, i) =>
        revenue(lower + ((upper - lower) * i) / 1000),
      );
      expect(revenue(best)).toBeGreaterThan(Math.max(...grid) * (1 - 1e-7));
    }
  },
);

test.each([
  "hard",
  "loose bounds",
  "dollars, ranges",
  "dollars, one bound",
  "log price",
  "linear",
  "poisson",
])("privatePricing earns 96 in 100 of the best in the market %s", (name) =>
  expect(lostShare(privatePricing, markets[name], 20_000, budget(5))).toBeLessThan(0.04),
);

test("privatePricing works with 50 features", () => {
  expect(lostShare(privatePricing, wide(50), 30_000, budget(30))).toBeLessThan(0.06);
});

test.each(["hard", "linear", "poisson"])("the other policies learn the market %s", (name) => {
  expect(lostShare(optimisticPricing, markets[name], 5000)).toBeLessThan(0.05);
  expect(lostShare(thompsonPricing, markets[name], 5000)).toBeLessThan(0.05);
});

test("local privacy learns too", () => {
  expect(lostShare(localPricing, markets.poisson, 20_000, budget(8))).toBeLessThan(0.08);
});

test.each(["hard", "linear", "poisson"])(
  "objective perturbation learns the market %s when the noise is slight",
  (name) => {
    const { model, truth } = markets[name];
    const policy = perturbedMlePricing({ ...model, horizon: 4000, ...budget(1e6) });
    simulatePricing(policy, truth, { customers: 4000 });
    const features = truth.features([0.3, 0.3], policy.quote([0.3, 0.3], { customer: null }).price);
    const [learned, actual] = [policy.estimate, truth.theta].map((theta) =>
      links[model.link].mean(dot(features, theta)),
    );
    expect(Math.abs(learned / actual - 1)).toBeLessThan(0.25);
  },
);

test("outcomes that come 500 quotes late, shuffled and twice cost little", () => {
  const { model, truth } = markets.hard;
  const policy = privatePricing({ ...model, horizon: 20_000, ...budget(5) });
  const random = Random.fromSeed(2);
  const waiting = [];
  const observe = (outcome) => {
    if (waiting.push(outcome, outcome) >= 1000)
      random.shuffle(waiting.splice(0)).forEach((each) => policy.observe(each));
  };
  const { regret, revenue } = simulatePricing(
    { quote: (context, visit) => policy.quote(context, visit), observe },
    truth,
    { customers: 20_000 },
  );
  expect(regret / revenue).toBeLessThan(0.05);
});

test("a linear model of rare large purchases is not clipped away", () => {
  const model = {
    features: (_, price) => [1, price],
    dimension: 2,
    featureBound: 1.5,
    parameterBound: 10,
    link: "linear",
    priceRange: [0, 1],
    demandRange: [0, 10],
  };
  const policy = privatePricing({ ...model, horizon: 60_000, ...budget(10) });
  simulatePricing(
    policy,
    {
      ...model,
      theta: [1, -1],
      drawContext: () => null,
      drawDemand: (mean, random) => 10 * Number(random.uniform() < mean / 10),
    },
    { customers: 60_000 },
  );
  const [intercept, slope] = policy.estimate;
  expect(Math.abs(intercept + slope / 2 - 0.5)).toBeLessThan(0.099);
});

test("a seller and customers learn through JSON alone, and each customer reports once", () => {
  const { model, truth } = easy(2);
  const { features, ...bounds } = model;
  const wire = (message) => JSON.parse(JSON.stringify(message));
  let seller = localSeller({ ...bounds, horizon: 2000, epsilon: 8 });
  let seed = 0;
  let visit, device, report;
  const policy = {
    quote(context) {
      device = localCustomer({ ...model, epsilon: 8, insecureSeed: seed++ });
      visit = { context, price: device.quote(context, wire(seller.broadcast())) };
      return { id: 0, price: visit.price };
    },
    observe({ demand }) {
      if (seed % 500 === 1) seller = loadLocalSeller(JSON.stringify(seller));
      report = wire(device.report({ ...visit, demand }, wire(seller.broadcast())));
      expect([seller.receive(report), seller.receive(report)]).toEqual([true, false]);
    },
  };
  simulatePricing(policy, truth, { customers: 2000 });
  // From 0, with a standard error of about a fifth of the truth.
  expect(Math.abs(seller.estimate[1] / truth.theta[1] - 1)).toBeLessThan(0.5);
  const resumed = loadLocalCustomer(wire(device.secretState()), { features });
  expect(resumed.report({ context: [0.1], price: 0.2, demand: 1 }, seller.broadcast())).toEqual(
    report,
  );
  expect(resumed.privacy.spent.epsilon).toBe(8);
  expect(() => seller.receive({ ...report, values: report.values.map(() => 1e6) })).toThrow(
    /does not fit/,
  );
});

test("collinear and all-zero features do no harm", () => {
  const features = ([x], price) => [1, x, 2 * x, 0, price, 1 - price];
  const model = { features, dimension: 6, featureBound: 3, parameterBound: 10, priceRange: [0, 1] };
  const truth = { ...markets.hard.truth, features, theta: [2, 1, 0, 0, -5, 0] };
  expect(lostShare(privatePricing, { model, truth }, 50_000, budget(1000))).toBeLessThan(0.02);
});

test("a far larger budget does not make the default learn worse", () => {
  const [usual, vast] = [10, 1e6].map((epsilon) =>
    lostShare(privatePricing, markets.hard, 10_000, budget(epsilon)),
  );
  expect(vast).toBeLessThan(1.5 * usual);
});
