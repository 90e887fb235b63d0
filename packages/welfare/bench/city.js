import { Random } from "@twosided/core-math";
import { defineSearchDemand } from "@twosided/search-demand";
import { scoreRanker } from "../dist/index.js";

const LENGTH = 30;
const COEFFICIENTS = {
  outside: 1.5,
  price: -0.9,
  stars: 0.5,
  location: 0.2,
  searchCost: -1.3,
  "searchCost:logSlot": 0.4,
  lambda: 0.3,
  "sd(price)": 0.3,
  "sd(searchCost)": 0.5,
};

/** Hotels under search demand and a noisy ranker. Each list shows 30; popular ones are in many lists, and some in one. */
export function cityMarket(products, lists = Math.ceil(products / 4)) {
  const random = Random.fromSeed(7, "city");
  const hotels = Array.from({ length: products }, (_, product) => {
    const stars = random.normal();
    const price = 1.5 * Math.exp(0.2 * stars + 0.15 * random.normal());
    return { product, stars, location: random.normal(), price };
  });
  const rows = Array.from({ length: lists }, (_, search) => {
    const shown = new Set(hotels.filter(({ product }) => product % lists === search));
    while (shown.size < LENGTH) shown.add(hotels[Math.floor(products * random.uniform() ** 3)]);
    return random.shuffle([...shown]).map((hotel, rank) => ({ ...hotel, search, slot: rank + 1 }));
  }).flat();
  const demand = defineSearchDemand(rows, {
    price: "price",
    slot: "slot",
    visible: ["stars"],
    hidden: ["location"],
    searchCost: { knots: [], firstSlot: false },
    random: ["price", "searchCost"],
    coefficients: COEFFICIENTS,
  }).marketDemand(rows, { product: "product" });
  const ranker = scoreRanker(demand.lists, {
    offsets: Array.from(demand.rows, (row) => 0.6 * rows[row].stars + 0.3 * rows[row].location),
    priceCoefficient: -1.5,
    slotCoefficients: Array.from({ length: LENGTH }, (_, slot) => 0.8 + 1.2 / (1 + slot / 3)),
  });
  return { demand, ranker, prices: demand.prices, commission: 0.1 };
}
