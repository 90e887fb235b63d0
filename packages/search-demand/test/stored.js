import { Random, takeRows } from "@twosided/core-math";
import * as search from "../src";
import { shopLog, shopModel } from "./shop";

function drawLists(searches) {
  const random = Random.fromSeed(1);
  return Array.from({ length: 5 * searches }, (_, row) => ({
    search: Math.floor(row / 5),
    slot: (row % 5) + 1,
    price: 1 + random.uniform(),
    stars: random.normal(),
    location: 1 - (row % 5) / 3 + random.normal(),
  }));
}

const lists = drawLists(600);
const few = drawLists(3);
const roles = {
  price: "price",
  slot: "slot",
  visible: ["stars"],
  hidden: ["location"],
  searchCost: { knots: [], firstSlot: false },
};
const common = { outside: -0.5, price: -1, stars: 0.5, location: 0.4, searchCost: -2 };
const state = (errors, own) =>
  search.defineSearchDemand(lists, { ...roles, errors, coefficients: { ...common, ...own } });
const gumbel = () => state("gumbel", { "searchCost:logSlot": 0.4, lambda: 0.5 });
const normal = () => state("normal", { "searchCost:logSlot": 0.4 });

const scrolling = () =>
  search.defineSearchDemand(lists, {
    ...roles,
    discovery: true,
    coefficients: { ...common, discovery: 0.8, "discovery:logSlot": -0.5, lambda: 0.5 },
  });

function logOf(model) {
  const { clicked, purchased, clickOrder } = model.simulate(lists);
  return lists.map((row, at) => ({
    ...row,
    clicked: clicked[at],
    purchased: purchased[at],
    clickOrder: clickOrder[at],
  }));
}

const options = { ...roles, threads: 1 };
const estimatesOf = (fit) => ({
  fit,
  coefficients: fit.coefficients,
  logLikelihood: fit.logLikelihood,
  converged: fit.converged,
});
const fitGumbel = (more) => search.fitSearchDemand(logOf(gumbel()), { ...options, ...more });
const fitNormal = (more) =>
  search.fitSearchDemand(logOf(normal()).slice(0, 750), {
    ...options,
    errors: "normal",
    clickOrder: "clickOrder",
    ...more,
  });
const fitLogit = (more) =>
  search.fitLogit(logOf(gumbel()), { terms: ["price", "stars"], threads: 1, ...more });
const shop = shopLog({ searches: 600, products: 20, length: 5, shock: 0.2 }).log;
const fitShop = (more) =>
  search.fitSearchDemand(shop, { ...shopModel, product: "product", ...more });
const fitShopLogit = (more) =>
  search.fitLogit(shop, { terms: ["price", "rating"], product: "product", threads: 1, ...more });
const shopLists = takeRows(shop, [...Array(15).keys()]);
const behaviourOf = (model, rows) => ({
  ...model.predict(rows, { observedPrice: "price" }),
  surplus: model.surplus(rows, { observedPrice: "price" }),
  willingnessToPay: model.willingnessToPay(),
  searchCosts: model.searchCosts(),
});

export const results = {
  "exact likelihood of sequential search": async () => ({
    gumbel: estimatesOf(await fitGumbel()),
    mixed: estimatesOf(await fitGumbel({ random: ["searchCost"], fixed: { lambda: 0.5 } })),
    normal: estimatesOf(await fitNormal()),
    products: estimatesOf(await fitShop({ instruments: ["ship"] })),
  }),
  "exact likelihood of search and discovery": async () =>
    estimatesOf(await search.fitSearchDemand(logOf(scrolling()), { ...options, discovery: true })),
  "model of search and discovery": () => {
    const model = scrolling();
    const { counts } = model.fitByClicks(logOf(model));
    return { model, ...model.predict(few), counts, simulated: model.simulate(lists) };
  },
  "test of demand shocks": async () => (await fitShop()).testShocks(shop, { period: "period" }),
  "test of price as a signal": async () => (await fitShop()).testPriceSignal(shop),
  "score test of beliefs": () => gumbel().testBeliefs(logOf(gumbel())),
  "logit-smoothed likelihood of sequential search": async () =>
    estimatesOf(await fitNormal({ estimator: "smoothed" })),
  "GHK likelihood of sequential search": async () =>
    estimatesOf(await fitNormal({ estimator: "ghk" })),
  "model of sequential search": () =>
    [gumbel(), normal()].map((model) => ({
      model,
      ...behaviourOf(model, few),
      elasticities: model.elasticities(few),
      simulated: model.simulate(lists),
    })),
  "conditional logit": async () => ({
    ...estimatesOf(await fitLogit()),
    products: estimatesOf(await fitShopLogit()),
  }),
  "mixed logit": async () => estimatesOf(await fitLogit({ random: ["stars"], draws: 30 })),
  "test of position accounts": () => search.comparePositionAccounts(logOf(gumbel()), options),
  "profile likelihood": () =>
    search.profileLikelihood(logOf(gumbel()), { ...options, values: [0.2, 0.8] }),
  "reduced-form position effects": () =>
    search.reducedFormPositionEffects(logOf(gumbel()), { slot: "slot", randomOrder: null }),
};

export const samples = {
  "twosided/search-demand": {
    make: async () => ({ model: await fitShop({ instruments: ["ship"] }), input: shopLists }),
    behave: (saved, rows) => behaviourOf(search.loadSearchDemand(saved), rows),
  },
  "twosided/logit": {
    make: async () => ({
      model: await fitShopLogit({ random: ["rating"], draws: 30 }),
      input: shopLists,
    }),
    behave: (saved, rows) => search.loadLogit(saved).predict(rows),
  },
};
