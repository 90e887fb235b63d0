import { indicesWhere, Random, takeRows } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";
import { brandLists, brandModel, brandTruth } from "../../packages/search-demand/test/brands.js";
import {
  hotelLists,
  hotelLog,
  hotelModel,
  hotelTruth,
} from "../../packages/search-demand/test/hotels.js";

export const tastesModel = hotelModel;
export const plainModel = { ...hotelModel, random: [], correlated: [] };

export function hotelTruthFor(lists, model) {
  const isUsed = ([term]) => model.random.length > 0 || !/^(sd|corr)\(/.test(term);
  const coefficients = Object.fromEntries(Object.entries(hotelTruth).filter(isUsed));
  return defineSearchDemand(lists, { ...model, coefficients });
}

/** Searches of 22 to 24 hotels, with the clicks and bookings that the model implies. */
export function hotelSearches(count, model, { length = 24, hotelCount = 200 } = {}) {
  const lists = hotelLists(count, { length, hotelCount });
  return hotelLog(hotelTruthFor(lists, model), lists);
}

export function brandSearches(count) {
  const lists = brandLists(count);
  const truth = defineSearchDemand(lists, { ...brandModel, coefficients: brandTruth });
  const { clicked, purchased, clickOrder } = truth.simulate(lists, { seed: 1 });
  return { ...lists, clicked, purchased, clickOrder };
}

export const CHOICE_TERMS = ["a", "b", "c", "d", "e", "f"];

/** Ten choices among four options by each consumer. Her first three tastes vary by `spread`. */
export function choices(count, spread) {
  const random = Random.fromSeed(1, "choices");
  const names = ["search", "consumer", "option", "purchased", ...CHOICE_TERMS];
  const table = Object.fromEntries(names.map((name) => [name, new Float64Array(4 * count)]));
  for (let search = 0, tastes; search < count; search++) {
    if (search % 10 === 0)
      tastes = CHOICE_TERMS.map((_, k) => 1 - 0.35 * k + (k < 3 ? spread * random.normal() : 0));
    const utilities = [0, 1, 2, 3].map((option) => {
      const row = 4 * search + option;
      table.search[row] = search;
      table.consumer[row] = Math.floor(search / 10);
      table.option[row] = option;
      const values = CHOICE_TERMS.map((term) => (table[term][row] = random.normal()));
      return values.reduce((total, value, k) => total + tastes[k] * value, random.gumbel());
    });
    table.purchased[4 * search + utilities.indexOf(Math.max(...utilities))] = 1;
  }
  return table;
}

const SEGMENTS = { month: 12, weekday: 7, window: 8, hour: 6, party: 8 };
const TASTES = {
  outside: 0.3,
  "stars=3": 0.28,
  "stars=4": 0.1,
  "stars=5": 0.1,
  "review:missing": 0.2,
};

/** The size of Kaye's estimation: 2,262 searches of 30 with a click, 60 parameters, 7 of them random. */
export function paperSized() {
  const lists = hotelLists(4500, { length: 31 });
  const random = Random.fromSeed(1, "segments");
  const coefficients = { ...hotelTruth };
  for (const [column, levels] of Object.entries(SEGMENTS)) {
    const bySearch = Array.from({ length: 4500 }, () => random.integer(levels));
    lists[column] = lists.search.map((search) => bySearch[search]);
    for (let level = 1; level < levels; level++)
      coefficients[`${column}=${level}`] = 0.1 * random.normal();
  }
  for (const [term, spread] of Object.entries(TASTES)) coefficients[`sd(${term})`] = spread;
  const model = {
    ...hotelModel,
    visible: [
      ...hotelModel.visible,
      ...Object.keys(SEGMENTS).map((column) => ({ column, categorical: true })),
    ],
    beliefs: { terms: hotelModel.visible },
    random: [...hotelModel.random, ...Object.keys(TASTES)],
  };
  const log = hotelLog(
    defineSearchDemand(lists, { ...model, coefficients: { ...coefficients, outside: 1.3 } }),
    lists,
  );
  const kept = new Set(
    [...new Set(log.search.filter((_, row) => log.clicked[row]))].slice(0, 2262),
  );
  const rows = indicesWhere(log.search.length, (row) => kept.has(log.search[row]));
  return { log: takeRows(log, rows), model: { ...model, sampling: "clicks" } };
}
