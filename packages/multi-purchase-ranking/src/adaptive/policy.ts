// The list is the best one for the posterior means of λ, and the credited revenues
//   r_k + √(strength_k / (strength_k + pending_k)) · b_k / E[λ_k],
// where b_k is the value of one more view (`Posterior.viewValue`), and pending_k counts views on
// their way.
// Symbols: docs/notation.md#multiple-purchases.
import { indicesWhere, Random, sum } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { ContextEffect } from "../change/comparison";
import { FIRST_PRODUCT, writeCounts, type Tallies } from "../change/tallies";
import type { Adaptable } from "../change/watch";
import type { Visit } from "../feedback";
import { allProducts, ListBuilder } from "../list-builder";
import { emptyOffers, setContinuation, type Offers } from "../offers";
import type { Policy, Shop } from "../policy";
import type { Beliefs } from "./beliefs";
import { Exposure } from "./exposure";
import { PendingViews } from "./pending";
import { Posterior } from "./posterior";
import { Schedule } from "./schedule";

/** A product's posterior is worked out again when its views have grown by this factor. */
const VIEW_GROWTH = 1.015;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

export interface AdaptiveSettings {
  horizon?: number;
  seed: number;
  makeBeliefs(): Beliefs;
}

/** Empirical Bayes: ranks by posterior means, with each view credited for what it would teach. */
export class AdaptivePolicy implements Policy, Adaptable {
  readonly adaptable = this;
  readonly endOfList = "ignored";
  readonly memory;
  private readonly beliefs: Beliefs;
  private readonly posterior = new Posterior();
  private readonly exposure = new Exposure();
  private readonly schedule: Schedule;
  private readonly pending: PendingViews;
  private readonly builder: ListBuilder;
  /** For the average consumer: posterior means, and revenues raised by the credits. */
  private readonly offers: Offers;
  /** The same for the consumer at hand. */
  private readonly personalOffers: Offers;
  private readonly tieBreak: number;
  private localExposure?: Exposure;
  private rivalOffers?: Offers;
  private list: number[] = [];
  /** What `list` was built from; null once any of its values has changed. */
  private listed: Int32Array | null = null;

  constructor(
    private readonly shop: Shop,
    private readonly settings: AdaptiveSettings,
  ) {
    const byProduct = (): Float64Array => new Float64Array(shop.capacity);
    this.beliefs = settings.makeBeliefs();
    this.schedule = new Schedule(shop, this.beliefs, settings.horizon);
    this.pending = new PendingViews(shop.capacity);
    this.builder = new ListBuilder(shop.capacity, shop.slots);
    this.offers = emptyOffers(byProduct());
    this.personalOffers = shop.contextSize > 0 ? emptyOffers(this.offers.revenues) : this.offers;
    this.tieBreak = Random.fromSeed(settings.seed, "ties").uniform();
    this.memory = {
      ...this.beliefs.memory,
      ...this.schedule.memory,
      means: this.offers.probabilities,
      creditedRevenues: this.offers.revenues,
      /** The value of a view, per expected purchase. */
      credits: byProduct(),
      strengths: byProduct(),
      dueViews: byProduct(),
      pendingViews: this.pending.scaledViews,
      pendingTotals: this.pending.totals,
      exposureScores: this.exposure.scores,
      exposureReaches: this.exposure.reaches,
      exposureAreas: this.exposure.areas,
      slotRent: this.exposure.rent,
      /** 1 if the credit was worked out among a request's candidates, and not the whole catalogue. */
      isLocal: byProduct(),
    };
  }

  get isAwaitingFeedback(): boolean {
    return this.pending.totals[0] > 0;
  }

  prepare(): void {
    if (this.schedule.isFitDue) this.refit();
  }

  rank(context: ArrayLike<number>, products: Int32Array): number[] {
    const { shop, personalOffers } = this;
    this.prepare();
    if (products !== shop.onOffer) this.appraiseAmong(products);
    if (this.listed !== products || shop.contextSize > 0) {
      this.personalise(context, personalOffers, products);
      this.list = this.builder.best(personalOffers, products);
      this.listed = products;
    }
    const touched = this.pending.add(this.list, personalOffers);
    for (let slot = 0; slot < touched; slot++) this.applyCredit(this.list[slot]);
    return this.list.slice();
  }

  learn(visit: Visit): void {
    this.pending.retire();
    this.beliefs.learn(visit);
    if (this.schedule.isFitDue) return;
    const { views } = this.shop.counts;
    for (let slot = 0; slot < visit.viewed; slot++) {
      const product = visit.ranking[slot];
      if (views[product] >= this.memory.dueViews[product]) this.appraise(product);
    }
  }

  revise(product: number): void {
    this.beliefs.revise(product);
    if (this.schedule.isFitDue) return;
    this.appraise(product);
    this.schedule.fitSoon();
  }

  contextEffect(): ContextEffect {
    const { beliefs } = this;
    if (this.shop.contextSize > 0) this.prepare();
    return (series, context) =>
      series < FIRST_PRODUCT
        ? beliefs.continuation(context)[series]
        : beliefs.purchaseShift(context);
  }

  relearn(all: Tallies): void {
    const { counts } = this.shop;
    const views = sum(counts.views);
    this.beliefs.relearn(all);
    writeCounts(all, counts);
    this.schedule.forget(Math.max(0, 1 - sum(counts.views) / views || 0));
  }

  estimate(context: ArrayLike<number>, offers: Offers): void {
    const copy = new AdaptivePolicy(this.shop, this.settings);
    for (const [key, values] of Object.entries(copy.beliefs.memory)) {
      values.set(this.beliefs.memory[key]);
    }
    copy.memory.forgottenVisits.set(this.memory.forgottenVisits);
    copy.fitMeans();
    offers.probabilities.set(copy.memory.means);
    copy.personalise(context, offers, allProducts(this.shop.size));
  }

  private personalise(context: ArrayLike<number>, offers: Offers, products: Int32Array): void {
    setContinuation(offers, ...this.beliefs.continuation(context));
    if (context.length === 0) return;
    const { means } = this.memory;
    const shift = this.beliefs.purchaseShift(context);
    for (let i = 0; i < products.length; i++) {
      const product = products[i];
      offers.probabilities[product] = clamp(means[product] + shift, 0.01 * means[product], 1);
    }
  }

  private refit(): void {
    const { beliefs, exposure, shop } = this;
    const passes = this.schedule.startFit();
    this.memory.isLocal.fill(0);
    const [viewed, unviewed] = this.fitMeans();
    for (let pass = 0; pass < passes; pass++) {
      this.measureExposure(exposure, shop.onOffer);
      for (let i = 0; i < viewed.length; i++) this.appraise(viewed[i]);
      const valueOf = (revenue: number): number =>
        this.creditOfPosterior(revenue, exposure, this.schedule.consumersLeft);
      beliefs.appraiseUnviewed(unviewed, this.posterior, this.memory, valueOf);
      for (let i = 0; i < unviewed.length; i++) this.applyCredit(unviewed[i]);
    }
  }

  /** Returns the products that have been viewed, and the others. */
  private fitMeans(): [Int32Array, Int32Array] {
    const { beliefs, posterior, memory } = this;
    const { counts, size } = this.shop;
    const viewed = indicesWhere(size, (product) => counts.views[product] > 0);
    const unviewed = new Int32Array(size - viewed.length);
    for (let product = 0, i = 0; product < size; product++) {
      if (counts.views[product] === 0) unviewed[i++] = product;
    }
    beliefs.fit(viewed, this.schedule.keptVisits);
    for (const product of viewed) {
      beliefs.update(posterior, product);
      memory.means[product] = posterior.mean;
    }
    beliefs.appraiseUnviewed(unviewed, posterior, memory);
    return [viewed, unviewed];
  }

  /**
   * Among a request's candidates, a product has fewer rivals than in the catalogue, and may well be
   * worth a look. So after each appraisal it gets another, in the next request that has it.
   */
  private appraiseAmong(products: Int32Array): void {
    const { isLocal } = this.memory;
    if (products.every((product) => isLocal[product] === 1)) return;
    const exposure = (this.localExposure ??= new Exposure());
    this.measureExposure(exposure, products);
    const left = (this.schedule.consumersLeft * products.length) / this.shop.onOffer.length;
    for (const product of products) {
      if (isLocal[product] === 1) continue;
      this.appraise(product, exposure, left);
      isLocal[product] = 1;
    }
  }

  /** The rivals keep their last credits: a view taken from one of them forgoes what it would teach. */
  private measureExposure(exposure: Exposure, products: Int32Array): void {
    const { credits } = this.memory;
    const offers = (this.rivalOffers ??= {
      ...this.offers,
      revenues: new Float64Array(credits.length),
    });
    setContinuation(offers, ...this.beliefs.continuation());
    for (const k of products) offers.revenues[k] = this.shop.revenues[k] + credits[k];
    exposure.measure(offers, this.builder.best(offers, products), products.length);
  }

  private creditOfPosterior(revenue: number, exposure: Exposure, consumersLeft: number): number {
    const { posterior, offers } = this;
    setContinuation(offers, ...this.beliefs.continuation());
    return posterior.viewValue(revenue, offers, exposure, consumersLeft) / posterior.mean;
  }

  private appraise(
    product: number,
    exposure = this.exposure,
    left = this.schedule.consumersLeft,
  ): void {
    const { posterior, memory, shop } = this;
    this.beliefs.update(posterior, product);
    memory.means[product] = posterior.mean;
    memory.strengths[product] = posterior.strength;
    memory.credits[product] = this.creditOfPosterior(shop.revenues[product], exposure, left);
    memory.isLocal[product] = 0;
    memory.dueViews[product] = shop.counts.views[product] * VIEW_GROWTH;
    this.applyCredit(product);
  }

  /** Views that are on their way will teach part of what there is to learn, so the credit shrinks. */
  private applyCredit(product: number): void {
    const { credits, strengths, creditedRevenues } = this.memory;
    const pending = this.pending.of(product);
    const share = pending > 0 ? Math.sqrt(strengths[product] / (strengths[product] + pending)) : 1;
    const draw = this.tieBreak + product * GOLDEN_RATIO;
    const nudge = 1 + 1e-12 * (draw - Math.floor(draw));
    creditedRevenues[product] = (this.shop.revenues[product] + share * credits[product]) * nudge;
    this.listed = null;
  }
}
