import type { Outcomes, Responses } from "@twosided/core-math";
import type { CheckedMarket, Pairs } from "../checked-market";
import { productError } from "../inputs";
import type { MarketResponses } from "./responses";

function firstNotFinite({ quantity, directSlope, rankSlope }: Responses): number {
  for (let entry = 0; entry < quantity.length; entry++) {
    if (!Number.isFinite(quantity[entry] + directSlope[entry] + rankSlope[entry])) return entry;
  }
  return -1;
}

function describe({ quantity, directSlope, rankSlope }: Responses, entry: number): string {
  return `demand gave the quantity ${quantity[entry]} with slope ${directSlope[entry] + rankSlope[entry]}`;
}

/** A negative quantity passes here, so that linear demand can be tried beyond its choke price. */
export function requireResponses(
  market: CheckedMarket,
  { own, cross }: MarketResponses,
  movedPrices: Float64Array,
  pairs: Pairs,
): void {
  const j = firstNotFinite(own);
  if (j >= 0) throw productError(market, j, `at price ${movedPrices[j]}, ${describe(own, j)}`);
  const pair = firstNotFinite(cross);
  if (pair < 0) return;
  const mover = pairs.start.findLastIndex((first) => first <= pair);
  const cause = `with product ${JSON.stringify(market.products[mover])} at price ${movedPrices[mover]}`;
  throw productError(market, pairs.product[pair], `${cause}, ${describe(cross, pair)}`);
}

export function requireQuantities(
  market: CheckedMarket,
  quantities: Float64Array,
  prices: Float64Array,
  least: number,
): void {
  const j = quantities.findIndex((value) => !(value >= least && Number.isFinite(value)));
  if (j < 0) return;
  throw productError(market, j, `at price ${prices[j]}, demand gave the quantity ${quantities[j]}`);
}

export function requireOutcomes(
  market: CheckedMarket,
  totals: Outcomes,
  prices: Float64Array,
): void {
  requireQuantities(market, totals.quantity, prices, 0);
  if (market.demand.lacksSurplus) return;
  const list = totals.choiceUtility.findIndex(
    (value, at) => !Number.isFinite(value - totals.searchCost[at]),
  );
  if (list < 0) return;
  const { start, product } = market.demand.lists;
  const problem =
    "demand gave no finite surplus for a list that shows it. Some consumers' demand may not fall with price";
  throw productError(market, product[start[list]], problem);
}
