import { Dice } from "./random.js";
import { optionValues } from "./shocks.js";
import { COST_INDICES, LOG_SLOT, makeShelf, softplus, Visitor } from "./visitor.js";

const LISTS = 600;
const signalsOf = ({ rating, size }, price) => [1, rating - 4, size, Math.log(price / 50)];

/** Gauss–Jordan on cross-products whose last column is the outcome. Leaves the coefficients and the residual sum there. */
function regress(products) {
  for (let pivot = 0; pivot < products.length - 1; pivot++) {
    const scaled = products[pivot].map((value) => value / products[pivot][pivot]);
    products = products.map((row, i) =>
      i === pivot ? scaled : row.map((value, k) => value - row[pivot] * scaled[k]),
    );
  }
  return products.map((row) => row.at(-1));
}

/** For each product: its share of lists, and the mean and mean square of its log rank in them. */
function logRanks(world, market, { score }, dice) {
  const visitor = new Visitor(world, market, dice);
  const sums = market.products.map(() => ({ lists: 0, first: 0, second: 0 }));
  for (let list = 0; list < LISTS; list++) {
    visitor.next();
    visitor.rank(score);
    for (let slot = 0; slot < visitor.length; slot++) {
      const sum = sums[visitor.order[slot]];
      sum.lists++;
      sum.first += LOG_SLOT[slot];
      sum.second += LOG_SLOT[slot] ** 2;
    }
  }
  return sums.map(({ lists, first, second }) => ({
    share: lists / LISTS,
    mean: first / (lists || 1),
    square: second / (lists || 1),
  }));
}

function crossProducts(world, ranking, prices) {
  const products = Array.from({ length: 6 }, () => new Float64Array(6));
  world.markets.forEach((market, m) => {
    const dice = new Dice("beliefs", world.name, m);
    const ranks = logRanks(world, market, makeShelf(market, ranking, prices[m]), dice);
    market.products.forEach((product, j) => {
      const { share, mean, square } = ranks[j];
      const row = [...signalsOf(product, prices[m][j]), mean, product.inferred];
      const weight = share * market.searches;
      row.forEach((a, i) => row.forEach((b, k) => (products[i][k] += weight * a * b)));
      products[4][4] += weight * (square - mean ** 2);
    });
  });
  return products;
}

/**
 * What visitors expect of hidden utility under a ranking: its regression on rating, size, log price and
 * log rank, over all markets' lists. They take what is left as normal, which adds to the value of a click.
 * @param prices by market
 */
export function learnBeliefs(world, ranking, prices) {
  const products = crossProducts(world, ranking, prices);
  const fit = regress(products);
  const optionValue = optionValues(world.shocks, Math.sqrt(Math.max(fit[5], 0) / products[0][0]));
  return {
    expected: (product, price) =>
      signalsOf(product, price).reduce((sum, x, i) => sum + fit[i] * x, 0),
    byLogPrice: fit[3],
    byRank: fit[4],
    optionValues: COST_INDICES.map((index) => optionValue(softplus(index))),
  };
}
