export function sameValues(a: Float64Array, b: Float64Array | undefined): boolean {
  if (!b) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

/** The largest change in a price, as a share of where it started. */
export function largestChange(from: Float64Array, to: Float64Array): number {
  return to.reduce((most, price, j) => Math.max(most, Math.abs(price / from[j] - 1)), 0);
}

/** What sellers choose. There are bids only under paid rank. */
export interface Choices {
  prices: Float64Array;
  bids?: Float64Array;
}

/** By product: the share of the price that its bid leaves. A change in that is like one in price. */
export function leftByBids({ prices, bids }: Choices): Float64Array {
  return prices.map((_, j) => 1 - (bids?.[j] ?? 0));
}

/** The largest change in a price, or in what a bid leaves of one. */
export function largestMove(from: Choices, to: Choices): number {
  const inBids = to.bids ? largestChange(leftByBids(from), leftByBids(to)) : 0;
  return Math.max(largestChange(from.prices, to.prices), inBids);
}
