// Cuts a large catalogue down to the products that can be in the best list of K, without sorting.
//
// A product is not needed if K others have both a higher gain and a higher score: one of those is
// off the list, and does at least as well in its slot. Any K products thus rule out all that lie
// below their lowest gain and lowest score, and the K best ahead of a list worth V rule out most.
import { gainOf, scoreFrom, scoreOf, type Offers } from "./offers";

/** Values of V to try in turn, as shares of a bound on the list's value. */
const PIVOTS = [0, 0.5, 1, 0, 0.25, 0.75, 0.5];
const BLOCK = 64;
/** Among many candidates, the leaders of one block in this many already rule out nearly all. */
const SAMPLING = 16;
/** Visiting blocks in steps of a prime keeps a sorted catalogue from churning the heap. */
const BLOCK_STEP = 1_000_003;

export function isWorthShortlisting(products: number, slots: number): boolean {
  return products > 4 * slots + 64;
}

export class Shortlist {
  private readonly kept: Int32Array;
  /** The K best so far, as a heap with the worst on top. */
  private readonly leaders: Int32Array;
  private readonly worths: Float64Array;

  constructor(capacity: number, slots: number) {
    this.kept = new Int32Array(capacity);
    this.leaders = new Int32Array(slots);
    this.worths = new Float64Array(slots);
  }

  /** A view that the next call overwrites. */
  select(offers: Offers, products: Int32Array): Int32Array {
    let candidates = products;
    let bound = 0;
    for (const share of PIVOTS) {
      if (!isWorthShortlisting(candidates.length, this.leaders.length)) break;
      this.findLeaders(offers, candidates, share * bound);
      let totalGain = 0;
      let topScore = 0;
      for (const leader of this.leaders) {
        totalGain += gainOf(offers, leader);
        topScore = Math.max(topScore, scoreOf(offers, leader));
      }
      bound = Math.max(bound, Math.min(totalGain, topScore));
      candidates = this.dropDominated(offers, candidates);
    }
    return candidates;
  }

  private findLeaders(offers: Offers, candidates: Int32Array, valueBehind: number): void {
    const { leaders, worths } = this;
    const { revenues, probabilities } = offers;
    const lossPerPurchase = offers.leavePerPurchase * valueBehind;
    worths.fill(-Infinity);
    let lowest = -Infinity;
    const blocks = Math.ceil(candidates.length / BLOCK);
    const sampled = Math.min(blocks, Math.max(blocks / SAMPLING, leaders.length + 16));
    for (let step = 0; step < sampled; step++) {
      const start = (((step * BLOCK_STEP) % blocks) * BLOCK) | 0;
      const end = Math.min(start + BLOCK, candidates.length);
      for (let i = start; i < end; i++) {
        const product = candidates[i];
        const worth = probabilities[product] * (revenues[product] - lossPerPurchase);
        if (worth < lowest || (worth === lowest && product > leaders[0])) continue;
        this.replaceWorst(product, worth);
        lowest = worths[0];
      }
    }
  }

  private replaceWorst(product: number, worth: number): void {
    const { leaders, worths } = this;
    let node = 0;
    for (let child = 1; child < leaders.length; child = 2 * node + 1) {
      if (child + 1 < leaders.length && this.isWorse(child + 1, worths[child], leaders[child])) {
        child++;
      }
      if (!this.isWorse(child, worth, product)) break;
      leaders[node] = leaders[child];
      worths[node] = worths[child];
      node = child;
    }
    leaders[node] = product;
    worths[node] = worth;
  }

  private isWorse(node: number, worth: number, product: number): boolean {
    const own = this.worths[node];
    return own < worth || (own === worth && this.leaders[node] > product);
  }

  private dropDominated(offers: Offers, candidates: Int32Array): Int32Array {
    let lowestGain = Infinity;
    let lowestScore = Infinity;
    let lastLeader = 0;
    for (const leader of this.leaders) {
      lowestGain = Math.min(lowestGain, gainOf(offers, leader));
      lowestScore = Math.min(lowestScore, scoreOf(offers, leader));
      lastLeader = Math.max(lastLeader, leader);
    }
    const { kept } = this;
    const { revenues, probabilities, leave, leavePerPurchase } = offers;
    let count = 0;
    for (let i = 0; i < candidates.length; i++) {
      const product = candidates[i];
      const probability = probabilities[product];
      const gain = revenues[product] * probability;
      if (gain <= lowestGain) {
        const score = scoreFrom(gain, leave + leavePerPurchase * probability);
        if (score < lowestScore || (score === lowestScore && product > lastLeader)) continue;
      }
      kept[count++] = product;
    }
    return kept.subarray(0, count);
  }
}
