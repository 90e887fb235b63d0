import { logistic, Random } from "@twosided/core-math";
import { expect, test } from "vitest";
import { noise } from "./scaled-noise";
import {
  auditPrivacy,
  fitPrivateDemand,
  gaussianSigma,
  loadPricing,
  localCustomer,
  localSeller,
  optimisticPricing,
  perturbedMlePricing,
  privatePricing,
  profileAttack,
  purchaseAttack,
} from "../src";
import { mechanismsFor } from "../src/epochs/mechanisms";
import { RecordCoder } from "../src/epochs/record";
import { BallMechanism } from "../src/local/ball-mechanism";
import { Model } from "../src/model";
import { noiseSource } from "../src/privacy/noise";
import { rateAtMost } from "../src/study/binomial-bound";
import { privatePolicies } from "./setup";

const bounds = { dimension: 2, featureBound: Math.SQRT2, parameterBound: 5, priceRange: [0, 1] };
const model = { ...bounds, features: (x, price) => [x, -price] };
const budget = { epsilon: 1, delta: 1e-3 };
// Agents who buy just what the opening estimate predicts hide nothing of hers.
const ambush = { agents: [{ context: 1, demand: 0.5 }], before: 60, after: 90 };
const shoppers = [{ context: 0.3, demand: (price) => logistic(0.3 - 4 * price) }];
const attacks = {
  purchase: (start, more) => purchaseAttack(start, { ...ambush, context: 1, ...more }),
  profile: (start, more) =>
    profileAttack(start, { ...ambush, contexts: [-1, 1], demand: 1, ...more }),
};
const bound = (experiment, trials) =>
  auditPrivacy(experiment, { delta: budget.delta, trials }).epsilonLowerBound;
const seeded = (start) => (insecureSeed) =>
  start({ ...model, ...budget, horizon: 151, insecureSeed });

test("the confidence bound is Clopper and Pearson's", () => {
  expect(rateAtMost(0, 100, 0.05)).toBeCloseTo(1 - 0.05 ** 0.01, 12);
  expect(rateAtMost(99, 100, 0.05)).toBeCloseTo(0.95 ** 0.01, 12);
});

test("the audit nearly reaches the ε of randomised response, and does not pass it", () => {
  const answer = (neighbour, seed) => [
    Number(Random.fromSeed(seed).uniform() < 1 / (1 + Math.E)) ^ neighbour,
  ];
  const { epsilonLowerBound } = auditPrivacy(answer, { delta: 0, trials: 6000 });
  expect(epsilonLowerBound).toBeGreaterThan(0.8);
  expect(epsilonLowerBound).toBeLessThan(1);
});

test.each(Object.entries(attacks))(
  "a %s is inferred from a policy without noise, or with a tenth of it",
  (_, attack) => {
    expect(
      bound(
        attack((seed) => optimisticPricing({ ...model, seed }), {
          agents: shoppers,
          readsEstimate: false,
          after: 1,
        }),
        200,
      ),
    ).toBeGreaterThan(2);
    noise.share = 0.1;
    expect(bound(attack(seeded(privatePricing)), 400)).toBeGreaterThan(1.5);
  },
);

test("a purchase shows through objective perturbation at a large ε", () => {
  const start = seeded((options) => perturbedMlePricing({ ...options, epsilon: 100 }));
  expect(bound(attacks.purchase(start), 200)).toBeGreaterThan(0.5);
});

// Local privacy is audited below, on the reports themselves.
test.each(Object.entries(privatePolicies).filter(([name]) => name !== "localPricing"))(
  "%s stays under ε, by an audit that catches it without noise",
  (_, start) => {
    for (const attack of Object.values(attacks)) {
      noise.share = 1;
      expect(bound(attack(seeded(start)), start === privatePricing ? 400 : 60)).toBeLessThan(1);
      noise.share = 0;
      expect(bound(attack(seeded(start)), 60)).toBeGreaterThan(1);
    }
  },
);

test("the bound for Gaussian releases nearly reaches their ε among 200 outputs of noise, and does not pass it", () => {
  const sigma = gaussianSigma({ epsilon: 3, delta: 1e-3 });
  const release = (neighbour, seed) => {
    const random = Random.fromSeed(seed);
    return Array.from({ length: 200 }, (_, i) => (i === 77) * neighbour + sigma * random.normal());
  };
  const { gaussianEpsilonLowerBound } = auditPrivacy(release, { delta: 1e-3, trials: 1000 });
  expect(gaussianEpsilonLowerBound).toBeGreaterThan(2);
  expect(gaussianEpsilonLowerBound).toBeLessThan(3);
});

test("the attacks catch noise that repeats after a crash, and a refusal that is not counted", () => {
  const start = seeded(privatePricing);
  const crash = (reseeds) => ({
    resume: (saved, seed) =>
      loadPricing(saved, { features: model.features, ...(reseeds && { insecureSeed: seed }) }),
  });
  expect(bound(attacks.purchase(start, crash(true)), 100)).toBeLessThan(1);
  expect(bound(attacks.purchase(start, crash(false)), 100)).toBeGreaterThan(2);

  const careless = (seed) => {
    const policy = start(seed);
    const quote = policy.quote.bind(policy);
    return Object.assign(policy, {
      quote: (x, visit) => (x > 1 ? start(seed).quote(x, visit) : quote(x, visit)),
    });
  };
  const refusal = { contexts: [1, 99], after: 120 };
  expect(bound(attacks.profile(start, refusal), 100)).toBeLessThan(1);
  expect(bound(attacks.profile(careless, refusal), 100)).toBeGreaterThan(2);
});

// With no noise drawn, the releases show how far she moves each sum, in units of its noise.
test.each([1, 3])(
  "%i visits move the releases by nearly what the proof allows",
  (visitsPerCustomer) => {
    const options = {
      ...model,
      features: (x, price) => [x, -x * price],
      horizon: 999,
      insecureSeed: 1,
    };
    const releasedWith = (context, demand, delay) => {
      const policy = privatePricing({ ...options, ...budget, visitsPerCustomer });
      const serveAgent = () =>
        policy.observe({ id: policy.quote(0.2, { customer: null }).id, demand: 0.5 });
      while (policy.privacy.spent.epsilon === 0) serveAgent();
      for (let visit = 0; visit < visitsPerCustomer + 2; visit++) {
        const { id } = policy.quote(context, { customer: "her" });
        if (visit === visitsPerCustomer - 1) for (let turn = 0; turn < delay; turn++) serveAgent();
        policy.observe({ id, demand });
      }
      while (policy.snapshot().version === 1) serveAgent();
      return policy.released;
    };
    const bounded = new Model(options);
    const mechanisms = mechanismsFor(
      bounded,
      new RecordCoder(bounded),
      gaussianSigma(budget) * visitsPerCustomer,
    );
    const sigmas = Object.values(mechanisms).flatMap(({ size, sigma }) => Array(size).fill(sigma));
    noise.share = 0;
    const shifts = [0.1, 0.13, 0.16, 0.2, 0.25, 0.3, 0.4, 0.5, 1].flatMap((context) =>
      [0, 20].map((delay) => {
        const [without, withPurchase] = [0, 1].map((demand) =>
          releasedWith(context, demand, delay),
        );
        return Math.hypot(...without.map((value, i) => (value - withPurchase[i]) / sigmas[i]));
      }),
    );
    // A purchase alone can use √(0.89 · 4/5.36 + 0.11) = 0.88 of the allowance.
    expect(Math.max(...shifts) * gaussianSigma(budget)).toBeLessThan(0.885);
    expect(Math.max(...shifts) * gaussianSigma(budget)).toBeGreaterThan(0.7);
  },
);

test("a customer's report stays under ε, whatever the seller broadcasts", () => {
  const broadcast = localSeller({ ...bounds, horizon: 100, epsilon: 1 }).broadcast();
  // A hostile seller scales the features so that the purchase decides as much as it can.
  Object.assign(broadcast.plan, { epoch: 1, whitening: [1, 0, 0, 0], theta: [0, 0], spread: 0.5 });
  const report = (demand, insecureSeed) =>
    localCustomer({ ...model, epsilon: 1, insecureSeed }).report(
      { context: 1, price: 0.5, demand },
      broadcast,
    ).values;
  expect(bound(report, 500)).toBeLessThan(1);
});

test("the ball mechanism is nearly as telling as ε allows, and no more", () => {
  const mechanism = new BallMechanism(2, 1, 1);
  const words = noiseSource(1)("audit");
  const found = bound((side) => mechanism.release(Float64Array.of(side ? 1 : -1, 0), words), 6000);
  expect(found).toBeGreaterThan(0.75);
  expect(found).toBeLessThan(1);
});

test("a private fit stays under ε, and is caught with a tenth of the noise", async () => {
  const audit = async () => {
    const estimates = [[], []];
    for (let trial = 0; trial < 600; trial++) {
      const table = { x: [1, ...Array(9).fill(0)], y: [trial % 2, ...Array(9).fill(0.5)] };
      const fit = await fitPrivateDemand(table, {
        demand: "y",
        features: { x: [-1, 1] },
        customer: null,
        ...budget,
        insecureSeed: trial,
      });
      estimates[trial % 2].push(fit.coefficients.map(({ estimate }) => estimate));
    }
    return bound((neighbour) => estimates[neighbour].pop(), 300);
  };
  expect(await audit()).toBeLessThan(1);
  noise.share = 0.1;
  expect(await audit()).toBeGreaterThan(1);
});
