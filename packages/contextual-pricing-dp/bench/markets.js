// Simulated markets for the benchmarks and tests. `model` is what a seller is told.
const signed = (random) => 2 * random.uniform() - 1;
const vector = (length) => (random) => Array.from({ length }, () => signed(random));
const pair = (random) => [signed(random), signed(random)];

function market({ theta, drawContext, drawDemand, ...model }) {
  const told = { dimension: theta.length, link: "logistic", priceRange: [0, 1], ...model };
  return { model: told, truth: { ...told, theta, drawContext, drawDemand } };
}

/** No intercept, so that greedy prices are enough to learn. */
export function easy(dimension) {
  const scale = 1 / Math.sqrt(dimension);
  const tastes = Array(dimension - 1).fill(-4 * Math.sqrt(0.1));
  return market({
    features: (x, price) => [...x.map((entry) => entry * scale), -price * scale],
    theta: [...tastes, 4 * Math.sqrt(1 - 0.1 * (dimension - 1))],
    drawContext: vector(dimension - 1),
    featureBound: 1,
    parameterBound: 4,
  });
}

/** Purchase probability logistic(2 + 1.5x + y − (6 − 2x)p). */
export function hard(changes = {}) {
  const s = 1 / Math.sqrt(5);
  return market({
    features: (c, p) => [s, s * c[0], s * c[1], -s * p, -s * p * c[0]],
    theta: [2, 1.5, 1, 6, -2].map((entry) => entry / s),
    drawContext: pair,
    featureBound: 1,
    parameterBound: 20,
    ...changes,
  });
}

export function wide(dimension) {
  const tastes = Array.from(
    { length: dimension - 2 },
    (_, i) => (3 * Math.cos(i)) / Math.sqrt(dimension),
  );
  return market({
    features: (x, price) => [1, price].concat(x),
    theta: [2, -5, ...tastes],
    drawContext: vector(dimension - 2),
    featureBound: Math.sqrt(dimension),
    parameterBound: 10,
  });
}

const shopper = {
  features: (c, price) => [1, c[0], c[1], price],
  theta: [1, 0.03, 0.8, -0.04],
  drawContext: (random) => [20 + 50 * random.uniform(), Number(random.uniform() < 0.3)],
  priceRange: [20, 150],
  parameterBound: 5,
};
const linearFeatures = (c, p) => [1, c[0], c[1], p, p * c[0]];

export const markets = {
  easy: easy(2),
  hard: hard(),
  "loose bounds": hard({ featureBound: 30, parameterBound: 2000 }),
  "dollars, ranges": market({
    ...shopper,
    featureBound: [
      [1, 1],
      [18, 90],
      [0, 1],
      [20, 150],
    ],
  }),
  "dollars, one bound": market({ ...shopper, featureBound: 200 }),
  "wide price range": market({ ...shopper, priceRange: [0, 600], featureBound: 700 }),
  "narrow price range": market({ ...shopper, priceRange: [45, 75], featureBound: 110 }),
  "rare purchases": market({
    features: linearFeatures,
    theta: [-2, 0.8, 0.5, -3, 1],
    drawContext: pair,
    featureBound: 2.3,
    parameterBound: 10,
  }),
  "log price": market({
    features: (c, p) => [1, c[0], Math.log(p)],
    theta: [6, 1.5, -3],
    drawContext: pair,
    priceRange: [2, 20],
    featureBound: 4,
    parameterBound: 15,
  }),
  segments: market({
    features: (k, p) => [0, 1, 2, 3].flatMap((j) => (j === k ? [1, p] : [0, 0])),
    theta: [1, -6, 2, -4, 3, -9, 0, -2],
    drawContext: (random) => random.integer(4),
    featureBound: 1.5,
    parameterBound: 20,
  }),
  linear: market({
    features: linearFeatures,
    theta: [40, 8, 4, -1.5, 0.1],
    drawContext: pair,
    drawDemand: (mean, random) => mean + 2 * random.normal(),
    link: "linear",
    priceRange: [5, 18],
    demandRange: [-10, 100],
    featureBound: 26,
    parameterBound: 100,
  }),
  poisson: market({
    features: linearFeatures,
    theta: [2, 0.5, 0.3, -0.25, 0.1],
    drawContext: pair,
    link: "poisson",
    priceRange: [1, 12],
    demandRange: [0, 100],
    featureBound: 18,
    parameterBound: 5,
  }),
  "two kinds": market({
    features: (business, price) => [1, business, price],
    theta: [3, 2, -0.05],
    drawContext: (random) => random.integer(2),
    priceRange: [20, 150],
    featureBound: [
      [1, 1],
      [0, 1],
      [20, 150],
    ],
    parameterBound: 10,
  }),
  "20 features": wide(20),
};
