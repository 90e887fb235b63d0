import * as search from "@twosided/search-demand";
import { brandModel, brandTruth } from "../../packages/search-demand/test/brands.js";
import { shopLog, shopModel } from "../../packages/search-demand/test/shop.js";
import { paperMethod, r, recorded, sameNumbers } from "../harness/peers.js";
import { sharedPath } from "../harness/shared.js";
import * as inputs from "../inputs/search.js";

const { CHOICE_TERMS, plainModel, tastesModel } = inputs;

/** A call on simulated hotel searches, which also gets the true model. */
const onSearches = (sizes, model, call) => ({
  unit: "searches",
  sizes,
  tables: (size) => ({ log: inputs.hotelSearches(size, model) }),
  prepare({ load, threads }) {
    const log = load("log");
    const truth = inputs.hotelTruthFor(log, model);
    return () => call({ log, truth, options: { ...model, threads } });
  },
});

const fit = ({ log, options }) => search.fitSearchDemand(log, options);
const converged = (result) => {
  if (!result.converged) throw new Error("The fit did not converge.");
  return result;
};

/** Three searches for each product, so that each is shown about 30 times. */
const onShop = (more) => ({
  unit: "products",
  sizes: [100, 1000, 10_000],
  threads: true,
  tables: (products) => ({
    log: shopLog({ products, searches: 3 * products, marketSize: 50 }).log,
  }),
  prepare({ load, threads }) {
    const log = load("log");
    return () => search.fitSearchDemand(log, { ...shopModel, ...more, threads });
  },
  answer: (result) => converged(result).logLikelihood,
});

const fitBrands =
  (estimator) =>
  ({ load }) => {
    const log = load("log");
    const simulator = { draws: 100, smoothing: { order: 1 / 18, search: 1 / 4, choice: 1 / 7 } };
    const options = { ...brandModel, clickOrder: "clickOrder", estimator, simulator, threads: 1 };
    return () => search.fitSearchDemand(log, options);
  };

const logit = (spread, options) => ({
  unit: "choices",
  tables: (size) => ({ choices: inputs.choices(size, spread) }),
  prepare({ load, threads }) {
    const choices = load("choices");
    return () => search.fitLogit(choices, { terms: CHOICE_TERMS, ...options, threads });
  },
});
const MIXED = { random: CHOICE_TERMS.slice(0, 3), draws: 100 };
const PUBLISHED = "Their Table B1 (SSRN 4357557), on other hardware";

export default [
  {
    name: "search/fit",
    title: "`fitSearchDemand`: lists of 24, 16 parameters",
    threads: true,
    ...onSearches([1000, 5000, 50_000], plainModel, fit),
    answer: (result) => converged(result).logLikelihood,
  },
  {
    name: "search/fit-tastes",
    title: "The same with two correlated random coefficients",
    threads: true,
    ...onSearches([500, 1000, 10_000], tastesModel, fit),
    answer: (result) => converged(result).logLikelihood,
  },
  {
    name: "search/fit-kaye",
    title: "The size of Kaye's estimation: lists of 30, 60 parameters, 7 random coefficients",
    unit: "searches",
    sizes: [2262],
    threads: true,
    onRequest: true,
    prepare({ threads }) {
      const { log, model } = inputs.paperSized();
      return () => search.fitSearchDemand(log, { ...model, threads });
    },
  },
  {
    name: "search/fit-shop",
    title: "`fitSearchDemand`: lists of 10, each product shown 30 times, features only",
    ...onShop({}),
  },
  {
    name: "search/fit-effects",
    title: "The same with product effects",
    ...onShop({ product: "product" }),
  },
  {
    name: "search/fit-instrument",
    title: "The same with product effects and an instrument",
    ...onShop({ product: "product", instruments: ["ship"] }),
  },
  {
    name: "search/shocks",
    title: "`testShocks`, after the fit with product effects",
    ...onShop({}),
    sizes: [100, 3000],
    threads: false,
    async prepare({ load }) {
      const log = load("log");
      const demand = await search.fitSearchDemand(log, { ...shopModel, product: "product" });
      return () => demand.testShocks(log, { period: "period" });
    },
    answer: ({ pValue }) => pValue,
  },
  {
    name: "search/fit-real",
    title: "`fitSearchDemand`: real trivago searches, normal errors",
    unit: "searches",
    sizes: [2082],
    threads: true,
    needs: ["data/search/trivago-desktop.csv.gz"],
    async prepare({ threads }) {
      const { readTable } = await import("@twosided/datasets");
      const log = await readTable(sharedPath("data/search/trivago-desktop.csv.gz"));
      const visible = [1, 2, 3, 4, 5, 6].map((k) => `feature${k}`);
      return () =>
        search.fitSearchDemand(log, {
          price: "logPrice",
          slot: "slot",
          visible,
          errors: "normal",
          threads,
        });
    },
  },
  {
    name: "search/fit-brands",
    title: "`fitSearchDemand`: Ursu, Seiler and Honka's four brands, with click order",
    unit: "consumers",
    sizes: [200, 1000, 10_000],
    tables: (size) => ({ log: inputs.brandSearches(size) }),
    prepare: fitBrands("exact"),
    answer: ({ coefficients }) => Math.abs(coefficients.at(-1).estimate - brandTruth.searchCost),
    check: (ours, theirs) => ({
      // Sampling error, in a small log, can favour either.
      agrees: ours < theirs + 0.15,
      text: `log cost off by ${ours.toFixed(2)} to its ${theirs.toFixed(2)}`,
    }),
    peers: [
      paperMethod("Smoothed simulator", fitBrands("smoothed")),
      paperMethod("GHK simulator", fitBrands("ghk")),
      recorded("Their MATLAB, smoothed", 1000, 86, PUBLISHED),
      recorded("Their MATLAB, GHK", 1000, 450, PUBLISHED),
    ],
  },
  {
    name: "search/predict",
    title: "`predict`, with two random coefficients",
    ...onSearches([20, 100, 1000], tastesModel, ({ log, truth }) => truth.predict(log)),
  },
  {
    name: "search/simulate",
    title: "`simulate`",
    ...onSearches([100, 2000, 20_000], tastesModel, ({ log, truth }) =>
      truth.simulate(log, { seed: 2 }),
    ),
  },
  {
    name: "search/surplus",
    title: "`surplus` and `elasticities`",
    ...onSearches([100, 500, 5000], plainModel, ({ log, truth }) => [
      truth.surplus(log),
      truth.elasticities(log),
    ]),
  },
  {
    name: "search/refits",
    title: "`comparePositionAccounts`, and `profileLikelihood` at three values",
    threads: true,
    ...onSearches([300, 500, 5000], plainModel, async ({ log, options }) => [
      await search.comparePositionAccounts(log, options),
      await search.profileLikelihood(log, { ...options, values: [0.2, 0.3, 0.4] }),
    ]),
  },
  {
    name: "search/reduced-form",
    title: "`reducedFormPositionEffects`",
    ...onSearches([500, 2000, 20_000], plainModel, ({ log }) =>
      search.reducedFormPositionEffects(log, { slot: "slot", randomOrder: "randomOrder" }),
    ),
  },
  {
    name: "search/logit",
    title: "`fitLogit`: four options, six terms",
    sizes: [500, 5000, 50_000],
    ...logit(0),
    answer: ({ coefficients }) =>
      ["estimate", "stdError"].flatMap((key) => coefficients.map((row) => row[key])),
    check: sameNumbers("estimates and errors", 1e-4),
    peers: [
      r("mlogit", "mlogit_conditional", { settings: { terms: CHOICE_TERMS } }),
      r("survival's coxph", "survival_conditional", { settings: { terms: CHOICE_TERMS } }),
    ],
  },
  {
    name: "search/mixed-logit",
    title: "The same in a panel, with three random coefficients and 100 draws",
    sizes: [500, 1000, 10_000],
    threads: true,
    ...logit(0.7, { ...MIXED, consumer: "consumer" }),
    answer: ({ coefficients }) => coefficients.slice(0, 6).map(({ estimate }) => estimate),
    check: sameNumbers("means", 1e-3),
    peers: [
      r("mlogit", "mlogit_mixed", { settings: { terms: CHOICE_TERMS, ...MIXED }, upTo: 1000 }),
    ],
  },
];
