import { logistic, Random } from "@twosided/core-math";
import { toColumns } from "./simulate.js";

export const CLICKS = { query: "query", label: "click", slot: "slot" };

/** Each takes a search's random stream, and gives a function that says whether the next slot is seen. */
const BROWSING = {
  independent: (random) => (slot) => random.uniform() < 1 / slot,
  /** The same chances, but whoever sees a slot has seen all above it. */
  scroll(random) {
    const depth = 1 / random.uniform();
    return (slot) => slot <= depth;
  },
  /** Reads down the list, and leaves after half of all clicks. No propensities describe this. */
  cascade(random) {
    let isReading = true;
    return (_, wasClicked) => (isReading &&= !(wasClicked && random.uniform() < 0.5));
  },
};

/**
 * Clicks on lists that were ordered mostly by `promo`, which matters to no one. A row is seen with chance
 * 1 / slot, and if seen is clicked with chance `appeal`. Three clicks in ten have `grade` 2.
 * `drift` is the part of `good` that changes between a product's searches, and `secret` is the
 * weight of a trait that both consumers and the order respond to, and that is not in the log.
 */
export function simulateClickLog({
  searches,
  size = 10,
  products = 200,
  randomShare = 0,
  noise = 0.5,
  drift = 0,
  secret = 0,
  browsing = "independent",
  appealOf = ({ good }) => good - 1,
  seed = 1,
}) {
  const random = Random.fromSeed(seed, "click log");
  // Every seed has the same products, so that the truth is the same.
  const traits = Random.fromSeed(1, "products");
  const stock = Array.from({ length: products }, () => [traits.normal(), traits.normal()]);
  const rows = [];
  for (let query = 0; query < searches; query++) {
    const isRandom = +(random.uniform() < randomShare);
    const chosen = new Set();
    while (chosen.size < size) chosen.add(random.integer(products));
    const list = [...chosen].map((product) => {
      const good = stock[product][0] + (drift && drift * random.normal());
      const promo = stock[product][1];
      const unlogged = secret && secret * random.normal();
      const appeal = logistic(appealOf({ good, promo }) + unlogged);
      const old = (isRandom ? 0 : promo + 0.3 * good + unlogged) + noise * random.normal();
      return { query, product, isRandom, good, promo, appeal, old, slot: 0, click: 0, grade: 0 };
    });
    const sees = BROWSING[browsing](random);
    list.sort((a, b) => b.old - a.old);
    list.forEach((row, rank) => {
      row.slot = rank + 1;
      row.click = +(sees(row.slot, list[rank - 1]?.click) && random.uniform() < row.appeal);
      row.grade = row.click && 1 + (random.uniform() < 0.3);
      rows.push(row);
    });
  }
  return toColumns(rows);
}

/** The mean credit of a row's rank, counted from 1, with rows weighted by true appeal. Ties follow the product. */
export function trueMetric(log, scores, creditOf = (rank) => 1 / Math.log2(rank + 1)) {
  const size = log.query.lastIndexOf(0) + 1;
  let earned = 0;
  let total = 0;
  for (let row = 0; row < scores.length; row++) {
    const first = row - (row % size);
    let rank = 1;
    for (let other = first; other < first + size; other++)
      rank += (scores[other] - scores[row] || log.product[other] - log.product[row]) > 0;
    earned += log.appeal[row] * creditOf(rank);
    total += log.appeal[row];
  }
  return earned / total;
}
