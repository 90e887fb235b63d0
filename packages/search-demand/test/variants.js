// Every kind of model, stated on small lists.
import { takeRows } from "@twosided/core-math";
import { defineSearchDemand } from "../src";
import { hotelLists } from "./hotels";

const learned = hotelLists(200, { length: 6, hotelCount: 12 });

/** Two searches, with one price for each product. */
export const few = takeRows({ ...learned, price: learned.listPrice }, [
  ...Array(learned.search.indexOf(2)).keys(),
]);

export const roles = {
  price: "price",
  slot: "slot",
  nights: "nights",
  visible: ["stars"],
  hidden: ["location"],
};
export const bySlot = { searchCost: { knots: [], firstSlot: false } };

const common = { price: -0.5, stars: 0.2, location: 0.3, searchCost: -1.5 };
const inside = { ...common, "searchCost:logSlot": 0.3 };
const plain = { ...inside, outside: 1 };
const scrolling = { ...common, outside: 0.5, discovery: 1.8, "discovery:logSlot": -0.6 };
const lambda = { lambda: 0.5 };
const browsers = { "kind2:logOdds": -1, "kind2:outside": 0.5, "kind2:searchCost": -2 };
const normal = { errors: "normal" };

/** Each model's options, and its coefficients. */
export const variants = {
  "two kinds": [
    { ...bySlot, visitorKinds: 2 },
    { ...plain, ...browsers, ...lambda },
  ],
  discovery: [{ discovery: true }, { ...scrolling, ...lambda }],
  "normal discovery by two kinds": [
    { ...normal, discovery: { shown: 2 }, visitorKinds: 2 },
    { ...scrolling, ...browsers, discovery: 3, "kind2:discovery": 0.7 },
  ],
  "normal errors, tastes and cost shifters": [
    {
      ...normal,
      random: ["price", "location"],
      searchCost: { ...bySlot.searchCost, shifters: ["resort"] },
    },
    { ...plain, "sd(price)": 0.4, "sd(location)": 0.2, "searchCost:resort": 0.3 },
  ],
  "a free first click": [
    { ...bySlot, freeFirstClick: true },
    { ...plain, ...lambda },
  ],
  "no outside option": [{ ...bySlot, ...normal, outsideOption: false }, inside],
  "no shock on the list": [{ ...bySlot, ...normal, listShock: false, freeFirstClick: true }, plain],
};

export function stated(name, lists = learned) {
  const [options, coefficients] = variants[name];
  return defineSearchDemand(lists, { ...roles, ...options, coefficients });
}

/** So many copies of the lists, each with search ids of its own. */
export function copiesOf(lists, copies) {
  const { length } = lists.search;
  const many = takeRows(
    lists,
    Int32Array.from({ length: copies * length }, (_, i) => i % length),
  );
  const searches = lists.search.at(-1) + 1;
  many.search = many.search.map((search, i) => search + searches * Math.floor(i / length));
  return many;
}
