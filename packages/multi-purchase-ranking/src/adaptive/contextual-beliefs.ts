import { clamp } from "@twosided/core-math/internal";
import { CONTEXT, SUCCESSES, TRIALS, type Tallies } from "../change/tallies";
import { AFTER_PASS, AFTER_PURCHASE, VisitTally } from "../counts";
import type { Visit } from "../feedback";
import type { Shop } from "../policy";
import type { Appraisals, Beliefs, Valuation } from "./beliefs";
import { ContextRegression } from "./context-regression";
import { MixedModel } from "./mixed-model";
import type { Posterior } from "./posterior";

/** A line for q or s is left as it is if a change leaves it this share of its data. */
const NOTICEABLE_SHARE = 0.9;

/** With a context: λ follows a mixed linear model, and q and s a line each. */
export class ContextualBeliefs implements Beliefs {
  readonly growthBetweenFits = 0.015;
  readonly productsPerWait = 200;
  readonly memory: Record<string, Float64Array>;
  private readonly purchase: MixedModel;
  private readonly viewing: ContextRegression;
  private readonly buying: ContextRegression;
  /** Used for the means and variances of the context alone. */
  private readonly contexts: ContextRegression;
  private readonly tally = new VisitTally();

  constructor(private readonly shop: Shop) {
    this.purchase = new MixedModel(shop);
    this.viewing = new ContextRegression(shop.contextSize);
    this.buying = new ContextRegression(shop.contextSize);
    this.contexts = new ContextRegression(shop.contextSize);
    this.memory = {
      ...this.purchase.memory,
      ...this.viewing.memory("viewing"),
      ...this.buying.memory("buying"),
      ...this.contexts.memory("contexts"),
    };
  }

  learn(visit: Visit): void {
    const { context } = visit;
    const { chances, continuations } = this.tally.of(visit, "ignored");
    this.purchase.learn(visit);
    this.contexts.add(context, 0, 1);
    if (chances[AFTER_PASS] > 0) {
      const rate = continuations[AFTER_PASS] / chances[AFTER_PASS];
      this.viewing.add(context, rate, chances[AFTER_PASS]);
    }
    if (chances[AFTER_PURCHASE] === 0) return;
    // Going on after a purchase has the chance q·s, so dividing by q leaves a line for s.
    const q = Math.max(this.viewingAt(context), 0.05);
    const rate = continuations[AFTER_PURCHASE] / chances[AFTER_PURCHASE];
    this.buying.add(context, rate / q, chances[AFTER_PURCHASE] * q * q);
  }

  revise(): void {}

  relearn(all: Tallies): void {
    this.purchase.relearn(all);
    const [passes, purchases] = [AFTER_PASS, AFTER_PURCHASE].map((kind) => {
      const at = all.open(kind);
      const trials = all.values[at + TRIALS];
      const centre = all.values.slice(at + CONTEXT, at + all.width).map((sum) => sum / trials);
      const isWeakened = trials < NOTICEABLE_SHARE * this.shop.counts.chances[kind];
      return { trials, rate: all.values[at + SUCCESSES] / trials, centre, isWeakened };
    });
    if (passes.isWeakened) this.viewing.weaken(passes.trials, passes.rate, passes.centre);
    if (!purchases.isWeakened) return;
    this.viewing.fit();
    const q = Math.max(this.viewingAt(purchases.centre), 0.05);
    this.buying.weaken(purchases.trials * q * q, purchases.rate / q, purchases.centre);
  }

  fit(viewed: Int32Array, visits: number): void {
    this.purchase.fit(viewed, this.contexts, visits);
    this.viewing.fit();
    this.buying.fit();
  }

  update(posterior: Posterior, product: number): void {
    this.purchase.predict(product);
    posterior.fromMoments(this.purchase.mean, this.purchase.variance);
  }

  appraiseUnviewed(
    products: Int32Array,
    posterior: Posterior,
    { means, strengths, credits }: Appraisals,
    valueOf?: Valuation,
  ): void {
    for (const product of products) {
      this.update(posterior, product);
      means[product] = posterior.mean;
      if (!valueOf) continue;
      strengths[product] = posterior.strength;
      credits[product] = valueOf(this.shop.revenues[product]);
    }
  }

  continuation(context?: ArrayLike<number>): [number, number] {
    const q = this.viewingAt(context);
    return [q, q * clamp(this.buying.predict(context), 0, 1)];
  }

  purchaseShift(context: ArrayLike<number>): number {
    return this.purchase.shift(context);
  }

  private viewingAt(context?: ArrayLike<number>): number {
    return clamp(this.viewing.predict(context), 0, 1 - 1e-4);
  }
}
