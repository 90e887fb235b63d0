import { groupRows } from "@twosided/core-math";
import { groupMeans } from "@twosided/core-math/internal";
import type { Formula } from "./formula";

/** In a list of near-equal prices, rank would otherwise swing so fast with price that no equilibrium exists. */
const MIN_SPREAD = 0.4;

function logs(prices: Float64Array): Float64Array {
  return prices.map((value) => (value > 0 ? Math.log(value) : NaN));
}

const logPrice: Formula = { inputs: [], price: "log", compute: ({ price }) => logs(price) };

/** By row: the mean over the list. A price of zero has no log, and must not spoil the rest. */
function listMean(values: Float64Array, search: ArrayLike<unknown>): Float64Array {
  const searches = groupRows({ search }, "search");
  const knownShare = groupMeans(
    values.map((value) => +Number.isFinite(value)),
    searches,
  );
  return groupMeans(
    values.map((value) => value || 0),
    searches,
  ).map((total, row) => total / knownShare[row]);
}

/** The list's prices as shown are the point of reference, wherever a row's own price is moved. */
const listedLogPrice: Formula = {
  inputs: [],
  compute: ({ price, listedPrice = price }) => logs(listedPrice),
};

const typicalLogPrice: Formula = {
  inputs: [],
  compute: ({ search }, valueOf) => listMean(valueOf(listedLogPrice) as Float64Array, search),
};

const logPriceOverList: Formula = {
  inputs: [],
  price: "log",
  comparesInList: true,
  compute(_, valueOf) {
    const [own, typical] = [logPrice, typicalLogPrice].map(valueOf) as Float64Array[];
    return own.map((value, row) => value - typical[row]);
  },
};

/** One over the spread of log prices in the row's list. */
export const perSpread: Formula = {
  inputs: [],
  compute({ search }, valueOf) {
    const [listed, typical] = [listedLogPrice, typicalLogPrice].map(valueOf) as Float64Array[];
    const squares = listed.map((value, row) => (value - typical[row]) ** 2);
    return listMean(squares, search).map((value) => 1 / Math.max(Math.sqrt(value), MIN_SPREAD));
  },
};

const standardPrice: Formula = {
  inputs: [],
  price: "spread",
  comparesInList: true,
  compute(_, valueOf) {
    const [gaps, rates] = [logPriceOverList, perSpread].map(valueOf) as Float64Array[];
    return gaps.map((gap, row) => gap * rates[row]);
  },
};

/** The features that every config has. */
export const PRICE_FEATURES = { logPrice, logPriceOverList, standardPrice };
