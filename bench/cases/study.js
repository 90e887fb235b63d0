import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "@twosided/datasets";
import * as study from "@twosided/study";
import { SEARCHES, writeMarketplace, writeModel, writeResults, writeShop } from "../inputs/shop.js";

const readText = (folder, file) => readFileSync(join(folder, file), "utf8");

/** A call on the shop's log, once it is read. */
const onLog = (call) => ({
  ...SEARCHES,
  files: writeShop,
  async prepare({ folder, threads }) {
    const log = await readTable(join(folder, "shop.csv"));
    const config = JSON.parse(readText(folder, "shop.json"));
    return () => call(log, { config, threads });
  },
});

/** The same, where the caller supplies demand and today's ranking. */
const withOwnModels = (call) => ({
  ...SEARCHES,
  files: (orders) => Promise.all([writeShop(orders), writeMarketplace(orders)]),
  async prepare(orders) {
    const { demand } = await study.loadMarketplace(readText(orders.folder, "marketplace.json"));
    const ranking = { score: "1.2 * rating - 3 * logPrice", noise: 1 };
    return onLog((log, options) => call(log, { ...options, demand, ranking })).prepare(orders);
  },
});

/** Evaluates one policy on the saved shop. `policyIn` gets the folder of the case's files. */
const evaluating = (policyIn, options) => ({
  ...SEARCHES,
  files: writeMarketplace,
  async prepare({ folder, threads }) {
    const marketplace = await study.loadMarketplace(readText(folder, "marketplace.json"));
    return () => marketplace.evaluate({ changed: policyIn(folder) }, { ...options, threads });
  },
  answer({ rows }) {
    const empty = rows.find(({ pricing, profit }) => pricing !== "cost-curve" && profit === null);
    if (empty) throw new Error(`A row has no numbers. ${empty.reason}`);
  },
});

const REPRICED = { pricing: ["constant-cost"], sensitivity: false, intervals: "none" };
const formula = () => ({ score: "2 * rating - logPrice", noise: 1 });

export default [
  {
    name: "study/simulate",
    title: "`simulateMarketplace`: a shop of 12 markets of 8 products, in equilibrium",
    ...SEARCHES,
    prepare:
      ({ size, threads }) =>
      () =>
        study.simulateMarketplace({ searches: size, threads }),
  },
  {
    name: "study/check",
    title: "`draftConfig` and `checkMarketplace`, on that shop's log",
    ...onLog(async (log, options) => [
      study.draftConfig(log),
      study.renderCheck(await study.checkMarketplace(log, options)),
    ]),
  },
  {
    name: "study/fit",
    title: "`fitMarketplace`, with its checks of demand and a personalised ranker",
    ...onLog((log, options) => study.fitMarketplace(log, { ...options, levels: ["personalized"] })),
  },
  {
    name: "study/load-and-save",
    title: "`loadMarketplace`, then `JSON.stringify`",
    ...SEARCHES,
    files: writeMarketplace,
    prepare({ folder }) {
      const saved = readText(folder, "marketplace.json");
      return async () => JSON.stringify(await study.loadMarketplace(saved));
    },
  },
  {
    name: "study/own-models",
    title: "`fitMarketplace` with the caller's demand, ranking and costs",
    ...withOwnModels((log, options) =>
      study.fitMarketplace(log, { ...options, costs: "8 * rating", levels: [] }),
    ),
  },
  {
    name: "study/markets",
    title: "`buildMarkets` from that demand and ranking, for two policies",
    ...withOwnModels(study.buildMarkets),
  },
  {
    name: "study/policy-fixed",
    title: "`evaluate` at fixed prices, without intervals: a ranking by formula",
    ...evaluating(formula, { pricing: ["fixed"], intervals: "none" }),
  },
  {
    name: "study/policy-promotion",
    title: "`evaluate` at constant costs, without intervals: that ranking, with a boost and a pin",
    threads: true,
    ...evaluating(
      () => ({
        ...formula(),
        boost: { value: 1, sellers: ["s1-1", "s2-1", "s3-1"] },
        pin: { slot: 1, products: [107] },
      }),
      REPRICED,
    ),
  },
  {
    name: "study/policy-money",
    title: "The same for a commission, two taxes and a price cap",
    ...evaluating(() => ({ commission: 0.15, tax: 0.05, unitTax: 1, priceCap: 75 }), REPRICED),
  },
  {
    name: "study/policy-merger",
    title: "The same for a merger, and products removed",
    ...evaluating(() => ({ merge: ["s1-1", "s1-2"], remove: { products: [200, 300] } }), REPRICED),
  },
  {
    name: "study/policy-model",
    title: "The same for a LightGBM file, whose steps in price are smoothed",
    ...evaluating((folder) => ({ model: join(folder, "model.txt") }), REPRICED),
    files: (orders) => Promise.all([writeMarketplace(orders), writeModel(orders)]),
  },
  {
    name: "study/policy-fees",
    title: "The same for the fit's personalised ranker, with hidden fees shown",
    ...evaluating(() => ({ level: "personalized", showFees: true }), REPRICED),
    files: (orders) => writeMarketplace(orders, { isFull: true }),
  },
  {
    name: "study/design",
    title: "`design`: two free numbers of a formula, with sellers' profit down 3% at most",
    ...SEARCHES,
    threads: true,
    files: writeMarketplace,
    async prepare({ folder, threads }) {
      const marketplace = await study.loadMarketplace(readText(folder, "marketplace.json"));
      const policy = { score: "a * rating - b * logPrice", noise: 1 };
      const free = { a: [0, 3], b: [0, 6] };
      return () => marketplace.design({ policy, free, atLeast: { profit: -0.03 }, threads });
    },
  },
  {
    name: "study/intervals",
    title: "`evaluate` of the formula at constant costs, with the default intervals",
    ...evaluating(formula, { ...REPRICED, intervals: "linear" }),
  },
  {
    name: "study/covariance",
    title: "`evaluate` at fixed prices, with intervals from 19 draws of demand",
    ...evaluating(formula, {
      pricing: ["fixed"],
      sensitivity: false,
      intervals: "covariance",
      replicates: 19,
    }),
  },
  {
    name: "study/report",
    title: "`renderReport`, `renderText` and `exportResults`, for two policies",
    ...SEARCHES,
    files: writeResults,
    prepare({ folder }) {
      const results = JSON.parse(readText(folder, "results.json"));
      const views = [study.renderReport, study.renderText, study.exportResults];
      return () => Promise.all(views.map((view) => view(results)));
    },
  },
];
