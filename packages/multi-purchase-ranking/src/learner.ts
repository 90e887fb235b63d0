import { indicesWhere, type Provenance, type TableInput } from "@twosided/core-math";
import { clamp, listOption, parseOptions } from "@twosided/core-math/internal";
import { z } from "zod";
import {
  checkNumber,
  checkNumbers,
  checkProductCount,
  FEATURE,
  invalidData,
  isProduct,
  RankingChecker,
  REVENUE,
  unknownProduct,
} from "./checks";
import { checkFeatureRows } from "./contextual-model";
import { countVisit, emptyCounts } from "./counts";
import { emptyVisit, readFeedback, type Feedback, type Visit } from "./feedback";
import type { PurchaseModel } from "./model";
import { emptyOffers } from "./offers";
import type { Policy, Shop } from "./policy";
import { feedbackFromLog, type WarmStartOptions } from "./warm-start";

export const SAVED_LEARNER = { format: "twosided/ranking-learner", formatVersion: 1 };

/** What is fixed for a learner's life. */
export interface Blueprint {
  provenance: Provenance;
  featureCount: number;
  contextSize: number;
  slots?: number;
  makePolicy(shop: Shop): Policy;
}

/** All that changes in a learner's life. */
export interface LearnerState {
  size: number;
  removed: number[];
  memory: Record<string, ArrayLike<number>>;
}

export type SavedLearner = typeof SAVED_LEARNER &
  LearnerState & { provenance: Provenance; featureCount: number };

const productsSchema = z.strictObject({
  revenues: listOption(),
  productFeatures: listOption<ArrayLike<number>>().optional(),
});

const repriceSchema = z.strictObject({
  /** Drop the product's own views and purchases, because the new price will change its appeal. */
  forget: z.boolean().default(false),
});

const NO_CONTEXT: number[] = [];

/** A shop that ranks its products and learns from what consumers do. A refused call changes nothing. */
export class RankingLearner {
  private shop!: Shop;
  private policy!: Policy;
  private checker!: RankingChecker;
  private visit!: Visit;
  private readonly removed: Set<number>;
  private isOfferStale = true;
  private readonly contexts = new WeakMap<object, number[]>();

  /** Made by `adaptiveRanking`, `mpbUcb`, the baselines and `loadRankingLearner`. */
  constructor(
    private readonly blueprint: Blueprint,
    saved?: LearnerState,
  ) {
    this.removed = new Set(saved?.removed);
    this.allocate(saved?.memory.revenues.length ?? 0, saved?.size ?? 0);
    if (!saved) return;
    for (const [key, values] of Object.entries(this.memory())) {
      if (saved.memory[key]?.length !== values.length) {
        throw invalidData(`The saved learner is damaged: "${key}" needs ${values.length} values.`);
      }
      values.set(saved.memory[key]);
    }
  }

  get provenance(): Provenance {
    return this.blueprint.provenance;
  }

  /** How many consumers it has had feedback from. */
  get observed(): number {
    return this.shop.counts.visits[0];
  }

  /** How many products it has ever had: the next index that `addProducts` gives. */
  get productCount(): number {
    return this.shop.size;
  }

  /** The list to show next: product indices, top first, in an array that is the caller's to keep. */
  rank(context?: ArrayLike<number>): number[] {
    const checked = this.checkContext(context);
    this.updateOffer();
    const ranking = this.policy.rank(checked);
    if (checked !== NO_CONTEXT) this.contexts.set(ranking, checked);
    return ranking;
  }

  /**
   * Learns from one consumer or from a batch, which is taken whole or not at all. Feedback may
   * come late and in any order, and may be about any list, with products since removed.
   */
  observe(feedback: Feedback | readonly Feedback[]): void {
    if (!Array.isArray(feedback)) return this.learn(this.read(feedback as Feedback));
    for (let i = 0; i < feedback.length; i++) {
      try {
        this.read(feedback[i]);
      } catch (error) {
        throw invalidData(`Feedback ${i + 1} of ${feedback.length}: ${(error as Error).message}`);
      }
    }
    for (const one of feedback) this.learn(this.read(one));
  }

  /** Learns from a log of earlier visits, as if each had just been observed. */
  warmStart(log: TableInput, options: WarmStartOptions): void {
    this.observe(feedbackFromLog(log, options, this.shop.size));
  }

  /** Its best guess of the model, for the given consumer if it is contextual. */
  estimates(context?: ArrayLike<number>): PurchaseModel {
    const { revenues, size } = this.shop;
    const offers = emptyOffers(revenues);
    this.policy.estimate(this.checkContext(context), offers);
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
    const { featureCount, size, capacity } = this.shop;
    const total = size + revenues.length;
    checkProductCount(total);
    checkNumbers("revenues", revenues, REVENUE);
    if (featureCount > 0 || productFeatures) {
      checkFeatureRows(productFeatures, revenues.length, featureCount);
    }
    if (total > capacity) {
      const old = this.memory();
      this.allocate(Math.max(total, Math.ceil(1.5 * capacity)), size);
      for (const [key, values] of Object.entries(this.memory())) values.set(old[key]);
    }
    this.shop.revenues.set(revenues, size);
    this.shop.size = total;
    this.isOfferStale = true;
    return Array.from(revenues, (_, i) => {
      if (productFeatures) this.shop.features.set(productFeatures[i], (size + i) * featureCount);
      this.policy.revise(size + i);
      return size + i;
    });
  }

  /** Stops ranking a product. Its index and what was learned of it are kept. */
  removeProduct(product: number): void {
    this.removed.add(this.checkProduct(product));
    this.isOfferStale = true;
    this.policy.revise(product);
  }

  /** Puts a removed product back on offer. */
  restoreProduct(product: number): void {
    this.removed.delete(this.checkProduct(product));
    this.isOfferStale = true;
    this.policy.revise(product);
  }

  /** Sets what a sale of a product earns from now on. */
  reprice(product: number, revenue: number, options: z.input<typeof repriceSchema> = {}): void {
    const { forget } = parseOptions("reprice", repriceSchema, options);
    this.checkProduct(product);
    checkNumber("revenue", revenue, REVENUE);
    const { revenues, counts } = this.shop;
    revenues[product] = revenue;
    if (forget) counts.views[product] = counts.purchases[product] = 0;
    this.policy.revise(product);
  }

  /** Plain data from which `loadRankingLearner` resumes with identical behaviour. */
  toJSON(): SavedLearner {
    const arrays = Object.entries(this.memory()).map(([key, values]) => [key, Array.from(values)]);
    return {
      ...SAVED_LEARNER,
      provenance: this.provenance,
      featureCount: this.shop.featureCount,
      size: this.shop.size,
      removed: [...this.removed],
      memory: Object.fromEntries(arrays),
    };
  }

  private memory(): Record<string, Float64Array> {
    const { revenues, features, counts } = this.shop;
    return { revenues, features, ...counts, ...this.policy.memory };
  }

  private allocate(capacity: number, size: number): void {
    const { featureCount, contextSize, slots = Infinity } = this.blueprint;
    this.shop = {
      capacity,
      revenues: new Float64Array(capacity),
      features: new Float64Array(capacity * featureCount),
      featureCount,
      contextSize,
      slots,
      size,
      onOffer: new Int32Array(0),
      counts: emptyCounts(capacity),
    };
    this.policy = this.blueprint.makePolicy(this.shop);
    this.checker = new RankingChecker(capacity);
    this.visit = emptyVisit(capacity);
  }

  private updateOffer(): void {
    if (!this.isOfferStale) return;
    const isRemoved = new Uint8Array(this.shop.size);
    for (const product of this.removed) isRemoved[product] = 1;
    this.shop.onOffer = indicesWhere(this.shop.size, (product) => !isRemoved[product]);
    this.isOfferStale = false;
  }

  private read(feedback: Feedback): Visit {
    const { visit, shop } = this;
    readFeedback(feedback, this.checker, shop.size, visit);
    const remembered = shop.contextSize > 0 ? this.contexts.get(feedback.ranking) : undefined;
    visit.context = this.checkContext(feedback.context ?? remembered);
    return visit;
  }

  private learn(visit: Visit): void {
    countVisit(this.shop.counts, visit, this.policy.endOfList);
    this.policy.learn(visit);
  }

  private checkProduct(product: number): number {
    if (isProduct(product, this.shop.size)) return product;
    throw unknownProduct("product", product, this.shop.size);
  }

  /** Returns a copy, since a caller may fill the same array for her next consumer. */
  private checkContext(context: ArrayLike<number> | undefined): number[] {
    const { contextSize } = this.shop;
    if (contextSize === 0) {
      if (context === undefined) return NO_CONTEXT;
      throw invalidData('This learner takes no context. Make it with "contextSize" to give one.');
    }
    if (context === undefined) throw invalidData("This learner needs the consumer's context.");
    checkNumbers("context", context, FEATURE, contextSize);
    const copy: number[] = [];
    for (let i = 0; i < contextSize; i++) copy.push(context[i]);
    return copy;
  }
}
