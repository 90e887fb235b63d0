import type { EndOfList, Visit } from "../feedback";
import { ListBuilder, sortByScore } from "../list-builder";
import { emptyOffers, type Offers } from "../offers";
import type { Policy, Shop } from "../policy";
import type { Estimator, Optimism } from "./estimators";

const NO_OPTIMISM: Optimism = { purchase: 0, viewing: 0, buying: 0, maxContinueViewing: 1 };

/** Changes the offers to suit what a learner assumes of a consumer who has just bought. */
export type Assumption = (offers: Offers) => void;

export const assumptions = {
  learned(): void {},
  /** s = 0. */
  leaves(offers: Offers): void {
    offers.leavePerPurchase = 1 - offers.leave;
  },
  /** s = 1. */
  hasNoBudget(offers: Offers): void {
    offers.leavePerPurchase = 0;
  },
  /** w = 1, with the authors' guard against dividing by zero. */
  alwaysGoesOn(offers: Offers): void {
    offers.leavePerPurchase = -offers.leave;
    offers.leave += 1e-5;
  },
} satisfies Record<string, Assumption>;

/** Shows the list that would be best if the estimator's upper bounds were the truth. */
export class OptimisticPolicy implements Policy {
  readonly memory: Record<string, Float64Array>;
  readonly endOfList: EndOfList;
  private readonly offers: Offers;
  private readonly builder: ListBuilder;

  constructor(
    protected readonly shop: Shop,
    private readonly estimator: Estimator,
    private readonly optimism: Optimism,
    private readonly assume: Assumption,
  ) {
    this.memory = estimator.memory;
    this.endOfList = estimator.endOfList;
    this.offers = emptyOffers(shop.revenues);
    this.builder = new ListBuilder(shop.capacity, shop.slots);
  }

  prepare(): void {}

  rank(context: ArrayLike<number>, products: Int32Array): number[] {
    this.estimator.write(context, this.optimism, this.offers);
    this.assume(this.offers);
    return this.builder.best(this.offers, products);
  }

  learn(visit: Visit): void {
    this.estimator.learn(visit);
  }

  revise(product: number): void {
    this.estimator.revise(product);
  }

  estimate(context: ArrayLike<number>, offers: Offers): void {
    this.estimator.write(context, NO_OPTIMISM, offers);
  }
}

export interface ExplorationPlan {
  viewsNeeded: number;
  /** Variant B: products that have their views follow in the best order, and not by index. */
  ordersTheRest: boolean;
  maxContinueViewing: number;
}

/** Puts the products that lack most views first, until none lacks any; then trusts its estimates. */
export class ExploreThenExploitPolicy extends OptimisticPolicy {
  private readonly shortfalls: Float64Array;

  constructor(
    shop: Shop,
    estimator: Estimator,
    private readonly plan: ExplorationPlan,
  ) {
    const { maxContinueViewing } = plan;
    super(shop, estimator, { ...NO_OPTIMISM, maxContinueViewing }, assumptions.learned);
    this.shortfalls = new Float64Array(shop.capacity);
  }

  override rank(context: ArrayLike<number>, products: Int32Array): number[] {
    const { counts, slots } = this.shop;
    const { shortfalls, plan } = this;
    const list: number[] = [];
    for (let i = 0; i < products.length; i++) {
      const product = products[i];
      shortfalls[product] = plan.viewsNeeded - counts.views[product];
      if (shortfalls[product] > 0) list.push(product);
    }
    if (list.length === 0) return super.rank(context, products);
    sortByScore(list, shortfalls);
    if (list.length >= slots) return list.slice(0, slots);
    for (const product of plan.ordersTheRest ? super.rank(context, products) : products) {
      if (list.length < slots && shortfalls[product] <= 0) list.push(product);
    }
    return list;
  }
}
