// A shop in which half of the searches are in random order, and a badge on some rows may draw clicks.
import { filterRows, Random, toTable } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";

export const CONFIG = {
  columns: {
    search: "search",
    product: "product",
    market: "category",
    slot: "slot",
    price: "price",
    randomOrder: "randomOrder",
    clicked: "clicked",
    purchased: "purchased",
  },
  demand: { visible: ["rating"], random: [] },
};
export const STATED = {
  ranking: { score: "1.2 * rating - logPrice", noise: 1 },
  costs: "cost",
  levels: [],
  draws: 100,
  threads: 1,
};
export const QUICK = { pricing: ["fixed"], intervals: "none", sensitivity: false, threads: 1 };

export function withAClick(log) {
  const clicked = new Set(log.search.filter((_, row) => log.clicked[row]));
  return filterRows(log, (row) => clicked.has(log.search[row]));
}

/** @param badge its effect on utility. The config leaves it out of demand. */
export function shuffledShop({ searches = 1600, badge = 0, seed = 1 } = {}) {
  const random = Random.fromSeed(seed, "shuffled shop");
  const rows = Array.from({ length: searches }, (_, search) => {
    const randomOrder = +(random.uniform() < 0.5);
    const offers = Array.from({ length: 6 }, (_, product) => {
      const rating = 3 + 0.4 * product;
      const price = 30 + 3 * product + 20 * random.uniform();
      const key = (randomOrder ? 0 : 1.2 * rating - Math.log(price)) + random.gumbel();
      return { product, rating, price, key, badge: +(random.uniform() < 0.3), cost: 20 };
    });
    const visitor = { search, category: search % 4, randomOrder };
    return offers
      .sort((a, b) => b.key - a.key)
      .map((row, k) => ({ ...visitor, ...row, slot: k + 1 }));
  });
  const lists = toTable(rows.flat());
  const demandWith = (effect) =>
    defineSearchDemand(lists, {
      price: "price",
      slot: "slot",
      visible: ["rating", "badge"],
      searchCost: { knots: [], firstSlot: false },
      coefficients: {
        outside: 2,
        price: -0.04,
        rating: 0.6,
        badge: effect,
        lambda: 0.5,
        searchCost: -1.6,
        "searchCost:logSlot": 1,
      },
    });
  const { clicked, purchased } = demandWith(badge).simulate(lists, { seed });
  return { log: { ...lists, clicked, purchased }, demandWith };
}
