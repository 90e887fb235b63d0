// Logs that keep searches at rates which depend on what happened in them.
import { indicesWhere, takeRows } from "@twosided/core-math";

/** Keeps one search in `oneIn({ clicks, buys, row })`, and gives it that weight. `row` is its first. */
export function sampled(log, oneIn) {
  const searches = new Map();
  log.search.forEach((id, row) => {
    const search = searches.get(id) ?? { clicks: 0, buys: 0, row };
    searches.set(id, search);
    search.clicks += log.clicked[row];
    search.buys += log.purchased[row];
  });
  const weight = log.search.map((id) => oneIn(searches.get(id)));
  const kept = indicesWhere(weight.length, (row) => log.search[row] % weight[row] === 0);
  return takeRows({ ...log, weight }, kept);
}

export const fifthOfNonBuyers = ({ buys }) => (buys ? 1 : 5);
