import { groupRows } from "@twosided/core-math";
import { groupMeans } from "@twosided/core-math/internal";
import type { Formula } from "./formula";

/** In a list of near-equal prices, rank would otherwise swing so fast with price that no equilibrium exists. */
const MIN_SPREAD = 0.4;

const logPrice: Formula = {
  inputs: [],
  price: "log",
  compute: ({ price }) => price.map((value) => (value > 0 ? Math.log(value) : NaN)),
};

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

const logPriceOverList: Formula = {
  inputs: [],
  price: "log",
  comparesInList: true,
  compute({ search }, valueOf) {
    const own = valueOf(logPrice) as Float64Array;
    return listMean(own, search).map((typical, row) => own[row] - typical);
  },
};

/** One over the spread of log prices in the row's list. */
export const perSpread: Formula = {
  inputs: [],
  compute({ search }, valueOf) {
    const squares = (valueOf(logPriceOverList) as Float64Array).map((gap) => gap * gap);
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
