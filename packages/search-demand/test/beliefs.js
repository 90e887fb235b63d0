// Simulated logs in which consumers do, or do not, read a rank as a sign of hidden quality.
import { Random } from "@twosided/core-math";
import { defineSearchDemand, fitSearchDemand } from "../dist/index.js";
import { hotelLists, hotelLog } from "./hotels.js";

const PLAIN = {
  price: "price",
  slot: "slot",
  randomOrder: "randomOrder",
  visible: ["stars"],
  hidden: ["location"],
  searchCost: { knots: [4], firstSlot: false },
};
const TRUTH = {
  outside: 2.2,
  price: -0.25,
  stars: 0.2,
  location: 0.3,
  searchCost: -1.1,
  "searchCost:logSlot:1": 0.11,
  "searchCost:logSlot:2": 0.25,
  lambda: 0.28,
};

/** With advertisements, half of the pages have two, somewhere among the first six slots. */
function listsOf(searches, hasAds, seed) {
  const lists = hotelLists(searches, { seed });
  const random = Random.fromSeed(seed, "advertisements");
  let rank = 0;
  let above = 0;
  lists.search.forEach((search, row) => {
    if (search !== lists.search[row - 1])
      [rank, above] = [0, hasAds && random.uniform() < 0.5 ? random.integer(5) : Infinity];
    lists.slot[row] = ++rank + (rank > above ? 2 : 0);
  });
  return lists;
}

/** A full model has a random search cost and product effects, as the study's has. */
export async function testOnSimulatedLog(searches, { readsRanks, hasAds, isFull, seed }) {
  const lists = listsOf(searches, hasAds, seed);
  const model = { ...PLAIN, random: isFull ? ["searchCost"] : [] };
  const truth = defineSearchDemand(lists, {
    ...model,
    beliefs: { rank: readsRanks },
    coefficients: { ...TRUTH, ...(isFull && { "sd(searchCost)": 0.5 }) },
  });
  const log = hotelLog(truth, lists, seed);
  const product = isFull ? "product" : undefined;
  const fit = await fitSearchDemand(log, { ...model, product, standardErrors: "none", threads: 1 });
  return fit.testBeliefs(log);
}
