import * as ranking from "@twosided/learning-to-rank";
import { simulatePlatformLog } from "../../packages/learning-to-rank/test/simulate.js";
import {
  SHOP,
  SHOP_PRICES,
  simulateShop,
} from "../../packages/learning-to-rank/test/simulate-shop.js";
import { r, sameNumbers } from "../harness/peers.js";

const simulate = (queries) => simulatePlatformLog({ queries, noise: 13 });
const { features } = simulate(1);
const roles = { query: "query", slot: "slot", features };
/** Nights are the same throughout a list, so no logit can weigh them. */
const varying = features.filter((name) => name !== "nights");
const monotone = { logPrice: -1, gap: -1 };
const lists = {
  unit: "lists of 25",
  sizes: [100, 800, 8000],
  tables: (size) => ({ log: simulate(size).log }),
};

export default [
  {
    name: "platform/fit",
    title: "`fitPlatformModel`: 20 features, 8 folds",
    ...lists,
    threads: true,
    prepare({ load, threads }) {
      const log = load("log");
      return () => ranking.fitPlatformModel(log, { ...roles, monotone, threads });
    },
  },
  {
    name: "platform/effects",
    title: "`fitPlatformModel`: a slope in price, and an effect for each product, shown 20 times",
    unit: "products",
    sizes: [100, 1000, 10_000],
    tables: (size) => ({ log: simulateShop({ queries: 2 * size, products: size }) }),
    threads: true,
    prepare({ load, threads }) {
      const log = load("log");
      return () => ranking.fitPlatformModel(log, { ...SHOP, threads });
    },
  },
  {
    name: "platform/sequential-logit",
    title: "`fitSequentialLogit`: 19 features",
    ...lists,
    prepare({ load }) {
      const log = load("log");
      return () => ranking.fitSequentialLogit(log, { ...roles, features: varying });
    },
    answer: ({ coefficients }) =>
      ["estimate", "stdError"].flatMap((key) => coefficients.map((row) => row[key])),
    check: sameNumbers("estimates and errors", 1e-5),
    peers: [r("survival's coxph", "survival_ranked", { settings: { terms: varying } })],
  },
  {
    name: "platform/price-curves",
    title: "`priceResponses` and `smooth`: 100 trees",
    ...lists,
    async prepare({ load }) {
      const log = load("log");
      const options = { query: "query", label: "truth", objective: "pairwise", features, monotone };
      const ranker = await ranking.fitLambdaMart(simulate(200).log, {
        ...options,
        trees: 100,
        leaves: 15,
      });
      const prices = { query: "query", price: "price", logPriceFeatures: ["logPrice", "gap"] };
      return () => ranking.priceResponses(ranker, log, prices).smooth({ width: 0.4 });
    },
  },
  {
    name: "platform/exact-curves",
    title: "`scoreCurves`: 100 trees with a slope in price",
    unit: "lists of 10",
    sizes: [200, 20_000],
    tables: (size) => ({ log: simulateShop({ queries: size, products: 100 }) }),
    async prepare({ load }) {
      const log = load("log");
      const train = simulateShop({ queries: 200, products: 100 });
      const { query, features, logPriceFeatures } = SHOP;
      const ranker = await ranking.fitLambdaMart(
        { ...train, label: train.slot.map((slot) => -slot) },
        { query, label: "label", objective: "pairwise", features, logPriceFeatures, trees: 100 },
      );
      return () => ranking.scoreCurves(ranker, log, SHOP_PRICES);
    },
  },
  {
    name: "platform/slots",
    title: "`fitSlotCoefficients`, then `sampleSlots` once",
    ...lists,
    prepare({ load }) {
      const log = load("log");
      return async () => {
        const { slots } = await ranking.fitSlotCoefficients(log, log.truth, {
          query: "query",
          slot: "slot",
        });
        const slotCoefficients = slots.map(({ estimate }) => estimate);
        return ranking.sampleSlots(log, log.truth, { query: "query", slotCoefficients });
      };
    },
  },
];
