import { indicesWhere, Random } from "@twosided/core-math";
import { clamp } from "@twosided/core-math/internal";
import type { Visit } from "../feedback";
import { ListBuilder } from "../list-builder";
import { dropWeakest, emptyOffers, listValue, setContinuation, type Offers } from "../offers";
import type { Policy, Shop } from "../policy";
import type { Beliefs } from "./beliefs";
import { Exposure } from "./exposure";
import { PendingViews } from "./pending";
import { Posterior } from "./posterior";

/** A product's posterior is worked out again when its views have grown by this factor. */
const VIEW_GROWTH = 1.015;
/** A change to the catalogue changes the rivals, so a fit follows within this growth in visits. */
const GROWTH_AFTER_CHANGE = 0.02;
/** Credits and the rivals that they are measured against settle in a few passes. */
const SETTLING_PASSES = 3;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Without a horizon, or past it, a shop is taken to be a quarter of the way through its life. */
function consumersLeft(visits: number, horizon = 0): number {
  return visits < horizon ? horizon - visits : 3 * visits + 2000;
}

export interface AdaptiveSettings {
  horizon?: number;
  seed: number;
  makeBeliefs(): Beliefs;
}

/** Empirical Bayes: ranks by posterior means, with each view credited for what it would teach. */
export class AdaptivePolicy implements Policy {
  readonly endOfList = "ignored";
  readonly memory;
  private readonly beliefs: Beliefs;
  private readonly posterior = new Posterior();
  private readonly exposure = new Exposure();
  private readonly pending: PendingViews;
  private readonly builder: ListBuilder;
  /** For the average consumer: posterior means, and revenues raised by the credits. */
  private readonly offers: Offers;
  /** The same for the consumer at hand. */
  private readonly personalOffers: Offers;
  private readonly tieBreak: number;
  private list: number[] = [];
  /** What `list` was built from; null once any of its values has changed. */
  private listed: Int32Array | null = null;

  constructor(
    private readonly shop: Shop,
    private readonly settings: AdaptiveSettings,
  ) {
    const byProduct = (): Float64Array => new Float64Array(shop.capacity);
    this.beliefs = settings.makeBeliefs();
    this.pending = new PendingViews(shop.capacity);
    this.builder = new ListBuilder(shop.capacity, shop.slots);
    this.offers = emptyOffers(byProduct());
    this.personalOffers = shop.contextSize > 0 ? emptyOffers(this.offers.revenues) : this.offers;
    this.tieBreak = Random.fromSeed(settings.seed, "ties").uniform();
    this.memory = {
      ...this.beliefs.memory,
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
      /** The number of visits at which the beliefs are next fitted. */
      nextFit: new Float64Array(1),
    };
  }

  rank(context: ArrayLike<number>): number[] {
    const { shop, personalOffers } = this;
    if (this.isFitDue()) this.refit();
    if (this.listed !== shop.onOffer || shop.contextSize > 0) {
      this.personalise(context, personalOffers);
      this.list = this.builder.best(personalOffers, shop.onOffer);
      this.listed = shop.onOffer;
    }
    const touched = this.pending.add(this.list, personalOffers);
    for (let slot = 0; slot < touched; slot++) this.applyCredit(this.list[slot]);
    return this.list.slice();
  }

  learn(visit: Visit): void {
    this.pending.retire();
    this.beliefs.learn(visit);
    if (this.isFitDue()) return;
    const { views } = this.shop.counts;
    for (let slot = 0; slot < visit.viewed; slot++) {
      const product = visit.ranking[slot];
      if (views[product] >= this.memory.dueViews[product]) this.appraise(product);
    }
  }

  revise(product: number): void {
    this.beliefs.revise(product);
    if (this.isFitDue()) return;
    this.appraise(product);
    const visits = this.shop.counts.visits[0];
    const { nextFit } = this.memory;
    nextFit[0] = Math.min(
      nextFit[0],
      visits + this.atLeastShortestWait(GROWTH_AFTER_CHANGE * visits),
    );
  }

  estimate(context: ArrayLike<number>, offers: Offers): void {
    const copy = new AdaptivePolicy(this.shop, this.settings);
    for (const [key, values] of Object.entries(copy.beliefs.memory)) {
      values.set(this.beliefs.memory[key]);
    }
    copy.fitMeans();
    offers.probabilities.set(copy.memory.means);
    copy.personalise(context, offers);
  }

  private personalise(context: ArrayLike<number>, offers: Offers): void {
    setContinuation(offers, ...this.beliefs.continuation(context));
    if (context.length === 0) return;
    const { means } = this.memory;
    const shift = this.beliefs.purchaseShift(context);
    for (let product = 0; product < this.shop.size; product++) {
      offers.probabilities[product] = clamp(means[product] + shift, 0.01 * means[product], 1);
    }
  }

  private isFitDue(): boolean {
    return this.shop.counts.visits[0] >= this.memory.nextFit[0];
  }

  private atLeastShortestWait(visits: number): number {
    return Math.max(visits, 2, this.shop.size / this.beliefs.productsPerWait);
  }

  private refit(): void {
    const { shop, beliefs } = this;
    const { nextFit } = this.memory;
    const visits = shop.counts.visits[0];
    const { horizon = 0 } = this.settings;
    const passes = visits >= 1.5 * nextFit[0] ? SETTLING_PASSES : 1;
    // Credits must fade as the horizon nears, so fits come closer together there.
    const span = Math.min(visits, 3 * consumersLeft(visits, horizon) + 0.05 * horizon);
    nextFit[0] = visits + this.atLeastShortestWait(beliefs.growthBetweenFits * span);
    const [viewed, unviewed] = this.fitMeans();
    for (let pass = 0; pass < passes; pass++) {
      this.measureExposure();
      for (let i = 0; i < viewed.length; i++) this.appraise(viewed[i]);
      const valueOf = (revenue: number): number => this.creditOfPosterior(revenue);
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
    beliefs.fit(viewed);
    for (const product of viewed) {
      beliefs.update(posterior, product);
      memory.means[product] = posterior.mean;
    }
    beliefs.appraiseUnviewed(unviewed, posterior, memory);
    return [viewed, unviewed];
  }

  /** The rivals keep their last credits: a view taken from one of them forgoes what it would teach. */
  private measureExposure(): void {
    const { offers, shop } = this;
    const { credits } = this.memory;
    setContinuation(offers, ...this.beliefs.continuation());
    for (let k = 0; k < shop.size; k++) offers.revenues[k] = shop.revenues[k] + credits[k];
    const list = this.builder.best(offers, shop.onOffer);
    const rivals = list.length < shop.onOffer.length ? dropWeakest(offers, list) : list;
    const rent = Math.max(0, listValue(offers, list) - listValue(offers, rivals));
    this.exposure.measure(offers, rivals, rent);
  }

  private creditOfPosterior(revenue: number): number {
    const { posterior, offers, exposure } = this;
    const left = consumersLeft(this.shop.counts.visits[0], this.settings.horizon);
    return posterior.viewValue(revenue, offers, exposure, left) / posterior.mean;
  }

  private appraise(product: number): void {
    const { posterior, memory, shop } = this;
    setContinuation(this.offers, ...this.beliefs.continuation());
    this.beliefs.update(posterior, product);
    memory.means[product] = posterior.mean;
    memory.strengths[product] = posterior.strength;
    memory.credits[product] = this.creditOfPosterior(shop.revenues[product]);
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
