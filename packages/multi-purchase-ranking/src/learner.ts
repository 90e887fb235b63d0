import { Random, type Provenance, type TableInput } from "@twosided/core-math";
import { clamp, listOption, parseOptions, SeenIds } from "@twosided/core-math/internal";
import { z } from "zod";
import type { RankingChange } from "./change/discount";
import { Watch } from "./change/watch";
import {
  checkNumber,
  checkNumbers,
  checkProductCount,
  invalidData,
  isProduct,
  REVENUE,
  unknownProduct,
  type RankRequest,
} from "./checks";
import { checkFeatureRows } from "./contextual-model";
import { countVisit } from "./counts";
import { emptyVisit, readFeedback, type Feedback, type Visit } from "./feedback";
import type { PurchaseModel } from "./model";
import { emptyOffers } from "./offers";
import {
  SAVED_LEARNER,
  SNAPSHOT,
  type LearnerState,
  type RankingSnapshot,
  type SavedLearner,
} from "./saved";
import { idSource, type RankingDecision } from "./serving/decision";
import { Storefront, type Blueprint } from "./storefront";
import { feedbackFromLog, type WarmStartOptions } from "./warm-start";

const productsSchema = z.strictObject({
  revenues: listOption(),
  productFeatures: listOption<ArrayLike<number>>().optional(),
});

const repriceSchema = z.strictObject({
  /** Drop the product's own views and purchases, because the new price will change its appeal. */
  forget: z.boolean().default(false),
});

/** A shop that ranks its products and learns from what consumers do. A refused call changes nothing. */
export class RankingLearner {
  private readonly front: Storefront;
  private readonly ids: SeenIds;
  private readonly watch: Watch | null;
  private readonly contexts = new WeakMap<object, number[]>();
  private readonly nextId = idSource();
  private visit: Visit;

  /** Made by `adaptiveRanking`, `mpbUcb`, the baselines and `loadRankingLearner`. */
  constructor(blueprint: Blueprint, saved?: LearnerState) {
    const random = saved?.random
      ? Random.fromState(saved.random)
      : Random.fromSeed(blueprint.provenance.seed ?? 1, "random lists");
    const { shop, policy } = (this.front = new Storefront(blueprint, random, saved));
    this.visit = emptyVisit(shop.capacity);
    this.ids = new SeenIds(saved?.ids);
    this.watch = policy.adaptable ? new Watch(shop.contextSize) : null;
    if (!saved || !this.watch) return;
    if (!saved.watch) throw invalidData("The saved learner is damaged: it has no history.");
    this.watch.load(saved.watch, shop.size);
  }

  get provenance(): Provenance {
    return this.front.blueprint.provenance;
  }

  /** How many consumers it has had feedback from. */
  get observed(): number {
    return this.front.shop.counts.visits[0];
  }

  /** How many products it has ever had: the next index that `addProducts` gives. */
  get productCount(): number {
    return this.front.shop.size;
  }

  /** The latest 1,000 changes of demand that it noticed, oldest first. The paper's learners look for none. */
  get changes(): readonly RankingChange[] {
    return this.watch?.changes ?? [];
  }

  /** The list to show next: product indices, top first, in an array that is the caller's to keep. */
  rank(context?: ArrayLike<number>, request?: RankRequest): number[] {
    const checked = this.front.checkContext(context);
    const ranking = this.front.rank(checked, request);
    if (checked.length > 0) this.contexts.set(ranking, checked);
    this.lookForChange();
    return ranking;
  }

  /** As `rank`, with an id and propensities. Add `viewed` and `purchased` to make it feedback. */
  decide(context?: ArrayLike<number>, request?: RankRequest): RankingDecision {
    const decision = this.front.decide(this.front.checkContext(context), request, this.nextId);
    this.lookForChange();
    return decision;
  }

  /**
   * Learns from one consumer, and returns false if her `id` has been learned before. Feedback may
   * come late and in any order, and may be about any list, with products since removed. It throws
   * on an unknown or repeated product, a purchase beyond what was viewed, or `viewed` outside 1 to
   * the list's length.
   */
  observe(feedback: Feedback): boolean;
  /** Learns from a batch, which is taken whole or not at all. Returns whether each was new. */
  observe(feedback: readonly Feedback[]): boolean[];
  observe(feedback: Feedback | readonly Feedback[]): boolean | boolean[];
  observe(feedback: Feedback | readonly Feedback[]): boolean | boolean[] {
    const learned = Array.isArray(feedback)
      ? this.learnBatch(feedback)
      : this.learn(feedback as Feedback);
    // While lists await feedback, this call may be one of many that hand over a batch.
    if (!this.front.policy.adaptable?.isAwaitingFeedback) this.lookForChange();
    return learned;
  }

  /** Learns from a log of earlier visits, as if they had just been observed in one batch. */
  warmStart(log: TableInput, options: WarmStartOptions): void {
    this.observe(feedbackFromLog(log, options, this.productCount));
  }

  /**
   * Its best guess of the model, for the given consumer if it is contextual. Without a context, the
   * paper's learners give 1 for what they have no data on.
   */
  estimates(context?: ArrayLike<number>): PurchaseModel {
    const { revenues, size } = this.front.shop;
    const offers = emptyOffers(revenues);
    this.front.policy.estimate(this.front.checkContext(context), offers);
    const q = 1 - offers.leave;
    return {
      revenues: revenues.slice(0, size),
      purchaseProbabilities: offers.probabilities.slice(0, size),
      continueViewing: q,
      continueBuying: q > 0 ? clamp(1 - offers.leavePerPurchase / q, 0, 1) : 0,
    };
  }

  /** Adds products, and returns their indices. No index is ever used twice. */
  addProducts(products: z.input<typeof productsSchema>): number[] {
    const { revenues, productFeatures } = parseOptions("addProducts", productsSchema, products);
    const { featureCount, size, capacity } = this.front.shop;
    const total = size + revenues.length;
    checkProductCount(total);
    checkNumbers("revenues", revenues, REVENUE);
    if (featureCount > 0 || productFeatures) {
      checkFeatureRows(productFeatures, revenues.length, featureCount);
    }
    this.front.growTo(total);
    const { shop, policy } = this.front;
    if (shop.capacity > capacity) this.visit = emptyVisit(shop.capacity);
    shop.revenues.set(revenues, size);
    return Array.from(revenues, (_, i) => {
      if (productFeatures) shop.features.set(productFeatures[i], (size + i) * featureCount);
      policy.revise(size + i);
      return size + i;
    });
  }

  /** Stops ranking a product. Its index and what was learned of it are kept. */
  removeProduct(product: number): void {
    this.front.setOnOffer(this.checkProduct(product), false);
  }

  /** Puts a removed product back on offer. */
  restoreProduct(product: number): void {
    this.front.setOnOffer(this.checkProduct(product), true);
  }

  /** Sets what a sale of a product earns from now on. */
  reprice(product: number, revenue: number, options: z.input<typeof repriceSchema> = {}): void {
    const { forget } = parseOptions("reprice", repriceSchema, options);
    this.checkProduct(product);
    checkNumber("revenue", revenue, REVENUE);
    const { revenues, counts } = this.front.shop;
    revenues[product] = revenue;
    if (forget) {
      counts.views[product] = counts.purchases[product] = 0;
      this.watch?.history.drop(product);
    }
    this.front.policy.revise(product);
  }

  /**
   * Plain data from which `rankingServer` makes the lists that this learner would. Each has the
   * next version, so save after taking one and before publishing it: a resumed learner then reuses
   * none.
   */
  snapshot(): RankingSnapshot {
    this.lookForChange();
    this.front.available();
    this.front.policy.prepare();
    this.front.version++;
    return { ...SNAPSHOT, ...this.front.save() };
  }

  /** Plain data from which `loadRankingLearner` resumes with identical behaviour. */
  toJSON(): SavedLearner {
    return {
      ...SAVED_LEARNER,
      ...this.front.save(),
      random: this.front.random.state(),
      ids: this.ids.save(),
      watch: this.watch?.save() ?? null,
    };
  }

  private lookForChange(): void {
    const { adaptable } = this.front.policy;
    if (!adaptable || !this.watch?.isDue) return;
    this.front.available();
    this.watch.look(this.observed, adaptable);
  }

  private read(feedback: Feedback): Visit {
    const { visit, front } = this;
    readFeedback(feedback, front.checker, front.shop.size, visit);
    const remembered = front.shop.contextSize > 0 ? this.contexts.get(feedback.ranking) : undefined;
    visit.context = front.checkContext(feedback.context ?? remembered);
    return visit;
  }

  private learnBatch(batch: readonly Feedback[]): boolean[] {
    for (let i = 0; i < batch.length; i++) {
      try {
        this.read(batch[i]);
      } catch (error) {
        throw invalidData(`Feedback ${i + 1} of ${batch.length}: ${(error as Error).message}`);
      }
    }
    return batch.map((feedback) => this.learn(feedback));
  }

  private learn(feedback: Feedback): boolean {
    const visit = this.read(feedback);
    if (feedback.id !== undefined && !this.ids.add(String(feedback.id))) return false;
    const { shop, policy } = this.front;
    countVisit(shop.counts, visit, policy.endOfList);
    policy.learn(visit);
    this.watch?.history.add(visit);
    return true;
  }

  private checkProduct(product: number): number {
    if (isProduct(product, this.productCount)) return product;
    throw unknownProduct("product", product, this.productCount);
  }
}
