import { Random } from "@twosided/core-math";

export const SHOP = {
  query: "query",
  slot: "slot",
  product: "product",
  features: ["logPrice", "rating", "member"],
  logPriceFeatures: ["logPrice"],
};
export const SHOP_PRICES = { query: "query", price: "price", logPriceFeatures: ["logPrice"] };

/**
 * Lists sorted by rating + hidden quality + slope · log price + noise, with Gumbel noise unless told
 * otherwise. Good products cost more. Each list draws its products from one market.
 */
export function simulateShop({
  queries,
  products,
  marketSize = 20,
  listSize = 10,
  periods = 12,
  quality = 1,
  priceMoves = 0.1,
  season = 0,
  promotions = 0,
  slope = () => -3,
  noise = (random) => random.gumbel(),
  seed = 1,
}) {
  const random = Random.fromSeed(seed, "shop");
  const seasons = Array.from({ length: periods }, () => season * random.normal());
  const catalogue = Array.from({ length: products }, () => {
    const rating = random.normal();
    const hidden = random.normal();
    const usual = 4 + 0.1 * rating + 0.2 * hidden + 0.2 * random.normal();
    const logPrices = seasons.map((level) => usual + level + priceMoves * random.normal());
    const worth = seasons.map(() => 0.5 * rating + quality * hidden + promotions * random.normal());
    return { rating, logPrices, worth };
  });
  const names = ["query", "product", "rating", "member", "logPrice", "price", "slot"];
  const log = Object.fromEntries(names.map((name) => [name, new Float64Array(queries * listSize)]));
  const offsets = Int32Array.from({ length: marketSize }, (_, offset) => offset);
  for (let query = 0, row = 0; query < queries; query++) {
    const first = marketSize * random.integer(products / marketSize);
    const period = random.integer(periods);
    const member = random.integer(2);
    for (const offset of random.shuffle(offsets).subarray(0, listSize)) {
      const { rating, logPrices, worth } = catalogue[first + offset];
      const logPrice = logPrices[period];
      const slot = -(worth[period] + slope({ member }) * logPrice + noise(random));
      const values = [query, first + offset, rating, member, logPrice, Math.exp(logPrice), slot];
      names.forEach((name, column) => (log[name][row] = values[column]));
      row++;
    }
  }
  return log;
}
