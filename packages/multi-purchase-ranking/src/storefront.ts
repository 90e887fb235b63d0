import { indicesWhere, type Random, type Provenance } from "@twosided/core-math";
import {
  checkNumbers,
  FEATURE,
  invalidData,
  RankingChecker,
  readRequest,
  type RankRequest,
} from "./checks";
import { emptyCounts } from "./counts";
import type { Policy, Shop } from "./policy";
import { chanceOfSlot, type RankingDecision } from "./serving/decision";

/** What is fixed for a learner's life. */
export interface Blueprint {
  provenance: Provenance;
  featureCount: number;
  contextSize: number;
  slots?: number;
  randomShare: number;
  makePolicy(shop: Shop): Policy;
}

/** All that it takes to make lists. */
export interface StorefrontState {
  provenance: Provenance;
  featureCount: number;
  size: number;
  removed: number[];
  memory: Record<string, ArrayLike<number>>;
  /** How many snapshots have been taken. */
  version: number;
}

const NO_CONTEXT: number[] = [];

/** The catalogue and the policy, which answer requests for a learner and for a server alike. */
export class Storefront {
  shop!: Shop;
  policy!: Policy;
  checker!: RankingChecker;
  version: number;
  private readonly removed: Set<number>;
  private isOfferStale = true;

  /** @param random draws the random lists */
  constructor(
    readonly blueprint: Blueprint,
    readonly random: Random,
    saved?: StorefrontState,
  ) {
    this.removed = new Set(saved?.removed);
    this.version = saved?.version ?? 0;
    this.allocate(saved?.memory.revenues.length ?? 0, saved?.size ?? 0);
    if (!saved) return;
    for (const [key, values] of Object.entries(this.memory())) {
      if (saved.memory[key]?.length !== values.length) {
        throw invalidData(`The saved learner is damaged: "${key}" needs ${values.length} values.`);
      }
      values.set(saved.memory[key]);
    }
  }

  /** @param context from `checkContext` */
  rank(context: number[], request?: RankRequest): number[] {
    const products = this.available(readRequest("rank", request));
    return this.drawList(this.policy.rank(context, products), products);
  }

  decide(
    context: number[],
    request: RankRequest | undefined,
    nextId: () => string,
  ): RankingDecision {
    const candidates = readRequest("decide", request);
    const products = this.available(candidates);
    const preferred = this.policy.rank(context, products);
    const ranking = this.drawList(preferred, products).slice();
    const { randomShare } = this.blueprint;
    const decision: RankingDecision = {
      id: nextId(),
      ranking,
      propensities: ranking.map((product, slot) =>
        chanceOfSlot(randomShare, products.length, preferred[slot] === product),
      ),
      preferred,
      randomShare,
      available: products.length,
      version: this.version,
    };
    if (candidates) decision.candidates = Array.from(products);
    else if (randomShare > 0 && this.removed.size > 0) decision.removed = [...this.removed];
    if (context.length > 0) decision.context = context;
    return decision;
  }

  /** The products on offer, or those of them that are among the candidates; ascending. */
  available(candidates?: ArrayLike<number>): Int32Array {
    const { shop, removed } = this;
    if (this.isOfferStale) {
      const isRemoved = new Uint8Array(shop.size);
      for (const product of removed) isRemoved[product] = 1;
      shop.onOffer = indicesWhere(shop.size, (product) => !isRemoved[product]);
      this.isOfferStale = false;
    }
    if (candidates === undefined) return shop.onOffer;
    this.checker.check(candidates, shop.size, "candidates");
    const sorted = new Int32Array(candidates).sort();
    const products = removed.size > 0 ? sorted.filter((product) => !removed.has(product)) : sorted;
    return products.length === shop.onOffer.length ? shop.onOffer : products;
  }

  private drawList(preferred: number[], products: Int32Array): number[] {
    const { randomShare } = this.blueprint;
    if (randomShare === 0 || this.random.uniform() >= randomShare) return preferred;
    return Array.from(this.random.shuffle(products.slice()).subarray(0, preferred.length));
  }

  /** Returns a copy, since a caller may fill the same array for her next consumer. */
  checkContext(context: ArrayLike<number> | undefined): number[] {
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

  setOnOffer(product: number, isOnOffer: boolean): void {
    if (isOnOffer) this.removed.delete(product);
    else this.removed.add(product);
    this.isOfferStale = true;
    this.policy.revise(product);
  }

  /** Makes room for this many products in all. */
  growTo(total: number): void {
    const { capacity, size } = this.shop;
    if (total > capacity) {
      const old = this.memory();
      this.allocate(Math.max(total, Math.ceil(1.5 * capacity)), size);
      for (const [key, values] of Object.entries(this.memory())) values.set(old[key]);
    }
    this.shop.size = total;
    this.isOfferStale = true;
  }

  save(): StorefrontState {
    const arrays = Object.entries(this.memory()).map(([key, values]) => [key, Array.from(values)]);
    return {
      provenance: this.blueprint.provenance,
      featureCount: this.shop.featureCount,
      size: this.shop.size,
      removed: [...this.removed],
      memory: Object.fromEntries(arrays),
      version: this.version,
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
  }
}
