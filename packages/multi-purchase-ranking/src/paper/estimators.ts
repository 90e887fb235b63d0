// In round t, a rate seen in n trials is raised by ξ √(log t / n). For λ the radius is half of that.
// λ is capped at 1, q at 1 − ε_Q, and w at q.
// Symbols: docs/notation.md#multiple-purchases.
import { AFTER_PASS, AFTER_PURCHASE } from "../counts";
import type { EndOfList, Visit } from "../feedback";
import { setContinuation, type Offers } from "../offers";
import type { Shop } from "../policy";

/** The paper's ξ_λ, ξ_q and ξ_w, and the cap 1 − ε_Q on q. */
export interface Optimism {
  purchase: number;
  viewing: number;
  buying: number;
  maxContinueViewing: number;
}

/** Estimates of λ, q and w, each raised by its share of a confidence radius. */
export interface Estimator {
  readonly memory: Record<string, Float64Array>;
  readonly endOfList: EndOfList;
  learn(visit: Visit): void;
  revise(product: number): void;
  write(context: ArrayLike<number>, optimism: Optimism, offers: Offers): void;
}

/** Algorithm 1 of the paper: sample means with Hoeffding radii. */
export class CountEstimator implements Estimator {
  readonly memory: { rates: Float64Array; radii: Float64Array };

  constructor(
    private readonly shop: Shop,
    readonly endOfList: EndOfList,
  ) {
    const rates = new Float64Array(shop.capacity).fill(1);
    this.memory = { rates, radii: new Float64Array(shop.capacity) };
  }

  learn({ ranking, viewed }: Visit): void {
    for (let slot = 0; slot < viewed; slot++) this.revise(ranking[slot]);
  }

  revise(product: number): void {
    const { views, purchases } = this.shop.counts;
    const isViewed = views[product] > 0;
    this.memory.rates[product] = isViewed ? purchases[product] / views[product] : 1;
    this.memory.radii[product] = isViewed ? 0.5 / Math.sqrt(views[product]) : 0;
  }

  write(_context: ArrayLike<number>, optimism: Optimism, offers: Offers): void {
    const { rates, radii } = this.memory;
    const { probabilities } = offers;
    const { size, counts } = this.shop;
    const level = Math.sqrt(Math.log(counts.visits[0] + 1));
    const scale = optimism.purchase * level;
    for (let product = 0; product < size; product++) {
      const bound = rates[product] + scale * radii[product];
      probabilities[product] = bound < 1 ? bound : 1;
    }
    const q = this.bound(AFTER_PASS, optimism.viewing * level, optimism.maxContinueViewing);
    setContinuation(offers, q, this.bound(AFTER_PURCHASE, optimism.buying * level, q));
  }

  private bound(after: number, scale: number, cap: number): number {
    const { chances, continuations } = this.shop.counts;
    if (chances[after] === 0) return cap;
    return Math.min(cap, continuations[after] / chances[after] + scale / Math.sqrt(chances[after]));
  }
}
