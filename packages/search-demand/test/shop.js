// A shop in which good products cost more and rank higher. It follows Weitzman's rules by its own
// means, and shares nothing with the estimators but the random numbers.
import { Random } from "@twosided/core-math";

export const PRICE_SLOPE = -0.04;
export const RATING_SLOPE = 0.3;
const LAMBDA = 0.5;

const DEFAULTS = {
  searches: 6000,
  products: 100,
  /** Products in a market, of which a search shows `length`. */
  marketSize: 10,
  length: 10,
  periods: 4,
  /** Standard deviations: of quality, seen and revealed; of its shocks; of the shipping cost; of other changes in price. */
  seen: 0.4,
  revealed: 0.2,
  shock: 0,
  ship: 4,
  noise: 1.5,
  /** Whether the shipping cost is the same in every period. */
  shipsAlike: false,
  priceSpread: 0,
  /** The quality that consumers expect of each unit of price, until a click shows that there is none. */
  signal: 0,
  errors: "gumbel",
  clicksOnly: false,
  seed: 1,
};

/** What a click reveals: λ times the log of a positive stable variable, by Kanter's formula. */
function revealedShock(random) {
  const angle = Math.PI * random.uniform();
  const logSine = (share) => Math.log(Math.sin(share * angle));
  return (
    LAMBDA * logSine(LAMBDA) - logSine(1) + (1 - LAMBDA) * (logSine(1 - LAMBDA) + random.gumbel())
  );
}

function drawProducts(shop, random) {
  return Array.from({ length: shop.products }, (_, product) => {
    const rating = random.normal();
    const seen = shop.seen * random.normal();
    const revealed = shop.revealed * random.normal();
    const base = 50 + 2 * rating + 10 * (seen + revealed) + 3 * random.normal();
    const usualShip = shop.ship * random.normal();
    const offers = Array.from({ length: shop.periods }, () => {
      const shock = shop.shock * random.normal();
      const ship = shop.shipsAlike ? usualShip : shop.ship * random.normal();
      return {
        shock,
        ship,
        price: Math.max(base + ship + 12 * shock + shop.noise * random.normal(), 5),
      };
    });
    return { product, rating, seen, revealed, offers };
  });
}

/** Clicks in falling order of reservation utility, stops, and takes the best. */
function browse(rows, outside) {
  let inHand = outside;
  let chosen = null;
  for (const row of rows.toSorted((a, b) => b.reservation - a.reservation)) {
    if (row.reservation < inHand) break;
    row.clicked = 1;
    if (row.utility > inHand) [inHand, chosen] = [row.utility, row];
  }
  if (chosen) chosen.purchased = 1;
}

const COLUMNS = [
  "search",
  "product",
  "period",
  "slot",
  "randomOrder",
  "price",
  "rating",
  "ship",
  "clicked",
  "purchased",
];

/** `repriced(product, price)` changes what consumers pay, and nothing else. */
export function shopLog(options = {}, repriced = (_, price) => price) {
  const shop = { ...DEFAULTS, ...options };
  const random = Random.fromSeed(shop.seed, "shop");
  const products = drawProducts(shop, random);
  const isGumbel = shop.errors === "gumbel";
  const standard = () => (isGumbel ? random.gumbel() : random.normal());
  const log = Object.fromEntries(COLUMNS.map((name) => [name, []]));
  for (let search = 0; search < shop.searches; search++) {
    const first = shop.marketSize * random.integer(shop.products / shop.marketSize);
    const shown = new Set();
    while (shown.size < shop.length) shown.add(products[first + random.integer(shop.marketSize)]);
    const period = random.integer(shop.periods);
    const randomOrder = +(random.uniform() < 0.3);
    const slope =
      PRICE_SLOPE * Math.exp(shop.priceSpread * (random.normal() - shop.priceSpread / 2));
    const rows = [...shown]
      .map((item) => {
        const merit =
          2 * (item.seen + item.revealed) +
          0.3 * item.rating -
          3 * Math.log(item.offers[period].price);
        return { item, score: (randomOrder ? 0 : merit) + random.gumbel() };
      })
      .sort((a, b) => b.score - a.score)
      .map(({ item: { product, rating, seen, revealed, offers } }, rank) => {
        const { shock, ship } = offers[period];
        const price = repriced(product, offers[period].price);
        const known =
          slope * price +
          RATING_SLOPE * rating +
          seen +
          shock +
          (isGumbel ? LAMBDA : 1) * standard();
        return {
          search,
          product,
          period,
          slot: rank + 1,
          randomOrder,
          price,
          rating,
          ship,
          clicked: 0,
          purchased: 0,
          reservation: known + shop.signal * (price - 50) + 0.9 - 0.25 * Math.log(rank + 1),
          utility: known + revealed + (isGumbel ? revealedShock(random) : random.normal()),
        };
      });
    browse(rows, -1 + standard());
    if (shop.clicksOnly && !rows.some(({ clicked }) => clicked)) continue;
    for (const row of rows) for (const name of COLUMNS) log[name].push(row[name]);
  }
  return {
    log: Object.fromEntries(COLUMNS.map((name) => [name, Float64Array.from(log[name])])),
    products,
  };
}

export const shopModel = {
  price: "price",
  slot: "slot",
  randomOrder: "randomOrder",
  visible: ["rating"],
  threads: 1,
};
