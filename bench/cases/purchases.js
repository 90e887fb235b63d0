import { Random } from "@twosided/core-math";
import * as shops from "@twosided/multi-purchase-ranking";
import { recorded } from "../harness/peers.js";

const ROUNDS = { unit: "rounds", sizes: [1000, 100_000, 1_000_000] };
const authors = (seconds) =>
  recorded("The authors' Python, MPB-UCB", 100_000, seconds, "CPU time on a like machine");

/** A round is a ranking, a simulated consumer and an update, as the authors' code was timed. */
const learning =
  (open, products, slots) =>
  ({ size }) => {
    const model = shops.syntheticModel({ products });
    return () => {
      const shop = open({ revenues: model.revenues, horizon: size, slots });
      const visit = shops.simulateConsumers(model);
      for (let round = 0; round < size; round++) shop.observe(visit(shop.rank()));
      return shop;
    };
  };

const fitting = (viewed) => ({
  unit: "rows",
  sizes: [20_000, 100_000, 1_000_000],
  prepare({ size }) {
    const model = shops.syntheticModel({ products: 200 });
    const visit = shops.simulateConsumers(model);
    const random = Random.fromSeed(2);
    const products = [...model.revenues.keys()];
    const log = shops.toLog(
      Array.from({ length: size / 20 }, () => visit(random.shuffle(products).slice(0, 20))),
    );
    return () => shops.fitPurchaseModel(log, { viewed });
  },
});

export default [
  {
    name: "purchases/adaptive",
    title: "`adaptiveRanking`: 300 products",
    ...ROUNDS,
    prepare: learning(shops.adaptiveRanking, 300),
    peers: [authors(23.4)],
  },
  {
    name: "purchases/ucb",
    title: "`mpbUcb`: 300 products",
    ...ROUNDS,
    prepare: learning(shops.mpbUcb, 300),
    peers: [authors(23.4)],
  },
  {
    name: "purchases/catalogue",
    title: "`adaptiveRanking`: 100,000 products, 30 slots",
    unit: "rounds",
    sizes: [10, 200, 2000],
    prepare: learning(shops.adaptiveRanking, 100_000, 30),
  },
  {
    name: "purchases/serve",
    title: "A server's `decide`: 100 candidates of 1,000 products, 20 slots",
    unit: "requests",
    sizes: [100, 10_000, 100_000],
    prepare({ size }) {
      const model = shops.syntheticModel({ products: 1000 });
      const shop = shops.adaptiveRanking({ revenues: model.revenues, slots: 20 });
      shops.simulateRegret(shop, model, { rounds: 5000 });
      const snapshot = JSON.stringify(shop.snapshot());
      const random = Random.fromSeed(2);
      const requests = Array.from({ length: 100 }, () => ({
        candidates: random.shuffle([...model.revenues.keys()]).slice(0, 100),
      }));
      return () => {
        const server = shops.rankingServer(snapshot);
        for (let i = 0; i < size; i++) server.decide(undefined, requests[i % requests.length]);
        return server;
      };
    },
  },
  {
    name: "purchases/feedback",
    title: "`observe` with ids, and a snapshot every 1,000 visits: 300 products, 20 slots",
    unit: "visits",
    sizes: [1000, 10_000, 200_000],
    prepare({ size }) {
      const model = shops.syntheticModel({ products: 300 });
      const open = () => shops.adaptiveRanking({ revenues: model.revenues, slots: 20 });
      const earlier = open();
      const visit = shops.simulateConsumers(model);
      const feedback = Array.from({ length: size }, () => {
        const { id, ranking } = earlier.decide();
        const one = { id, ...visit(ranking) };
        earlier.observe(one);
        return one;
      });
      return () => {
        const shop = open();
        for (const one of feedback) {
          shop.observe(one);
          if (shop.observed % 1000 === 0) shop.snapshot();
        }
        return shop;
      };
    },
  },
  {
    name: "purchases/propensities",
    title: "`decide` with random lists, then `slotPropensity` and `prefixPropensity`: 20 slots",
    unit: "requests",
    sizes: [100, 100_000],
    prepare({ size }) {
      const { revenues } = shops.syntheticModel({ products: 300 });
      const shop = shops.adaptiveRanking({ revenues, slots: 20, randomShare: 0.02 });
      return () =>
        Array.from({ length: size }, () => {
          const decision = shop.decide();
          return shops.slotPropensity(decision, 0, 1) + shops.prefixPropensity(decision, 5);
        });
    },
  },
  {
    name: "purchases/contextual",
    title: "`simulateRegret` of `adaptiveRanking`: 50 products, with a context",
    unit: "rounds",
    sizes: [1000, 10_000, 100_000],
    prepare({ size }) {
      const { drawContext, ...model } = shops.syntheticContextualModel({ products: 50 });
      const { revenues, productFeatures } = model;
      return () => {
        const shop = shops.adaptiveRanking({
          revenues,
          productFeatures,
          contextSize: 5,
          horizon: size,
        });
        return shops.simulateRegret(shop, shops.consumerModels(model), {
          rounds: size,
          drawContext,
        });
      };
    },
    peers: [authors(48)],
  },
  {
    name: "purchases/optimal",
    title: "`optimalRanking` and `expectedRevenue`",
    unit: "products",
    sizes: [100, 10_000, 100_000],
    prepare({ size }) {
      const model = shops.syntheticModel({ products: size });
      return () => shops.expectedRevenue(model, shops.optimalRanking(model));
    },
  },
  { name: "purchases/fit", title: "`fitPurchaseModel`: 200 products", ...fitting("viewed") },
  { name: "purchases/fit-unviewed", title: "The same without the number viewed", ...fitting(null) },
];
