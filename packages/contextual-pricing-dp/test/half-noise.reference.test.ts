import { expect, test } from "vitest";
import { noise } from "./scaled-noise";
import {
  auditPrivacy,
  loadPricing,
  perturbedMlePricing,
  privatePricing,
  profileAttack,
  purchaseAttack,
} from "../src";

const budget = { epsilon: 1, delta: 1e-3 };
const features = (x, price) => [x, -x * price];

// In both worst cases the agents' features are zero, and hers lie on the bound.
const epochs = (insecureSeed) =>
  privatePricing({
    features,
    dimension: 2,
    featureBound: Math.SQRT2,
    parameterBound: 5,
    priceRange: [0.99, 1],
    horizon: 151,
    ...budget,
    insecureSeed,
  });
const ambush = { agents: [{ context: 0, demand: 0.5 }], before: 60, after: 100, context: 1 };
const resume = (saved, insecureSeed) => loadPricing(saved, { features, insecureSeed });

// One refit of a linear model under a large ridge is close to one Gaussian release.
const oneRefit = (insecureSeed) =>
  perturbedMlePricing({
    features: (x) => [x],
    dimension: 1,
    featureBound: 1,
    parameterBound: 5,
    priceRange: [0, 1],
    link: "linear",
    demandRange: [0, 1],
    horizon: 20,
    randomRounds: 1,
    maxRefits: 1,
    covarianceRidge: 0.001,
    covarianceShare: 0.001,
    ridgeShare: 0.01,
    ...budget,
    insecureSeed,
  });
const opposites = { contexts: [-1, 1], demand: 1, before: 0, after: 16 };

test.each([
  ["the default", purchaseAttack(epochs, ambush), 1000],
  ["the default, across a crash,", purchaseAttack(epochs, { ...ambush, resume }), 1000],
  [
    "objective perturbation",
    profileAttack(oneRefit, { ...opposites, agents: [{ context: 0, demand: 0 }] }),
    4000,
  ],
])("%s passes with all its noise, and is caught with half", (_, attack, trials) => {
  const found = () =>
    auditPrivacy(attack, { delta: budget.delta, trials }).gaussianEpsilonLowerBound;
  expect(found()).toBeLessThan(1);
  noise.share = 0.5;
  expect(found()).toBeGreaterThan(1);
});
