import { Random, takeRows, toTable } from "@twosided/core-math";
import { curveRanker, linearCurves } from "@twosided/learning-to-rank";
import { defineSearchDemand } from "@twosided/search-demand";
import { solveMarkets } from "@twosided/welfare";

/** Describes the log of {@link simulateBookshop}. It names no optional column. */
export const BOOKSHOP = {
  columns: {
    search: "query",
    product: "isbn",
    slot: "rank",
    price: "Price EUR",
    clicked: "opened",
    purchased: "ordered",
  },
  features: { logPages: "log(pages / 300)" },
  categories: ["binding"],
  demand: { visible: ["rating", "binding"], hidden: ["logPages"], priceShifters: ["member"] },
  levels: { personalized: ["member"] },
  words: { product: "book", purchase: "order", unit: ["copy", "copies"], currency: "€" },
};

export const TRUE_DEMAND = {
  outside: 1.6,
  price: -0.06,
  lambda: 0.4,
  rating: 0.5,
  "binding=paper": -0.25,
  logPages: 0.5,
  "price:member": -0.5,
  searchCost: -1.6,
  "searchCost:logSlot": 0.3,
};

const MODEL = {
  price: "price",
  slot: "slot",
  visible: ["rating", "binding=paper"],
  hidden: ["logPages"],
  priceShifters: ["member"],
  searchCost: { knots: [], firstSlot: false },
  coefficients: TRUE_DEMAND,
};
const BOOKS = 14;
const LIST_LENGTH = 8;
const LOG_PRICE_SLOPE = -2;

/**
 * A shop with one market, whose sellers price in equilibrium under its ranking. Each search shows
 * some of the books. Returns the log, under the shop's own names, and each book's cost.
 */
export async function simulateBookshop(searches, seed = 1) {
  const random = Random.fromSeed(seed, "bookshop");
  const books = Array.from({ length: BOOKS }, (_, product) => ({
    product,
    rating: 3 + Math.round(20 * random.uniform()) / 10,
    "binding=paper": product % 2,
    pages: 120 + random.integer(600),
    cost: 6 + 20 * random.uniform(),
  }));
  const shown = Array.from({ length: searches }, (_, search) => {
    const member = +(random.uniform() < 0.4);
    const some = random.shuffle([...books]).slice(0, LIST_LENGTH);
    return some.map((book) => ({ search, member, logPages: Math.log(book.pages / 300), ...book }));
  });
  const lists = toTable(shown.flat());
  const scoresAt = ({ price, rating }) =>
    Float64Array.from(price, (value, row) => 1.5 * rating[row] + LOG_PRICE_SLOPE * Math.log(value));

  /** Ranks by score plus Gumbel noise, and gives the demand whose beliefs fit those lists. */
  function offer(prices) {
    lists.price = Float64Array.from(lists.product, (product) => prices[product]);
    const bids = scoresAt(lists).map((score) => score + random.gumbel());
    lists.slot = bids.map((bid, row) => {
      const first = row - (row % LIST_LENGTH);
      return bids.subarray(first, first + LIST_LENGTH).filter((other) => other >= bid).length;
    });
    return defineSearchDemand(lists, MODEL);
  }

  const costs = books.map(({ cost }) => cost);
  let prices = costs.map((cost) => cost + 12);
  for (let round = 0; round < 2; round++) {
    const model = offer(prices);
    const some = takeRows(lists, [...Array(Math.min(searches, 500) * LIST_LENGTH).keys()]);
    const demand = model.marketDemand(some, { product: "product" });
    const curves = linearCurves({
      score: scoresAt(some),
      price: some.price,
      logPriceSlope: LOG_PRICE_SLOPE,
    });
    const ranker = curveRanker(curves, {
      rows: demand.rows,
      product: demand.lists.product,
      slotCoefficients: Float64Array.of(1),
    });
    const solved = await solveMarkets([{ demand, ranker, costs, prices, commission: 0.1 }], {
      draws: 1000,
      starts: 1,
      gridPoints: 4,
      tolerance: 1e-3,
      gainTolerance: 0.05,
    });
    prices = solved.markets[0].prices.map((price) => Math.round(100 * price) / 100);
  }
  const { clicked, purchased } = offer(prices).simulate(lists, { seed });
  const log = {
    query: lists.search.map((search) => `q${search}`),
    isbn: lists.product.map((product) => `0${198 + product}`),
    title: lists.product.map((product) => `<img src=x onerror=alert(${product})> & "Sons" 100%`),
    rank: lists.slot,
    "Price EUR": lists.price,
    rating: lists.rating,
    binding: lists["binding=paper"].map((isPaper) => (isPaper ? "paper" : "hard")),
    pages: lists.pages,
    member: lists.member,
    opened: clicked,
    ordered: purchased,
  };
  return { log, costs };
}

export function asRows(table) {
  const entries = Object.entries(table);
  return Array.from(entries[0][1], (_, row) =>
    Object.fromEntries(entries.map(([name, column]) => [name, column[row]])),
  );
}
