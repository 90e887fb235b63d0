// Going up the order of scores, with V_n the most that n slots earn from the products seen so far,
// product k makes V_n ← max(V_n, λ_k r_k + c_k V_{n−1}).
// Symbols: docs/notation.md#multiple-purchases.
import { exitOf, gainOf, scoreFrom, scoreOf, type Offers } from "./offers";
import { isWorthShortlisting, Shortlist } from "./shortlist";

/** Insertion sort gives way to a merge sort after this many moves a product. */
const MOVES_PER_PRODUCT = 24;

/** By descending score, then ascending index. */
export function sortByScore(order: number[], scores: Float64Array): void {
  order.sort((a, b) => (scores[a] > scores[b] ? -1 : scores[a] < scores[b] ? 1 : a - b));
}

/**
 * Sorts by descending score, then ascending index, in one pass if little is out of order.
 * Returns false, with the order unfinished, if much is.
 * @param sorted room for the scores, by place
 */
function resort(order: number[], offers: Offers, sorted: Float64Array): boolean {
  const { revenues, probabilities, leave, leavePerPurchase } = offers;
  const count = order.length;
  let movesLeft = MOVES_PER_PRODUCT * count;
  let lowest = Infinity;
  for (let next = 0; next < count; next++) {
    const product = order[next];
    const probability = probabilities[product];
    const score = scoreFrom(
      revenues[product] * probability,
      leave + leavePerPurchase * probability,
    );
    if (score < lowest) {
      sorted[next] = lowest = score;
      continue;
    }
    let place = next;
    for (; place > 0; place--) {
      const ahead = sorted[place - 1];
      if (ahead > score || (ahead === score && order[place - 1] < product)) break;
      order[place] = order[place - 1];
      sorted[place] = ahead;
    }
    order[place] = product;
    sorted[place] = score;
    movesLeft -= next - place;
    if (movesLeft < 0) return false;
  }
  return true;
}

function toArray(products: Int32Array): number[] {
  const array: number[] = [];
  for (let i = 0; i < products.length; i++) array.push(products[i]);
  return array;
}

/** Builds best lists, round after round. What it remembers affects its speed and not its answers. */
export class ListBuilder {
  private readonly scores: Float64Array;
  private order: number[] = [];
  private orderedProducts: Int32Array | null = null;
  private shortlist: Shortlist | null = null;
  /** By k, the value of the best list of k among the products seen so far. */
  private readonly values: Float64Array;
  /** By place in the order, the fewest free slots with which that product is taken. */
  private readonly slotsNeeded: Int32Array;

  constructor(
    capacity: number,
    private readonly slots = Infinity,
  ) {
    const isLimited = slots < capacity;
    this.scores = new Float64Array(capacity);
    this.values = new Float64Array(isLimited ? slots + 1 : 0);
    this.slotsNeeded = new Int32Array(isLimited ? capacity : 0);
  }

  /** @param products those on offer, in an array that is replaced and never edited */
  best(offers: Offers, products: Int32Array): number[] {
    const { scores, slots } = this;
    let candidates = products;
    if (isWorthShortlisting(products.length, slots)) {
      this.shortlist ??= new Shortlist(scores.length, slots);
      candidates = this.shortlist.select(offers, products);
    }
    if (candidates !== this.orderedProducts) {
      this.order = toArray(candidates);
      this.orderedProducts = candidates;
    }
    if (!resort(this.order, offers, scores)) {
      for (const product of this.order) scores[product] = scoreOf(offers, product);
      sortByScore(this.order, scores);
    }
    return this.order.length <= slots ? this.order.slice() : this.bestSubset(offers);
  }

  /**
   * Any set is best shown in order of score, so a dynamic program from the bottom picks the set.
   * The best sets are nested as slots are added, so one threshold records a product's decisions.
   */
  private bestSubset(offers: Offers): number[] {
    const { order, slots, values, slotsNeeded } = this;
    values.fill(0);
    for (let place = order.length - 1; place >= 0; place--) {
      const gain = gainOf(offers, order[place]);
      const stay = 1 - exitOf(offers, order[place]);
      const mustTake = Math.min(order.length - place, slots + 1);
      let needed = 1;
      while (needed < mustTake && gain + stay * values[needed - 1] < values[needed]) needed++;
      slotsNeeded[place] = needed;
      for (let free = slots; free >= needed; free--) values[free] = gain + stay * values[free - 1];
    }
    const list: number[] = [];
    for (let place = 0; list.length < slots; place++) {
      if (slots - list.length >= slotsNeeded[place]) list.push(order[place]);
    }
    return list;
  }
}

export function allProducts(count: number): Int32Array {
  const products = new Int32Array(count);
  for (let product = 0; product < count; product++) products[product] = product;
  return products;
}
