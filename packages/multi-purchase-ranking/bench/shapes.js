// Families of shops. Each takes a seed and gives a model, and perhaps the conditions of its run.
import { logistic, Random } from "@twosided/core-math";
import { consumerModels, syntheticContextualModel } from "../dist/index.js";

const uniform = (top) => (random) => top * random.uniform();
const logNormal = (median, spread) => (random) => median * Math.exp(spread * random.normal());
const logitNormal = (centre, spread) => (random) => logistic(centre + spread * random.normal());

function shape({ products, purchase = uniform(0.3), revenue = uniform(1), star, ...rest }) {
  const { q = 0.9, s = 0.5, ...conditions } = rest;
  return (seed) => {
    const random = Random.fromSeed(seed, "shape");
    const revenues = Array.from({ length: products }, () => revenue(random));
    const purchaseProbabilities = revenues.map((r) => Math.min(1, purchase(random, r)));
    if (star) {
      const product = random.integer(products);
      purchaseProbabilities[product] = star;
      revenues[product] = 0.4 + 0.6 * random.uniform();
    }
    const model = { revenues, purchaseProbabilities, continueViewing: q, continueBuying: s };
    return { model, ...conditions };
  };
}

export const shapes = {
  "50 products": shape({ products: 50 }),
  "300 products": shape({ products: 300 }),
  "1,000 products": shape({ products: 1000 }),
  "probabilities near 0.01": shape({ products: 100, purchase: (r) => 0.005 + 0.01 * r.uniform() }),
  "one outstanding product": shape({ products: 100, purchase: uniform(0.05), star: 0.5 }),
  "10 products": shape({ products: 10 }),
  "probabilities up to 0.9": shape({ products: 100, purchase: uniform(0.9), s: 0.8 }),
  "long-tailed probabilities": shape({ products: 200, purchase: logitNormal(-3.5, 1) }),
  "dear products sell less": shape({
    products: 150,
    revenue: logNormal(1, 0.8),
    purchase: (random, revenue) => logNormal(0.05 / revenue, 0.5)(random),
  }),
  "equal revenues": shape({ products: 100, revenue: () => 1 }),
  "impatient consumers": shape({ products: 100, q: 0.6, s: 0.2 }),
  "5 slots": shape({ products: 100, slots: 5 }),
  "batches of 2,000": shape({ products: 300, batchSize: 2000 }),
  "1 slot": shape({ products: 30, slots: 1 }),
  // The shapes from here on played no part in choosing the default's constants.
  "patient consumers": shape({ products: 100, q: 0.98, s: 0.9 }),
  "single purchases": shape({ products: 100, s: 0 }),
  "two kinds of product": shape({
    products: 200,
    purchase: (random) => (random.uniform() < 0.1 ? 0.25 : 0.02),
  }),
  "equal probabilities": shape({ products: 100, purchase: () => 0.1 }),
  "dear products sell more": shape({
    products: 100,
    purchase: (random, revenue) => 0.3 * revenue * random.uniform(),
  }),
  "probabilities near 0.001": shape({ products: 50, purchase: uniform(0.002) }),
  "feedback 1,000 rounds late": shape({ products: 100, delay: 1000 }),
};

/** @param unexplained the range of each product's own addition to λ, which its features do not show */
function contextualShape({ unexplained = 0, isWide = false, ...options }) {
  return (seed) => {
    const { drawContext, ...model } = syntheticContextualModel({ ...options, seed });
    const random = Random.fromSeed(seed, "shape");
    const truth = consumerModels({
      ...model,
      productFeatures: model.productFeatures.map((row) => [...row, random.uniform()]),
      purchaseByProduct: [...model.purchaseByProduct, unexplained],
    });
    const drawWide = (consumers) => drawContext(consumers).map((x) => 5 * x - 4 / Math.sqrt(5));
    return { model, truth, contextSize: 5, drawContext: isWide ? drawWide : drawContext };
  };
}

/** The paper's model fails: λ has an intercept, and some terms lower it. */
function mixedSigns(seed) {
  const { drawContext, ...model } = syntheticContextualModel({ products: 100, seed });
  const flip = (slopes) => slopes.map((slope, i) => (i % 2 === 0 ? slope : -slope));
  const truth = consumerModels({
    ...model,
    productFeatures: model.productFeatures.map((row) => [...row, 1]),
    purchaseByContext: flip(model.purchaseByContext),
    purchaseByProduct: [...flip(model.purchaseByProduct), 0.12],
  });
  return { model, truth, contextSize: 5, drawContext };
}

export const contextualShapes = {
  "50 products": contextualShape({ products: 50 }),
  "300 products": contextualShape({ products: 300 }),
  "varied consumers": contextualShape({ products: 50, isWide: true }),
  "features that miss much": contextualShape({ products: 50, unexplained: 0.15 }),
  "probabilities up to 0.03": contextualShape({ products: 50, maxPurchaseProbability: 0.03 }),
  "features of both signs": mixedSigns,
};
