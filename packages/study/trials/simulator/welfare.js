import { Dice } from "./random.js";
import { makeShelf, Visitor } from "./visitor.js";

const BATCH = 60_000;
const MOST_BATCHES = 8;
/** Visitors are added until each change in surplus has this standard error, as a share of revenue. */
const PRECISION = 0.001;

/** Adds visitors to one market's sums. Each meets every scenario, with the same shocks. */
function addVisitors({ visitor, shelves, sums }, count) {
  for (let draw = 0; draw < count; draw++) {
    visitor.next();
    let baseline = 0;
    for (let s = 0; s < shelves.length; s++) {
      visitor.rank(shelves[s].score);
      const surplus = visitor.search(shelves[s]);
      if (s === 0) baseline = surplus;
      sums[s].visitors++;
      sums[s].change += surplus - baseline;
      sums[s].square += (surplus - baseline) ** 2;
      if (visitor.bought >= 0) sums[s].revenue += shelves[s].prices[visitor.bought];
    }
  }
}

function addUp(markets, s) {
  let revenue = 0;
  let consumerSurplusChange = 0;
  let variance = 0;
  for (const { searches, sums } of markets) {
    const { visitors, change, square } = sums[s];
    revenue += (searches * sums[s].revenue) / visitors;
    consumerSurplusChange += (searches * change) / visitors;
    variance += (searches ** 2 * (square / visitors - (change / visitors) ** 2)) / visitors;
  }
  return { revenue, consumerSurplusChange, stdError: Math.sqrt(variance) };
}

/**
 * Each scenario's revenue and its change in surplus from the first, by literal searches. They are
 * expected totals over all of the marketplace's searches, had none been in random order.
 * @param scenarios each has a `ranking`, `prices` by market, and `beliefs`
 */
export function trueWelfare(world, scenarios, label) {
  const markets = world.markets.map((market, m) => ({
    searches: market.searches,
    visitor: new Visitor(world, market, new Dice("welfare", world.name, label, m)),
    shelves: scenarios.map(({ ranking, prices, beliefs }) =>
      makeShelf(market, ranking, prices[m], beliefs),
    ),
    sums: scenarios.map(() => ({ visitors: 0, revenue: 0, change: 0, square: 0 })),
  }));
  for (let batch = 1; ; batch++) {
    for (const market of markets)
      addVisitors(market, Math.ceil((BATCH * market.searches) / world.traits.searches));
    const totals = scenarios.map((_, s) => addUp(markets, s));
    const isPrecise = totals.every(({ stdError }) => stdError <= PRECISION * totals[0].revenue);
    if (isPrecise || batch === MOST_BATCHES) return totals;
  }
}
